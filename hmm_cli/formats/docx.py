"""Word documents, of which `tag` reads the body, the footnotes and the endnotes.

Such a file is a zip archive of XML. It has no lines, so its paragraphs are numbered in their place.
"""

import io
import re
import zlib
from collections.abc import Iterator
from functools import partial
lazy from zipfile import BadZipFile, ZipFile

from hmm_cli.errors import HmmError
from hmm_cli.formats import documents
from hmm_cli.formats.blocks import BLOCK_BYTES, Block
from hmm_cli.formats.documents import Paragraph
from hmm_cli.formats.interface import Format, TextReader
lazy from hmm_cli.formats.markup_text import paragraphs

MAX_UNPACKED_BYTES = 200_000_000  # of XML, without pictures: enough for ten thousand pages

_BODY = re.compile(r"word/document\d*\.xml")
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_TEXT_ELEMENT = "t"  # other elements hold such things as deleted text and the codes of fields


def read(path: str, encoding: str, file: int) -> Iterator[Block]:
    """Read a document as blocks of paragraphs. Its encoding is always UTF-8."""
    texts = (each.text for each in paragraphs(_xml(path), path, _TEXT_ELEMENT))
    numbered = (Paragraph(number, text) for number, text in enumerate(texts, 1))
    return documents.in_blocks(numbered, path, file)


def _xml(path: str) -> Iterator[str]:
    """Yield the XML that holds a document's text, in pieces."""
    try:
        with ZipFile(path) as archive:
            names = [name for name in archive.namelist() if _BODY.fullmatch(name)][:1]
            if not names:
                raise BadZipFile("it has no body")
            names += [name for name in _NOTES if name in archive.namelist()]
            # No more is ever unpacked than the archive declares, so this cannot be got round.
            size = sum(archive.getinfo(name).file_size for name in names)
            if size > MAX_UNPACKED_BYTES:
                raise HmmError(
                    f"{path}: its text unpacks to {size:,} bytes, and the limit is "
                    f"{MAX_UNPACKED_BYTES:,}. Save it as plain text"
                )
            for name in names:
                with io.TextIOWrapper(archive.open(name), "utf-8-sig") as part:
                    yield from iter(partial(part.read, BLOCK_BYTES), "")
    except (BadZipFile, EOFError, RuntimeError, UnicodeError, zlib.error) as error:
        raise HmmError(
            f"{path}: this is not a Word document, or it is damaged, is compressed again or has a "
            f"password ({error})"
        ) from None


FORMAT = Format(
    "docx",
    text=TextReader(
        documents.passage_of, read=read, extensions=(".docx",), document="a Word document"
    ),
)
