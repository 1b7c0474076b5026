"""The Python API."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from itertools import cycle, islice

import numpy as np
import pytest
from rich.console import Console

from hmm_cli import HmmError, Tagger, read_corpus, train
from hmm_cli.model import cache
from hmm_cli.store.file import BUNDLED
from tests.conftest import DOGS, SAMPLE, pairs, write

SENTENCES = [[*(word for word, _ in s), f"new{i}ly"] for i, s in enumerate(pairs(SAMPLE))]


def test_any_iterables_will_do():
    tagger = train(iter(sentence) for sentence in [[], *pairs(SAMPLE)])
    assert tagger.tag_sents(iter([("Dogs", "bark"), []])) == [
        [("Dogs", "NOUN"), ("bark", "VERB")],
        [],
    ]
    assert tagger.tag_sents([]) == tagger.tag_text(" ") == []


def test_a_word_may_hold_any_character(english):
    words = ["New York", "a\nb", "\0", "\ud800", "é" * 100]
    assert [word for word, _ in english.tag(words)] == words


def test_common_slips_get_clear_errors(english):
    with pytest.raises(TypeError, match="tag_text"):
        english.tag("Dogs bark")
    with pytest.raises(TypeError, match="pairs"):
        train([("Dogs", "NOUN")])
    for slip in (lambda: english.tag(["a", 3]), lambda: english.tag_text(["a"])):
        with pytest.raises(TypeError, match="string"):
            slip()
    with pytest.raises(TypeError, match="pairs"):
        train([[{"word": "a", "tag": "N"}]])
    with pytest.raises(HmmError, match="word 2 is empty"):
        english.tag(["Dogs", ""])
    with pytest.raises(HmmError, match="tabs"):
        train([[("Dogs", "A\tB")]])
    with pytest.raises(HmmError, match="no tagged words"):
        train([])


def test_tokens_come_from_text_from_words_and_lazily_from_a_stream(english):
    (mice, _, _), (go,) = english.annotate("Mice wept. Go")
    assert (*mice[:4], go.span) == ("Mice", "NOUN", "mouse", (0, 4), (11, 13))
    assert 0.5 < mice.confidence <= 1
    assert english.annotate(["Mice", "wept", "."])[0][0] == mice._replace(span=None)
    assert len(english.annotate([["Go"], ["Stop"]])) == 2
    assert english.annotate("") == english.annotate([]) == []
    endless = english.annotate(cycle(["Mice wept.", ["Go"]]))
    assert [sentence[0].span for sentence in islice(endless, 5)] == [(0, 4), None] * 2 + [(0, 4)]


def test_a_corpus_can_be_read_split_and_scored():
    corpus = read_corpus(SAMPLE)
    tagger = train(corpus[:150])
    scores = tagger.evaluate(corpus[150:])
    assert scores == tagger.evaluate(list(corpus)[150:])
    assert scores["sentences"] == len(corpus) - 150
    assert scores["accuracy"] > scores["baseline"]


def test_threads_may_share_a_tagger(english, monkeypatch):
    expected = english.tag_sents(SENTENCES)
    monkeypatch.setattr(cache, "CACHE_BYTES", 20_000)
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(Tagger.load(BUNDLED).tag, SENTENCES * 3)) == expected * 3


def test_a_tagger_pickles_small_and_whole():
    tagger = Tagger.load(tagset="xpos", lexicon=write("lexicon", "bark\tNN"))
    expected = tagger.tag_sents(SENTENCES)
    packed = pickle.dumps(tagger)
    assert len(packed) < BUNDLED.stat().st_size / 2
    assert pickle.loads(packed).tag_sents(SENTENCES) == expected
    assert expected[0][1] == ("bark", "NN")


def test_an_explanation_displays_itself():
    shown, console = Tagger.load(DOGS).explain("Dogs bark"), Console()
    with console.capture() as captured:
        console.print(shown)
    assert "* 0.3888" in captured.get()
    assert "* 0.3888" in shown._repr_svg_()
    assert "* 0.3888 ← Noun" in str(shown)


@pytest.mark.parametrize("texts", [["The dog barks.", "Cats sleep."], ["Hi", "Cats sleep."]])
def test_a_list_of_texts_is_not_taken_for_words(english, texts):
    with pytest.raises(TypeError, match="annotate_texts"):
        english.annotate(texts)
    assert len(english.annotate([texts])[0]) == len(english.annotate(["New York", "won"])[0]) == 2


@pytest.mark.parametrize(
    ("phrase", "is_text"),
    [("Go away!", True), ("Cats sleep.", True), ("it is a dog", True), ("New York City", False),
     ("et al.", False)],
)  # fmt: skip
def test_one_phrase_among_words_is_a_text_only_if_it_reads_as_a_sentence(english, phrase, is_text):
    with pytest.raises(TypeError, match="annotate_texts") if is_text else nullcontext():
        english.annotate(["We", "saw", phrase])


def test_a_list_that_is_mostly_phrases_is_one_of_texts(english):
    with pytest.raises(TypeError, match="'good food' looks like a text"):
        english.annotate(["fine", "good food", "bad service"])


def test_an_array_of_words_is_a_sentence(english):
    words = ["I", "can", "fish"]
    assert english.annotate(np.array(words)) == english.annotate(words)


def test_each_of_many_texts_gets_its_own_sentences(english):
    texts = ["Mice wept. Go!", None, "", float("nan"), " \n", "Dogs\nbark"]
    expected = [english.annotate(text) if isinstance(text, str) else [] for text in texts]
    assert list(islice(english.annotate_texts(cycle(texts)), 12)) == expected * 2
    with pytest.raises(TypeError, match="not int"):
        list(english.annotate_texts([3]))


def test_explain_tags_several_sentences_as_tag_text_does(english):
    text = "I saw it. Bill me later."
    shown = english.explain(text)
    tagged = [pair for sentence in english.tag_text(text) for pair in sentence]
    assert list(zip(shown.words, shown.tags, strict=True)) == tagged
    assert shown.to_dict()["sentences"][1] == english.explain("Bill me later.").to_dict()


@pytest.mark.parametrize(
    "given",
    [{"format": "bogus"}, {"word_column": -1}, {"lemma_column": 0}, {"encoding": "bogus"},
     {"tag_column": 0}, {"separator": "ab"}, {"tag_column": 7}],
)  # fmt: skip
def test_a_bad_argument_is_named_as_python_names_it(given):
    with pytest.raises(HmmError, match=f"`{next(iter(given))}`") as caught:
        read_corpus(SAMPLE, **given)
    assert "--" not in str(caught.value)


def test_a_model_is_not_saved_under_the_bundled_models_name():
    with pytest.raises(HmmError, match="bundled"):
        Tagger.load(DOGS).save("english")
