"""Cuts raw text into sentences and words, following the rules learnt from a model's corpus."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from operator import attrgetter

import numpy as np

from hmm_cli.arrays import Bools, Ints, ranges
from hmm_cli.model.base import Model
from hmm_cli.model.counts import TokenRules
from hmm_cli.text.sentences import Sentences
from hmm_cli.tokenise.chunks import Chunk, Tokenised
from hmm_cli.tokenise.pieces import RAISED_DIGITS, fold, is_closer, is_final
from hmm_cli.tokenise.spaces import GAPS, split_at_spaces
from hmm_cli.tokenise.words import AROUND_WORDS, Token, WordCutter, outline

CACHE_BYTES = 80_000_000  # the caches start afresh at about this size
CHUNK_BYTES, TOKEN_BYTES = 280, 100  # roughly what an entry costs
SENTENCE_BREAK = "\u2028"  # ends a sentence, but not a line

# A chunk's *opening* says how much it looks like the start of a sentence. The next chunk starts
# one if its opening is at least what this one *needs*.
NEVER = 0  # punctuation that belongs to what came before
LOWER_CASE, POSSIBLE = 1, 2
LIKELY = 3  # a capitalised word that the corpus rarely has in mid-sentence
UNREACHABLE = 4  # needed where no sentence can end
# Kinds of chunk that depend on their neighbours, or hold the end of one sentence and more.
PLAIN, NUMBER, LIST_NUMBER, LONE_STOP, ABBREVIATION, RUN_ON = range(6)

_BREAKS = "\u2028\u2029\x85\v\f"
_LINE_OR_BREAK = re.compile(f"[\n{_BREAKS}]")
_QUOTES = "\"'’“«"  # which close as well as open, in one language or another
_LIST_NUMBER = re.compile(r"(?:\d{1,3}(?:\.\d{1,2}){0,3}|[ivx]{1,4}|[a-z])\.", re.IGNORECASE)
_NOTE_MARK = re.compile(rf"(?:\[\w{{1,3}}\]|[{RAISED_DIGITS}]){{1,9}}$")


class Tokeniser:
    """Splits text for one model. Each distinct chunk is worked out once."""

    def __init__(self, rules: TokenRules, knows: Callable[[str], bool]) -> None:
        self._rules, self._knows = rules, knows
        self._cutter = WordCutter(rules, knows)
        self._phrase_sizes = sorted({phrase.count(" ") + 1 for phrase in rules.phrases})[::-1]
        self._cache: dict[str, Chunk] = {}
        self._expanded: dict[str, list[Token]] = {}  # `dog`, `dog,` and `(dog` share theirs
        self._bytes = 0

    @classmethod
    def of(cls, model: Model) -> "Tokeniser":
        """A hand-written model has no corpus, but its symbols are to be found as they are."""
        rules = model.rules
        if not model.counts and not any(rules):
            rules = TokenRules(whole=dict.fromkeys(map(outline, model.vocabulary()), True))
        return cls(rules, model.knows)

    def split(self, text: str, runs_on: Bools | None = None) -> Tokenised:
        """Split lines into sentences. One may continue past each line that `runs_on`."""
        (texts, picks, _), line_bounds, stops = self._between_spaces(text)
        if runs_on is not None:
            stops = np.append(stops, line_bounds[1:][~runs_on])
        if self._bytes > CACHE_BYTES:
            self._cache, self._expanded, self._bytes = {}, {}, 0
        cached = self._cache.get
        chunks = [cached(each) or self._chunk(each) for each in texts]
        signs = np.frombuffer(b"".join(map(attrgetter("signs"), chunks)), np.int8).reshape(-1, 3)
        opening, needs, kind = signs.take(picks, axis=0).T

        is_bound = np.ones(len(picks) + 1, bool)
        is_bound[1:-1] = opening[1:] >= needs[:-1]
        is_stop = np.zeros_like(is_bound)
        is_stop[line_bounds if runs_on is None else 0] = is_stop[stops] = is_stop[-1] = True
        is_bound |= is_stop
        run_ons = []
        for i in (kind > NUMBER).nonzero()[0].tolist():
            if kind[i] == RUN_ON:
                run_ons.append(i)
            elif is_stop[i + 1]:
                continue
            elif kind[i] == LIST_NUMBER:  # which cannot be a sentence on its own
                is_bound[i + 1] &= not is_bound[i]
            elif kind[i] == LONE_STOP and i and kind[i - 1] == LONE_STOP:  # . . .
                is_bound[i + 1] &= opening[i + 1] >= LIKELY
            elif kind[i] == ABBREVIATION and kind[i + 1] in (NUMBER, LIST_NUMBER):  # No. 12
                chunks.append(_with_stop_joined(chunks[picks[i]]))
                picks[i], is_bound[i + 1] = len(chunks) - 1, False

        spelt = list(map(attrgetter("words"), chunks))
        sizes = np.fromiter(map(len, spelt), np.intp, len(spelt))
        counts = sizes.take(picks)
        word_picks, _ = ranges((sizes.cumsum() - sizes).take(picks), counts)
        before = np.concatenate(([0], counts.cumsum()))  # how many words lie before each chunk
        bounds = before.compress(is_bound)
        if run_ons:
            inner = (before[i] + n for i in run_ons for n in self._inner_starts(spelt[picks[i]]))
            bounds = np.sort(np.append(bounds, list(inner)))
        sentences = Sentences(list(chain.from_iterable(spelt)), word_picks, bounds)
        return Tokenised(sentences, before.take(line_bounds), chunks)

    def _between_spaces(self, text: str) -> tuple[Sentences, Ints, Ints]:
        """The chunks' texts, and how many lie before each line and before each other break."""
        is_line = None
        if any(map(text.__contains__, _BREAKS)):
            is_line = np.array(["\n", *_LINE_OR_BREAK.findall(text), "\n"]) == "\n"
            text = _LINE_OR_BREAK.sub("\n", text)
        for gap in GAPS:
            if gap in text and gap not in " \n":
                text = text.replace(gap, " ")
        if self._phrase_sizes:
            chunks = Sentences.of(map(self._phrased, text.split("\n")))
            bounds = chunks.bounds
        else:
            chunks, bounds = split_at_spaces(text)
        if is_line is None:
            return chunks, bounds, bounds[:0]
        return chunks, bounds[is_line], bounds[~is_line]

    def _phrased(self, text: str) -> Iterator[str]:
        """Split at spaces, except within the longest words that the corpus has."""
        parts, start = text.split(" "), 0
        while start < len(parts):
            for size in self._phrase_sizes:
                phrase = " ".join(parts[start : start + size])
                if fold(phrase).strip(AROUND_WORDS) in self._rules.phrases:
                    yield phrase
                    break
            else:
                size = 1
                yield from parts[start].split()
            start += size

    def _chunk(self, text: str) -> Chunk:
        tokens: list[Token] = []
        for piece in self._cutter.cut(text):
            if (expanded := self._expanded.get(piece)) is None:
                expanded = self._expanded[piece] = self._cutter.expand(piece)
            tokens += expanded
        words = tuple([word for token in tokens for word in token.words])
        signs = self._opening(words[0]), self._needs(text, words), self._kind(text, words)
        chunk = self._cache[text] = Chunk(words, tuple(tokens), bytes(signs))
        self._bytes += CHUNK_BYTES + TOKEN_BYTES * len(tokens) + 2 * len(text)
        return chunk

    def _opening(self, first: str) -> int:
        if first[0].islower():
            return LOWER_CASE
        if not first[0].isalnum() and (is_closer(first) or is_final(first) or first[0] in ",;:"):
            return NEVER
        return LIKELY if first in self._rules.starters else POSSIBLE

    def _needs(self, text: str, words: Sequence[str]) -> int:
        if text[-1].isalpha() or text[-1] == ",":
            return UNREACHABLE
        if (mark := _NOTE_MARK.search(text[-40:])) and (rest := text[: -len(mark[0])]):
            return (
                max(self._needs(rest, self._cutter.cut(rest)), POSSIBLE)
                if rest[-1] in '.!?"”'
                else UNREACHABLE
            )
        for last in reversed(words):
            if last not in _QUOTES and not is_closer(last):
                break
        if last in ("...", "…") or (last.endswith(".") and not is_final(last)):
            return LIKELY  # an ellipsis or an abbreviation
        if not is_final(last):
            return UNREACHABLE
        # After a word that the model does not know, a full stop may be an abbreviation's.
        if words[-1] == "." and (len(words) == 1 or self._knows(words[-2])):
            return LOWER_CASE
        return POSSIBLE

    def _kind(self, text: str, words: Sequence[str]) -> int:
        if len(words) > 2 and any(self._inner_starts(words)):
            return RUN_ON
        if text[-1] == ".":
            if text == ".":
                return LONE_STOP
            if words[-1] == "." and "".join(words[-2:]) in self._rules.before_number:
                return ABBREVIATION
            if _LIST_NUMBER.fullmatch(text):
                return LIST_NUMBER
        return NUMBER if text[0].isdigit() else PLAIN

    def _inner_starts(self, words: Sequence[str]) -> Iterator[int]:
        """Where sentences start inside a chunk, as in `late.We`."""
        for i in range(2, len(words)):
            if words[i - 1] in ".!?" and self._cutter.is_run_on(words[i - 2], words[i]):
                yield i


def _with_stop_joined(chunk: Chunk) -> Chunk:
    text = "".join(token.text for token in chunk.tokens[-2:])
    tokens = (*chunk.tokens[:-2], Token(text, (text,)))
    return Chunk(tuple(word for token in tokens for word in token.words), tokens, chunk.signs)
