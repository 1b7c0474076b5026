"""The openly licensed text that the teacher labels. hmm_cli/data/NOTICE.md credits each source.

Each source has a function that gives *passages*: sentences or paragraphs of raw text, without the
source's own markup.
"""

import ast
import html
import re
import sysconfig
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

NOVELISTS = ("austen", "bryant", "burgess", "carroll", "chesterton", "edgeworth", "melville")
PLAIN_SENTENCE = re.compile(r"[A-Z][a-z]+(?:,? [A-Za-z'-]+){2,}\.")  # with no code in it
LONGEST_PHRASE = 5  # words: a longer example in WordNet is taken for a sentence


class Source(NamedTuple):
    """One body of text, and how much of it the model is to have."""

    read: Callable[[Path], Iterator[str]]  # gives the passages in a folder
    folder: Path
    share: int  # how many of its sentences are labelled
    weight: int = 1  # how many times each of those is counted


def every_source(corpora: Path, clones: Path) -> list[Source]:
    """List the sources, given the folder of NLTK's corpora and the folder of the two clones."""
    return [
        Source(wordnet, corpora / "wordnet", share=48_000),
        Source(masc, corpora / "masc_tagged", share=33_000),
        Source(reviews, corpora, share=8_000),
        Source(speeches, corpora / "state_union", share=12_000),
        Source(novels, corpora / "gutenberg", share=40_000),
        Source(framenet, corpora / "framenet_v17", share=100_000),
        Source(docstrings, Path(sysconfig.get_path("stdlib")), share=6_000),
        Source(recipes, clones / "based.cooking", share=3_400, weight=3),
        Source(manuals, clones / "tldr", share=30_000),
    ]


def wordnet(folder: Path) -> Iterator[str]:
    """WordNet's examples of usage. Those that seem to be sentences are written as sentences."""
    for part in ("verb", "noun", "adj", "adv"):
        for example in re.findall(r'"([^"\n]+)"', _read(folder / f"data.{part}")):
            if part == "verb" or example[0].isupper() or len(example.split()) > LONGEST_PHRASE:
                example = _as_sentence(example)
            yield example.replace("`", "'")


def masc(folder: Path) -> Iterator[str]:
    """MASC's speech, letters, e-mail, blogs, tweets, news and fiction, without its own tags."""
    for path in sorted(folder.glob("*/*.txt")):
        for line in _read(path, "utf-8").split("\n"):
            yield " ".join(word_and_tag.rpartition("_")[0] for word_and_tag in line.split())


def reviews(corpora: Path) -> Iterator[str]:
    """The sentences of customers' reviews, each of which follows `##` on its line."""
    for path in sorted(corpora.glob("product_reviews_[12]/*.txt")):
        if path.stem != "README":
            yield from re.findall(r"##(.+)", _read(path))


def speeches(folder: Path) -> Iterator[str]:
    """The lines of the State of the Union addresses."""
    for path in sorted(folder.glob("*.txt")):
        yield from _read(path).split("\n")


def novels(folder: Path) -> Iterator[str]:
    """The paragraphs of Project Gutenberg's books by the `NOVELISTS`, each on one line."""
    for path in sorted(folder.glob("*.txt")):
        if path.name.startswith(NOVELISTS):
            text = _read(path).replace("_", "").replace("`", "'")  # italics, and opening quotes
            for paragraph in re.split(r"\n\s*\n", text):
                yield " ".join(paragraph.split())


def framenet(folder: Path) -> Iterator[str]:
    """The sentences in FrameNet's folders `fulltext` and `lu`, with plain quotation marks."""
    for path in sorted(folder.glob("[lf]u*/*.xml")):
        for text in re.findall(r"<text>(.*?)</text>", _read(path, "utf-8")):
            yield re.sub("``|''|`", '"', html.unescape(text))


def recipes(folder: Path) -> Iterator[str]:
    """The numbered steps of based.cooking's recipes, without Markdown's links and emphasis."""
    for path in sorted(folder.glob("content/*.md")):
        for step in re.findall(r"^\d+\. (.+)", _read(path, "utf-8"), re.MULTILINE):
            unlinked = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", step)
            yield re.sub(r"[*_`]", "", unlinked)


def manuals(folder: Path) -> Iterator[str]:
    """The lines of tldr's pages that say what a command does, apart from any that quote code.

    `- [l]ist all services:` gives `List all services.`
    """
    for path in sorted(folder.glob("pages/**/*.md")):
        for line in re.findall(r"^[->] ([^`<\n]+)$", _read(path, "utf-8"), re.MULTILINE):
            yield _as_sentence(re.sub(r"[][]", "", line).removesuffix(":"))


def docstrings(library: Path) -> Iterator[str]:
    """The plain sentences in the docstrings of Python's standard library."""
    for path in sorted([*library.glob("*.py"), *library.glob("*/*.py")]):
        if path.parent.name in ("test", "site-packages"):
            continue
        for docstring in _docstrings_in(path):
            sentences = re.split(r"(?<=\.) ", " ".join(docstring.split()))
            yield from filter(PLAIN_SENTENCE.fullmatch, sentences)


def _docstrings_in(path: Path) -> Iterator[str]:
    """The docstring of each function and class in a Python file, or "" where there is none."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield ast.get_docstring(node) or ""


def _as_sentence(text: str) -> str:
    """Give some text a capital, and a full stop unless it already ends in punctuation."""
    sentence = text[0].upper() + text[1:]
    return sentence + "." if text[-1].isalnum() else sentence


def _read(path: Path, encoding: str = "latin-1") -> str:
    """A file's text, with a replacement character for any bytes that are not in its encoding."""
    return path.read_text(encoding, errors="replace")
