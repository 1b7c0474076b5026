"""Tagged sentences, as training and evaluation take them."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

from hmm_cli.errors import HmmError, quote
from hmm_cli.text.tags import is_printable, tagset_name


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


TaggedInput: TypeAlias = Corpus | Iterable[Iterable[Sequence[str | None]]]


def as_corpus(sentences: TaggedInput) -> Corpus:
    """A corpus, from what a caller has."""
    if isinstance(sentences, Corpus):
        return sentences
    if isinstance(sentences, str | os.PathLike):
        raise TypeError("to use a file, pass read_corpus(path)")
    tagged = []
    for items in filter(None, map(list, sentences)):
        if not all(map(_is_tagged_word, items)):
            raise TypeError("expected sentences, each a list of (word, tag) pairs of strings")
        words, tags, lemmas = zip(*((*item, None)[:3] for item in items), strict=True)
        tagged.append(TaggedSentence(words, tags, lemmas if any(lemmas) else ()))
    for text in {text for sentence in tagged for column in sentence[:3] for text in column}:
        if text is not None and not is_printable(text):
            raise HmmError(f"a word or tag cannot be empty or hold tabs or newlines: {quote(text)}")
    return Corpus(tagged, [tagset_name(Corpus(tagged, ()).tag_counts())])


def _is_tagged_word(item: Any) -> bool:
    if isinstance(item, str) or not isinstance(item, Sequence) or len(item) not in (2, 3):
        return False
    return isinstance(item[0], str) and all(isinstance(each, str | None) for each in item[1:])
