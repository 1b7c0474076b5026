"""What a student asks for: the grid, the other algorithms, runners-up, tables and dead ends."""

import csv
import io
import json
import math
import random
import re
from itertools import pairwise, product
from xml.etree import ElementTree

import pytest

from hmm_cli import Tagger
from tests.conftest import CORPORA, DOGS, SAMPLE, failure, hmm, objects, output, write
from tests.test_decoder import every_path, random_model

JANET = CORPORA / "janet.json"
ICE_CREAM = CORPORA / "ice-cream.json"
EXERCISE = """<s> Mary/N can/M see/V Will/N </s>
<s> Will/N will/M see/V Mary/N </s>
<s> Will/M Spot/N see/V </s>"""


def forward_by_enumeration(model, words, state):
    """The total of every path through some words that reaches a state at the last of them."""
    paths = every_path(model, words, ended=False)
    return sum(probability for path, probability in paths.items() if path[-1] == state)


def backward_by_enumeration(model, state, later_words):
    """The total of every way on from a state, through the later words and to the end."""
    total = 0
    for later_states in product(model["start"], repeat=len(later_words)):
        path = [state, *later_states]
        factors = [model["transitions"][before][after] for before, after in pairwise(path)]
        for later_state, word in zip(later_states, later_words, strict=True):
            factors.append(model["emissions"][later_state][word])
        factors.append(model.get("end", {}).get(path[-1], 1))
        total += math.prod(factors)
    return total


def from_log(log_value):
    """The probability that a logarithm in JSON stands for. Null stands for 0."""
    return 0 if log_value is None else math.exp(log_value)


def dogs_with(changes):
    """Write the two-state example model with some of its fields replaced, and return its path."""
    return write("model.json", json.dumps(json.loads(DOGS.read_bytes()) | changes))


def trellis_of(*arguments, **options):
    """What `explain` prints before its section on the best path."""
    return output("explain", *arguments, **options).split("Best path")[0]


def test_forward_backward_and_the_best_paths_match_enumeration():
    chance = random.Random(4)
    tried = 0
    for _ in range(200):
        model = random_model(chance)
        words = chance.choices("xyz", k=chance.randint(1, 4))
        possible = {path: score for path, score in every_path(model, words).items() if score}
        if not possible:
            continue
        tried += 1
        shown = Tagger.load(model).explain(words, paths=300).to_dict()

        ranked = [tuple(entry["path"]) for entry in shown["paths"]]
        assert sorted(ranked) == sorted(possible)
        assert ranked[0] == tuple(shown["path"])
        true_scores = [possible[path] for path in ranked]
        assert true_scores == sorted(possible.values(), reverse=True)
        shown_scores = [math.exp(entry["log_prob"]) for entry in shown["paths"]]
        assert shown_scores == pytest.approx(true_scores)

        for position, cells in enumerate(shown["trellis"]):
            for state, cell in cells.items():
                forward = forward_by_enumeration(model, words[: position + 1], state)
                backward = backward_by_enumeration(model, state, words[position + 1 :])
                assert math.exp(cell["log_forward"]) == pytest.approx(forward)
                assert from_log(cell["log_backward"]) == pytest.approx(backward)
    assert tried > 120


@pytest.mark.parametrize(
    ("algorithm", "hot_scores", "step"),
    [
        ("forward", [0.32, 0.0404, 0.0235], "0.0384 + 0.002 = 0.0404"),
        ("backward", [0.0836, 0.28, 1], "0.24 + 0.04 = 0.28"),
    ],
)
def test_the_other_tables_and_their_sums(algorithm, hot_scores, step):
    text = output("explain", "-m", ICE_CREAM, "3 1 3", "--algorithm", algorithm, "--steps")
    cells = re.search(r"(?m)^Hot +│(.*)", text)[1].split("│")
    assert [float(cell) for cell in cells] == pytest.approx(hot_scores, abs=2e-4)
    assert step in text
    assert "All paths together score 0.02856" in text


def test_runners_up_are_marked_where_they_differ():
    text = output("explain", "-m", JANET, "Janet will back the bill", "--paths", 2)
    assert re.search(r"2 +1.432e-15 +41.6% +NNP MD \[RB\] DT NN", text)
    assert "1,000" in failure("explain", "Dogs", "--paths", 1001, status=2)


def test_the_trellis_is_a_grid_of_words_by_states():
    lines = output("explain", "-m", JANET, "Janet will back the bill", COLUMNS="80").split("\n")
    assert lines[3].replace("│", "").split() == ["state", "Janet", "will", "back", "the", "bill"]
    first_lines_of_rows = lines[5:19:2]  # at this width, each of the seven rows takes two lines
    labels = [line.split()[0] for line in first_lines_of_rows]
    assert labels == ["NNP", "MD", "VB", "JJ", "NN", "RB", "DT"]


def test_a_long_sentence_continues_in_panels_and_says_what_is_hidden():
    text = "The quick brown fox that we saw last night jumps over the lazy dog"
    text += " and then runs back home ."
    trellis = trellis_of(text, COLUMNS="80")
    headers = [line for line in trellis.split("\n") if line.startswith("tag ")]
    assert [cell.split()[0] for line in headers for cell in line.split("│")[1:]] == text.split()
    (shown,) = objects("explain", text, "--to", "json")
    one_each = trellis_of(text, "--states", 1)
    assert one_each.count("← ") - 1 == len(text.split())  # the legend has an arrow too
    hidden = sum(map(len, shown["trellis"])) - len(text.split())
    assert f"Not shown: {hidden} less likely" in one_each


