"""Where a model's training data came from, for those models that were made from a treebank."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

from hmm_cli.model.field_rules import SHARE, TEXT, table_of

_NO_SCORES: Mapping[str, float] = {}


class Origin(NamedTuple):
    """A treebank, and how well its model did. Every field is empty for any other model."""

    treebank: Annotated[str, TEXT] = ""  # its name and its release
    address: Annotated[str, TEXT] = ""
    licence: Annotated[str, TEXT] = ""
    # The share of the test file's words that were right, for each tag set and for "lemmas".
    accuracy: Annotated[Mapping[str, float], table_of(SHARE)] = _NO_SCORES

    def is_non_commercial(self) -> bool:
        """Whether the licence is one of Creative Commons' that forbid commercial use."""
        return "-NC" in self.licence
