"""Cuts raw text into sentences and words, following the habits learnt from a model's corpus."""

import re
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter

import numpy as np

from hmm_cli.arrays import Ints
from hmm_cli.model.base import Model
from hmm_cli.model.forms import ANY_DIGIT, normalise
from hmm_cli.model.sentences import Sentences
from hmm_cli.text.atoms import LETTERS, NUMBER, atoms, fold, is_closer, is_final
from hmm_cli.text.chunks import Chunk, Chunked, Opening, Token
from hmm_cli.text.spaces import WHITE_SPACE, split_at_spaces

MAX_WHOLE_ATOMS = 8  # the longest stretch looked up as a word that holds punctuation
MAX_CLITICS = 3  # at each end of a token
CACHE_BYTES = 90_000_000  # the caches start afresh at about this size
CHUNK_BYTES, TOKEN_BYTES = 250, 100  # roughly what an entry costs

# Neighbouring kinds of atom that stay together unless the corpus shows otherwise.
JOINED_LINKS = frozenset(
    {"a a", "a0", "0a", "a'a", "0'a", "a&a", "a·a", "0/0", "a.a", "a.0", "0.a"}
    | {left + link + right for left in "a0" for link in "-_" for right in "a0"}
)
_DIGIT = re.compile(r"\d")
_AROUND_WORDS = "\"'“”‘’«»()[].,;:!?…"
_QUOTES = "\"'’“«"  # which close as well as open, in one language or another


def outline(text: str) -> str:
    """The form under which a word that holds punctuation is looked up."""
    return _DIGIT.sub(ANY_DIGIT, normalise(text))