def test_the_rivals_cells_are_always_shown():
    command = ["explain", "-m", JANET, "Janet will back the bill"]
    command += ["--why-not", "back=JJ", "--why-not", "bill=VB"]
    text = output(*command, "--states", 1)
    labels = re.findall(r"(?m)^(\w+) +│", text)
    assert labels == ["state", "NNP", "MD", "VB", "JJ", "NN", "DT", "sure"]
    assert text.count("Why not") == 2
    (shown,) = objects(*command, "--to", "json")
    assert [answer["position"] for answer in shown["why_not"]] == [3, 5]


def test_a_number_that_could_be_a_word_is_said_to_be():
    text = output("explain", "-m", ICE_CREAM, "3 1 3", "--why-not", "1=Cold")
    assert "could be a word or a position" in text
    assert "--why-not 2=Cold" in " ".join(text.split())
    assert "could be" not in output("explain", "-m", ICE_CREAM, "3 1 3", "--why-not", "2=Hot")


def test_the_drawing_has_a_start_and_the_best_paths_factors():
    svg = output("explain", "-m", DOGS, "Dogs bark", "--to", "svg")
    texts = set(ElementTree.fromstring(svg).itertext())
    assert {"start", "× 0.6", "× 0.9", "× 0.8"} <= texts
    for option in (["--steps"], ["--paths", 2], ["--algorithm", "forward"]):
        assert option[0] in failure("explain", "Dogs", "--to", "svg", *option, status=2)
    assert "--states" in failure("explain", "Dogs", "--to", "json", "--states", 2, status=2)


def test_an_end_state_is_counted():
    hmm("train", "--textbook", "--end", stdin=EXERCISE)
    text = output("explain", "Will can see Mary", "--steps")
    assert re.search(r"N → end +2 / 5 = 0.4", text)
    assert re.search(r"N +│ 0.4 \(2/5\) +│ 0 +│ 0.2 \(1/5\) +│ 0.4 \(2/5\) +│ 1\n", output("show"))
    assert not re.search("rare|guessing|after start", text + output("explain", "Zed Zod can see"))


def test_shown_json_is_a_hand_written_model_that_scores_the_same():
    hmm("train", "--textbook", "--end", "--add-k", 0.5, stdin=EXERCISE)
    copy = Tagger.load(write("copy.json", output("show", "--to", "json")))
    assert copy.model.kind == "hand-written"
    assert copy.explain("Will can see").to_dict() == Tagger.load().explain("Will can see").to_dict()


def test_fractions_are_used_and_shown_as_written():
    path = dogs_with({"start": {"Noun": "2/3", "Verb": "1 / 2"}})
    assert Tagger.load(path).explain("Dogs").log_prob == pytest.approx(math.log(0.6))
    assert re.search(r"0.6667 \(2/3\) +│ 0.5 \(1/2\) +│ 1.167", output("show", "-m", path))
    assert json.loads(output("show", "-m", path, "--to", "json"))["start"]["Noun"] == "2/3"
    assert "start probabilities sum to 1.1667" in output("explain", "-m", path, "Dogs")
    assert "sum to" not in output("explain", "-m", DOGS, "Dogs")


@pytest.mark.parametrize(
    ("change", "reason", "drawn"),
    [
        ({"start": {"Noun": 0}}, "the start probability of Noun or Verb is 0", "Dogs"),
        ({"transitions": {}}, "the transition from Noun or Verb to Noun or Verb is 0", "0.54"),
        ({"end": {}}, "the end probability of Noun or Verb is 0", "0.3888"),
    ],
)
def test_a_dead_end_is_drawn_and_its_zero_is_named(change, reason, drawn):
    path = dogs_with(change)
    for to in ("table", "markdown", "latex", "svg"):
        result = hmm("explain", "-m", path, "Dogs bark", "--to", to, status=1)
        assert reason in result.stderr
        assert drawn in result.stdout
    (shown,) = objects(
        "explain", "-m", path, "Dogs bark", "--to", "json", "--steps", "--paths", 2, status=1
    )
    assert (shown["path"], shown["log_prob"], shown["paths"]) == ([], None, [])


def test_show_prints_words_and_only_the_heaviest_of_a_large_model():
    text = output("show", "mice", "zorblat")
    assert re.search(r"mice +NOUN\|NNS +\d+ +\S+ +mouse", text)
    assert "does not know zorblat" in text
    text = output("show")
    assert "heaviest" in text
    assert text.count("\n") < 130
    assert json.loads(output("show", "--to", "json"))["sentence_clues"] is True


def test_show_as_csv_has_every_entry():
    hmm("train", SAMPLE, "--textbook")
    sheet = output("show", "--to", "csv").removeprefix("\ufeff")
    rows = list(csv.DictReader(io.StringIO(sheet)))
    # Each of the sample's 16 states has emissions that sum to 1.
    for table, total in (("start", 1), ("emission", 16)):
        probabilities = [float(row["probability"]) for row in rows if row["table"] == table]
        assert sum(probabilities) == pytest.approx(total)
    assert "\\begin{longtable}" in output("show", "-m", DOGS, "--to", "latex")
    assert "| Noun | 0.9 | 0.2 | 1.1 |" in output("show", "-m", DOGS, "--to", "markdown")
