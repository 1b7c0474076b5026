"""Untagged text, corrections, Baum-Welch, sentence clues, `check` and `--least-sure`."""

import json
import math
import random
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM

from hmm_cli import HmmError, Tagger, check, train
from hmm_cli.formats import blocks
from tests.conftest import (
    CORPORA,
    DOGS,
    SAMPLE,
    conllu,
    failure,
    hmm,
    objects,
    output,
    pairs,
    saved,
    write,
)
from tests.test_decoder import every_path, random_model

ICE_CREAM, DIARY = CORPORA / "ice-cream.json", CORPORA / "ice-cream-diary.txt"


def tags(tagger, text):
    return " ".join(tag for _, tag in tagger.tag(text.split()))


def test_sentence_clues_see_what_a_first_order_model_cannot():
    corpus = [
        [(f"w{i}", "W"), (a, "A"), ("it", "I"), ("x", a.upper())] for i in range(60) for a in "pq"
    ]
    plain, thorough = train(corpus), train(corpus, thorough=True)
    assert tags(plain, "w p it x") == tags(plain, "w q it x")
    assert [tags(thorough, f"w {a} it x")[-1] for a in "pq"] == ["P", "Q"]
    shown = str(thorough.explain("w p it x", steps=True))
    assert "fitted, not counted" in " ".join(shown.split())
    assert "Sentence clue ('p' at -2)" in shown


def test_untagged_text_teaches_new_words_by_their_neighbours():
    chance = random.Random(0)

    def new():
        return "".join(chance.choices("bdfgklmnprst", k=6))

    nouns, verbs = ([new() for _ in range(40)] for _ in "nv")
    corpus = [[("the", "D"), (n, "N")] for n in nouns[:20]] + [
        [("to", "T"), (v, "V")] for v in verbs[:20]
    ]
    corpus += [
        [("and", "C"), (word, tag)]
        for words, tag in ((nouns, "N"), (verbs, "V"))
        for word in words[:20]
    ]
    text = write(
        "text", "".join(f"the {n}\nto {v}\n" for n, v in zip(nouns, verbs, strict=True)) * 3
    )

    def right(tagger):
        return sum(
            tags(tagger, f"and {w}")[-1] == t
            for words, t in ((nouns, "N"), (verbs, "V"))
            for w in words[20:]
        )

    assert right(train(corpus)) < 30
    assert right(train(corpus, untagged=map(str.split, Path(text).read_text().splitlines()))) == 40
    assert (
        right(train(corpus, untagged=text))
        == right(train(base=train(corpus), untagged=[text]))
        == 40
    )


def test_untagged_text_has_its_spaced_words_joined_if_the_language_has_them():
    text = [["ta", "sinh", "viên"], ["sinh", "viên", "ta"]] + [["ta"]] * 99
    spaced, plain = (
        train([[("ta", "P"), (word, "N")]], untagged=text).model for word in ("học sinh", "học")
    )
    assert (spaced.knows("sinh viên"), plain.knows("sinh viên")) == (True, False)


CORRECTIONS = (
    "The/DET run/PROPN ended/VERB ./PUNCT\nWe/PRON love/VERB that/NOUN a/_ lot/NOUN zorbix/ADV\n"
)


def test_corrections_outweigh_the_base_and_the_rest_carries_over(english):
    assert tags(english, "The run ended .") == "DET NOUN VERB PUNCT"
    hmm("train", "--base", "english", stdin=CORRECTIONS)
    mine = Tagger.load()
    assert tags(mine, "The run ended .") == "DET PROPN VERB PUNCT"
    assert tags(mine, "We love that a lot zorbix") == "PRON VERB NOUN DET NOUN ADV"
    assert mine.annotate("Prof. Lee's mice")[0][-1].lemma == "mouse"
    assert mine.tokenise("Prof. Lee's mice") == [["Prof.", "Lee", "'s", "mice"]]
    assert Tagger.load(tagset="xpos").tag(["Dogs"]) == [("Dogs", "NNS")]
    for tally in (mine.model.counts.after, mine.model.counts.pairs):  # it was seen only once
        assert not any("zorbix" in column.names for column in tally.columns)


