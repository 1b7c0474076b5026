"""The openly licensed text that the teacher labels. hmm_cli/data/NOTICE.md credits each source.

Each source is a function that gives *passages*: sentences or paragraphs of raw text, without the
source's own markup. `corpora` is always the folder that holds NLTK's unpacked corpora.
"""

import ast
import html
import re
import sysconfig
from collections.abc import Iterator
from pathlib import Path

NOVELISTS = ("austen", "bryant", "burgess", "carroll", "chesterton", "edgeworth", "melville")
PLAIN_SENTENCE = re.compile(r"[A-Z][a-z]+(?:,? [A-Za-z'-]+){2,}\.")  # with no code in it
LONGEST_PHRASE = 5  # words: a longer example in WordNet is taken for a sentence


def passages(corpora: Path) -> Iterator[str]:
    """The passages of every source in turn: NLTK's corpora, and then Python's own library."""
    for source in (wordnet, masc, reviews, speeches, novels, framenet):
        yield from source(corpora)
    yield from instructions()


def wordnet(corpora: Path) -> Iterator[str]:
    """WordNet's examples of usage. Those that seem to be sentences are written as sentences."""
    for part in ("verb", "noun", "adj", "adv"):
        for example in re.findall(r'"([^"\n]+)"', _read(corpora / "wordnet" / f"data.{part}")):
            if part == "verb" or example[0].isupper() or len(example.split()) > LONGEST_PHRASE:
                example = _as_sentence(example)
            yield example.replace("`", "'")


def masc(corpora: Path) -> Iterator[str]:
    """MASC's speech, letters, e-mail, blogs, tweets, news and fiction, without its own tags."""
    for path in sorted(corpora.glob("masc_tagged/*/*.txt")):
        for line in _read(path, "utf-8").split("\n"):
            yield " ".join(word_and_tag.rpartition("_")[0] for word_and_tag in line.split())


def reviews(corpora: Path) -> Iterator[str]:
    """The sentences of customers' reviews, each of which follows `##` on its line."""
    for path in sorted(corpora.glob("product_reviews_[12]/*.txt")):
        if path.stem != "README":
            yield from re.findall(r"##(.+)", _read(path))


def speeches(corpora: Path) -> Iterator[str]:
    """The lines of the State of the Union addresses."""
    for path in sorted(corpora.glob("state_union/*.txt")):
        yield from _read(path).split("\n")


def novels(corpora: Path) -> Iterator[str]:
    """The paragraphs of Project Gutenberg's books by the `NOVELISTS`, each on one line."""
    for path in sorted(corpora.glob("gutenberg/*.txt")):
        if path.name.startswith(NOVELISTS):
            text = _read(path).replace("_", "").replace("`", "'")  # italics, and opening quotes
            for paragraph in re.split(r"\n\s*\n", text):
                yield " ".join(paragraph.split())


def framenet(corpora: Path) -> Iterator[str]:
    """The sentences in FrameNet's folders `fulltext` and `lu`, with plain quotation marks."""
    for path in sorted(corpora.glob("framenet_v17/[lf]u*/*.xml")):
        for text in re.findall(r"<text>(.*?)</text>", _read(path, "utf-8")):
            yield re.sub("``|''|`", '"', html.unescape(text))


def instructions() -> Iterator[str]:
    """The plain sentences in the docstrings of Python's standard library.

    They are mostly commands, which the other sources are short of.
    """
    library = Path(sysconfig.get_path("stdlib"))
    for path in sorted([*library.glob("*.py"), *library.glob("*/*.py")]):
        if path.parent.name in ("test", "site-packages"):
            continue
        for docstring in _docstrings(path):
            sentences = re.split(r"(?<=\.) ", " ".join(docstring.split()))
            yield from filter(PLAIN_SENTENCE.fullmatch, sentences)


def _docstrings(path: Path) -> Iterator[str]:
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
