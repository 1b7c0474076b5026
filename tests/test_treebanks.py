"""Floors on real treebanks. They use the dev sets, so the test sets are left for reporting."""

import json
from functools import cache

import pytest

from hmm_cli import read_corpus, train
from hmm_cli.formats.conllu.reading import layout_of
from hmm_cli.formats.detect.evidence import table_separator
from tests.conftest import TREEBANKS, output, pairs, write
from tests.measures import (
    calibration,
    first_tokens,
    official_scores,
    plain_text,
    planted_mistakes_found,
    raw_text_scores,
    stability,
    word_f1,
    words_of,
)

pytestmark = pytest.mark.skipif(not TREEBANKS, reason="HMM_TREEBANKS names no folder of treebanks")


def path(name, split):
    """The file of one split of a treebank, such as "dev" of "en_ewt"."""
    return TREEBANKS / f"{name}-ud-{split}.conllu"


@pytest.fixture(scope="module")
def tagger():
    """A model trained on the English Web Treebank's universal tags."""
    return train(pairs(path("en_ewt", "train")))


@pytest.fixture(scope="module")
def gold():
    """The English Web Treebank's dev set, as lists of (word, tag)."""
    return pairs(path("en_ewt", "dev"))


def test_accuracy_floor_and_agreement_with_the_official_scorer(tagger):
    tagger.save("hmm-model.json")
    dev = path("en_ewt", "dev")
    scores = json.loads(output("eval", dev, "--json"))
    assert scores["accuracy"] > 0.951
    assert scores["unknown"]["accuracy"] > 0.80
    official = official_scores(dev, output("tag", dev, "--jobs", "1"))
    assert scores["accuracy"] == pytest.approx(official["UPOS"].f1)


def test_nonsense_does_not_derail_the_sentence(tagger, gold):
    assert stability(tagger, gold) >= 0.995


def test_confidence_is_honest(tagger, gold):
    error, share = calibration(tagger, gold)
    assert error < 0.02
    assert share > 0.65


@pytest.mark.parametrize(
    ("name", "words", "upos"),
    [
        ("en_ewt", 0.989, 0.942),
        ("fr_sequoia", 0.992, 0.97),
        ("it_partut", 0.995, 0.95),
        ("th_tud", 0.895, 0.79),
        ("vi_vtb", 0.893, 0.785),
    ],
)
def test_raw_text_is_cut_as_the_treebank_cuts_it(name, words, upos):
    scores = raw_text_scores(train(read_corpus(path(name, "train"))), path(name, "dev"))
    assert scores["Words"].f1 > words
    assert scores["UPOS"].f1 > upos


def test_the_bundled_model(english, gold):
    scores = english.evaluate(read_corpus(path("en_ewt", "dev"), tag_column="upos,xpos"))
    assert scores["tagsets"]["upos"]["accuracy"] > 0.961
    assert scores["tagsets"]["xpos"]["accuracy"] > 0.953
    assert scores["lemmas"]["accuracy"] > 0.976
    for recase in (str.upper, str.lower, str.capitalize):
        recased = [[(recase(word), tag) for word, tag in sentence] for sentence in gold]
        assert english.evaluate(recased)["accuracy"] > 0.943


def snippets_of(lines):
    """Every run of two, three or five lines, and the shorter runs at the end."""
    for size in (2, 3, 5):
        for start in range(len(lines)):
            yield lines[start : start + size]


def test_no_snippet_of_text_is_taken_for_a_table():
    """Recognition is given no model, so no tag set can sway it."""
    snippets = 0
    for dev in TREEBANKS.glob("*-ud-dev.conllu"):
        as_written = plain_text(dev, 0).split("\n")
        tokenised = [" ".join(words) for words in words_of(pairs(dev))]
        for snippet in [*snippets_of(as_written), *snippets_of(tokenised)]:
            assert not layout_of(snippet), snippet
            assert not table_separator(snippet, "-", vertical=False), snippet
            snippets += 1
    assert snippets > 10_000


