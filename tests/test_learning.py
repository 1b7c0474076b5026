"""AdaGrad, sentence clues, untagged text, corrections, Baum-Welch, `check` and `--least-sure`."""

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
from hmm_cli.training import corrections, untagged
from hmm_cli.training.adagrad import NO_CLUE, AdaGrad
from tests.conftest import (
    CORPORA,
    DOGS,
    SAMPLE,
    conllu,
    counts,
    failure,
    hmm,
    objects,
    output,
    pairs,
    saved,
    write,
)
from tests.test_decoder import every_path, random_model

ICE_CREAM = CORPORA / "ice-cream.json"
DIARY = CORPORA / "ice-cream-diary.txt"


def tags(tagger, text):
    """The tags of some words that are parted by spaces, as in "DET NOUN"."""
    return " ".join(tag for _, tag in tagger.tag(text.split()))


@pytest.mark.parametrize("has_blank_row", [False, True])
@pytest.mark.parametrize("outcomes", [(), (4,)])
def test_adagrad_follows_its_formula(outcomes, has_blank_row):
    chance = np.random.RandomState(0)
    shape = (6, *outcomes)
    table = AdaGrad(shape if outcomes else 6, rate=0.3, caution=0.5, has_blank_row=has_blank_row)
    weights = np.zeros(shape)
    squares = np.full(shape, 0.5)
    for example_count in (5, 0, 2):
        rows = chance.randint(6, size=(example_count, 3))
        errors = chance.normal(size=(example_count, *outcomes))
        gradient = np.zeros(shape)
        for example_rows, error in zip(rows, errors, strict=True):
            for row in example_rows:
                if row != NO_CLUE or not has_blank_row:
                    gradient[row] += error
        squares += gradient**2
        weights -= 0.3 * gradient / np.sqrt(squares)

        table.step(rows, errors)
        assert table.weights == pytest.approx(weights)
        assert table.scores(rows) == pytest.approx(weights[rows].sum(axis=1))
    assert table.weights[NO_CLUE].any() != has_blank_row


def test_adagrad_treats_an_amount_of_a_clue_as_that_many_copies():
    sparse = AdaGrad((3, 2), rate=0.3, caution=0.5)
    dense = AdaGrad((3, 2), rate=0.3, caution=0.5)
    rows = np.array([[0, 1], [2, 2]])
    amounts = np.array([[1.0, 1, 0], [0, 0, 2]])
    errors = np.array([[0.5, -0.5], [-0.25, 0.25]])
    sparse.step(rows, errors)
    dense.dense_step(amounts, errors)
    assert dense.dense_scores(amounts) == pytest.approx(sparse.scores(rows))


@pytest.mark.parametrize("core", [["A", "B"], ["D"]])
def test_the_core_is_the_states_of_which_every_sentence_has_one(core):
    chance = random.Random(0)
    others = [tag for tag in "ABCDEF" if tag not in core]
    corpus = []
    for _ in range(300):
        # The other states are commoner, but a sentence may lack any of them.
        states = [chance.choice(core), *chance.choices(others, k=chance.randint(0, 9))]
        chance.shuffle(states)
        corpus.append([(state.lower(), state) for state in states])
    assert train(corpus, thorough=True).model.parameters.sentence.core == core


def test_sentence_clues_see_what_a_first_order_model_cannot():
    corpus = [
        [(f"w{i}", "W"), (a, "A"), ("it", "I"), ("x", a.upper())] for i in range(60) for a in "pq"
    ]
    plain = train(corpus)
    thorough = train(corpus, thorough=True)
    assert tags(plain, "w p it x") == tags(plain, "w q it x")
    assert [tags(thorough, f"w {a} it x")[-1] for a in "pq"] == ["P", "Q"]
    shown = str(thorough.explain("w p it x", steps=True))
    assert "learnt by trial and error" in " ".join(shown.split())
    assert "Sentence clue (the word two back is 'p')" in shown


