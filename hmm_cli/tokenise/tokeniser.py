"""Cuts raw text into sentences and words, following what a model learnt from its corpus.

1. If spaces do not set off the language's words, the segmenter marks where they lie.
2. The text is split at spaces into chunks. Each distinct chunk is cut into words once, and kept.
3. A few chunks raise *questions* that their neighbours settle, such as whether a sentence ends.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from operator import attrgetter

import numpy as np

from hmm_cli.arrays import Bools, Ints, ranges
from hmm_cli.model.base import Model
from hmm_cli.model.token_rules import TokenRules
from hmm_cli.text.sentences import Sentences
from hmm_cli.tokenise.chunks import HELD_SPACE, NO_SPACE, Chunk, Tokenised, WrittenToken, words_of
from hmm_cli.tokenise.contractions import Contractions, Neighbours
from hmm_cli.tokenise.pieces import fold
from hmm_cli.tokenise.scripts import unspaced_script_in
from hmm_cli.tokenise.sentence_ends import SentenceEnds
from hmm_cli.tokenise.spaces import GAPS, split_at_spaces
from hmm_cli.tokenise.words import WordCutter, outline
lazy from hmm_cli.tokenise.segmenter import Segmenter

CACHE_BYTES = 80_000_000  # the caches start afresh at about this size
# Roughly what each of these costs to keep.
CHUNK_BYTES = 280
TOKEN_BYTES = 100
GAP_BYTES = 50  # for a possible sentence end, most of which repeat an earlier one
SENTENCE_BREAK = "\u2028"  # ends a sentence, but not a line

# The questions that a chunk may raise.
MAY_END = 1  # does a sentence end after it?
MAY_ABBREVIATE = 2  # does its full stop belong to its word, as in `No. 12`?
MAY_CONTRACT = 4  # is its ambiguous contraction several words?
RUNS_ON = 8  # where inside it do sentences start, as in `late.We`?

_BREAKS = "\u2028\u2029\x85\v\f"
_LINE_OR_BREAK = re.compile(f"[\n{_BREAKS}]")
_SPACED_NUMBER = re.compile(r"\d(?<![\d.,]\d)\d{0,2}(?: \d{3})+(?!\d)")


class Tokeniser:
    """Splits text for one model."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._rules = model.rules
        if not model.counts and self._rules == TokenRules():
            # A hand-written model has no corpus, but its symbols are to be found as they are.
            self._rules = TokenRules(whole=dict.fromkeys(map(outline, model.vocabulary()), True))
        self._cutter = WordCutter(self._rules, model)
        self._contractions = Contractions(self._rules, model)
        self._forget()

    def warning(self, text: str) -> str | None:
        """What to tell a user whose text is in a script that this model cannot cut into words."""
        script = None if self._rules.unspaced_scripts else unspaced_script_in(text)
        if script is None:
            return None
        return (
            f"The text has {script if script == 'CJK' else script.title()} writing, which has no "
            "spaces between its words, and this model has not learnt to cut it. Train a model on a "
            "corpus of that language, or give text that is already cut into words"
        )

    def split(self, text: str, runs_on: Bools | None = None) -> Tokenised:
        """Cut the lines of a text into sentences and words.

        A sentence ends with its line, unless that line is one that `runs_on`.
        """
        if self._bytes > CACHE_BYTES:
            self._forget()
        spaced, line_bounds, breaks = self._between_spaces(text)
        cached = self._chunks.get
        chunks = [cached(each) or self._chunk(each) for each in spaced.spellings]
        chunk_ids = spaced.spelling_ids
        questions = np.fromiter(map(attrgetter("questions"), chunks), np.int8, len(chunks))
        questions = questions.take(chunk_ids)

        starts_sentence = np.zeros(len(chunk_ids) + 1, bool)  # each chunk, and then the text's end
        starts_sentence[line_bounds if runs_on is None else line_bounds[1:][~runs_on]] = True
        starts_sentence[breaks] = starts_sentence[0] = starts_sentence[-1] = True
        stream = _ChunkStream(chunks, chunk_ids, starts_sentence)
        self._find_sentence_ends(stream, spaced.words(), questions)
        for number in (questions & MAY_CONTRACT).nonzero()[0].tolist():
            self._settle_contractions(stream, number)

        word_lists = list(map(attrgetter("words"), chunks))
        sizes = np.fromiter(map(len, word_lists), np.intp, len(word_lists))
        spelling_ids, _ = ranges((sizes.cumsum() - sizes).take(chunk_ids), sizes.take(chunk_ids))
        words_before = np.concatenate(([0], sizes.take(chunk_ids).cumsum()))  # each chunk
        bounds = words_before.compress(starts_sentence)
        inner_starts = [
            words_before[number] + position
            for number in (questions & RUNS_ON).nonzero()[0].tolist()
            for position in self._inner_starts(stream.chunk(number).words)
        ]
        if inner_starts:
            bounds = np.sort(np.append(bounds, inner_starts))
        sentences = Sentences(list(chain.from_iterable(word_lists)), spelling_ids, bounds)
        return Tokenised(sentences, words_before.take(line_bounds), chunks)

    def _forget(self) -> None:
        """Empty the caches, since real text never stops bringing new chunks."""
        self._chunks: dict[str, Chunk] = {}
        self._expanded: dict[str, list[WrittenToken]] = {}  # `dog`, `dog,` and `(dog` share theirs
        self._ends = SentenceEnds(self._rules, self._model)
        self._bytes = 0

    @cached_property
    def _segmenter(self) -> Segmenter:
        return Segmenter(self._rules, self._model.vocabulary())

    def _between_spaces(self, text: str) -> tuple[Sentences, Ints, Ints]:
        """Split text into chunks, given as the "words" of a `Sentences`.

        Also returns how many chunks lie before each line and the end, and before each of the
        other characters that end a sentence, such as a form feed.
        """
        is_line = None
        if any(character in text for character in _BREAKS):
            is_line = np.array(["\n", *_LINE_OR_BREAK.findall(text), "\n"]) == "\n"
            text = _LINE_OR_BREAK.sub("\n", text)
        for gap in GAPS:
            if gap in text and gap not in " \n":
                text = text.replace(gap, " ")
        if self._rules.unspaced_scripts or self._rules.spaced_words:
            text = self._segmenter.segment(text)
        if self._rules.spaced_numbers:
            text = _SPACED_NUMBER.sub(lambda number: number[0].replace(" ", HELD_SPACE), text)
        chunks, bounds = split_at_spaces(text)
        if is_line is None:
            return chunks, bounds, bounds[:0]
        return chunks, bounds[is_line], bounds[~is_line]

    def _chunk(self, text: str) -> Chunk:
        """Cut a chunk that has not been met before, and keep it."""
        tokens = self._tokens(text.replace(HELD_SPACE, " "))
        words = tokens[0].words if len(tokens) == 1 else words_of(tokens)
        questions = 0
        if not text[-1].isalpha() and self._ends.may_end(text):
            questions |= MAY_END
            if words[-1] == "." and "".join(words[-2:]) in self._rules.before_number:
                questions |= MAY_ABBREVIATE
        if len(words) > len(tokens) and any(fold(t.text) in self._rules.ambiguous for t in tokens):
            questions |= MAY_CONTRACT
        may_run_on = len(words) > 2 and not self._rules.starters.keys().isdisjoint(words[2:])
        if may_run_on and any(self._inner_starts(words)):
            questions |= RUNS_ON
        chunk = self._chunks[text] = Chunk(text, tuple(tokens), words, questions)
        self._bytes += CHUNK_BYTES + TOKEN_BYTES * len(tokens) + 2 * len(text)
        return chunk

    def _tokens(self, text: str) -> list[WrittenToken]:
        """The tokens of a chunk's text."""
        if self._rules.unspaced_scripts:  # the segmenter has made each word a chunk
            return [WrittenToken.of(text.rstrip(NO_SPACE))]
        tokens = []
        for part in self._cutter.cut(text):
            expanded = self._expanded.get(part)
            if expanded is None:
                expanded = self._expanded[part] = self._contractions.expand(part)
            tokens += expanded
        return tokens

    def _find_sentence_ends(self, stream: _ChunkStream, texts: list[str], questions: Ints) -> None:
        """Mark the chunks that start a sentence in mid-line, given their texts and questions."""
        starts_sentence = stream.starts_sentence
        (asked,) = ((questions & MAY_END > 0) & ~starts_sentence[1:]).nonzero()
        if not len(asked):
            return
        self._bytes += GAP_BYTES * len(asked)
        (certain_starts,) = starts_sentence.nonzero()
        line_starts = certain_starts.take(certain_starts.searchsorted(asked, "right") - 1)
        ends = self._ends
        may_abbreviate = questions.take(asked) & MAY_ABBREVIATE
        first = 0  # the chunk that opens the sentence
        for number, line_start, is_doubtful in zip(
            asked.tolist(), line_starts.tolist(), may_abbreviate.tolist(), strict=True
        ):
            if line_start > first:
                first = line_start
            if is_doubtful and texts[number + 1][0].isdigit():
                tokens = stream.chunk(number).tokens
                text = "".join(token.text for token in tokens[-2:])
                stream.recut(number, [*tokens[:-2], WrittenToken.of(text)])
                continue
            gap = ends.gap(texts, number, first)
            if gap and ends.is_end(*gap):
                first = number + 1
                starts_sentence[first] = True

    def _settle_contractions(self, stream: _ChunkStream, number: int) -> None:
        """Make each ambiguous contraction of a chunk one word, if its neighbours say that it is."""
        chunk = stream.chunk(number)
        first = number  # the chunks from here on are enough to hold two words before this one
        while first > number - 2 and not stream.starts_sentence[first]:
            first -= 1
        last = number if stream.starts_sentence[number + 1] else number + 1
        words = [word for each in range(first, last + 1) for word in stream.chunk(each).words]
        position = sum(len(stream.chunk(each).words) for each in range(first, number))
        tokens = []
        for token in chunk.tokens:
            neighbours = Neighbours.of(words, position, position + len(token.words))
            position += len(token.words)
            is_ambiguous = fold(token.text) in self._rules.ambiguous
            if is_ambiguous and not self._contractions.is_split(token.text, neighbours):
                token = WrittenToken.of(token.text)
            tokens.append(token)
        stream.recut(number, tokens)

    def _inner_starts(self, words: Sequence[str]) -> Iterator[int]:
        """The positions among a chunk's words at which sentences start: 2 for `late`, `.`, `We`."""
        for position in range(2, len(words)):
            before, mark, after = words[position - 2 : position + 1]
            if mark in ".!?" and self._cutter.is_run_on(before, after):
                yield position


class _ChunkStream:
    """A text's chunks in order, while their questions are settled."""

    def __init__(self, chunks: list[Chunk], chunk_ids: Ints, starts_sentence: Bools) -> None:
        """Chunk i of the text is `chunks[chunk_ids[i]]`. All three are changed in place."""
        self._chunks = chunks
        self._chunk_ids = chunk_ids
        self._recut_ids: dict[Chunk, int] = {}
        self.starts_sentence = starts_sentence

    def chunk(self, number: int) -> Chunk:
        return self._chunks[self._chunk_ids.item(number)]

    def recut(self, number: int, tokens: Sequence[WrittenToken]) -> None:
        """Give one chunk of the text other tokens. Those that are spelt like it keep theirs."""
        chunk = self.chunk(number)._replace(tokens=tuple(tokens), words=words_of(tokens))
        if chunk not in self._recut_ids:
            self._recut_ids[chunk] = len(self._chunks)
            self._chunks.append(chunk)
        self._chunk_ids[number] = self._recut_ids[chunk]