def test_corrections_may_have_only_the_second_tag_set():
    base = conllu(["1 dogs NOUN NNS", "2 bark VERB VBP"], ["1 the DET DT", "2 bark NOUN NN"])
    hmm("train", "--tag-column", "upos,xpos", "-m", "base.json", stdin=base * 9)
    before = Path("base.json").read_bytes()
    for corrections in (conllu(["1 dogs _ _", "2 bark _ NN"]), "dogs/NNS bark/NN"):
        hmm("train", "--base", "base.json", stdin=corrections)
        assert tags(Tagger.load(), "dogs bark") == "NOUN NOUN"
    assert "line 2: the model has no tag 'NNX'" in failure(
        "train", "--base", "base.json", stdin=conllu(["1 dogs NOUN", "2 bark NOUN NNX"])
    )
    assert "left alone" in failure("train", "--base", "base.json", "-m", "base.json", stdin=base)
    assert Path("base.json").read_bytes() == before


def test_adding_to_a_textbook_model_is_counting_both():
    corpus = pairs(SAMPLE)
    added = train(corpus[:20], base=train(corpus, textbook=True, end=True))
    whole = train(corpus + corpus[:20], textbook=True, end=True)
    assert all(
        saved(added)[name] == saved(whole)[name]
        for name in ("settings", "states", "transitions", "words")
    )


def test_one_iteration_of_baum_welch_matches_enumeration():
    chance, tried = random.Random(3), 0
    for _ in range(60):
        model = random_model(chance)
        drawn = (chance.choices("xyz", k=chance.randint(1, 4)) for _ in range(4))
        if not (text := [words for words in drawn if any(every_path(model, words).values())]):
            continue
        tried += 1
        expected, log_likelihood = Counter(), 0
        for words in text:
            paths = every_path(model, words)
            log_likelihood += math.log(total := sum(paths.values()))
            for path, p in paths.items():
                for a, b in pairwise(["start", *path, *["end"] * ("end" in model)]):
                    expected["to", a, b] += p / total
                for state, word in zip(path, words, strict=True):
                    expected["emits", state, word] += p / total
        lines, path = [], write("text", "\n".join(map(" ".join, text)))
        new = saved(
            train(base=Tagger.load(model), untagged=path, iterations=1, report=lines.append)
        )
        assert f"log-likelihood {log_likelihood:.4f}".replace("-0.0000", "0.0000") in " ".join(
            lines
        ).replace("-0.0000", "0.0000")
        for (kind, a, b), count in expected.items():
            if total := sum(n for key, n in expected.items() if key[:2] == (kind, a)):
                row = (
                    new["emissions"][a]
                    if kind == "emits"
                    else new["start"]
                    if a == "start"
                    else new["transitions"][a]
                )
                found = new["end"].get(a, 0) if b == "end" else row.get(b, 0)
                assert found == pytest.approx(count / total, abs=1e-12)
                assert (found == 0) == (count == 0)
    assert tried > 40


def test_baum_welch_matches_hmmlearn():
    stderr = hmm("train", "--base", ICE_CREAM, "--untagged", DIARY, "--iterations", 8).stderr
    ours, start = (
        json.loads(Path("hmm-model.json").read_bytes()),
        json.loads(ICE_CREAM.read_bytes()),
    )

    def arrays(model):
        states = list(start["start"])
        return (
            np.array([model["start"][s] for s in states]),
            np.array([[model["transitions"][a][b] for b in states] for a in states]),
            np.array([[model["emissions"][s][w] for w in "123"] for s in states]),
        )

    peer = CategoricalHMM(2, n_iter=8, tol=0, init_params="")
    peer.startprob_, peer.transmat_, peer.emissionprob_ = arrays(start)
    days = [line.split() for line in DIARY.read_text().splitlines()]
    peer.fit(np.array([[int(day) - 1] for line in days for day in line]), list(map(len, days)))
    for mine, theirs in zip(
        arrays(ours), (peer.startprob_, peer.transmat_, peer.emissionprob_), strict=True
    ):
        assert mine == pytest.approx(theirs)
    assert list(map(float, re.findall(r"log-likelihood (\S+)", stderr))) == pytest.approx(
        list(peer.monitor_.history), abs=1e-4
    )


def test_baum_welch_converges_or_says_why_it_cannot_learn():
    stderr = hmm("train", "--base", ICE_CREAM, "--untagged", DIARY).stderr
    assert "converged" in stderr
    assert "symmetric" not in stderr
    half, third = dict.fromkeys("AB", "1/2"), dict.fromkeys("123", "1/3")
    flat = {
        "start": half,
        "transitions": dict.fromkeys("AB", half),
        "emissions": dict.fromkeys("AB", third),
    }
    assert (
        "symmetric in A and B"
        in hmm("train", "--base", write("flat", json.dumps(flat)), "--untagged", DIARY).stderr
    )
    assert "text, line 2: the model has no emission for '4'" in failure(
        "train", "--base", ICE_CREAM, "--untagged", write("text", "1 2\n3 4\n")
    )