class Nonsense:
    """A language whose spelling says nothing: nouns follow `the`, verbs `to`, and both `and`.

    The corpus has half of its words. The text has them all, but never after `and`.
    """

    def __init__(self):
        chance = random.Random(0)
        words = ["".join(chance.choices("bdfgklmnprst", k=6)) for _ in range(80)]
        nouns, verbs = words[:40], words[40:]
        known = [(noun, "N") for noun in nouns[:20]] + [(verb, "V") for verb in verbs[:20]]
        self.new = [(noun, "N") for noun in nouns[20:]] + [(verb, "V") for verb in verbs[20:]]
        markers = {"N": ("the", "D"), "V": ("to", "T")}
        self.corpus = [[markers[tag], (word, tag)] for word, tag in known]
        self.corpus += [[("and", "C"), (word, tag)] for word, tag in known]
        lines = [f"the {noun}\nto {verb}\n" for noun, verb in zip(nouns, verbs, strict=True)]
        self.text = "".join(lines) * 3

    def right(self, tagger):
        """How many of the 40 new words a tagger gets right after `and`, which gives no hint."""
        return sum(tags(tagger, f"and {word}") == f"C {tag}" for word, tag in self.new)


def test_untagged_text_teaches_new_words_by_their_neighbours():
    language = Nonsense()
    path = write("text", language.text)
    sentences = map(str.split, language.text.splitlines())
    assert language.right(train(language.corpus)) < 30
    assert language.right(train(language.corpus, untagged=sentences)) == 40
    assert language.right(train(language.corpus, untagged=path)) == 40
    assert language.right(train(base=train(language.corpus), untagged=[path])) == 40


def test_a_large_corpus_takes_only_damped_counts_of_new_words_from_untagged_text(monkeypatch):
    monkeypatch.setattr(untagged, "LARGE_CORPUS", 100)
    language = Nonsense()
    before = train(language.corpus)
    after = train(language.corpus, untagged=write("text", language.text))
    assert language.right(after) == 40
    words = counts(after, "words")
    for word, tag in language.new:
        assert words[word] == {tag: 2}  # the text has it 3 times, and log2(3) rounds to 2
    assert words["the"] == counts(before, "words")["the"]
    assert counts(after, "transitions") == counts(before, "transitions")


def test_real_tags_count_twice_and_those_guessed_for_untagged_text_once():
    corpus = [[("the", "D"), ("dog", "N")]] * 5 + [[("the", "D"), ("cat", "N")]] * 4
    tagger = train(corpus, untagged=[["the", "dog"]] * 3)
    assert counts(tagger, "words") == {
        "the": {"D": 2 * 9 + 3},
        "dog": {"N": 2 * 5 + 3},
        "cat": {"N": 2 * 4},
    }
    assert counts(tagger, "transitions")["D"] == {"N": 2 * 9 + 3}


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
    for text in (conllu(["1 dogs _ _", "2 bark _ NN"]), "dogs/NNS bark/NN"):
        hmm("train", "--base", "base.json", stdin=text)
        assert tags(Tagger.load(), "dogs bark") == "NOUN NOUN"
    assert "line 2: the model has no tag 'NNX'" in failure(
        "train", "--base", "base.json", stdin=conllu(["1 dogs NOUN", "2 bark NOUN NNX"])
    )
    assert "left alone" in failure("train", "--base", "base.json", "-m", "base.json", stdin=base)
    assert Path("base.json").read_bytes() == before


def test_a_foreign_second_tag_set_is_set_aside():
    foreign = conllu(["1 The DET ART", "2 run PROPN NE", "3 ended VERB VVFIN"])
    assert "xpos tags that the model lacks: ART" in (
        hmm("train", "--base", "english", stdin=foreign).stderr
    )
    assert tags(Tagger.load(), "The run ended") == "DET PROPN VERB"
    assert tags(Tagger.load(tagset="xpos"), "The run ended") == "DT NNP VBD"


def test_a_convention_for_hashtags_and_addresses_carries_over_to_new_ones(english):
    topics = ["travel", "London", "happy", "food", "winning"]
    tweets = "".join(
        f"@{topic}/X I/PRON love/VERB it/PRON #{topic}/X http://a.org/{topic}/X\n"
        for topic in topics
    )
    new = "@Sam I love it #coffee https://b.com/x"
    assert tags(english, new).split().count("X") < 3
    hmm("train", "--base", "english", stdin=tweets)
    assert tags(Tagger.load(), new) == "X PRON VERB PRON X X"
    assert tags(Tagger.load(), "I love coffee") == "PRON VERB NOUN"


