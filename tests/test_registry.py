"""A format is one file: dropping it into `formats/` is all that registers it."""

import os
import subprocess
import sys
from importlib import invalidate_caches
from pathlib import Path

import pytest

from hmm_cli import Tagger, formats
from hmm_cli.formats import registry
from hmm_cli.formats.interface import InputOptions
from hmm_cli.formats.outputs import named_format
from hmm_cli.tagging.destinations import run
from hmm_cli.tagging.pipeline import Pipeline, TagOptions
from hmm_cli.tagging.plan import Plan
from tests.conftest import DOGS, write

# An output that has a line of tags for each sentence, and an element around each file.
TAGS_ONLY = """
from hmm_cli.formats.interface import Finisher, Format, Writer

def write(passage, annotations, options):
    sentences = annotations.sentences.split(annotations.tags.tolist())
    return passage.by_block([" ".join(tags) + "\\n" for tags in sentences])

class Elements(Finisher):
    def opened(self, part, provenance):
        return f"<{provenance.source}>\\n".encode() + part

    def closing(self):
        return b"</>\\n"

FORMAT = Format("tags", writer=Writer(write, extension=".tags"), finisher=Elements)
"""

# An input that becomes running text once its stars have been taken out.
STARRED = """
from hmm_cli.formats.interface import Chooser, Format, Reading, TextReader
from hmm_cli.formats.text import from_text

def recognise(evidence):
    return Reading("starred") if evidence.lines[0].startswith("***") else None

def without_stars(blocks, reading):
    return (block._replace(text=block.text.replace("*", "")) for block in blocks)

FORMAT = Format(
    "starred",
    chooser=Chooser(form="starred", recognise=recognise),
    text=TextReader(
        passage=lambda blocks, readings, tokeniser: from_text(blocks, tokeniser),
        whole_sentences=without_stars,
        extensions=(".star",),
    ),
)
"""


@pytest.fixture
def add_format(tmp_path, monkeypatch):
    """Give a function that adds a file to the package `formats`, for the length of one test."""
    folder = tmp_path / "more_formats"
    folder.mkdir()
    monkeypatch.setattr(formats, "__path__", [*formats.__path__, str(folder)])

    def add(source):
        write(folder / "added.py", source)
        invalidate_caches()
        registry.formats.cache_clear()

    yield add
    sys.modules.pop("hmm_cli.formats.added", None)
    registry.formats.cache_clear()


def tag(paths, destination=None, output=None, form=None):
    """Tag files as the command does, and return what goes to standard output."""
    plan = Plan(paths, destination, [])
    options = TagOptions(
        InputOptions(form), output, merged=plan.merged, named_output=named_format(destination)
    )
    printed = []
    pipeline = Pipeline(Tagger.load(DOGS), options)
    assert run(pipeline, plan, 1, printed.append, lambda note: None, lambda *progress: None)
    return b"".join(printed).decode()


def test_the_names_come_in_a_fixed_order():
    assert registry.input_names() == [
        *("text", "paragraphs", "tokens", "vertical", "conllu", "characters", "html", "subtitles")
    ]
    assert registry.output_names() == ["inline", "conll", "conllu", "jsonl", "csv", "counts", "vrt"]
    assert registry.corpus_names() == ["conllu", "columns", "inline", "jsonl"]


def test_an_output_format_is_one_file(add_format):
    add_format(TAGS_ONLY)
    assert registry.output_names()[-1] == "tags"
    inputs = [write("a.txt", "Dogs bark\n"), write("b.txt", "Dogs\n")]
    first = "<a.txt>\nNoun Verb\n</>\n"
    second = "<b.txt>\nNoun\n</>\n"
    assert tag(inputs, output="tags") == first + second
    tag(inputs, "all.tags")
    assert Path("all.tags").read_text() == first + second
    tag(inputs, "folder/", output="tags")
    assert sorted(os.listdir("folder")) == ["a.tags", "b.tags"]
    assert Path("folder/b.tags").read_text() == second


@pytest.mark.parametrize(
    ("name", "text", "form"),
    [
        ("a.txt", "Dogs *bark*", "starred"),
        ("a.STAR", "Dogs *bark*", None),
        ("a.txt", "***Dogs bark", None),
    ],
)
def test_an_input_format_is_chosen_by_name_extension_or_opening(add_format, name, text, form):
    add_format(STARRED)
    assert registry.input_names()[-1] == "starred"
    assert tag([write(name, text)], form=form) == "Dogs/Noun bark/Verb\n"


def test_two_formats_cannot_share_a_name(add_format):
    add_format(TAGS_ONLY.replace('"tags"', '"csv"'))
    with pytest.raises(RuntimeError, match="a second format 'csv'"):
        registry.formats()


def test_finding_the_formats_imports_no_more_than_it_must():
    code = (
        "import sys; from hmm_cli.formats import registry\n"
        "assert 'numpy' not in sys.modules\n"
        "registry.formats()\n"
        "assert not {'hmm_cli.formats.corpus', 'hmm_cli.formats.lexicon'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
