"""The decoder against the definition: every path, multiplied out in exact fractions."""

import math
import random
import tracemalloc
from fractions import Fraction
from itertools import pairwise, product

import pytest

from hmm_cli import HmmError, Tagger
from hmm_cli.decode import lattice
from tests.conftest import CORPORA, DOGS


def random_model(chance):
    states = "ABCD"[: chance.randint(1, 4)]

    def row(keys):  # few different values, so that zeros and ties are common
        return {key: chance.choice([0, 0.125, 0.25, 0.5, 0.5, 1]) for key in keys}

    model = {
        "start": row(states),
        "transitions": {state: row(states) for state in states},
        "emissions": {state: row("xyz") for state in states},
    }
    return model | {"end": row(states)} if chance.random() < 0.5 else model


def every_path(model, words, ended=True):
    paths = {}
    for path in product(model["start"], repeat=len(words)):
        factors = [model["start"][path[0]]]
        factors += [model["transitions"][a][b] for a, b in pairwise(path)]
        factors += [model["emissions"][s][w] for s, w in zip(path, words, strict=True)]
        if ended and "end" in model:
            factors.append(model["end"][path[-1]])
        paths[path] = math.prod(map(Fraction, factors))
    return paths


@pytest.fixture(params=[False, True], ids=["whole", "in tiny batches"])
def batching(request, monkeypatch):
    if request.param:
        monkeypatch.setattr(lattice, "BATCH_ARCS", 5)
        monkeypatch.setattr(lattice, "KEPT_ARCS", 10)


def test_paths_cells_and_posteriors_match_enumeration(batching):
    chance, possible = random.Random(1), 0
    for _ in range(250):
        model, words = random_model(chance), chance.choices("xyz", k=chance.randint(1, 4))
        paths, tagger = every_path(model, words), Tagger.load(model)
        total = sum(paths.values())
        if not total:
            with pytest.raises(HmmError, match=r"no (possible path|emission)"):
                tagger.tag(words)
            continue
        possible += 1
        shown = tagger.explain(words).to_dict()
        assert paths[tuple(shown["path"])] == max(paths.values())
        assert shown["log_prob"] == pytest.approx(math.log(max(paths.values())))
        assert shown["log_total"] == pytest.approx(math.log(total))
        for i, cells in enumerate(shown["trellis"]):
            prefixes = every_path(model, words[: i + 1], ended=False)
            assert set(cells) == {path[-1] for path, p in prefixes.items() if p}
            for state, cell in cells.items():
                into = {path: p for path, p in prefixes.items() if path[-1] == state}
                best = max(into.values())
                assert cell["log_prob"] == pytest.approx(math.log(best))
                assert cell["from"] in {(None, *path)[-2] for path in into if into[path] == best}
                through = sum(p for path, p in paths.items() if path[i] == state)
                assert cell["posterior"] == pytest.approx(through / total)
    assert 150 < possible < 250


def test_a_block_gives_what_its_sentences_give_alone(batching):
    chance = random.Random(2)
    for _ in range(30):
        model = random_model(chance)
        drawn = (chance.choices("xyz", k=chance.randint(1, 4)) for _ in range(12))
        sentences = [[], *(words for words in drawn if any(every_path(model, words).values())), []]
        tagger = Tagger.load(model)
        assert tagger.tag_sents(sentences) == list(map(tagger.tag, sentences))


def test_a_tie_goes_to_the_state_written_first():
    half = {"B": 0.5, "A": 0.5}
    emissions = {"A": {"x": 1}, "B": {"x": 1}}
    model = {"start": half, "transitions": {"A": half, "B": half}, "emissions": emissions}
    assert Tagger.load(model).tag(["x"] * 3) == [("x", "B")] * 3


@pytest.mark.parametrize(
    ("name", "text", "path", "best", "total"),
    [
        ("dogs-bark", "Dogs bark", "Noun Verb", 0.3888, 0.4196),
        ("janet", "Janet will back the bill", "NNP MD VB DT NN", 2.013571e-15, 3.446261e-15),
        ("ice-cream", "3 1 3", "Hot Cold Hot", 0.0128, 0.028562),
    ],
)
def test_worked_examples(name, text, path, best, total):
    shown = Tagger.load(CORPORA / f"{name}.json").explain(text).to_dict()
    assert shown["path"] == path.split()
    assert shown["log_prob"] == pytest.approx(math.log(best), abs=1e-6)
    assert shown["log_total"] == pytest.approx(math.log(total), abs=1e-6)


def test_the_largest_cell_need_not_be_on_the_path():
    shown = Tagger.load(CORPORA / "janet.json").explain("Janet will back the bill").to_dict()
    back = shown["trellis"][2]
    assert max(back, key=lambda state: back[state]["log_prob"]) == "RB"
    assert shown["confidence"][2] == pytest.approx(0.5843, abs=5e-5)


def test_a_sentence_of_100_000_ambiguous_words_does_not_underflow():
    tagged = Tagger.load(DOGS).tag(["Dogs", "bark"] * 50_000)
    assert tagged == [("Dogs", "Noun"), ("bark", "Verb")] * 50_000


def test_memory_does_not_grow_with_the_arcs_of_a_sentence(monkeypatch):
    monkeypatch.setattr(lattice, "KEPT_ARCS", 100_000)
    states = dict.fromkeys(map("S{}".format, range(200)), 1 / 200)
    emissions = {state: {"x": 1} for state in states}
    model = {"start": states, "transitions": dict.fromkeys(states, states), "emissions": emissions}
    tagger = Tagger.load(model)
    tracemalloc.start()
    tagger.tag(["x"] * 60)  # which has 2.4 million arcs, of 24 bytes each
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 15_000_000
