"""The openly licensed text that the teacher labels. hmm_cli/data/NOTICE.md credits each source."""

import ast
import html
import re
import sysconfig
from collections.abc import Iterator
from pathlib import Path

NOVELISTS = ("austen", "bryant", "burgess", "carroll", "chesterton", "edgeworth", "melville")
PLAIN_SENTENCE = re.compile(r"[A-Z][a-z]+(?:,? [A-Za-z'-]+){2,}\.")  # with no code in it


def passages(corpora: Path) -> Iterator[str]:
    """Sentences and paragraphs from NLTK's corpora, and Python's own library."""
    for source in (wordnet, masc, reviews, speeches, novels, framenet):
        yield from source(corpora)
    yield from instructions()


def wordnet(corpora: Path) -> Iterator[str]:
    """Its examples are written without capitals or full stops, which those with a subject get."""
    for part in ("verb", "noun", "adj", "adv"):
        for example in re.findall(r'"([^"\n]+)"', _read(corpora / "wordnet" / f"data.{part}")):
            if part == "verb" or example[0].isupper() or len(example.split()) > 5:
                example = example[0].upper() + example[1:] + "." * example[-1].isalnum()
            yield example.replace("`", "'")


def masc(corpora: Path) -> Iterator[str]:
    """Speech, letters, e-mail, blogs, tweets, news and fiction. Its own tags are not used."""
    for path in sorted(corpora.glob("masc_tagged/*/*.txt")):
        for line in _read(path, "utf-8").split("\n"):
            yield " ".join(item.rpartition("_")[0] for item in line.split())


def reviews(corpora: Path) -> Iterator[str]:
    for path in sorted(corpora.glob("product_reviews_[12]/*.txt")):
        yield from re.findall(r"##(.+)", _read(path)) if path.stem != "README" else ()


def speeches(corpora: Path) -> Iterator[str]:
    for path in sorted(corpora.glob("state_union/*.txt")):
        yield from _read(path).split("\n")


def novels(corpora: Path) -> Iterator[str]:
    for path in sorted(corpora.glob("gutenberg/*.txt")):
        if path.name.startswith(NOVELISTS):
            text = _read(path).replace("_", "").replace("`", "'")  # italics, and opening quotes
            yield from (" ".join(each.split()) for each in re.split(r"\n\s*\n", text))


def framenet(corpora: Path) -> Iterator[str]:
    for path in sorted(corpora.glob("framenet_v17/[lf]u*/*.xml")):
        for text in re.findall(r"<text>(.*?)</text>", _read(path, "utf-8")):
            yield re.sub("``|''|`", '"', html.unescape(text))


def instructions() -> Iterator[str]:
    """Docstrings are mostly commands, which the other sources are short of."""
    library = Path(sysconfig.get_path("stdlib"))
    for path in sorted([*library.glob("*.py"), *library.glob("*/*.py")]):
        if path.parent.name not in ("test", "site-packages"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.FunctionDef | ast.ClassDef):
                    text = " ".join((ast.get_docstring(node) or "").split())
                    yield from filter(PLAIN_SENTENCE.fullmatch, re.split(r"(?<=\.) ", text))


def _read(path: Path, encoding: str = "latin-1") -> str:
    return path.read_text(encoding, errors="replace")
