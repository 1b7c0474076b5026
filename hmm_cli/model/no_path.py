"""The messages for a sentence that has no possible path.

A path's probability is a product, so one factor of 0 ends it. Each message names the word at
which the last path ended, and the emission or the transition that ended it.
"""

from collections.abc import Sequence

from hmm_cli.errors import listed, quote
from hmm_cli.model.base import Model
from hmm_cli.model.states import States

STATES_LISTED = 8  # on each side of a transition, to keep the message short


def zero_emission(model: Model, word: str, position: int) -> str:
    """Return the message for a word, at a position, whose candidates all have emission 0."""
    message = f"the model has no emission for {_name_word(word, position)}"
    if model.knows(word):
        message += " in any state that it may have"
    for recased in sorted({word.lower(), word.capitalize()} - {word}):
        if model.knows(recased):
            message += f", though it has {quote(recased)}"
    if len(word) > 1 and all(map(model.knows, word)):
        message += (
            ". It knows each character, so put spaces between them or use `form='characters'`"
        )
    return message


def zero_transition(
    model: Model, word: str, position: int, sources: Sequence[int], targets: Sequence[int]
) -> str:
    """Return the message for a word, at a position, where every transition is 0.

    The transitions go from the states `sources` to the states `targets`. Either may be the
    boundary alone, and then the word is the first or the last of its sentence.
    """
    named = _name_word(word, position)
    source_names = _name_states(model.states, sources)
    target_names = _name_states(model.states, targets)
    if not target_names:
        problem = f"ends at {named}: the end probability of {source_names} is 0"
    elif not source_names:
        problem = f"reaches {named}: the start probability of {target_names} is 0"
    else:
        problem = f"reaches {named}: the transition from {source_names} to {target_names} is 0"
    return f"no possible path {problem}{model.advice_on_zeros()}"


def _name_word(word: str, position: int) -> str:
    """Name a word and its position for a message, counting from 1: `'bark' (word 2)`."""
    return f"{quote(word)} (word {position + 1})"


def _name_states(states: States, numbers: Sequence[int]) -> str:
    """Name some numbered states for a message, as in `NOUN or VERB`. The boundary gives ""."""
    options = [f"{states.names[state]} or" for state in numbers if state != states.boundary]
    return listed(options, STATES_LISTED).removesuffix(" or")
