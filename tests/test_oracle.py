"""The default model's factors, worked out from a tiny corpus by the docs' formulas alone."""

import json
import math
from collections import Counter
from itertools import groupby, pairwise
from pathlib import Path

import pytest

from hmm_cli import Tagger, train

TEXT = """the/D dog/N barks/V
the/D dog/N runs/V
the/D dog/N barks/V loudly/A
a/D bark/N hurts/V
dogs/N bark/V
Dogs/N bark/V at/P the/D runs/N
Rex/N runs/V"""
CORPUS = [[tuple(item.split("/")) for item in line.split()] for line in TEXT.split("\n")]
EDGE = ("", None)
STREAMS = [[EDGE, *sentence, EDGE] for sentence in CORPUS]
STEPS = [step for stream in STREAMS for step in pairwise(stream)]
TOKENS = [token for sentence in CORPUS for token in sentence]
TAGS = Counter(tag for _, tag in TOKENS)
STATES = [*TAGS, None]
WORDS = Counter(word.lower() for word, _ in TOKENS)


def smoothed(outcomes, outcome, backoff, strength):
    d = strength * max(len(set(outcomes)), 1)
    return (outcomes.count(outcome) + d * backoff) / (len(outcomes) + d)


def overall(tag):
    return (sum(b == tag for _, (_, b) in STEPS) + 1) / (len(STEPS) + len(STATES))


def bare_next(previous, tag):
    return smoothed([b for (_, a), (_, b) in STEPS if a == previous], tag, overall(tag), 1)


def bare_previous(tag, previous):
    joint = {a: bare_next(a, tag) * overall(a) for a in STATES}
    return joint[previous] / sum(joint.values())


def shape(word):
    return [kind for kind, _ in groupby(map(str.isupper, word))][:2]


def context(word, tag):
    """A test for the tokens that share a word's counts, or None if it has only its tag's."""
    if WORDS[word.lower()] >= 2 and any((w.lower(), t) == (word.lower(), tag) for w, t in TOKENS):
        return lambda token: (token[0].lower(), token[1]) == (word.lower(), tag)
    if tag and any((shape(w), t) == (shape(word), tag) for w, t in TOKENS):  # all are rare here
        return lambda token: (shape(token[0]), token[1]) == (shape(word), tag)
    return None


def transition(previous_word, previous, tag):
    if not (alike := context(previous_word, previous)):
        return bare_next(previous, tag)
    return smoothed([b[1] for a, b in STEPS if alike(a)], tag, bare_next(previous, tag), 5)


def emission(previous_word, previous, word, tag):
    spellings = {word} if previous else {word, word.lower()}
    value = (sum(w in spellings and t == tag for w, t in TOKENS) + 1 / len(TAGS)) / TAGS[tag]
    if alike := context(word, tag):
        backoff = bare_previous(tag, previous)
        value *= smoothed([a[1] for a, b in STEPS if alike(b)], previous, backoff, 5) / backoff
    steps = [
        ((a.lower(), s), (b.lower(), t)) for (a, s), (b, t) in STEPS if (s, t) == (previous, tag)
    ]
    left, right = (previous_word.lower(), previous), (word.lower(), tag)
    if previous and (seen := steps.count((left, right))) >= 2:
        expected = sum(a == left for a, _ in steps) * sum(b == right for _, b in steps) / len(steps)
        value *= (seen + 1) / (expected + 1)
    return value


@pytest.mark.parametrize(
    "text", ["The dog barks", "Dogs bark at Rex", "A cat runs loudly", "Zed hurts the dog"]
)
def test_every_factor_follows_the_formulas(text):
    train(CORPUS).save("model.json")
    document = json.loads(Path("model.json").read_bytes())
    for name in ("keys", "clue", "part", "weight"):  # with no weights, the guess is even
        document["spelling"][name] = "u1:"
    words = text.split()
    steps = Tagger.load(document).explain(words, steps=True).to_dict()["steps"]
    assert [len(arcs) for arcs in steps] == [5, *[25] * (len(words) - 1), 5]
    for (before, word), arcs in zip(pairwise(["", *words, ""]), steps, strict=True):
        for arc in arcs:
            expected = transition(before, arc["from"], arc["to"])
            assert math.exp(arc["log_transition"]) == pytest.approx(expected, rel=1e-5)
            expected = emission(before, arc["from"], word, arc["to"]) if word else 1
            assert math.exp(arc["log_emission"]) == pytest.approx(expected, rel=1e-5)
