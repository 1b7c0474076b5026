"""A model's probabilities as a person writes them: by name, with the zeros left out."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hmm_cli.arrays import Floats
from hmm_cli.model.states import States

type Row = Mapping[str, float]  # a probability for each of some states, or some words


class Ratio(float):
    """A probability that remembers being written as a fraction, so that it can be shown as one."""

    text = ""  # such as `1/3`

    @classmethod
    def of(cls, text: str) -> Ratio:
        """Read a fraction such as `1/3`."""
        numerator, denominator = map(float, text.split("/"))
        ratio = cls(numerator / denominator)
        ratio.text = text.replace(" ", "")
        return ratio


class Tables(NamedTuple):
    """A model as a person writes it. Missing entries are 0."""

    start: Row  # by the first state of a sentence
    transitions: Mapping[str, Row]  # by the previous state, then the state
    emissions: Mapping[str, Row]  # by the state, then the word
    end: Row | None = None  # by the last state. With None, a sentence may end anywhere.
    notes: Mapping[str, str] = {}


def tables_of(
    states: States, transitions: Floats, words: Sequence[str], emissions: Floats, end: bool
) -> Tables:
    """Write out a model's arrays as tables, with end probabilities only if `end` is true.

    `transitions` is (previous state, state) with the boundary last, and `emissions` is (words,
    states). Zeros are left out, except in the start row, which fixes the order of the states.
    """
    names = states.names
    from_start = transitions[states.boundary, : states.count]
    between_states = transitions[: states.count, : states.count]
    to_end = transitions[: states.count, states.boundary]
    return Tables(
        start=dict(zip(names, from_start.tolist(), strict=True)),
        transitions={name: _row(names, between_states[i]) for i, name in enumerate(names)},
        emissions={name: _row(words, emissions[:, i]) for i, name in enumerate(names)},
        end=_row(names, to_end) if end else None,
    )


def _row(names: Sequence[str], values: Floats) -> Row:
    """Pair each name with its value, and leave out those whose value is 0."""
    return {name: value for name, value in zip(names, values.tolist(), strict=True) if value}
