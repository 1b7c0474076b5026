"""A corpus as it was written: with its contractions whole, and its marks against their words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple
from unicodedata import category

from hmm_cli.text.corpus import Corpus, TaggedSentence
from hmm_cli.text.forms import APOSTROPHES, form
from hmm_cli.text.tags import JOINER
from hmm_cli.tokenise.pieces import SENTENCE_FINAL

FOLDS = 10  # a clue that asks whether a word is known may see only the other nine tenths
CLITIC_MARKS = tuple(APOSTROPHES + "-")
# A lone hyphen may be a dash. It is taken for a cut in a word only if lone hyphens are this many
# times commoner than words that keep theirs.
LONE_HYPHEN_RATIO = 3


class WrittenSentence(NamedTuple):
    """A sentence's written tokens."""

    tokens: Sequence[str]
    glued: Sequence[int]  # the positions, in order, of the tokens that have no space after them

    def text(self) -> str:
        """The tokens with their spaces."""
        gaps = [" "] * len(self.tokens)
        for position in self.glued:
            gaps[position] = ""
        return "".join(chain.from_iterable(zip(self.tokens, gaps, strict=True))).rstrip(" ")

    def chunks(self) -> Iterator[tuple[str, ...]]:
        """Each run of two or more tokens with no space between them."""
        glued = set(self.glued)
        start = 0
        for position in self.glued:
            if position - 1 not in glued:
                start = position
            if position + 1 not in glued:
                yield tuple(self.tokens[start : position + 2])


class Writing:
    """What the learners of cutting need to know of a corpus. Each part is worked out once."""

    def __init__(self, corpus: Corpus) -> None:
        self.sentences = corpus.sentences
        self.folds = corpus.folds(FOLDS)
        self.words = corpus.word_counts()
        self.records_spacing = any(sentence.glued for sentence in self.sentences)

    @cached_property
    def written(self) -> list[WrittenSentence]:
        """Each sentence as it was written. If the corpus does not say, that is guessed."""
        if self.records_spacing:
            return [_with_contractions(sentence, sentence.glued) for sentence in self.sentences]
        leans_left, leans_right = self._leaning_words()
        written = []
        for sentence in self.sentences:
            neighbours = enumerate(pairwise(sentence.words))
            glued = [i for i, (a, b) in neighbours if a in leans_right or b in leans_left]
            written.append(_with_contractions(sentence, glued))
        return written

    @cached_property
    def chunks(self) -> Counter[tuple[str, ...]]:
        """How often each run of tokens was written with no space in it, as in `(`, `dog`, `)`."""
        return Counter(chain.from_iterable(sentence.chunks() for sentence in self.written))

    @cached_property
    def tags(self) -> dict[str, dict[str, int]]:
        """How often each word had each tag. Of a joined state, only the first tag counts."""
        tagged = (zip(sentence.words, sentence.tags, strict=True) for sentence in self.sentences)
        tags: dict[str, dict[str, int]] = {}
        for (word, state), count in Counter(chain.from_iterable(tagged)).items():
            if state:
                counts = tags.setdefault(form(word), {})
                tag = state.partition(JOINER)[0]
                counts[tag] = counts.get(tag, 0) + count
        return tags

    @cached_property
    def fold_words(self) -> list[set[str]]:
        """The words of each fold."""
        words: list[set[str]] = [set() for _ in range(FOLDS)]
        for sentence, fold in zip(self.sentences, self.folds, strict=True):
            words[fold].update(sentence.words)
        return words

    @cached_property
    def vocabularies(self) -> list[OtherFolds]:
        """For each fold, what the other folds know of words."""
        forms = {word: form(word) for word in self.words}
        fold_forms = [{forms[word] for word in words} for words in self.fold_words]
        fold_counts = Counter(chain.from_iterable(fold_forms))
        return [OtherFolds(self, fold_counts, forms) for forms in fold_forms]

    def _leaning_words(self) -> tuple[set[str], set[str]]:
        """The words that seem to touch the word before, as `n't` does, and those like `l'`."""
        leans_left = set()
        leans_right = set()
        for word in self.words:
            if any(map(str.isalpha, word)):
                if looks_like_suffix(word):
                    leans_left.add(word)
                elif word[-1] in APOSTROPHES:
                    leans_right.add(word)
            elif word[0] in SENTENCE_FINAL + ",;:" or category(word[0]) in ("Pe", "Pf"):
                leans_left.add(word)
            elif category(word[0]) in ("Ps", "Pi"):
                leans_right.add(word)
        if self.words["-"] > LONE_HYPHEN_RATIO * sum("-" in word[1:-1] for word in self.words):
            leans_left.add("-")
            leans_right.add("-")
        return leans_left, leans_right


class OtherFolds:
    """The words of all but one fold. With that one's too, clues would find every word known."""

    def __init__(self, writing: Writing, fold_counts: Counter[str], held_out: set[str]) -> None:
        """`fold_counts` says how many folds have each form, and `held_out` has this fold's."""
        self._writing = writing
        self._fold_counts = fold_counts
        self._held_out = held_out

    def knows(self, text: str) -> bool:
        """Whether any other fold has a word."""
        counted = form(text)
        return self._fold_counts.get(counted, 0) > (1 if counted in self._held_out else 0)

    def usual_tag(self, text: str) -> str:
        """A word's commonest tag, or an empty string if no other fold has the word."""
        tags = self._writing.tags.get(form(text)) if self.knows(text) else None
        return max(sorted(tags), key=lambda tag: tags[tag]) if tags else ""


def looks_like_suffix(word: str) -> bool:
    """Whether a word starts with a mark, as `-il` does, or nearly does, as `n't` does."""
    return word.startswith(CLITIC_MARKS) or (len(word) == 3 and word[1] in APOSTROPHES)


def _with_contractions(sentence: TaggedSentence, glued_words: Sequence[int]) -> WrittenSentence:
    """A sentence's tokens, given the positions of the words that have no space after them."""
    if not sentence.multiwords:
        return WrittenSentence(sentence.words, glued_words)
    contractions = {start: (end, text) for start, end, text in sentence.multiwords}
    is_glued = set(glued_words)
    tokens: list[str] = []
    glued = []
    start = 0
    while start < len(sentence.words):
        end, text = contractions.get(start, (start + 1, sentence.words[start]))
        start = max(end, start + 1)  # a damaged range may run backwards
        if start - 1 in is_glued:
            glued.append(len(tokens))
        tokens.append(text)
    return WrittenSentence(tokens, glued)
