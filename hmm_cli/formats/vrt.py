"""Vertical text, which the Corpus Workbench and Sketch Engine read. It is also well-formed XML:

    <text id="story" file="story.txt">
    <s>
    Dogs    NOUN    dog
    bark    VERB    bark
    </s>
    </text>

Several inputs are put inside one `<corpus>`, since XML has one root. `columns.py` reads it back.
"""

import re
from pathlib import PurePath

from hmm_cli.errors import visible
from hmm_cli.formats.interface import Finisher, Format, Provenance, WriteOptions, Writer, encoded
from hmm_cli.formats.layout import XML_ESCAPES
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.strings import tagged_words
from hmm_cli.text.annotations import Annotations, Wanted
from hmm_cli.text.labels import Labels

_NOT_IN_ID = re.compile(r"[^A-Za-z0-9_]+")  # corpus tools make file and column names out of ids
_SENTENCE_END = "\n</s>\n"


def write(passage: Passage, annotations: Annotations, options: WriteOptions) -> list[str]:
    """Write a text for each block, with an element for each sentence and a line for each word."""
    sentences = annotations.sentences
    escaped = annotations._replace(
        sentences=sentences._replace(spellings=list(map(_escaped, sentences.spellings))),
        tags=_escaped_column(annotations.tags),
        lemmas=annotations.lemmas and _escaped_column(annotations.lemmas),
    )
    rows = "".join(tagged_words(escaped, "\t", "\n", sentences.bounds[1:] - 1, _SENTENCE_END))
    return passage.by_block([f"<s>\n{each}{_SENTENCE_END}" for each in rows.split(_SENTENCE_END)])


def _escaped(text: str) -> str:
    """Some text as XML. A control code, which XML cannot hold, is spelt out."""
    return text if text.isalnum() else visible(text).translate(XML_ESCAPES)


def _escaped_column(column: Labels) -> Labels:
    return Labels(list(map(_escaped, column.names)), column.ids)


class TextWrapper(Finisher):
    """Puts each input in a `<text>` with an id of its own, and several of them in a `<corpus>`."""

    def __init__(self, options: WriteOptions) -> None:
        super().__init__(options)
        self._ids: set[str] = set()

    def opened(self, part: bytes, provenance: Provenance) -> bytes:
        root = "<corpus>\n" if self.options.merged and not self._ids else ""
        text_id = _NOT_IN_ID.sub("_", PurePath(provenance.source).stem)
        while text_id in self._ids:
            text_id += f"_{len(self._ids) + 1}"
        self._ids.add(text_id)
        file = _escaped(provenance.source).replace('"', "&quot;")
        return encoded(f'{root}<text id="{text_id}" file="{file}">\n') + part

    def closing(self) -> bytes:
        return b"</text>\n"

    def ending(self, is_empty: bool) -> bytes:
        if is_empty:
            return b"<corpus>\n</corpus>\n"
        return b"</corpus>\n" if self.options.merged else b""


FORMAT = Format(
    "vrt",
    writer=Writer(write, rank=7, extension=".vrt", unasked=Wanted(lemmas=True)),
    finisher=TextWrapper,
)