def links(kinds: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Letters and numbers that touch, or have one mark between: first atom, last atom, pattern."""
    last = -3
    for i, kind in enumerate(kinds):
        if kind in (LETTERS, NUMBER):
            if i - last <= 2:
                yield last, i, "".join(kinds[last : i + 1])
            last = i


def stretches(pieces: Sequence[str], start: int) -> Iterator[tuple[int, str]]:
    """Each run of two or more atoms from `start`, longest first: its end and its text."""
    for end in range(min(len(pieces), start + MAX_WHOLE_ATOMS), start + 1, -1):
        yield end, "".join(pieces[start:end])


class Tokeniser:
    """Splits text for one model. Each distinct chunk is worked out once."""

    def __init__(self, model: Model) -> None:
        self._knows = model.knows
        # A hand-written model has no habits, but its symbols are to be found as they are.
        symbols = (s for row in model.document.get("emissions", {}).values() for s in row)
        habits = model.document.get("habits") or {"whole": {outline(s): True for s in symbols}}
        self._whole: Mapping[str, bool] = habits.get("whole", {})
        self._links = dict.fromkeys(JOINED_LINKS, True) | habits.get("links", {})
        self._bound: Mapping[str, bool] = habits.get("bound", {})
        self._starters: Mapping[str, bool] = habits.get("starters", {})
        self._phrases: Mapping[str, bool] = habits.get("phrases", {})  # words with spaces in them
        self._phrase_sizes = sorted({phrase.count(" ") + 1 for phrase in self._phrases})[::-1]
        self._prefixes: Mapping[str, bool] = habits.get("prefixes", {})
        self._suffixes: Mapping[str, bool] = habits.get("suffixes", {})
        self._any_prefix, self._any_suffix = tuple(self._prefixes), tuple(self._suffixes)
        self._longest_clitic = 2 * max(map(len, self._any_prefix + self._any_suffix), default=0)
        self._multiwords: Mapping[str, str] = model.document.get("multiwords", {})
        self._cache: dict[str, Chunk] = {}
        self._expanded: dict[str, list[Token]] = {}  # `dog`, `dog,` and `(dog` share theirs
        self._bytes = 0

    def split(self, text: str) -> tuple[Chunked, Ints]:
        """Split lines into sentences of chunks, and say which line each sentence is on."""
        (pieces, picks, line_bounds), lines = self._pieces(text)
        chunks = [self._cache.get(piece) or self._chunk(piece) for piece in pieces]
        opening = np.fromiter(map(attrgetter("opening"), chunks), np.int8).take(picks)
        needs = np.fromiter(map(attrgetter("needs"), chunks), np.int8).take(picks)
        is_bound = np.ones(len(picks) + 1, bool)
        is_bound[1:-1] = opening[1:] >= needs[:-1]
        is_bound[line_bounds] = True
        (bounds,) = is_bound.nonzero()
        sentence_lines = lines[line_bounds.searchsorted(bounds[:-1], "right") - 1]
        return Chunked(chunks, picks, bounds), sentence_lines

    def _pieces(self, text: str) -> tuple[Sentences, Ints]:
        """What lies between the spaces of each line that is not blank, and those lines' numbers."""
        if self._phrases:
            lines = {n: line for n, line in enumerate(text.split("\n")) if line.strip()}
            return Sentences.of(map(self._phrased, lines.values())), np.fromiter(lines, np.intp)
        for space in WHITE_SPACE.replace("\n", ""):
            text = text.replace(space, " ")
        return split_at_spaces(text)

    def _phrased(self, text: str) -> Iterator[str]:
        """Split at white space, except within the longest words that the corpus has."""
        parts, start = text.split(" "), 0
        while start < len(parts):
            for size in self._phrase_sizes:
                phrase = " ".join(parts[start : start + size])
                if fold(phrase).strip(_AROUND_WORDS) in self._phrases:
                    yield phrase
                    break
            else:
                size = 1
                yield from parts[start].split()
            start += size

    def _chunk(self, text: str) -> Chunk:
        tokens: list[Token] = []
        for piece in self._cut(text):
            if (expanded := self._expanded.get(piece)) is None:
                expanded = self._expanded[piece] = self._expand(piece)
            tokens += expanded
        words = tuple([word for token in tokens for word in token.words])
        if self._bytes > CACHE_BYTES:
            self._cache.clear()
            self._expanded.clear()
            self._bytes = 0
        self._bytes += CHUNK_BYTES + TOKEN_BYTES * len(tokens) + 2 * len(text)
        chunk = Chunk(words, tuple(tokens), self._opening(words), self._needs(words))
        self._cache[text] = chunk
        return chunk

    def _cut(self, text: str) -> list[str]:
        """Cut at every atom, then mend the cuts that the corpus would not make."""
        if text.isalpha():
            return [text]
        if text[:-1].isalpha() and text[-1] in _AROUND_WORDS:  # two atoms, as in most other chunks
            return [text] if self._is_whole(normalise(text)) else [text[:-1], text[-1]]
        pieces, kinds = atoms(text)
        joined: set[int] = set()  # atoms that continue the one before
        for first, last, pattern in links(kinds):
            if self._links.get(pattern) or fold(pieces[first] + pieces[first + 1]) in self._bound:
                joined.update(range(first + 1, last + 1))
        start, outlines = 0, pieces if outline(text) == text else list(map(outline, pieces))
        while start < len(pieces) - 1:
            for end, stretch in stretches(outlines, start):
                if self._is_whole(stretch, start not in joined):
                    joined.update(range(start + 1, end))
                    start = end - 1
                    break
            start += 1
        starts = [i for i in range(len(pieces)) if i not in joined]
        return ["".join(pieces[a:b]) for a, b in zip(starts, [*starts[1:], None], strict=True)]

    def _is_whole(self, stretch: str, starts_word: bool = True) -> bool:
        return self._whole.get(
            stretch, starts_word and stretch[1:2] == "." and is_initials(stretch)
        )

    def _expand(self, text: str, depth: int = 0) -> list[Token]:
        """Split contractions and take clitics off."""
        key = fold(text)
        if key in self._multiwords:
            return [Token(text, _as_typed(text, self._multiwords[key].split("\t")))]
        if (key.endswith(self._any_suffix) or key.startswith(self._any_prefix)) and not (
            depth == 2 * MAX_CLITICS or self._knows(text) or self._whole.get(outline(text))
        ):
            for size in range(min(len(text) - 1, self._longest_clitic), 0, -1):
                # A clitic's flag says whether the corpus writes it and its host as one token.
                if (as_one := self._prefixes.get(fold(text[:size]))) is not None:
                    return _attach(
                        _single(text[:size]), self._expand(text[size:], depth + 1), as_one
                    )
                if (as_one := self._suffixes.get(fold(text[-size:]))) is not None:
                    host = self._expand(text[:-size], depth + 1)
                    return _attach(host, _single(text[-size:]), as_one)
        return _single(text)

    def _opening(self, words: Sequence[str]) -> Opening:
        first = words[0]
        if first[0].islower():
            return Opening.LOWER_CASE
        if not first[0].isalnum() and (is_closer(first) or is_final(first) or first[0] in ",;:"):
            return Opening.NEVER
        return Opening.LIKELY if first in self._starters else Opening.POSSIBLE

    def _needs(self, words: Sequence[str]) -> Opening:
        if words[-1][-1].isalnum():
            return Opening.UNREACHABLE
        for last in reversed(words):
            if last not in _QUOTES and not is_closer(last):
                break
        if last in ("...", "…") or (last.endswith(".") and not is_final(last)):
            return Opening.LIKELY  # an ellipsis or an abbreviation
        if not is_final(last):
            return Opening.UNREACHABLE
        # After a word that the model does not know, a full stop may be an abbreviation's.
        if words[-1] == "." and (len(words) == 1 or self._knows(words[-2])):
            return Opening.LOWER_CASE
        return Opening.POSSIBLE


def is_initials(text: str) -> bool:
    """`J.`, `U.S.` and `e.g.`, but not `x.`"""
    letters = text[::2]
    dotted = text[1::2] == "." * len(letters)
    return dotted and letters.isalpha() and (len(letters) > 1 or letters.isupper())


def _single(text: str) -> list[Token]:
    return [Token(text, (text,))]


def _attach(left: list[Token], right: list[Token], as_one: bool) -> list[Token]:
    if not as_one:
        return left + right
    merged = Token(left[-1].text + right[0].text, left[-1].words + right[0].words)
    return [*left[:-1], merged, *right[1:]]


def _as_typed(text: str, words: list[str]) -> tuple[str, ...]:
    """A contraction's words: cut from the user's own characters, if it is spelt as they are."""
    rest, typed = text, []
    for word in words[:-1]:
        size = next((n for n in range(1, len(rest)) if fold(rest[:n]) == word), 0)
        typed.append(rest[:size])
        rest = rest[size:]
    if all(typed) and fold(rest) == words[-1]:
        return (*typed, rest)
    if text.isupper():
        return tuple(word.upper() for word in words)
    return (words[0].capitalize() if text[0].isupper() else words[0], *words[1:])
