"""Floors on real treebanks. They use the dev sets, so the test sets are left for reporting."""

import json

import pytest

from hmm_cli import train
from tests.conftest import TREEBANKS, output, pairs
from tests.measures import calibration, official_scores, raw_text_scores, stability

pytestmark = pytest.mark.skipif(not TREEBANKS, reason="HMM_TREEBANKS names no folder of treebanks")


def path(name, split):
    return TREEBANKS / f"{name}-ud-{split}.conllu"


@pytest.fixture(scope="module")
def tagger():
    return train(pairs(path("en_ewt", "train")))


@pytest.fixture(scope="module")
def gold():
    return pairs(path("en_ewt", "dev"))


def test_accuracy_floor_and_agreement_with_the_official_scorer(tagger):
    tagger.save("hmm-model.json")
    dev = path("en_ewt", "dev")
    scores = json.loads(output("eval", dev, "--json"))
    assert scores["accuracy"] > 0.951
    assert scores["unknown"]["accuracy"] > 0.805
    official = official_scores(dev, output("tag", dev, "--jobs", "1"))
    assert scores["accuracy"] == pytest.approx(official["UPOS"].f1)


def test_nonsense_does_not_derail_the_sentence(tagger, gold):
    assert stability(tagger, gold) >= 0.995


def test_confidence_is_honest(tagger, gold):
    error, share = calibration(tagger, gold)
    assert error < 0.02
    assert share > 0.65


@pytest.mark.parametrize(
    ("name", "words", "upos"), [("en_ewt", 0.989, 0.942), ("fr_sequoia", 0.98, 0.96)]
)
def test_raw_text_is_cut_as_the_treebank_cuts_it(name, words, upos):
    scores = raw_text_scores(path(name, "train"), path(name, "dev"))
    assert scores["Words"].f1 > words
    assert scores["UPOS"].f1 > upos


def test_the_bundled_model_is_what_make_model_builds(english, gold):
    output("train", path("en_ewt", "train"), "--tag-column", "upos,xpos")
    with open("hmm-model.json", encoding="utf-8") as file:
        fresh = json.load(file)
    bundled = dict(english.model.document)
    # Processors round differently, so the fitted weights may differ a little.
    assert fresh.pop("spelling").keys() == bundled.pop("spelling").keys()
    assert fresh == bundled
