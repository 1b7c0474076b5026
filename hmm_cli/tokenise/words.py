"""Cuts the text between two spaces into tokens and words, as a model's corpus would."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from hmm_cli.model.counts import TokenRules
from hmm_cli.text.forms import ANY_DIGIT, normalise
from hmm_cli.tokenise.pieces import LETTERS, NUMBER, cut_everywhere, fold

MAX_WHOLE_PIECES = 8  # the longest stretch looked up as a word that holds punctuation
MAX_CLITICS = 3  # at each end of a token
AROUND_WORDS = "\"'“”‘’«»()[].,;:!?…"

# Neighbouring kinds of piece that stay together unless the corpus shows otherwise.
JOINED_LINKS = frozenset(
    {"a a", "a0", "0a", "a'a", "0'a", "a&a", "a·a", "0/0", "a.a", "a.0", "0.a"}
    | {left + link + right for left in "a0" for link in "-_" for right in "a0"}
)
_DIGIT = re.compile(r"\d")


class Token(NamedTuple):
    """A stretch of text, and the word or words that it stands for."""

    text: str
    words: tuple[str, ...]


def outline(text: str) -> str:
    """The form under which a word that holds punctuation is looked up."""
    return _DIGIT.sub(ANY_DIGIT, normalise(text))


def links(kinds: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Letters and numbers that touch, or have one mark between: first, last, and pattern."""
    last = -3
    for i, kind in enumerate(kinds):
        if kind in (LETTERS, NUMBER):
            if i - last <= 2:
                yield last, i, "".join(kinds[last : i + 1])
            last = i


def stretches(pieces: Sequence[str], start: int) -> Iterator[tuple[int, str]]:
    """Each run of two or more pieces from `start`, longest first: its end and its text."""
    for end in range(min(len(pieces), start + MAX_WHOLE_PIECES), start + 1, -1):
        yield end, "".join(pieces[start:end])


class WordCutter:
    """Applies one model's rules."""

    def __init__(self, rules: TokenRules, knows: Callable[[str], bool]) -> None:
        self._knows, self._whole, self._bound = knows, rules.whole, rules.bound
        self._links = dict.fromkeys(JOINED_LINKS, True) | dict(rules.links)
        self._starters, self._multiwords = rules.starters, rules.multiwords
        self._prefixes, self._suffixes = rules.prefixes, rules.suffixes
        self._any_prefix, self._any_suffix = tuple(self._prefixes), tuple(self._suffixes)
        self._longest_clitic = 2 * max(map(len, self._any_prefix + self._any_suffix), default=0)

    def cut(self, text: str) -> list[str]:
        """Cut at every piece, then mend the cuts that the corpus would not make."""
        if text.isalpha():
            return [text]
        if text[:-1].isalpha() and text[-1] in AROUND_WORDS:  # two pieces, as in most other chunks
            return [text] if self._is_whole(normalise(text)) else [text[:-1], text[-1]]
        pieces, kinds = cut_everywhere(text)
        joined: set[int] = set()  # pieces that continue the one before
        for first, last, pattern in links(kinds):
            if pattern == "a.a" and self.is_run_on(pieces[first], pieces[last]):
                continue
            if (
                self._links.get(pattern)
                or (pattern == "0a" and first in joined)  # a code such as B204K, and no unit
                or fold(pieces[first] + pieces[first + 1]) in self._bound
            ):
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

    def is_run_on(self, before: str, after: str) -> bool:
        """Whether the words around a full stop are of two sentences, with no space between."""
        return after in self._starters and len(before) > 1 and self._knows(before)

    def _is_whole(self, stretch: str, starts_word: bool = True) -> bool:
        return self._whole.get(
            stretch, starts_word and stretch[1:2] == "." and is_initials(stretch)
        )

    def expand(self, text: str, depth: int = 0) -> list[Token]:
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
                        _single(text[:size]), self.expand(text[size:], depth + 1), as_one
                    )
                if (as_one := self._suffixes.get(fold(text[-size:]))) is not None:
                    host = self.expand(text[:-size], depth + 1)
                    return _attach(host, _single(text[-size:]), as_one)
        return _single(text)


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
