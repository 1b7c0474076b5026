"""A lexicon: the states that a user allows some words, and the lemmas that they have there."""

from collections.abc import Mapping
from typing import NamedTuple

from hmm_cli.model.states import Restriction
from hmm_cli.text.capitals import FIRST
from hmm_cli.text.forms import normalise


class Lexicon(NamedTuple):
    """What the user knows of some words. It outranks what the model knows."""

    allowed: Mapping[str, Restriction] = {}  # by spelling
    lemmas: Mapping[tuple[str, int], str] = {}  # by spelling and state

    def spelling(self, text: str, use: int) -> str:
        """Return the spelling under which to look up a word, given its use.

        It is the normalised word, unless that starts a sentence and is listed only in lower case.
        """
        word = normalise(text)
        if use & FIRST and word not in self.allowed and word.lower() in self.allowed:
            return word.lower()
        return word
