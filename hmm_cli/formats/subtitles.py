"""Subtitles, in SubRip's `.srt` or in WebVTT. Both are lists of *cues*, with blank lines between:

    12
    00:01:05,000 --> 00:01:07,500
    I never said that
    <i>she</i> took it.

The numbers, times and styles are left out. Lines are joined, within a cue and from one to the next,
until one plainly ends a sentence.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
lazy from html import unescape

from hmm_cli.formats import documents
from hmm_cli.formats.blocks import BOM, Block
from hmm_cli.formats.documents import Paragraph
from hmm_cli.formats.interface import Chooser, Evidence, Format, Reading, TextReader
from hmm_cli.tokenise.pieces import SENTENCE_FINAL

SUBTITLES = "subtitles"
LONGEST_PARAGRAPH = 10_000  # characters: captions that a machine wrote have no full stops at all
ENDING_CHARACTERS = 20  # of a line are enough to tell whether it ends a sentence

_TIMES = re.compile(r"\s*\d[\d:.,]*\s*-->\s*\d")
_WEBVTT = "WEBVTT"
_NOT_A_CUE = re.compile(rf"(?:{_WEBVTT}|NOTE|STYLE|REGION)(?:\s|$)")  # these open WebVTT's others
_STYLE = re.compile(r"</?[A-Za-z][^<>]*>|<[\d:.]+>|\{\\[^{}]*\}")
_ENDS = re.compile(rf"(?:[{SENTENCE_FINAL}][\"'”’»]*|[\])♪])$")  # a bracket closes `[door slams]`
_MAY_GO_ON = re.compile(r"(?:\.\.|…|\b[A-Z]\w{0,3}\.)$")  # an ellipsis, or perhaps `Mrs.`
_NEW_SPEAKER = ("-", "–", "—", ">>")


def recognise(evidence: Evidence) -> Reading | None:
    """Accept an input that says that it is WebVTT, or opens with a cue's number and times."""
    first, second, *_ = [*(line.strip() for line in evidence.lines if line.strip()), "", ""]
    if first.split()[:1] == [_WEBVTT] or (first.isdecimal() and _TIMES.match(second)):
        return Reading(SUBTITLES)
    return None


def whole_sentences(blocks: Iterable[Block], _: Reading) -> Iterator[Block]:
    """Turn a file's blocks of cues into blocks of paragraphs."""
    blocks = iter(blocks)
    if first := next(blocks, None):
        lines = (line for block in chain([first], blocks) for line in block.lines())
        yield from documents.in_blocks(_joined(_spoken(lines)), first.source, first.file)


def _spoken(lines: Iterable[str]) -> Iterator[Paragraph]:
    """Yield each line of a file that is shown to a viewer, without its styles."""
    stripped = chain((line.lstrip(BOM).strip() for line in lines), [""])
    is_webvtt = is_skipping = False
    follows_blank = True
    for number, (line, below) in enumerate(pairwise(stripped), 1):
        if follows_blank:
            is_webvtt = is_webvtt or line.startswith(_WEBVTT)
            is_skipping = is_webvtt and bool(_NOT_A_CUE.match(line))
        names_cue = (follows_blank or line.isdecimal()) and _TIMES.match(below)
        if _TIMES.match(line):
            is_skipping = False
        elif not (names_cue or is_skipping) and (text := unescape(_STYLE.sub("", line)).strip()):
            yield Paragraph(number, text)
        follows_blank = not line


def _joined(lines: Iterable[Paragraph]) -> Iterator[Paragraph]:
    """Join lines into paragraphs. The tokeniser finds any other sentence ends within those."""
    begun: Paragraph | None = None
    for line in lines:
        if begun and not _ends_paragraph(begun.text, line.text):
            begun = begun._replace(text=f"{begun.text}\n{line.text}")
            continue
        if begun:
            yield begun
        begun = line
    if begun:
        yield begun


def _ends_paragraph(text: str, below: str) -> bool:
    """Whether no sentence can run from some text into the line below it."""
    if below.startswith(_NEW_SPEAKER) or len(text) > LONGEST_PARAGRAPH:
        return True
    ending = text[-ENDING_CHARACTERS:]
    return bool(_ENDS.search(ending)) and not _MAY_GO_ON.search(ending) and not below[0].islower()


FORMAT = Format(
    SUBTITLES,
    chooser=Chooser(form=SUBTITLES, rank=8, recognise=recognise, precedence=15),
    text=TextReader(
        documents.passage_of, whole_sentences, extensions=(".srt", ".vtt"), document="subtitles"
    ),
)
