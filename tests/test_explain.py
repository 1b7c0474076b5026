"""`hmm explain`: its numbers, its layouts and its formats."""

import json
import math
import re
import shutil
import subprocess
from decimal import Decimal
from functools import cache
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.cells import cell_len

from hmm_cli import Tagger, train
from hmm_cli.decode.forward_backward import ForwardBackward
from hmm_cli.figures import probability
from hmm_cli.render import document
from hmm_cli.render.report import Kind, Table
from hmm_cli.render.terminal import text_of
from hmm_cli.store.file import BUNDLED
from tests.conftest import CORPORA, DOGS, SAMPLE, failure, hmm, objects, output, pairs, write

WORDS = [word for sentence in pairs(SAMPLE)[:8] for word, _ in sentence]
# Words that rich, Markdown, XML, LaTeX or a terminal would take for markup.
HOSTILE = r"[/] [bold] :smile: a_b & 50% <b> *x* a@b.com a|b $y$ \z {#~^} `c` -- " + "\x1b[31m न"
HOSTILE_AS_SHOWN = set(HOSTILE.replace("\x1b", r"\x1b").split())


@cache
def tagger_of(kind):
    """A tagger with the "bundled" model, or a "default" or "textbook" one trained on the sample."""
    if kind == "bundled":
        return Tagger.load(BUNDLED)
    if kind == "textbook":
        return train(pairs(SAMPLE), textbook=True, add_k=0.1)
    return train(pairs(SAMPLE))


def dogs(*options):
    """What `explain` prints for "Dogs bark" under the two-state example model."""
    return output("explain", "-m", DOGS, "Dogs bark", *options)


def test_json_follows_the_contract():
    def score_and_backpointer(cell):
        return round(math.exp(cell["log_prob"]), 9), cell["from"]

    shown = json.loads(dogs("--to", "json"))
    cells = []
    for column in shown["trellis"]:
        cells.append({state: score_and_backpointer(cell) for state, cell in column.items()})
    assert (shown["words"], shown["path"]) == (["Dogs", "bark"], ["Noun", "Verb"])
    assert cells == [
        {"Noun": (0.54, None), "Verb": (0.04, None)},
        {"Noun": (0.0108, "Noun"), "Verb": (0.3888, "Noun")},
    ]


def test_steps_show_every_product_and_mark_the_winners():
    marks_and_products = re.findall(r"(\* )?\S+ × \S+ × \S+ = (0\S+)", dogs("--steps"))
    assert marks_and_products[:4] == [
        ("* ", "0.0108"),
        ("", "0.004"),
        ("* ", "0.3888"),
        ("", "0.016"),
    ]


def test_log_shows_sums():
    assert "-0.6162 + -0.1054 + -0.2231 = -0.9447" in dogs("--log")


@given(
    st.sampled_from(["bundled", "default", "textbook"]),
    st.lists(st.sampled_from([*WORDS, "Zorb", "glorping", "55512"]), min_size=1, max_size=4),
)
def test_explain_agrees_with_tag_and_its_arithmetic_is_true(kind, words):
    tagger = tagger_of(kind)
    shown = tagger.explain(words, steps=True)
    assert list(zip(words, shown.tags, strict=True)) == tagger.tag(words)

    (sentence,) = shown.sentences
    trace = sentence.trace
    trellis = shown.to_dict()["trellis"]
    for arc, state, cells in zip(trace.best_arcs, trace.path, trellis, strict=False):
        assert arc.log_product() == pytest.approx(cells[state]["log_prob"])

    equations = []
    for part in shown.report():
        if isinstance(part, Table) and part.kinds[-1] == Kind.ARITHMETIC:
            equations += [row[-1].removeprefix("* ") for row in part.rows]
    assert len(equations) >= 4 * len(words)
    for equation in equations:
        working, result = equation.split(" = ")
        assert eval(working.replace("×", "*")) / float(result) == pytest.approx(1, abs=2e-3)


def test_a_trace_sweeps_once_for_its_totals_and_once_for_its_posteriors(english, monkeypatch):
    sweeps = []
    sweep = ForwardBackward.__init__

    def counted_sweep(*arguments, **options):
        sweeps.append(arguments)
        sweep(*arguments, **options)

    monkeypatch.setattr(ForwardBackward, "__init__", counted_sweep)
    assert len(english.explain("Time flies").to_dict()["confidence"]) == 2
    assert len(sweeps) == 2


def test_the_kinds_of_columns_may_be_given_as_letters():
    headers = ["text", "number", "grid", "arithmetic"]
    rows = [["dog", "7", "0.5", " × ".join(["0.25"] * 30)]]
    by_name = Table(headers, rows, [Kind.TEXT, Kind.NUMBER, Kind.GRID, Kind.ARITHMETIC])
    by_letter = Table(headers, rows, "tnga")
    assert text_of([by_letter]) == text_of([by_name])
    for form in ("markdown", "latex"):
        assert document([by_letter], form) == document([by_name], form)


@given(st.floats(-1e5, 30))
def test_probabilities_never_underflow(log_value):
    assert float(Decimal(probability(log_value)).ln()) == pytest.approx(log_value, abs=5.1e-4)


def hundred_states():
    """Write a model in which every one of `WORDS` has 100 candidates, and return its path."""
    states = [f"S{n}" for n in range(100)]
    weights = range(1, 101)
    row = {state: weight / sum(weights) for state, weight in zip(states, weights, strict=True)}
    emissions = {state: dict.fromkeys(WORDS, 0.01) for state in states}
    model = {"start": row, "transitions": dict.fromkeys(states, row), "emissions": emissions}
    return write("wide.json", json.dumps(model))


