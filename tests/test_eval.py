"""`hmm eval`."""

import json
import re

import pytest

from tests.conftest import DOGS, SAMPLE, conllu, failure, hmm, output, write


def scores(*arguments, **options):
    return json.loads(output("eval", "--json", *arguments, **options))


def test_scores_match_a_count_by_hand():
    hmm("train", "--textbook", stdin="a/D x/N\na/D x/N\nb/P x/V\n")
    result = scores(stdin="a/D x/V\nb/P x/V\na/D new/N\nb/P x/_\n")
    assert (result["tokens"], result["accuracy"]) == (7, 6 / 7)
    assert result["known"] == {"tokens": 6, "accuracy": 5 / 6}
    assert result["unknown"] == {"tokens": 1, "accuracy": 1}
    assert result["baseline"] == 4 / 7
    assert result["tags"]["N"] == {"tokens": 1, "precision": 0.5, "recall": 1, "f1": 2 / 3}
    assert result["confusions"] == [{"gold": "V", "predicted": "N", "count": 1, "examples": ["x"]}]


def test_a_sentence_with_no_path_is_wrong_and_the_rest_are_scored():
    gold = "Dogs/Noun meow/Verb\nDogs/Noun bark/Verb\n"
    result = scores("-m", DOGS, stdin=gold)
    assert (result["accuracy"], result["no_path"]) == (0.5, 1)
    assert re.search(r"all words +4 +50.00%", output("eval", "-m", DOGS, stdin=gold))


def test_gold_tags_choose_among_the_models_tag_sets():
    gold = conllu(["1 Dogs NOUN NNS", "2 bark VERB VBP"])
    assert set(scores(stdin=gold)["tags"]) == {"NOUN", "VERB"}
    assert scores("--tag-column", "xpos", stdin=gold)["tags"]["NNS"]["f1"] == 1
    assert scores("--tag-column", "upos,xpos", stdin=gold)["tags"]["NOUN|NNS"]["f1"] == 1
    hmm("train", "--tag-column", "xpos", stdin=gold)
    assert scores(stdin=gold)["accuracy"] == 1


def test_another_tag_set_gets_a_message():
    assert "another tag set" in failure("eval", stdin="The/at jury/nn said/vbd ./.")


def test_tags_that_the_model_lacks_are_named():
    gold = "Dogs/Noun bark/Verb\nDogs/Plural bark/Verb\n"
    assert scores("-m", DOGS, stdin=gold)["lacking"] == {"Plural": 1}
    assert "counted wrong: Plural" in output("eval", "-m", DOGS, stdin=gold)


def test_folds_test_every_token_once_on_a_model_that_never_saw_it():
    corpus = write("c", "".join(f"the/DET w{letter}/NOUN\n" for letter in "abcdefg"))
    result = scores(corpus, "--folds", "3")
    assert (result["known"]["tokens"], result["unknown"]["tokens"]) == (7, 7)
    assert len(result["folds"]) == 3
    assert "9 folds need" in failure("eval", corpus, "--folds", "9")


def test_the_default_model_beats_the_textbook_one_on_the_sample():
    default = scores(SAMPLE, "--folds", "4")
    textbook = scores(SAMPLE, "--folds", "4", "--textbook", "--add-k", "0.1")
    assert default["accuracy"] > textbook["accuracy"] > default["baseline"]


@pytest.mark.parametrize(
    "command",
    [
        ["eval", "--folds", "2", "-m", DOGS],
        ["eval", "--textbook"],
        ["train", "--add-k", "1"],
        ["train", "--textbook", "--add-k", "inf"],
        ["train", "--textbook", "--add-k", "nan"],
    ],
)
def test_options_that_do_not_fit_are_bad_usage(command):
    assert "--" in failure(*command, SAMPLE, status=2)
