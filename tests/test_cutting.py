"""What a corpus teaches about cutting: words without spaces, sentence ends and clitics."""

import json
from functools import cache
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmm_cli import Tagger, train
from hmm_cli.formats import blocks
from hmm_cli.tokenise import segmenter
from hmm_cli.tokenise.spaces import GAPS
from tests.conftest import SAMPLE, conllu, hmm, objects, output, pairs, saved, write
from tests.test_tokeniser import cut

CHINESE = """我们/PRON 喜欢/VERB 北京/PROPN 。/PUNCT
他们/PRON 在/ADP 大学/NOUN 学习/VERB 。/PUNCT
学生/NOUN 喜欢/VERB 音乐/NOUN ，/PUNCT 老师/NOUN 喜欢/VERB 电影/NOUN 。/PUNCT
我们/PRON 在/ADP 2020/NUM 年/NOUN 学习/VERB Python/X 。/PUNCT
"""


@cache
def chinese():
    sentences = [[tuple(item.split("/")) for item in line.split()] for line in CHINESE.splitlines()]
    return train(sentences * 3)


def test_words_without_spaces_are_learnt_from_any_layout():
    hmm("train", stdin=CHINESE)
    assert output("tag", stdin="老师在北京学习。我们喜欢电影。") == (
        "老师/NOUN 在/ADP 北京/PROPN 学习/VERB 。/PUNCT 我们/PRON 喜欢/VERB 电影/NOUN 。/PUNCT\n"
    )
    assert Tagger.load().explain("他们喜欢音乐").words == ["他们", "喜欢", "音乐"]


def test_latin_words_numbers_and_addresses_stay_whole():
    text = "我们喜欢iPhone15，喜欢3.14，喜欢https://example.org/a?b=1，喜欢don't stop。"
    words = set(chinese().tokenise(text)[0])
    assert words >= {"iPhone15", "3.14", "https://example.org/a?b=1", "don't", "stop"}
    assert "www.a.cn/x" in chinese().tokenise("我www.a.cn/x们")[0]


def test_spans_and_spacing_are_those_of_the_text():
    chinese().save("hmm-model.json")
    text = "我们学习 Python。\n\n他们喜欢北京。"
    for sentence in objects("tag", "--to", "jsonl", stdin=text):
        assert [text[start:end] for start, end in sentence["spans"]] == sentence["words"]
    written = output("tag", "--to", "conllu", stdin=text)
    assert "# text = 我们学习 Python。\n" in written
    assert written.count("SpaceAfter=No") == 5


PIECES = [*"我们喜欢北京。，a1. \n\u0301\u200d👍\u2028\x1e\x1f\ud800", "www.", "@"]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_the_segmenter_loses_nothing_and_reads_each_line_alone(text):
    vietnamese = train([[("a a", "N"), ("a", "V")]], textbook=True, add_k=1)
    for tagger in (chinese(), vietnamese):
        tagger.tokeniser.warning = lambda text: None
        sentences = tagger.tokenise(text)
        words = [word.replace(" ", "") for sentence in sentences for word in sentence]
        assert all(words)
        assert "".join(words) == "".join(c for c in text if c not in GAPS)
        assert sentences == [each for line in text.split("\n") for each in tagger.tokenise(line)]


def test_the_cuts_do_not_depend_on_blocks_or_batches(monkeypatch):
    chinese().save("hmm-model.json")
    text = write("text", "学生在电影大学喜欢音乐老师。我们学习\n" * 20)
    whole = output("tag", text)
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 70)
    monkeypatch.setattr(segmenter, "BATCH_ATOMS", 3)
    assert output("tag", text) == whole


@given(st.data())
def test_the_cuts_are_the_best_of_all_that_there_are(data):
    size = data.draw(st.integers(1, 7))
    scores = np.array(data.draw(st.lists(st.integers(-9, 9), min_size=4 * size, max_size=4 * size)))
    scores = scores.reshape(size, 4)
    certain = np.array([True, *(data.draw(st.integers(0, 5)) == 0 for _ in range(size - 1)), True])

    def total(cuts):
        return sum(scores[i, 2 * int(a) + int(b)] for i, (a, b) in enumerate(pairwise(cuts)))

    allowed = [cuts for cuts in product([False, True], repeat=size + 1) if all(certain <= cuts)]
    found = segmenter.best_cuts(scores, certain)
    assert all(certain <= found)
    assert total(found) == max(map(total, allowed))


def test_a_corpus_shows_that_any_script_has_no_spaces():
    rows = ["1 the DET _ SpaceAfter=No", "2 dog NOUN _ SpaceAfter=No", "3 barks VERB"]
    hmm("train", stdin=conllu(*[rows] * 5))
    assert cut(Tagger.load(), "thedogbarks") == "the dog barks"


