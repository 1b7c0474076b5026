"""Notices when the English model, which nobody asked for by name, is given another language.

The evidence is the share of a file's opening words that the model does not know. Only plain words
that do not start with a capital count, since names, numbers and codes are new in any language.
Over 200 such words, modern English has at most 15% unknown and old spelling 25%. Other languages
have at least 40%. Over fewer words the two overlap, so a short input only gets a note.

Slang may have more unknown words still, but it keeps the commonest ones, such as `the` and `to`.
"""

import re
import string
from enum import Enum, auto
from functools import lru_cache

from hmm_cli.errors import HmmError
from hmm_cli.formats import tables
from hmm_cli.formats.blocks import Block
from hmm_cli.formats.inputs import has_word_rows
from hmm_cli.formats.interface import Reading
from hmm_cli.model.base import Model
from hmm_cli.tokenise.scripts import unspaced_script_in

SAMPLE_WORDS = 200
FOREIGN_SHARE = 0.33  # of a whole sample
DOUBTFUL_SHARE = 0.4  # of a smaller one, which varies more. Half a sample is enough to stop at.
SHORTEST_PROSE = 3  # words on a line: shorter lines are those of a list, such as one of names
COMMON_WORDS = 100  # how many of the model's words count as its commonest
COMMON_SHARE = 0.25  # a sample with this share of those is English, whatever the rest is
FEWEST_NEW_WORDS = 2  # in a short input, with or without capitals, for it to look foreign
PLAIN_SHARE = 0.2  # of a short input's words must count, or it is a list of names or numbers
OPENING_CHARACTERS = 20_000  # after which the search for a sample ends
REMEMBERED_WORDS = 100_000

_AROUND_WORDS = string.punctuation + "“”„‘’«»¿¡…–—"
_NOT_IN_PLAIN_WORDS = frozenset(string.punctuation + string.digits + "‘’–—")
_UNSPACED_WORD = re.compile(r"[!-~]+|\S{1,2}")  # a Chinese word has about two characters
_ADVICE = (
    "For another language, install its model with hmm get, and name that with `model`. To tag it "
    "as English, use `model='english'`"
)


class Verdict(Enum):
    """How well a model knows a word."""

    UNKNOWN = auto()
    KNOWN = auto()
    COMMON = auto()


class WordJudge:
    """Says whether words count as evidence, and whether a model knows them."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._common = set(model.vocabulary(COMMON_WORDS))
        self.verdict = lru_cache(REMEMBERED_WORDS)(self._verdict)

    def _verdict(self, chunk: str) -> Verdict | None:
        """The verdict on the word in some text between spaces, or None if it does not count."""
        word = chunk.strip(_AROUND_WORDS)
        if not word[:1].isalpha() or word[0].isupper() or chunk[0] in "#@":
            return None
        if not _NOT_IN_PLAIN_WORDS.isdisjoint(word):
            return None
        if word in self._common:
            return Verdict.COMMON
        return Verdict.KNOWN if self.knows(word) else Verdict.UNKNOWN

    def knows(self, word: str) -> bool:
        """Whether the model has a word as it is typed, in lower case, or as a name."""
        return any(map(self._model.knows, (word, word.lower(), word.capitalize())))


class Opening:
    """The start of one input, which is judged as its blocks arrive."""

    def __init__(self, judge: WordJudge) -> None:
        self._judge = judge
        self._chunks: list[str] = []  # all the text between spaces
        self._sample: list[Verdict] = []  # for each word that counts
        self._room = OPENING_CHARACTERS

    def add(self, block: Block, reading: Reading) -> None:
        """Look at the next block, and raise an error once the input is plainly not English."""
        if len(self._sample) == SAMPLE_WORDS or not self._room:
            return
        text = _text_of(block, reading)[: self._room]
        self._room -= len(text)
        chunks = _prose_chunks(text)
        self._chunks += chunks
        self._sample += filter(None, map(self._judge.verdict, chunks))
        del self._sample[SAMPLE_WORDS:]

        size = len(self._sample)
        limit = FOREIGN_SHARE if size == SAMPLE_WORDS else DOUBTFUL_SHARE
        if 2 * size >= SAMPLE_WORDS and self._looks_foreign(limit):
            raise HmmError(
                f"{block.source} does not look like English: the English model does not know "
                f"{self._share(Verdict.UNKNOWN):.0%} of its opening words. {_ADVICE}"
            )

    def doubt(self, source: str) -> str | None:
        """What to tell the user at the end of an input that looks foreign, but was too short."""
        if not self._looks_foreign(DOUBTFUL_SHARE):
            return None
        if len(self._sample) < PLAIN_SHARE * len(self._chunks):
            return None
        words = {chunk.strip(_AROUND_WORDS) for chunk in self._chunks}
        new_words = [word for word in words if word and not self._judge.knows(word)]
        if len(new_words) < FEWEST_NEW_WORDS:
            return None
        return f"Tagged {source} as English, but it may be in another language. {_ADVICE}"

    def _looks_foreign(self, limit: float) -> bool:
        """Whether the unknown words' share of the sample reaches a limit, and few are common."""
        return self._share(Verdict.UNKNOWN) >= limit and self._share(Verdict.COMMON) < COMMON_SHARE

    def _share(self, verdict: Verdict) -> float:
        """The share of the sample so far that has had a verdict."""
        return self._sample.count(verdict) / max(len(self._sample), 1)


def _text_of(block: Block, reading: Reading) -> str:
    """The text in a block that is to be tagged, without any other columns of a table."""
    if not reading.layout:
        return block.text
    cells = tables.parse(block, reading.layout).column(reading.layout.word)
    return (" " if has_word_rows(reading) else "\n").join(cells)


def _prose_chunks(text: str) -> list[str]:
    """Roughly the words of a text's lines of prose. The tokeniser would be too slow for this."""
    if unspaced_script_in(text):
        return _UNSPACED_WORD.findall(text)
    lines = map(str.split, text.split("\n"))
    return [chunk for chunks in lines if len(chunks) >= SHORTEST_PROSE for chunk in chunks]
