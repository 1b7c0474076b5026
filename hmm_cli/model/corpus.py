"""Tagged sentences, as training and evaluation take them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple


class TaggedSentence(NamedTuple):
    """A sentence's words and tags, with what the corpus says of how and where it was written."""

    words: Sequence[str]
    tags: Sequence[str | None]  # None: untagged. Several columns' tags are joined, as in NOUN|NNS.
    lemmas: Sequence[str | None] = ()
    glued: Sequence[int] = ()  # positions of words with no space after them
    multiwords: Sequence[tuple[int, int, str]] = ()  # start, end and text, as in (3, 5, "don't")
    source: str = ""
    lines: Sequence[int] = ()  # each word's line in that source

    def place(self, position: int) -> str:
        """Where a word is, to start a message with."""
        return f"{self.source}, line {self.lines[position]}: " if self.lines else ""


@dataclass(frozen=True, repr=False)
class Corpus:
    """The sentences of one or more files. Iterating gives each as (word, tag) pairs."""

    sentences: list[TaggedSentence]
    tagsets: Sequence[str]  # the CoNLL-U columns that its tags belong in
    notes: Sequence[str] = ()  # how it was read, and what looked odd

    def __len__(self) -> int:
        return len(self.sentences)

    def __iter__(self) -> Iterator[list[tuple[str, str | None]]]:
        return (list(zip(each.words, each.tags, strict=True)) for each in self.sentences)

    def __getitem__(self, part: slice) -> "Corpus":
        if not isinstance(part, slice):
            raise TypeError("a corpus takes a slice: for one sentence, use list(corpus)[i]")
        return Corpus(self.sentences[part], self.tagsets)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} sentences>"

    def tag_counts(self) -> Counter[str]:
        """How often each tag occurs."""
        counts: Counter[str] = Counter(filter(None, chain(*(s.tags for s in self.sentences))))
        return counts

    def folds(self, count: int) -> list[int]:
        """Each sentence's fold, for cross-validation.

        Folds are unbroken stretches: shuffling would put a document's names on both sides.
        """
        return [((i + 1) * count - 1) // len(self.sentences) for i in range(len(self.sentences))]

    def split(self, folds: Sequence[int], fold: int) -> tuple["Corpus", "Corpus"]:
        """One fold, and the rest."""
        sides: tuple[list[TaggedSentence], ...] = ([], [])
        for sentence, own in zip(self.sentences, folds, strict=True):
            sides[own != fold].append(sentence)
        return replace(self, sentences=sides[0]), replace(self, sentences=sides[1])
