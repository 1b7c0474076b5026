"""Says in plain words how to read a trellis, its factors and its tags."""

from collections.abc import Collection, Mapping

from hmm_cli.explain.tag_names import PENN, UNIVERSAL
from hmm_cli.explain.trace import BACKWARD, FORWARD, POSTERIOR, VITERBI, Trace
from hmm_cli.explain.view import ShownCells, View
from hmm_cli.figures import score
from hmm_cli.model.states import States
from hmm_cli.render.report import BEST
from hmm_cli.text.tags import split_state

FAMILIAR_SHARE = 0.75  # of a tag set must be in a well-known list, for that list's meanings to hold

_CELL_MEANINGS = {
    VITERBI: "A cell is the score of the best path that gets to that word with that {row}.",
    FORWARD: "A cell adds up the scores of all paths that get to that word with that {row}.",
    BACKWARD: "A cell adds up the scores of all ways to go on from that word and {row} to the end.",
    POSTERIOR: "A cell is the share of all paths' total score that goes through it.",
}


def row_name(trace: Trace, view: View) -> str:
    """What a row of a trellis is. A hand-written model's states need not be tags at all."""
    return "tag" if view.has_tag_rows() and trace.model.counts else "state"


def trellis_legend(trace: Trace, view: View, shown: ShownCells) -> list[str]:
    """Paragraphs on what a trellis's cells, marks, blanks and percentages are."""
    row = row_name(trace, view)
    lines = [f"A path is one choice of {row} for each word, and a higher score is likelier."]
    if row == "state" and len(trace.model.states.tagsets) > 1:
        lines.append("A state is a finer kind of tag. The bar in its name only joins its parts.")
    lines.append(_CELL_MEANINGS[view.algorithm].format(row=row))
    if view.log:
        lines.append("Each number is shown as its natural logarithm.")
    if view.algorithm == VITERBI:
        lines.append(f"← is the backpointer: the {row} that this path gave to the word before.")
        lines.append(
            f"{BEST} marks the best path through the whole sentence. It need not take each "
            "column's largest cell, because later words count too."
        )
    elif view.algorithm == POSTERIOR:
        lines.append(f"{BEST} marks the largest cell of each column.")
    rows = len(shown.rows())
    if any(len(column) < rows for column in shown.columns):
        reason = "was too unlikely for that word to be tried" if trace.model.guesses else "scores 0"
        hidden = ", or is not shown" if shown.hidden else ""
        lines.append(f"A blank means that the {row} {reason}{hidden}.")
    if view.algorithm == VITERBI and not trace.error:
        lines.append(f'"sure" is the chance that the marked {row_name(trace, View())} is right.')
    scores = (score(cell.log_score(view.algorithm), view.log) for cell in shown.cells())
    has_exponents = any("e-" in text for text in scores)
    if has_exponents:
        lines.append(
            "A number such as 2e-5 is short for 2 / 100,000, where the 5 counts the zeros."
        )
    return lines


def factors_legend(trace: Trace, view: View) -> list[str]:
    """Paragraphs on what is multiplied at each step of a path."""
    lines = []
    if len(trace.model.states.tagsets) > 1:
        lines.append("state: a tag, with the finer kind of it that the model chose in brackets.")
    lines += [
        "previous: the cell on the line above. The first word has none.",
        "transition: the chance of this state, given the state before it or the start.",
        "emission: the chance of this word, given its state.",
    ]
    if trace.model.adjusts:
        lines.append(
            "adjustment: a multiplier, and not a chance. It is above 1 if the spelling and the "
            "nearby words favour this state, and below 1 if they count against it."
        )
    if trace.model.has_end:
        lines.append("(end): the step to the end of the sentence. It has no word, so no emission.")
    if view.log:
        lines.append("Adding the logarithms of numbers is the same as multiplying the numbers.")
    return lines


def tag_meanings(states: States, names: Collection[str]) -> list[str]:
    """A paragraph for each well-known tag set, on its tags among some names of tags and states."""
    tags = {tag for name in names for tag in split_state(name, len(states.tagsets))}
    paragraphs = []
    for tagset in states.tagsets.values():
        meanings = _meanings_of(tagset.names)
        on_page = [tag for tag in tagset.names if tag in tags and tag in meanings]
        if on_page:
            paragraphs.append("; ".join(f"{tag} = {meanings[tag]}" for tag in on_page))
    return paragraphs


def _meanings_of(tags: Collection[str]) -> Mapping[str, str]:
    """The list of meanings that suits a tag set. German's `NN`, say, is not read as Penn's."""
    for meanings in (UNIVERSAL, PENN):
        if sum(tag in meanings for tag in tags) >= FAMILIAR_SHARE * len(tags):
            return meanings
    return {}