def test_sentence_clues_and_untagged_text_each_help():
    corpus = read_corpus(path("wo_wtb", "train"))
    dev = read_corpus(path("wo_wtb", "dev"))

    def accuracy(sentences, **options):
        """The accuracy on the dev set of a model that is trained on some sentences."""
        return train(sentences, **options).evaluate(dev)["accuracy"]

    assert accuracy(corpus, thorough=True) > accuracy(corpus) + 0.003
    little, _ = first_tokens(corpus, 2000)
    text = write("text", plain_text(path("wo_wtb", "train"), len(little)))
    assert accuracy(little, untagged=text) > accuracy(little) + 0.025


def test_lemmas_and_features():
    corpus = read_corpus(path("tr_imst", "train"), tag_column="upos,feats")
    dev = read_corpus(path("tr_imst", "dev"), tag_column="upos,feats")
    scores = train(corpus).evaluate(dev)
    assert scores["tagsets"]["upos"]["accuracy"] > 0.915
    assert scores["tagsets"]["feats"]["accuracy"] > 0.855
    assert scores["lemmas"]["accuracy"] > 0.91


def test_check_finds_planted_mistakes():
    assert planted_mistakes_found(read_corpus(path("wo_wtb", "train"))) > 0.85


@cache
def model_of(name):
    """A model of a treebank's training file, or else of its dev file."""
    training = path(name, "train")
    return train(read_corpus(training if training.exists() else path(name, "dev")))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("it_partut", "La qualità dell'acqua all'interno", "La qualità di l' acqua a l' interno"),
        ("fr_sequoia", "Des enfants mangent des pommes.", "Des enfants mangent des pommes ."),
        ("fr_sequoia", "le toit des maisons", "le toit de les maisons"),
        ("fr_sequoia", "Viendra-t-elle ? Donne-le-moi.", "Viendra -t-elle ? // Donne -le -moi ."),
        (
            "fr_sequoia",
            "Il a dit : « Non. » Puis il part.",
            "Il a dit : « Non . » // Puis il part .",
        ),
        ("es_gsd", "Quiero venderla. El envase", "Quiero vender la . // El envase"),
        ("de_gsd", "Sie nickte. »Ja.« Er ging.", "Sie nickte . // » Ja . « // Er ging ."),
        ("ja_gsd", "私はiPhoneを使います。「はい。」と言った。", None),
    ],
)
def test_contractions_clitics_and_marks(name, text, expected):
    sentences = model_of(name).tokenise(text)
    if expected:
        assert " // ".join(map(" ".join, sentences)) == expected
    else:
        assert sentences[0] == ["私", "は", "iPhone", "を", "使い", "ます", "。"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("de_gsd", "Wir sehen z. B. Hunde."),
        ("sk_snk", "Zomrel 9. apríla."),
        ("hy_armtdp", "Գիրքը գրել է Հ. Թումանյանը:"),
    ],
)
def test_a_stop_inside_a_sentence_does_not_end_it(name, text):
    assert len(model_of(name).tokenise(f"{text} {text}")) == 2


@pytest.mark.parametrize(
    ("name", "text"), [("fr_sequoia", "Le « chat » dort."), ("de_gsd", "Das „Haus“ – kurz gesagt.")]
)
def test_marks_that_the_corpus_lacks_are_punctuation(name, text):
    (tagged,) = model_of(name).tag_text(text)
    assert {tag for word, tag in tagged if not word.isalpha()} == {"PUNCT"}


def test_turkish_lemmas_follow_turkish_capitals():
    tagger = model_of("tr_imst")
    words = [["İğneler"], ["Işıklar"], ["KIZLAR"]]
    assert [each[0].lemma for each in tagger.annotate(words)] == ["iğne", "ışık", "kız"]


def test_stress_marks_do_not_make_russian_words_unknown():
    tagger = model_of("ru_gsd")
    (stressed,), (plain,) = map(tagger.annotate, ["Э́то была́ кни́га.", "Это была книга."])
    assert [(t.tag, t.lemma) for t in stressed[:2]] == [(t.tag, t.lemma) for t in plain[:2]]
    assert tagger.model.knows("была́")


def test_chinese_is_learnt_from_word_and_tag_pairs():
    tagger = train(read_corpus(TREEBANKS / "zh_gsd-train.txt"))
    assert word_f1(tagger, words_of(pairs(TREEBANKS / "zh_gsd-dev.txt"))) > 0.935
