"""Tagged sentences, as training and evaluation take them.

A `Corpus` is read from files, or made by `as_corpus` from a caller's lists of (word, tag) pairs.
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from hmm_cli.errors import HmmError, quote
from hmm_cli.text.tags import is_printable, tagset_name

# The lengths that a caller's tagged word may have.
_WITHOUT_LEMMA = 2  # (word, tag)
_WITH_LEMMA = 3  # (word, tag, lemma)


class TaggedSentence(NamedTuple):
    """A sentence's words and tags, with what the corpus says of how and where it was written."""

    words: Sequence[str]
    tags: Sequence[str | None]  # None: untagged. Several columns' tags are joined, as in NOUN|NNS.
    lemmas: Sequence[str | None] = ()  # one for each word, or none at all
    oddities: Sequence[int] = ()  # positions of typos and abbreviations, which set no pattern
    glued: Sequence[int] = ()  # positions of words with no space after them
    multiwords: Sequence[tuple[int, int, str]] = ()  # start, end and text, as in (3, 5, "don't")
    source: str = ""  # the name of the file that it came from
    lines: Sequence[int] = ()  # each word's line in that source

    def place(self, position: int) -> str:
        """Return the start of a message about the word at a position, such as `a.txt, line 3: `.

        It is empty if the sentence has no line numbers.
        """
        if not self.lines:
            return ""
        return f"{self.source}, line {self.lines[position]}: "


@dataclass(frozen=True, repr=False)
class Corpus:
    """The sentences of one or more files. Iterating gives each as (word, tag) pairs."""

    sentences: list[TaggedSentence]
    tagsets: Sequence[str]  # the CoNLL-U columns that its tags belong in
    notes: Sequence[str] = ()  # how it was read, and what looked odd

    def __len__(self) -> int:
        return len(self.sentences)

    def __iter__(self) -> Iterator[list[tuple[str, str | None]]]:
        """Yield each sentence as a list of (word, tag) pairs."""
        for sentence in self.sentences:
            yield list(zip(sentence.words, sentence.tags, strict=True))

    def __getitem__(self, part: slice) -> Corpus:
        """Return a corpus of a slice of the sentences, without the notes."""
        if not isinstance(part, slice):
            raise TypeError(
                "a corpus can be indexed only by a slice. For one sentence, use list(corpus)[i]"
            )
        return Corpus(self.sentences[part], self.tagsets)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} sentences>"

    def word_counts(self) -> Counter[str]:
        """Count how often each word occurs, as it is written."""
        return Counter(chain.from_iterable(sentence.words for sentence in self.sentences))

    def tag_counts(self) -> Counter[str]:
        """Count how often each tag occurs. Untagged words are not counted."""
        tags = chain.from_iterable(sentence.tags for sentence in self.sentences)
        return Counter(filter(None, tags))

    def folds(self, count: int) -> list[int]:
        """Deal the sentences into `count` folds for cross-validation, and return each one's fold.

        Five sentences in two folds give [0, 0, 1, 1, 1]. Folds are unbroken stretches, because
        shuffling would put a document's names on both sides.
        """
        total = len(self.sentences)
        return [((i + 1) * count - 1) // total for i in range(total)]

    def split(self, folds: Sequence[int], fold: int) -> tuple[Corpus, Corpus]:
        """Take each sentence's fold, and return a corpus of one fold and a corpus of the rest."""
        held_out = []
        rest = []
        for sentence, sentence_fold in zip(self.sentences, folds, strict=True):
            if sentence_fold == fold:
                held_out.append(sentence)
            else:
                rest.append(sentence)
        return replace(self, sentences=held_out), replace(self, sentences=rest)


type TaggedInput = Corpus | Iterable[Iterable[Sequence[str | None]]]


def as_corpus(sentences: TaggedInput) -> Corpus:
    """Check a caller's tagged sentences and return them as a corpus, unless they are one already.

    Each sentence is a list of (word, tag) or (word, tag, lemma). Empty sentences are dropped.
    """
    if isinstance(sentences, Corpus):
        return sentences
    if isinstance(sentences, str | os.PathLike):
        raise TypeError(
            "this takes sentences, and not a path. To use a file, pass read_corpus(path)"
        )
    tagged = []
    for sentence in sentences:
        if items := list(sentence):
            tagged.append(_tagged_sentence(items))
    _require_printable(tagged)
    tags = Corpus(tagged, tagsets=()).tag_counts()
    return Corpus(tagged, tagsets=[tagset_name(tags)])


def _tagged_sentence(items: Sequence[Sequence[str | None]]) -> TaggedSentence:
    """Make a sentence from (word, tag) or (word, tag, lemma) items, after checking them."""
    if not all(map(_is_tagged_word, items)):
        raise TypeError("each sentence must be a list of (word, tag) pairs of strings")
    triples = [item if len(item) == _WITH_LEMMA else (*item, None) for item in items]
    words, tags, lemmas = zip(*triples, strict=True)
    return TaggedSentence(words, tags, lemmas if any(lemmas) else ())


def _is_tagged_word(item: object) -> bool:
    """Say whether an item is (word, tag) or (word, tag, lemma), where only a word is never None."""
    if isinstance(item, str) or not isinstance(item, Sequence):
        return False
    if len(item) not in (_WITHOUT_LEMMA, _WITH_LEMMA):
        return False
    word, *tag_and_lemma = item
    return isinstance(word, str) and all(isinstance(text, str | None) for text in tag_and_lemma)


def _require_printable(sentences: Iterable[TaggedSentence]) -> None:
    """Raise an error if some sentences have a word, tag or lemma that a column could not hold."""
    texts: set[str | None] = set()
    for sentence in sentences:
        texts.update(sentence.words, sentence.tags, sentence.lemmas)
    for text in texts:
        if text is not None and not is_printable(text):
            raise HmmError(f"a word or tag cannot be empty or hold tabs or newlines: {quote(text)}")