def test_a_base_gives_way_to_a_large_corpus_only_if_its_conventions_differ(monkeypatch):
    monkeypatch.setattr(corrections, "MOST_CORRECTIONS", 0)  # as if the corpus were very large
    corpus = pairs(SAMPLE)
    base = train(100 * corpus)
    swap = {"DET": "PRON", "PRON": "DET"}
    swapped = [[(word, swap.get(tag, tag)) for word, tag in sentence] for sentence in corpus]
    for added, article in ((corpus, "DET"), (swapped, "PRON")):
        notes = []
        adapted = train(2 * added, base=base, report=notes.append)
        assert tags(adapted, "the dog").startswith(article)
        assert any("were divided" in note for note in notes) == (added is swapped)


def test_adding_to_a_textbook_model_is_counting_both():
    corpus = pairs(SAMPLE)
    added = train(corpus[:20], base=train(corpus, textbook=True, end=True))
    whole = train(corpus + corpus[:20], textbook=True, end=True)
    assert all(
        saved(added)[name] == saved(whole)[name]
        for name in ("settings", "states", "transitions", "words")
    )


def enumerated(model, text):
    """A text's log-likelihood and expected counts, found by listing every path of a JSON model.

    The counts are keyed by ("to", state, next state) and ("emits", state, word).
    """
    expected = Counter()
    log_likelihood = 0
    for words in text:
        paths = every_path(model, words)
        total = sum(paths.values())
        log_likelihood += math.log(total)
        for path, probability in paths.items():
            states = ["start", *path]
            if "end" in model:
                states.append("end")
            for state, next_state in pairwise(states):
                expected["to", state, next_state] += probability / total
            for state, word in zip(path, words, strict=True):
                expected["emits", state, word] += probability / total
    return log_likelihood, expected


def table_entry(model, kind, state, outcome):
    """The probability that a JSON model gives to one of the keys of `enumerated`'s counts."""
    if kind == "emits":
        return model["emissions"][state].get(outcome, 0)
    if outcome == "end":
        return model["end"].get(state, 0)
    if state == "start":
        return model["start"].get(outcome, 0)
    return model["transitions"][state].get(outcome, 0)


def test_one_iteration_of_baum_welch_matches_enumeration():
    chance = random.Random(3)
    tried = 0
    for _ in range(60):
        model = random_model(chance)
        drawn = [chance.choices("xyz", k=chance.randint(1, 4)) for _ in range(4)]
        text = [words for words in drawn if any(every_path(model, words).values())]
        if not text:
            continue
        tried += 1
        log_likelihood, expected = enumerated(model, text)
        lines = []
        path = write("text", "\n".join(map(" ".join, text)))
        new = saved(
            train(base=Tagger.load(model), untagged=path, iterations=1, report=lines.append)
        )
        (reported,) = re.findall(r"log-likelihood (\S+)", " ".join(lines))
        assert float(reported) == float(f"{log_likelihood:.4f}")
        for (kind, state, outcome), count in expected.items():
            total = sum(n for key, n in expected.items() if key[:2] == (kind, state))
            if total:
                probability = table_entry(new, kind, state, outcome)
                assert probability == pytest.approx(count / total, abs=1e-12)
                assert (probability == 0) == (count == 0)
    assert tried > 40


def test_baum_welch_matches_hmmlearn():
    stderr = hmm("train", "--base", ICE_CREAM, "--untagged", DIARY, "--iterations", 8).stderr
    ours = json.loads(Path("hmm-model.json").read_bytes())
    start = json.loads(ICE_CREAM.read_bytes())

    def arrays(model):
        """A model's start, transition and emission probabilities, as hmmlearn holds them."""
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
    half = dict.fromkeys("AB", "1/2")
    third = dict.fromkeys("123", "1/3")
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
    lines[wrong] = "the\tVERB"
    lines[slip] = "the\tDTE"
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
    assert (wrong + 1, "DET") in [(other["line"], other["suggestion"]) for other in others]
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
    sentences = objects("tag", text, "--least-sure", 2, "--to", "jsonl")
    assert sorted(sentence["words"][0] for sentence in sentences) == ["Mox", "Zib"]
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
        """The sentences or rows that `tag` writes, sorted, and without the files' headers."""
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
