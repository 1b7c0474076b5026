"""Tells a reader which clues mattered most to a word. Spelling and sentence clues share this."""

from collections.abc import Sequence

import numpy as np

from hmm_cli.arrays import Floats

CLUES_SHOWN = 4  # for one word, which has too many clues to list them all
STATES_PER_CLUE = 3  # so that a clue's line stays short


def weightiest(
    source: str, clues: Sequence[str], weights: Floats, state_names: Sequence[str]
) -> list[str]:
    """Return a line for each of the clues that did most to tell some states apart.

    `weights` is (clues, states), and `source` is the word that starts each line, as in
    "Spelling clue (last 3: ing): VERB +1.20, NOUN -0.35."
    """
    # A clue's influence is the spread of its weights or, with only one state, the weight's size.
    influence = np.ptp(weights, axis=1) if len(state_names) > 1 else np.abs(weights[:, 0])

    lines = []
    for clue in (-influence).argsort(kind="stable"):
        line = f"{source} clue ({clues[clue]}): {_largest_weights(weights[clue], state_names)}."
        if influence[clue] and line not in lines:  # a word can have the same clue twice
            lines.append(line)
    return lines[:CLUES_SHOWN]


def _largest_weights(weights: Floats, state_names: Sequence[str]) -> str:
    """List the largest of one clue's (states,) weights, as in "VERB +1.20, NOUN -0.35"."""
    largest = (-np.abs(weights)).argsort(kind="stable")[:STATES_PER_CLUE]
    shown = [f"{state_names[state]} {weights[state]:+.2f}" for state in largest if weights[state]]
    return ", ".join(shown)
