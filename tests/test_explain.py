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
from hmm_cli.figures import probability
from hmm_cli.render.report import Table
from hmm_cli.store.file import BUNDLED
from tests.conftest import CORPORA, DOGS, SAMPLE, failure, hmm, objects, output, pairs, write

WORDS = [word for sentence in pairs(SAMPLE)[:8] for word, _ in sentence]
HOSTILE = r"[/] [bold] :smile: a_b & 50% <b> *x* a@b.com a|b $y$ \z {#~^} `c` -- " + "\x1b[31m न"


@cache
def taggers():
    corpus = pairs(SAMPLE)
    return Tagger.load(BUNDLED), train(corpus), train(corpus, textbook=True, add_k=0.1)


def dogs(*options):
    return output("explain", "-m", DOGS, "Dogs bark", *options)


def test_json_follows_the_contract():
    shown = json.loads(dogs("--to", "json"))
    cells = [
        {state: (round(math.exp(cell["log_prob"]), 9), cell["from"]) for state, cell in row.items()}
        for row in shown["trellis"]
    ]
    assert (shown["words"], shown["path"]) == (["Dogs", "bark"], ["Noun", "Verb"])
    assert cells == [
        {"Noun": (0.54, None), "Verb": (0.04, None)},
        {"Noun": (0.0108, "Noun"), "Verb": (0.3888, "Noun")},
    ]


def test_steps_show_every_product_and_mark_the_winners():
    assert re.findall(r"(\* )?\S+ × \S+ × \S+ = (0\S+)", dogs("--steps"))[:4] == [
        ("* ", "0.0108"),
        ("", "0.004"),
        ("* ", "0.3888"),
        ("", "0.016"),
    ]


def test_log_shows_sums():
    assert "-0.6162 + -0.1054 + -0.2231 = -0.9447" in dogs("--log")


@given(
    st.integers(0, 2),
    st.lists(st.sampled_from([*WORDS, "Zorb", "glorping", "55512"]), min_size=1, max_size=4),
)
def test_explain_agrees_with_tag_and_its_arithmetic_is_true(which, words):
    tagger = taggers()[which]
    shown = tagger.explain(words, steps=True)
    assert list(zip(words, shown.tags, strict=True)) == tagger.tag(words)
    ((trace, _),) = shown.sentences
    for arc, state, cells in zip(
        trace.best_arcs, trace.path, shown.to_dict()["trellis"], strict=False
    ):
        assert arc.log_product() == pytest.approx(cells[state]["log_prob"])
    tables = [part for part in shown.report() if isinstance(part, Table) and part.kinds[-1] == "a"]
    sums = [row[-1].removeprefix("* ").split(" = ") for table in tables for row in table.rows]
    assert len(sums) >= 4 * len(words)
    for working, result in sums:
        assert eval(working.replace("×", "*")) / float(result) == pytest.approx(1, abs=2e-3)


@given(st.floats(-1e5, 30))
def test_probabilities_never_underflow(log_value):
    assert float(Decimal(probability(log_value)).ln()) == pytest.approx(log_value, abs=5.1e-4)


def hundred_states():
    states = [f"S{n}" for n in range(100)]
    row = {state: (n + 1) / 5050 for n, state in enumerate(states)}
    emissions = {state: dict.fromkeys(WORDS, 0.01) for state in states}
    model = {"start": row, "transitions": dict.fromkeys(states, row), "emissions": emissions}
    return write("wide.json", json.dumps(model))


@pytest.mark.parametrize("columns", [60, 80, 200])
@pytest.mark.parametrize(("wide", "length"), [(False, 2), (False, 40), (True, 3)])
def test_tables_fit_and_numbers_are_never_cut(columns, wide, length):
    words = WORDS[:length] if wide else [*WORDS[: length - 1], "pneumono" * 9]
    command = (
        "explain",
        " ".join(words),
        "--from",
        "tokens",
        "-m",
        hundred_states() if wide else BUNDLED,
    )
    table = output(*command, "--states", 100, COLUMNS=str(columns))
    assert max(map(cell_len, table.split("\n"))) <= columns
    (shown,) = objects(*command, "--to", "json")
    numbers = {probability(cell["log_prob"]) for row in shown["trellis"] for cell in row.values()}
    assert numbers <= set(table.split("Best path")[0].split())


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
    def reason(*options):
        return objects("explain", "the dog", "--to", "json", "--why-not", *options)[0]["why_not"][
            "reason"
        ]

    assert "times less likely than DET|DT" in reason("the=VERB")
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
    assert message in failure(
        "explain", "-m", DOGS, "Dogs bark Dogs", "--why-not", question, status=2
    )


def test_text_may_come_on_stdin_and_hold_several_sentences():
    shown = objects(
        "explain", "--to", "json", "--why-not", "sleep=NOUN", stdin="Dogs bark. Cats sleep."
    )
    assert [("why_not" in each, each["words"][0]) for each in shown] == [
        (False, "Dogs"),
        (True, "Cats"),
    ]


def test_limits():
    assert "no words" in failure("explain", stdin=" \n")
    assert "at most 1,000 words" in failure("explain", stdin="Go on.\n" * 400)
    assert "at most 20,000" in failure("explain", "-m", hundred_states(), "at at at", "--steps")


def hostile(to):
    options = ["--why-not", "4=NOUN", *["--steps", "--paths", "2"] * (to != "svg"), "--to", to]
    text = output("explain", HOSTILE, "--from", "tokens", *options)
    assert "\x1b" not in text
    return text


SHOWN = HOSTILE.replace("\x1b", r"\x1b").split()


def test_words_stay_text_in_tables():
    assert set(SHOWN) <= set(hostile("table").split())


def test_words_stay_text_in_markdown():
    parser = MarkdownIt().enable(["table", "strikethrough"])
    parts = [child for token in parser.parse(hostile("markdown")) for child in token.children or ()]
    texts = {part.content for part in parts if part.type == "text"}
    assert set(SHOWN) - {"a@b.com"} <= {word for text in texts for word in text.split()}
    assert not any("a@b" in text for text in texts)  # which GitHub would make a link of
    assert {part.content for part in parts if part.type == "html_inline"} <= {"<br>", "<!-- -->"}
    assert {part.type for part in parts} <= {"text", "html_inline", "strong_open", "strong_close"}


def test_words_stay_text_in_a_self_contained_svg():
    svg = hostile("svg")
    assert set(SHOWN) <= set(ElementTree.fromstring(svg).itertext())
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
