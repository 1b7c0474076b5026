"""What the trained models estimate."""

import json
import math
import random
import re
from collections import Counter
from itertools import pairwise
from string import ascii_lowercase

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmm_cli import HmmError, train
from hmm_cli.model import counts
from hmm_cli.model.file import BUNDLED, dumps
from hmm_cli.model.pairs import PairTable
from tests.conftest import SAMPLE, pairs


@pytest.mark.parametrize("k", [0, 0.5])
def test_textbook_factors_are_the_counts_divided(k):
    corpus = pairs(SAMPLE)
    emitted = Counter(pair for sentence in corpus for pair in sentence)
    tags = Counter(tag for _, tag in emitted.elements())
    steps = Counter(s for each in corpus for s in pairwise([None, *(tag for _, tag in each)]))
    left = Counter(previous for previous, _ in steps.elements())
    vocabulary = len({word for word, _ in emitted})

    words = ["Time", "flies", "like", "an", "arrow"]
    shown = train(corpus, textbook=True, add_k=k).explain(words, steps=True).to_dict()
    assert len(shown["steps"]) == len(words)  # no end state
    for word, arcs in zip(words, shown["steps"], strict=True):
        assert arcs
        for arc in arcs:
            previous, tag = arc["from"], arc["to"]
            transition = (steps[previous, tag] + k) / (left[previous] + k * len(tags))
            emission = (emitted[word, tag] + k) / (tags[tag] + k * vocabulary)
            assert math.exp(arc["log_transition"]) == pytest.approx(transition)
            assert math.exp(arc["log_emission"]) == pytest.approx(emission)


def test_an_unseen_word_favours_no_tag_in_the_textbook_model():
    shown = train(pairs(SAMPLE), textbook=True).explain("The zorblat", steps=True).to_dict()
    assert {arc["log_emission"] for arc in shown["steps"][1]} == {0}
    assert shown["familiarity"] == ["known", "unknown"]


def test_the_textbook_model_invents_no_path():
    tagger = train([[("the", "DET"), ("dog", "NOUN")]], textbook=True)
    with pytest.raises(HmmError, match=r"'the' \(word 2\).*--add-k"):
        tagger.tag(["the", "the"])


def test_the_default_model_always_has_a_path():
    tagger = train([[("the", "DET"), ("dog", "NOUN")]])
    assert tagger.tag(["dog", "the", "the"]) == [("dog", "NOUN"), ("the", "DET"), ("the", "DET")]


def test_the_previous_word_matters_as_well_as_its_tag():
    corpus = [[("a", "D"), ("x", "N")], [("b", "D"), ("x", "V")]] * 5
    assert train(corpus).tag_sents([["a", "x"], ["b", "x"]]) == corpus[:2]


def test_untagged_words_break_the_chain_of_transitions():
    document = train([[("a", "A"), ("gap", None), ("b", "B")]]).model.document
    assert document["transitions"] == {"": {"A": 1}, "A": {}, "B": {"": 1}}
    assert "gap" not in document["words"]


def test_a_large_tag_set_keeps_rows_for_its_commonest_words_only(monkeypatch):
    monkeypatch.setattr(counts, "MAX_CONTEXT_CELLS", 17 * 20)
    after = train(pairs(SAMPLE)).model.document["after"]
    assert "the" in after
    assert sum(len(rows) for key, rows in after.items() if not key.startswith("SHAPE")) <= 20


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("Dogs bark", "NOUN VERB"),
        ("I saw Zorblat in the house.", "PRON VERB PROPN ADP DET NOUN PUNCT"),
        ("The Falcon900 landed.", "DET PROPN VERB PUNCT"),
        ("She was glorping the wuggets.", "PRON AUX VERB DET NOUN PUNCT"),
        ("I don’t know.", "PRON AUX PART VERB PUNCT"),
    ],
)
def test_english(english, text, tags):
    assert [tag for _, tag in english.tag_text(text)[0]] == tags.split()


def test_an_accent_is_the_same_word_however_it_is_typed():
    tagger = train([[("café", "PLACE")], *[[("cafe", "OTHER")], [("cafes", "OTHER")]] * 3] * 3)
    assert tagger.tag_text("cafe\u0301") == [[("cafe\u0301", "PLACE")]]


def test_nonsense_gets_low_confidence(english):
    chance = random.Random(0)
    words = ["".join(chance.choices(ascii_lowercase, k=7)) for _ in range(200)]
    confidence = english.explain(words).to_dict()["confidence"]
    assert sum(confidence) / len(confidence) < 0.7


def test_models_keep_no_addresses_or_phone_numbers():
    private = ["kim@example.org", "http://example.org/kim", "www.example.org", "555-867-5309"]
    sentence = [(word, "X") for word in ["Call", *private, "."]]
    assert not re.search("kim|example|867|5309", dumps(train([sentence] * 3).model.document))


def test_the_bundled_model_is_small_and_holds_nothing_private():
    text = BUNDLED.read_text(encoding="utf-8")
    assert BUNDLED.stat().st_size <= 4_000_000
    assert json.loads(text)["tagsets"] == ["upos", "xpos"]
    assert not re.findall(r"\w@\w|://|www\.|\w\.(?:com|org|net)\b|\d{3}[-.]\d{4}", text)


@given(st.dictionaries(st.tuples(st.integers(0, 40), st.integers(0, 40)), st.integers(1, 9)))
def test_the_pair_table_agrees_with_a_dictionary(stored):
    table = PairTable(len(stored))
    for (first, second), value in stored.items():
        table.insert(np.array([first]), np.array([second]), np.array([value]))
    first, second = np.divmod(np.arange(41 * 41), 41)
    totals = np.ones(len(first), np.float32)
    table.add_to(totals, first, second)
    assert totals.tolist() == [1 + stored.get(pair, 0) for pair in zip(first, second, strict=True)]
