"""The notes under a trellis, which warn of what a reader could not tell from its cells.

Each function returns a list of paragraphs, which is empty if there is nothing to say.
"""

from hmm_cli.explain.trace import Trace
from hmm_cli.figures import number, plural

MAX_ROW_TOTAL = 1.005  # a row of rounded probabilities may sum to this much
MAX_OVERFULL_NOTES = 5  # so that a model with many such rows does not bury its trellis


def hidden_cell_notes(hidden: int) -> list[str]:
    """A note that says how many cells are hidden, and how to see them, if any are."""
    if not hidden:
        return []
    cells = plural(hidden, "less likely cell")
    return [f"Not shown: {cells}. To see more, use `states=10`."]


def overfull_row_notes(trace: Trace) -> list[str]:
    """A note for each row of the model's transitions that sums to more than 1.

    Tables are used as they are written, but such a row is most likely a slip.
    """
    states = trace.model.states
    transitions = trace.model.transition_table().values  # (states + 1, states + 1)
    if not trace.model.has_end:
        transitions = transitions[:, : states.count]
    totals = transitions.sum(axis=1)
    (overfull,) = (totals > MAX_ROW_TOTAL).nonzero()

    notes = []
    for state in overfull[:MAX_OVERFULL_NOTES]:
        if state == states.boundary:
            row = "start probabilities"
        else:
            row = f"transitions from {states.names[state]}"
        notes.append(
            f"The {row} sum to {number(totals[state])}, which is more than 1. They are used as "
            "written."
        )
    return notes


def modesty_notes(trace: Trace) -> list[str]:
    """A note on why shares of paths differ from the confidence in tags, if they do."""
    if trace.model.confidence_power == 1:
        return []
    return [
        "This model tends to be too confident. So when it says how sure it is of a tag, it first "
        f"raises each path's score to the power {trace.model.confidence_power}. Shares of the "
        "total score are not toned down in that way, so the two do not quite agree."
    ]


def guessed_run_notes(trace: Trace) -> list[str]:
    """A note for each stretch of a sentence where the model guesses at several words in a row."""
    return [
        f"Words {run.start + 1} to {run.stop} are a run of rare or unknown words: "
        "the model is guessing there."
        for run in trace.guessed_runs()
    ]
