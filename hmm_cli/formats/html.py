"""Web pages and XML, of which `tag` reads the text. XML with a token on each line is a table."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from hmm_cli.formats import documents
from hmm_cli.formats.blocks import Block
from hmm_cli.formats.detect.evidence import table_separator
from hmm_cli.formats.interface import Chooser, Evidence, Format, Reading, TextReader
lazy from hmm_cli.formats.markup_text import paragraphs

HTML = "html"

_HTML_OPENING = re.compile(r"\s*<(?:!doctype\s+html|html)[\s>]", re.IGNORECASE)
_XML_OPENING = re.compile(r"\s*<(?:\?xml|!doctype|tei|tei\.2|teicorpus)[\s>]", re.IGNORECASE)
XML_NAME = re.compile(r"\.(?:xml|tei)(?:\.gz)?$", re.IGNORECASE)


def recognise(evidence: Evidence) -> Reading | None:
    """Accept an input that opens as HTML does, or one that is XML and is not a table."""
    opening = next((line for line in evidence.lines if line.strip()), "") + "\n"
    if _HTML_OPENING.match(opening):
        return Reading(HTML)
    is_xml = _XML_OPENING.match(opening) or XML_NAME.search(evidence.path)
    if is_xml and not table_separator(evidence.lines, evidence.path, vertical=False):
        return Reading(HTML)
    return None


def whole_sentences(blocks: Iterable[Block], _: Reading) -> Iterator[Block]:
    """Turn a file's blocks of markup into blocks of paragraphs."""
    blocks = iter(blocks)
    if first := next(blocks, None):
        pieces = (block.text for block in chain([first], blocks))
        yield from documents.in_blocks(paragraphs(pieces, first.source), first.source, first.file)


FORMAT = Format(
    HTML,
    chooser=Chooser(form=HTML, rank=7, recognise=recognise, precedence=15),
    text=TextReader(
        documents.passage_of,
        whole_sentences,
        extensions=(".html", ".htm", ".xhtml"),
        document="HTML or XML",
    ),
)
