"""What a word's spelling says about it. Each clue is a phrase, so that `explain` can quote it."""

import re
from collections.abc import Mapping
from unicodedata import category

from hmm_cli.model.forms import shape

_PARTS = re.compile("[- ']")


class Clues:
    """Finds clues in a word itself and in its relatives among the known words."""

    def __init__(self, words: Mapping[str, Mapping[str, int]]) -> None:
        self._words = words
        self._usual: dict[str, str] = {}

    def __call__(self, word: str) -> list[str]:
        """The same number of clues for every word. One that does not apply is empty."""
        lower, outline, kind = word.lower(), shape(word), category(word[0])
        known, usual, size = self._words, self._usual_state, len(lower)
        return [
            "any word",
            f"shape {outline}",
            f"shape {outline[:2]}, length {min(size, 6)}",
            f"last 1: {lower[-1:]}",
            f"last 2: {lower[-2:]}",
            f"last 3: {lower[-3:]}",
            f"last 4: {lower[-4:]}",
            f"last 5: {lower[-5:]}",
            f"first 1: {lower[:1]}",
            f"first 2: {lower[:2]}",
            f"first 3: {lower[:3]}",
            f"first 4: {lower[:4]}",
            f"starts {kind}",
            # In a language that stacks suffixes, the telling one is seldom the last.
            f"holds {lower[-5:-2]}" if size > 5 else "",
            f"holds {lower[-6:-3]}" if size > 6 else "",
            f"holds {lower[-7:-4]}" if size > 7 else "",
            f"holds {lower[-8:-5]}" if size > 8 else "",
            f"holds {lower[-9:-6]}" if size > 9 else "",
            *[
                f"{usual(lower[:-cut])} + {lower[-cut:]}"
                if size > cut + 1 and lower[:-cut] in known
                else ""
                for cut in (1, 2, 3, 4)
            ],
            *[
                f"{lower[:cut]} + {usual(lower[cut:])}"
                if size > cut + 2 and lower[cut:] in known
                else ""
                for cut in (1, 2, 3)
            ],
            *self._other_case(word, lower, outline),
            *self._parts(lower),
        ]

    def _usual_state(self, word: str) -> str:
        if word not in self._usual:
            counts = self._words[word]
            self._usual[word] = min(counts, key=lambda state: (-counts[state], state))
        return self._usual[word]

    def _other_case(self, word: str, lower: str, outline: str) -> tuple[str, str]:
        for other in (lower, word.capitalize(), word.upper()):
            if other != word and other in self._words:
                return (
                    f"shape {outline[:2]}, in another case {' '.join(sorted(self._words[other]))}",
                    f"shape {outline[:1]}, in another case mostly {self._usual_state(other)}",
                )
        return f"shape {outline[:2]}, in no other case", ""

    def _parts(self, lower: str) -> tuple[str, str, str, str]:
        """The ends of a compound, or of a word with spaces in it."""
        if lower.isalpha() or len(parts := _PARTS.split(lower)) == 1:
            return "", "", "", ""
        first, last = parts[0], parts[-1]
        return (
            f"first part {first}",
            f"last part {last}",
            f"first part is {self._usual_state(first) if first in self._words else 'unknown'}",
            f"last part is {self._usual_state(last) if last in self._words else 'unknown'}",
        )