@pytest.mark.parametrize("columns", [60, 80, 200])
@pytest.mark.parametrize(("wide", "length"), [(False, 2), (False, 40), (True, 3)])
def test_tables_fit_and_numbers_are_never_cut(columns, wide, length):
    if wide:
        model = hundred_states()
        words = WORDS[:length]
    else:
        model = BUNDLED
        words = [*WORDS[: length - 1], "pneumono" * 9]
    command = ["explain", " ".join(words), "--from", "tokens", "-m", model]
    table = output(*command, "--states", 100, COLUMNS=str(columns))
    assert max(map(cell_len, table.split("\n"))) <= columns
    (shown,) = objects(*command, "--to", "json")
    numbers = {probability(cell["log_prob"]) for row in shown["trellis"] for cell in row.values()}
    assert numbers <= set(re.split(r"[\s│*]+", table.split("Best path")[0]))


def test_unknown_words_their_runs_and_their_clues_are_marked():
    text = output("explain", "The glorping wuggets saw Zorb", "--steps")
    assert text.count("(unknown)") == 3
    assert "Words 2 to 3 are a run" in text
    assert re.search(r"Spelling clue \(last 3: ing\): .*VERB\|VBG \+", text)


@pytest.mark.parametrize("question", ["bark=Noun", "2=NOUN", "Bark = noun"])
def test_why_not_names_the_factors_that_lost(question):
    text = dogs("--why-not", question)
    assert "0.0108 against 0.3888: 36 times less likely" in text
    assert re.search(r"transition +0.9 +0.1 +9\n.*emission +0.8 +0.2 +4\n", text)


def test_why_not_finds_the_best_path_through_the_tag():
    janet = Tagger.load(CORPORA / "janet.json")
    answer = janet.explain("Janet will back the bill", why_not="back=RB").to_dict()["why_not"]
    assert answer["path"] == ["NNP", "MD", "RB", "DT", "NN"]
    assert answer["log_prob"] == pytest.approx(math.log(1.4321e-15), abs=1e-4)
    gaps = [factor["log_winner"] - factor["log_rival"] for factor in answer["factors"]]
    assert sum(gaps) == pytest.approx(answer["log_ratio"])


def test_why_not_says_why_a_tag_was_no_candidate():
    def reason(question, *options):
        (shown,) = objects("explain", "the dog", "--to", "json", "--why-not", question, *options)
        return shown["why_not"]["reason"]

    assert "left out before decoding" in reason("the=VERB")
    assert "on the best path" in reason("the=DET")
    assert "lexicon" in reason("dog=NOUN", "--lexicon", write("lexicon", "dog\tVERB"))
    hmm("train", SAMPLE, "--textbook")
    assert "only as NOUN" in reason("dog=VERB")


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("bark", "takes WORD=TAG"),
        ("cats=Noun", "names no word"),
        ("9=Noun", "names no word"),
        ("bark=Adverb", "no tag 'Adverb'"),
        ("Dogs=Verb", "1=Verb or 3=Verb"),
    ],
)
def test_bad_questions(question, message):
    error = failure("explain", "-m", DOGS, "Dogs bark Dogs", "--why-not", question, status=2)
    assert message in error


def test_text_may_come_on_stdin_and_hold_several_sentences():
    text = "Dogs bark. Cats sleep."
    first, second = objects("explain", "--to", "json", "--why-not", "sleep=NOUN", stdin=text)
    assert first["words"][0] == "Dogs"
    assert "why_not" not in first
    assert second["words"][0] == "Cats"
    assert "why_not" in second


def test_limits():
    assert "no words" in failure("explain", stdin=" \n")
    assert "at most 1,000 words" in failure("explain", stdin="Go on.\n" * 400)
    assert "at most 20,000" in failure("explain", "-m", hundred_states(), "at at at", "--steps")


def hostile(to):
    """What `explain` writes of `HOSTILE` in a format, with every section that the format has."""
    options = ["--why-not", "4=NOUN", "--to", to]
    if to != "svg":
        options += ["--steps", "--paths", "2"]
    text = output("explain", HOSTILE, "--from", "tokens", *options)
    assert "\x1b" not in text
    return text


def test_words_stay_text_in_tables():
    assert set(hostile("table").split()) >= HOSTILE_AS_SHOWN


def test_words_stay_text_in_markdown():
    parser = MarkdownIt().enable(["table", "strikethrough"])
    parts = [child for token in parser.parse(hostile("markdown")) for child in token.children or ()]
    texts = {part.content for part in parts if part.type == "text"}
    assert HOSTILE_AS_SHOWN - {"a@b.com"} <= {word for text in texts for word in text.split()}
    assert not any("a@b" in text for text in texts)  # which GitHub would make a link of
    assert {part.content for part in parts if part.type == "html_inline"} <= {"<br>", "<!-- -->"}
    assert {part.type for part in parts} <= {"text", "html_inline", "strong_open", "strong_close"}


def test_words_stay_text_in_a_self_contained_svg():
    svg = hostile("svg")
    assert set(ElementTree.fromstring(svg).itertext()) >= HOSTILE_AS_SHOWN
    assert not re.search(r"href|@import|url\((?!#)", svg)
    assert dogs("--to", "svg").count("marker-end") == 4


def test_words_stay_text_in_latex():
    latex = hostile("latex")
    for escaped in (
        r"a\_b",
        r"50\%",
        r"\$y\$",
        r"\textbackslash{}z",
        r"\textless{}b",
        "{[}bold{]}",
    ):
        assert escaped in latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles():
    command = ["pdflatex", "-halt-on-error", "-draftmode", write("out.tex", hostile("latex"))]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    assert result.returncode == 0, result.stdout[-1000:]