def test_corrections_and_untagged_text_are_cut_too():
    assert cut(chinese(), "我们喜欢北京大学。") == "我们 喜欢 北京 大学 。"
    correction = [("我们", "PRON"), ("喜欢", "VERB"), ("北京大学", "PROPN"), ("。", "PUNCT")]
    assert train([correction], base=chinese()).tag_text("我们喜欢北京大学。") == [correction]
    lines = []
    train(base=chinese(), untagged=write("text", "老师喜欢北京。"), report=lines.append)
    assert "4 untagged words" in lines


def test_a_model_that_cannot_cut_a_script_says_so(english):
    text = "我们喜欢北京。"
    assert hmm("tag", "-m", "english", stdin=f"{text}\n{text}").stderr.count("no spaces") == 1
    assert "no spaces" in hmm("explain", text).stderr
    assert not hmm("tag", "-m", "english", "--from", "tokens", stdin=text).stderr
    with pytest.warns(UserWarning, match="no spaces"):
        english.tag_text(text)


def test_a_model_of_format_2_still_finds_its_words_with_spaces():
    document = saved(train([[("học sinh", "NOUN"), ("học", "VERB")]], textbook=True))
    old = document | {"version": 2, "tokenising": {"phrases": {"học sinh": True}}}
    assert Tagger.load(old).tokenise("Học sinh học sinh, học") == [
        ["Học sinh", "học sinh", ",", "học"]
    ]


def test_a_number_with_spaces_is_one_word_if_the_corpus_has_it_so():
    tagger = train([[("50 000", "NUM"), ("euros", "NOUN")]])
    assert tagger.tokenise("en 2020 125\xa0000 euros") == [["en", "2020", "125 000", "euros"]]


@pytest.mark.parametrize("mark", ";:")
def test_any_mark_ends_sentences_if_the_corpuss_do(mark):
    tagger = train(
        pairs(write("c", f"Τι/PRON θες/VERB {mark}/PUNCT\nΠού/ADV πας/VERB {mark}/PUNCT"))
    )
    text = f"Τι θες{mark} Πού πας{mark}"
    assert (len(tagger.tokenise(text)), len(train(pairs(SAMPLE)).tokenise(text))) == (2, 1)


def test_sentence_ends_are_fitted_to_the_corpus():
    def corpus(*sentences):
        return train([[(word, "X") for word in each.split()] for each in sentences * 10])

    text = "It costs 5 kr. Then we go."
    assert len(corpus("It costs 5 kr .", "Then we go .").tokenise(text)) == 2
    assert len(corpus("It costs 5 kr . Then we go .").tokenise(text)) == 1


def test_a_contraction_that_is_also_a_word_goes_by_its_neighbours():
    split = ["1 toit NOUN", "2-3 des", "2 de ADP", "3 les DET", "4 maisons NOUN"]
    hmm("train", stdin=conllu(*[split, ["1 voit VERB", "2 des DET", "3 maisons NOUN"]] * 10))
    assert cut(Tagger.load(), "toit des chats voit des chats") == "toit de les chats voit des chats"


def test_an_elided_contraction_is_cut_from_its_host():
    rows = ["1-2 dell' _ _ SpaceAfter=No", "1 di ADP", "2 l' DET", "3 arte NOUN"]
    hmm("train", stdin=conllu(rows))
    assert "# text = dell'acqua\n1-2\tdell'" in output("tag", "--to", "conllu", stdin="dell'acqua")


def test_new_words_lose_unmarked_clitics_only_where_the_corpuss_did():
    stems = [a + b for a in ("com", "beb", "vend", "romp", "le") for b in ("", "et", "og", "ib")]
    verbs = [[f"1-2 {stem}erla", f"1 {stem}er VERB", "2 la PRON"] for stem in stems]
    nouns = [[f"1 {stem}uela NOUN"] for stem in stems]
    hmm("train", stdin=conllu(*(rows for pair in zip(verbs, nouns, strict=True) for rows in pair)))
    assert cut(Tagger.load(), "Tenerla escuela") == "Tener la escuela"


def test_marks_that_the_bundled_model_lacks_are_punctuation(english):
    assert [tag for _, tag in english.tag_text("She said «yes».")[0][2::2]] == ["PUNCT"] * 2


def test_vowel_marks_are_left_out_only_where_the_corpus_has_none():
    arabic = train([[("كتب", "VERB"), ("الولد", "NOUN")]])
    hindi = train([[("कल", "ADV"), ("मैं", "PRON"), ("हूँ", "AUX")]])
    assert (arabic.model.knows("كَتَبَ"), hindi.model.knows("कुल")) == (True, False)


def test_a_segmenter_is_saved_whole():
    chinese().save("model.json")
    assert json.loads(Path("model.json").read_bytes())["version"] == 3
    assert Tagger.load("model.json").model.rules == chinese().model.rules
