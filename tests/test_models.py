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

from hmm_cli import HmmError, Tagger, read_corpus, train
from hmm_cli.arrays import KeyTable
from hmm_cli.store.file import BUNDLED
from hmm_cli.training import supervised
from hmm_cli.training.pruning import Limits
from tests.conftest import SAMPLE, counts, pairs, saved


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
    with pytest.raises(HmmError, match=r"'the' \(word 2\).*`add_k`"):
        tagger.tag(["the", "the"])


def test_the_default_model_always_has_a_path():
    tagger = train([[("the", "DET"), ("dog", "NOUN")]])
    assert tagger.tag(["dog", "the", "the"]) == [("dog", "NOUN"), ("the", "DET"), ("the", "DET")]


def test_the_previous_word_matters_as_well_as_its_tag():
    corpus = [[("a", "D"), ("x", "N")], [("b", "D"), ("x", "V")]] * 5
    assert train(corpus).tag_sents([["a", "x"], ["b", "x"]]) == corpus[:2]


def test_untagged_words_break_the_chain_of_transitions():
    document = saved(train([[("a", "A"), ("gap", None), ("b", "B")]]))
    assert document["transitions"] == {"": {"A": 1}, "B": {"": 1}}
    assert "gap" not in document["words"]


def test_a_large_tag_set_keeps_rows_for_its_commonest_words_only():
    model = supervised.lexicalised(read_corpus(SAMPLE), limits=Limits(context_cells=17 * 20))
    after = counts(Tagger(model), "after")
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
        ("The dog barks.", "DET NOUN VERB PUNCT"),
        ("THE DOG BARKS AT JOHN.", "DET NOUN VERB ADP PROPN PUNCT"),
        ("The Dog Barks At John.", "DET NOUN VERB ADP PROPN PUNCT"),
        ("i met john in london.", "PRON VERB PROPN ADP PROPN PUNCT"),
        ("Birds sing.", "NOUN VERB PUNCT"),
        ("Miss Elliot smiled.", "PROPN PROPN VERB PUNCT"),
        ("Janet will back the bill", "PROPN AUX VERB DET NOUN"),
        ("The ﬁrst is diﬃcult.", "DET ADJ AUX ADJ PUNCT"),
        ("• I like this mp3 😂", "PUNCT PRON VERB DET NOUN SYM"),
    ],
)
def test_english(english, text, tags):
    assert [tag for _, tag in english.tag_text(text)[0]] == tags.split()


@pytest.mark.parametrize("word", ["@bob", "@969bob", "@_bob", "#blessed"])
def test_handles_and_hashtags_are_never_punctuation(english, word):
    for tagger in (english, train(pairs(SAMPLE))):
        assert all(
            dict(tagger.tag_text(text)[0])[word] != "PUNCT"
            for text in (f"{word} thanks", f"So good {word}")
        )


def test_a_textbook_model_knows_a_word_with_either_apostrophe():
    assert train([[("n’t", "PART")]], textbook=True).model.knows("n't")


def test_a_lexicon_keeps_every_tag_that_it_lists():
    lexicon = {"bark": ["ADJ", "ADP", "ADV", "AUX", "DET", "NOUN", "VERB"]}
    train(pairs(SAMPLE)).save("model.json")
    shown = Tagger.load("model.json", lexicon=lexicon).explain("Dogs bark")
    assert (shown.tags, list(shown.to_dict()["trellis"][1])) == (["NOUN", "VERB"], lexicon["bark"])


def test_an_accent_is_the_same_word_however_it_is_typed():
    tagger = train([[("café", "PLACE")], *[[("cafe", "OTHER")], [("cafes", "OTHER")]] * 3] * 3)
    assert tagger.tag_text("cafe\u0301") == [[("cafe\u0301", "PLACE")]]


def test_nonsense_gets_low_confidence(english):
    chance = random.Random(0)
    words = ["".join(chance.choices(ascii_lowercase, k=7)) for _ in range(200)]
    confidence = english.explain(words).to_dict()["confidence"]
    assert sum(confidence) / len(confidence) < 0.7


def readable(document):
    """A model's text, without the packed numbers, in which any letters may turn up."""
    return re.sub(r'"[iu]\d:[\w+/=]*"', "", json.dumps(document, ensure_ascii=False))


def test_models_keep_no_addresses_handles_or_phone_numbers():
    private = [
        "kim@example.org",
        "http://example.org/kim",
        "www.example.org",
        "555-867-5309",
        "@kim",
    ]
    sentence = [(word, "X", word.upper()) for word in ["Call", *private, "."]]
    tagger = train([sentence] * 5, thorough=True)
    assert not re.search("(?i)kim|example|867|5309", readable(saved(tagger)))
    assert all(map(tagger.model.knows, private))
    assert [token.lemma for token in tagger.annotate(private)[0]] == private


def test_the_bundled_model_is_small_and_holds_nothing_private():
    document = json.loads(BUNDLED.read_bytes())
    assert BUNDLED.stat().st_size <= 12_000_000
    assert document["tagsets"] == ["upos", "xpos"]
    private = r"@\w|://|www\.|\w\.(?:com|org|net)\b|\d{3}[-.]\d{4}"
    assert not re.findall(private, readable(document).replace("\\t", " "))


@given(st.sets(st.integers(0, 2**64 - 1) | st.integers(0, 300)))
def test_the_key_table_agrees_with_a_dictionary(stored):
    numbers = {key: number for number, key in enumerate(stored, 1)}
    sought = [*stored, *range(301)]
    found = KeyTable(np.array(list(stored), np.uint64)).numbers(np.array(sought, np.uint64))
    assert found.tolist() == [numbers.get(key, 0) for key in sought]