def test_baum_welch_from_a_textbook_model_keeps_its_tokenising():
    text = write("text", "The zorb didn't bark.\n")
    hmm("train", SAMPLE, "--textbook", "--add-k", 0.1, "--untagged", text, "--iterations", 2)
    assert "did/AUX n't/PART" in output("tag", text)


@pytest.mark.parametrize(
    "options",
    [
        [SAMPLE, "--iterations", 3],
        [SAMPLE, "--end"],
        [SAMPLE, "--thorough", "--textbook"],
        [SAMPLE, "--base", DOGS],
        [SAMPLE, "--base", "english", "--textbook"],
    ],
)
def test_options_that_do_not_fit_are_bad_usage(options):
    assert "--" in failure("train", *options, status=2)


def test_check_puts_slips_first_and_finds_a_wrong_tag():
    lines = SAMPLE.read_text("utf-8").split("\n")
    wrong, slip = [i for i, line in enumerate(lines) if line == "the\tDET"][5:7]
    lines[wrong], lines[slip] = "the\tVERB", "the\tDTE"
    path = write("c", "\n".join(lines))
    first, *others = json.loads(output("check", path, "--json", "--limit", 3))
    assert first == {
        "file": "c",
        "line": slip + 1,
        "word": "the",
        "tag": "DTE",
        "suggestion": "DET",
        "probability": 1,
    }
    assert (wrong + 1, "DET") in [(each["line"], each["suggestion"]) for each in others]
    assert re.search(rf"c:{wrong + 1} .*\[the\].* VERB +DET", output("check", path))
    assert check([[("a", "A"), ("b", "B")]] * 9) == []
    with pytest.raises(HmmError, match="two"):
        check([[("a", "A")]])


def test_least_sure_prints_doubtful_sentences_once_in_a_form_that_train_reads(monkeypatch):
    hmm("train", SAMPLE)
    doubtful = [
        "Zib qual fren wopt grun lex.",
        "Zib qual fren wopt grun lix.",
        "Mox vell trin kass dorp yub.",
    ]
    text = write("text", "\n".join(["The dog is in the house."] * 9 + doubtful * 2))
    found = objects("tag", text, "--least-sure", 2, "--to", "jsonl")
    assert sorted(each["words"][0] for each in found) == ["Mox", "Zib"]
    chosen = output("tag", text, "--least-sure", 3)
    assert list(map(len, pairs(write("chosen", chosen)))) == [7, 7, 7]
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 30)
    assert output("tag", text, "--least-sure", 3) == chosen


UNSURE = "Dogs bark loudly. I don't flurb it.\n\nZib qual fren!\n"


@pytest.mark.parametrize("to", ["conllu", "jsonl", "csv", "conll"])
@pytest.mark.parametrize("source", ["text", "column", "conllu", "plus", "two files"])
def test_least_sure_gives_sentences_as_a_whole_run_does(source, to):
    treebank = output("tag", "--to", "conllu", stdin=UNSURE).replace("_\t_\t_\t_", "_\t0\troot\t_")
    plus = "# global.columns = FORM NE\n# a\nGo\tO\n\n# b\nZib\tX\n\nflurb\tO\n\n"
    inputs = {
        "text": [write("a.txt", UNSURE)],
        "column": [write("a.csv", "review\n" + UNSURE), "--text-column", "review"],
        "conllu": [write("a.conllu", treebank)],
        "plus": [write("b.conllu", plus)],
        "two files": [write("b.txt", "Go home. Cats sleep."), write("c.txt", "Zib qual fren!")],
    }[source]

    def pieces(*options):
        text = output("tag", *inputs, "--to", to, *options)
        assert text.count("global.columns") == (source == "plus" and to == "conllu")
        text = re.sub(r"# (newdoc|global).*\n", "", text)
        return sorted(text.split("\n\n" if to.startswith("conll") else "\n"))

    assert pieces("--least-sure", 3) == pieces()
    assert set(pieces("--least-sure", 2)) < set(pieces())


def test_baum_welch_keeps_a_corpuss_words_and_names_the_symbols_that_it_loses():
    text = write("text", "The zorb sleeps.\n")
    hmm("train", SAMPLE, "--textbook", "--untagged", text)
    assert output("tag", stdin="Dogs bark at night.") == (
        "Dogs/NOUN bark/VERB at/ADP night/NOUN ./PUNCT\n"
    )
    stderr = hmm("train", "--base", ICE_CREAM, "--untagged", write("days", "1 2 2 1")).stderr
    assert "never has '3'" in stderr
