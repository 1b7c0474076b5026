"""The page that a beginner sees, its factors, and the questions that an exam asks."""

import json
import math
import random
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmm_cli import Tagger, check, read_corpus
from hmm_cli.cli import app
from tests.conftest import SAMPLE, failure, hmm, objects, output, pairs, write
from tests.test_decoder import every_path, random_model

WORDS = [word for sentence in pairs(SAMPLE)[:20] for word, _ in sentence]


def rows(page):
    """The cells of each line of a page's grids."""
    return [[cell.strip() for cell in line.split("│")] for line in page.split("\n") if "│" in line]


def test_the_rows_are_the_tags_that_tag_prints():
    page = output("explain", "Dogs bark")
    assert [row[0] for row in rows(page)] == ["tag", "NOUN", "VERB", "sure"]
    assert all(all(row) for row in rows(page))
    assert re.fullmatch(r"\* \S+ ← NOUN", rows(page)[2][2])
    assert "|" not in page
    assert page.count("Dogs/NOUN bark/VERB") == 1
    assert "NOUN = noun; VERB = verb\nNNS = plural noun" in page
    assert re.search(r"--steps.*-m dogs-bark", page.splitlines()[-1])
    assert "NOUN|NNS" in output("explain", "Dogs bark", "--states", 3)


@pytest.mark.parametrize(
    "sentence",
    [
        "The old man will book a flight to Paris next week again.",
        "Some international researchers unexpectedly found that the new zorbish plan works.",
    ],
)
def test_twelve_words_take_two_panels_and_show_runners_up(sentence):
    page = output("explain", sentence, COLUMNS="80")
    assert sum(row[0] == "tag" for row in rows(page)) == 2
    assert max(map(len, page.split("\n"))) <= 80
    cells = [cell for row in rows(page) for cell in row]
    assert sum("←" in cell for cell in cells) >= sum("*" in cell for cell in cells) + 4


@given(st.lists(st.sampled_from([*WORDS, "Zorb", "glorping", "DOG"]), min_size=1, max_size=5))
def test_factors_are_probabilities_that_multiply_to_the_score(english, words):
    shown = english.explain(words).to_dict()
    factors = [arc["log_factors"] for arc in shown["best_arcs"]]
    assert all(step["transition"] <= 0 and step.get("emission", 0) <= 0 for step in factors)
    assert sum(sum(step.values()) for step in factors) == pytest.approx(shown["log_prob"], abs=1e-4)


def test_factors_agree_with_show():
    (shown,) = objects("explain", "The dog barks.", "--to", "json")
    first, second, *_ = (arc["log_factors"] for arc in shown["best_arcs"])
    commonest, *_ = json.loads(output("show", "The", "--to", "json"))
    assert math.exp(first["emission"]) == pytest.approx(commonest["emission"])
    (line,) = [line for line in output("show").split("\n") if line.startswith("DET|DT ")][:1]
    assert f"NOUN|NN {math.exp(second['transition']):.4g}" in line


def test_steps_put_the_adjustment_into_words():
    page = " ".join(output("explain", "Of course", "--steps").split())
    assert "word before × this word × pair × spelling × sentence = adjustment" in page
    assert re.search(r"'of' came before \S+ in [\d,]+ cases out of", page)
    assert "these two words together" in page


def test_the_examples_work_in_any_folder():
    assert "0.3888" in output("explain", "-m", "dogs-bark", "Dogs bark")
    assert Tagger.load("Janet").tag(["Janet"]) == [("Janet", "NNP")]
    assert "Did you mean 'ice-cream'?" in failure("show", "-m", "icecream")
    hmm("train", "--base", "ice-cream", "--untagged", write("a", "3 1 3\n"), "--iterations", 1)
    assert Path("hmm-model.json").exists()


def test_any_given_path_scores_as_enumeration_says():
    chance = random.Random(5)
    scores = []
    for _ in range(100):
        model = random_model(chance)
        words = chance.choices("xyz", k=chance.randint(1, 4))
        paths = every_path(model, words)
        if any(paths.values()):
            path = chance.choice(sorted(paths))
            shown = Tagger.load(model).explain(words, path=path)
            answer = shown.to_dict()["given"]
            scores.append(0 if answer["log_prob"] is None else math.exp(answer["log_prob"]))
            assert (answer["path"], scores[-1]) == (list(path), pytest.approx(paths[path]))
            assert ("It is impossible" in str(shown)) == (not paths[path])
    assert 10 < scores.count(0) < len(scores) - 10


