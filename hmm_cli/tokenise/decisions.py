"""Yes-or-no decisions that are made by adding up the fitted weights of named clues."""

from collections.abc import Iterable, Mapping
from typing import Protocol


class Vocabulary(Protocol):
    """What clues may ask about a word. A model answers, or else a part of a corpus does."""

    def knows(self, text: str) -> bool:
        """Whether the word has been seen."""

    def usual_tag(self, text: str) -> str:
        """The tag that the word has most often, or an empty string if it has not been seen."""


def score(weights: Mapping[str, float], clues: Iterable[str]) -> float:
    """The sum of some clues' weights. Above 0, it says yes. A clue with no weight adds nothing."""
    return sum([weights.get(clue, 0.0) for clue in clues])


def case_of(word: str) -> str:
    """What a word starts with, or "capitals" if it has several letters and all are capitals."""
    if word[0].islower():
        return "lower case"
    if word[0].isupper():
        return "capitals" if len(word) > 1 and word.isupper() else "a capital"
    if word[0].isalpha():
        return "a letter"  # of a script that has no capitals
    return "a digit" if word[0].isalnum() else "a mark"
