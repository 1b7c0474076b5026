"""Scores a path that the user has given, as an exercise asks: "what does Hot Hot Cold score?"."""

from collections.abc import Sequence
from typing import NamedTuple

from hmm_cli.errors import UsageError, listed
from hmm_cli.explain.rival import states_named
from hmm_cli.explain.trace import Factors, Trace
from hmm_cli.figures import plural


class GivenPath(NamedTuple):
    """A state for each word, and the factors of each step."""

    states: list[str]
    steps: list[Factors]

    @property
    def log_prob(self) -> float:
        """The path's score."""
        return sum(sum(step.by_name().values()) for step in self.steps)


def check_path_length(path: Sequence[str], words: Sequence[str]) -> None:
    """Refuse a path unless it is empty, or names one state for each word."""
    if path and len(path) != len(words):
        raise UsageError(
            f"`path` has {plural(len(path), 'state')}, and needs one for each of "
            f"{plural(len(words), 'word')}: {listed(words)}"
        )


def given_path(winner: Trace, names: Sequence[str]) -> GivenPath:
    """Score the path that has these states or tags. Of several with those tags, it is the best."""
    pins = {position: states_named(winner, name, "path") for position, name in enumerate(names)}
    pinned = Trace(winner.annotator, winner.words, pins)
    if not pinned.error:
        return GivenPath(pinned.path, [arc.factors for arc in pinned.best_arcs])
    # The decoder drops a path at its first 0, but a reader wants to see all its factors.
    states = [winner.model.states.names[states[0]] for states in pins.values()]
    return GivenPath(states, winner.table_factors(states))