def test_a_given_path_is_set_beside_the_best():
    command = ["explain", "-m", "ice-cream", "3 1 3", "--path"]
    page = output(*command, "hot Hot Cold")
    assert re.search(r"2 +1 +transition +0.4 +0.6 ", page)
    assert re.search(r"product +0.0128 +0.001536 +8.333", page)
    assert "needs one for each of 3 words" in failure(*command, "Hot", status=2)
    assert "no tag 'Wet'" in failure(*command, "Hot Hot Wet", status=2)


def test_a_given_path_of_the_best_tags_scores_as_the_best_path(english):
    text = "The dog barks. Time flies."
    for sentence in english.explain(text, path=english.explain(text).tags).to_dicts():
        assert sentence["given"]["path"] == sentence["path"]
        assert sentence["given"]["log_prob"] == pytest.approx(sentence["log_prob"], abs=1e-4)


def test_the_posterior_path_may_differ_from_the_best():
    model = {
        "start": {"A": 0.4, "B": 0.6},
        "transitions": {"A": {"A": 1}, "B": {"B": 0.5, "C": 0.5}},
        "emissions": {state: {"x": 1} for state in "ABC"},
    }
    command = ["explain", "-m", write("m.json", json.dumps(model)), "x x"]
    page = output(*command, "--algorithm", "posterior")
    assert rows(page)[1:] == [["A", "0.4", "* 0.4"], ["B", "* 0.6", "0.3"], ["C", "", "0.3"]]
    assert "gives x/B x/A" in page and "Viterbi finds x/A x/A" in page
    (shown,) = objects(*command, "--algorithm", "posterior", "--to", "json")
    assert shown["posterior_path"] == ["B", "A"]


def test_the_posteriors_of_a_tag_add_up_its_states():
    page = output("explain", "Dogs bark", "--algorithm", "posterior")
    shares = [float(row[2].removeprefix("* ")) for row in rows(page)[1:]]
    assert sum(shares) == pytest.approx(1, abs=1e-3)
    assert "do not quite agree" in " ".join(page.split())


def test_characters_are_words():
    options = ["-m", "ice-cream", "--from", "characters"]
    assert output("tag", *options, stdin="31 3\r\n\n1") == "3/Hot 1/Cold 3/Hot\n\n1/Hot\n"
    assert objects("explain", "313", *options, "--to", "json")[0]["words"] == ["3", "1", "3"]
    assert "--from characters" in failure("tag", "-m", "ice-cream", stdin="313")


def test_why_not_answers_for_a_tag_that_was_cut(english):
    shown = english.explain("The old man the boats", why_not="man=VERB")
    answer = shown.to_dict()["why_not"]
    assert answer["path"][2].startswith("VERB|")
    assert sum(each["log_winner"] - each["log_rival"] for each in answer["factors"]) == (
        pytest.approx(answer["log_ratio"], abs=1e-4)
    )
    assert "left out before decoding" in str(shown) and "man/VERB" in str(shown)
    assert "stroke-dasharray" in shown.to_svg()
    (verbs,) = [row for row in rows(str(shown)) if row[0] == "VERB"]
    assert verbs[3] and "*" not in verbs[3]


@pytest.mark.parametrize(
    ("view", "heading"),
    [({"algorithm": "forward"}, "Forward"), ({"steps": True}, "Every"), ({"paths": 4}, "The 4")],
)
def test_a_notebook_shows_the_view_that_was_asked_for(view, heading):
    tagger = Tagger.load("dogs-bark")
    assert "<svg" in tagger.explain("Dogs bark")._repr_svg_()
    shown = tagger.explain("Dogs bark", **view)
    assert shown._repr_svg_() is None
    assert f"### {heading}" in shown._repr_markdown_()


def test_logarithms_are_not_said_to_be_shares_of_each_other():
    page = output("explain", "-m", "dogs-bark", "Dogs bark", "--log")
    assert "whose logarithm is -0.8685, and this one has 92.7% of that" in page


def test_words_given_to_tag_in_place_of_a_file():
    assert failure("tag", "Dogs bark").endswith("echo 'Dogs bark' | hmm tag")
    assert "echo" not in failure("tag", "my book.txt")


def test_check_is_modest_about_a_small_corpus_and_keeps_its_locations_whole():
    assert max(suspect["probability"] for suspect in check(read_corpus(SAMPLE))) < 0.9
    write("a-rather-long-name.conll", SAMPLE.read_bytes())
    table = output("check", "a-rather-long-name.conll", COLUMNS="80")
    assert len(re.findall(r"a-rather-long-name\.conll:\d\d+ ", table)) >= 45


@pytest.mark.parametrize("command", app.registered_commands, ids=lambda c: c.callback.__name__)
def test_help_shows_no_python_types(command):
    text = output(command.name or command.callback.__name__, "--help")
    assert "Usage" in text and not re.search(r"list\[|<str>|<int|x[<>]=", text)
