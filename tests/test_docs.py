"""Runs the examples in the README and the docs, and compares what they print."""

import ast
import doctest
import math
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from typer.main import get_command

import hmm_cli
from hmm_cli import Tagger
from hmm_cli.cli import app
from tests.conftest import CORPORA, ROOT, output
from tests.picture import picture
from tests.test_decoder import every_path, random_model

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), CORPORA / "README.md"]


@pytest.fixture(autouse=True)
def checkout(isolated):
    shutil.copytree(CORPORA, "corpora")


def examples(page, language):
    return "".join(re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8")))


def shell(command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    variables = os.environ | {"PATH": path, "PYTHONIOENCODING": "utf-8"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    printed = subprocess.run(["sh", "-c", command], env=variables, **pipes).stdout.decode()
    return printed.replace("\r\n", "\n").replace("\ufeff", "")  # a terminal shows neither


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
@pytest.mark.parametrize("page", [p for p in PAGES if examples(p, "console")], ids=lambda p: p.name)
def test_commands_print_what_the_page_shows(page):
    for name, content in re.findall(r"(?ms)^```json (\S+)\n(.*?)^```", page.read_text("utf-8")):
        Path(name).write_text(content, "utf-8")
    for example in re.split(r"(?m)^\$ ", examples(page, "console"))[1:]:
        typed, shown = re.fullmatch(r"(?s)([^\n]*\n(?:> [^\n]*\n)*)(.*)", example).groups()
        command = typed.replace("\n> ", "\n")  # the shell's prompt for a command's later lines
        assert shell(command).rstrip("\n") == shown.rstrip("\n"), command


def test_the_python_examples_run_on_a_local_cluster_too():
    source = examples(ROOT / "docs" / "python.md", "pycon")
    session = doctest.DocTestParser().get_doctest(source, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(session)
    assert attempted and not failed


def test_the_fifteen_lines_of_viterbi_agree_with_the_product():
    scope, chance, tried = {}, random.Random(0), 0
    exec(examples(ROOT / "docs" / "how-it-works.md", "python"), scope)
    for _ in range(200):
        model, words = random_model(chance), chance.choices("xyz", k=chance.randint(1, 5))
        model.pop("end", None)
        path, probability = scope["viterbi"](words, **model)
        if probability:
            tried += 1
            shown, paths = Tagger.load(model).explain(words), every_path(model, words)
            assert shown.log_prob == pytest.approx(math.log(probability))
            assert paths[tuple(path)] == paths[tuple(shown.tags)]
    assert tried > 100


def test_imports_point_down_the_map_of_the_code():
    rows = re.findall(r"(?m)^\| (`\w+[/.].*?) \|", (ROOT / "docs" / "code.md").read_text("utf-8"))
    layer = {name: i for i, row in enumerate(rows) for name in re.findall(r"`(\w+)", row)}
    for path in (ROOT / "hmm_cli").rglob("*.py"):
        own = path.relative_to(ROOT / "hmm_cli").parts[0].removesuffix(".py")
        for imported in imported_layers(path) & layer.keys():
            assert own.startswith("__") or layer[imported] >= layer[own], (path, imported)
        assert own.startswith("__") or own in layer


def imported_layers(path):
    """The files and folders of the package that a file imports, even inside a function."""
    names = []
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import, which this test cannot follow"
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    found = {name.split(".")[1] for name in names if name.startswith("hmm_cli.")}
    return {"tagger" if name in hmm_cli.__all__ else name for name in found}


def test_only_the_command_line_names_options():
    for path in (ROOT / "hmm_cli").rglob("*.py"):
        if path.parent.name != "cli":
            assert not re.findall(r"(?<![\w!-])--[a-z][a-z-]+", path.read_text("utf-8")), path


def test_the_picture_is_what_explain_draws():
    options = "-m", "janet", "--why-not", "back=RB", "--to", "svg"
    drawn = output("explain", "Janet will back the bill", *options)
    assert drawn == (ROOT / "docs" / "trellis.svg").read_text("utf-8")


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_the_terminal_in_the_readme_shows_what_explain_prints():
    def text_of(svg):
        return "".join(ElementTree.fromstring(svg).find("{*}g[last()]").itertext()).split()

    shown = text_of((ROOT / "docs" / "terminal.svg").read_text("utf-8"))
    assert "Trellis" in shown
    assert shown == text_of(picture())


def test_every_option_is_documented():
    page = (ROOT / "docs" / "commands.md").read_text("utf-8")
    options = [p for c in get_command(app).commands.values() for p in c.params if "-" in p.opts[0]]
    assert options
    assert [p.opts for p in options if not any(f"`{name}" in page for name in p.opts)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = (page.parent / path if path else page).read_text("utf-8")
        headings = [h.lower().replace(" ", "-") for h in re.findall(r"(?m)^#+ (.*)", target)]
        assert not anchor or anchor in headings
