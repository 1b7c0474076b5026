"""Runs the examples in the README and the docs, and compares what they print."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from hmm_cli.cli import app
from tests.conftest import CORPORA, ROOT, output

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
    return subprocess.run(["sh", "-c", command], env=variables, **pipes).stdout.decode()


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
@pytest.mark.parametrize("page", [p for p in PAGES if examples(p, "console")], ids=lambda p: p.name)
def test_commands_print_what_the_page_shows(page):
    for example in re.split(r"(?m)^\$ ", examples(page, "console"))[1:]:
        command, _, shown = example.partition("\n")
        assert shell(command).rstrip("\n") == shown.rstrip("\n"), command


def test_the_python_examples_run_on_a_local_cluster_too():
    source = examples(ROOT / "docs" / "python.md", "pycon")
    session = doctest.DocTestParser().get_doctest(source, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(session)
    assert attempted and not failed


def test_the_picture_is_what_explain_draws():
    options = "-m", "corpora/janet.json", "--why-not", "back=RB", "--to", "svg"
    drawn = output("explain", "Janet will back the bill", *options)
    assert drawn == (ROOT / "docs" / "trellis.svg").read_text("utf-8")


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
