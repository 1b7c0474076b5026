"""Answers "why not this tag?" with the best path through it, or the reason there is none.

The sentence is decoded again with the word pinned to the tag. The best path that way is the
*rival*, and the path that it lost to is the *winner*.
"""

from collections.abc import Sequence
from typing import NamedTuple

from hmm_cli.errors import HmmError, UsageError, quote
from hmm_cli.explain.question import Question, read_question
from hmm_cli.explain.trace import START, Cell, Factors, Trace

ROUNDING_ERROR = 1e-6  # logarithms that differ by less are the same


class Rival(NamedTuple):
    """The best that a word could have done with another tag."""

    question: Question
    trace: Trace | None  # the decoding with that tag, if it has a path other than the winner
    reason: str = ""  # otherwise, why it has none
    cut: str = ""  # if the tag was left out of the trellis, why it was


class Factor(NamedTuple):
    """One factor of the step into a position, as the winner has it and as a rival has it."""

    position: int
    kind: str  # the name of one of the `Factors`
    log_winner: float
    log_rival: float

    @property
    def log_ratio(self) -> float:
        """The winner's factor divided by the rival's."""
        return self.log_winner - self.log_rival


def why_not(winner: Trace, text: str) -> Rival:
    """Answer a question such as `bark=NOUN` about a sentence that has a best path."""
    question = read_question(winner.words, text)
    if question is None:
        raise UsageError(f"`why_not` {quote(text)} names no word or position in the text")
    states = states_named(winner, question.tag, "why_not")
    reason = _reason_for_no_rival(winner, question.position, states)
    if reason:
        return Rival(question, trace=None, reason=reason)
    trace = Trace(winner.annotator, winner.words, {question.position: states})
    if trace.error:
        reason = f"It was a candidate, but that way {trace.error}."
        return Rival(question, trace=None, reason=reason)
    if _is_offered(winner, question.position, states):
        return Rival(question, trace)
    cut = winner.model.why_excluded(winner.word(question.position), states)
    return Rival(question, trace, cut=f"This tag was left out before decoding: {cut}.")


def rival_paths(rivals: Sequence[Rival]) -> list[list[str]]:
    """The states along each rival's path, leaving out the rivals that have no path."""
    return [rival.trace.path for rival in rivals if rival.trace is not None]


def cut_cells(rivals: Sequence[Rival], position: int) -> list[Cell]:
    """The cells at a position that rivals pass through, and that the winner's trellis lacks."""
    return [
        rival.trace.best_cells[position - START]
        for rival in rivals
        if rival.trace and rival.cut and rival.question.position == position
    ]


def side_by_side(winner: Trace, rival_steps: Sequence[Factors]) -> list[Factor]:
    """Every factor of a trace's best path, beside the same factor of another path."""
    factors = []
    for position, (won, lost) in enumerate(zip(winner.best_arcs, rival_steps, strict=True)):
        for kind, log_winner in won.factors.by_name().items():
            factors.append(Factor(position, kind, log_winner, lost.by_name()[kind]))
    return factors


def differing_factors(winner: Trace, rival: Trace) -> list[Factor]:
    """The factors in which two traces' best paths differ. Their ratios multiply to the gap."""
    factors = side_by_side(winner, [arc.factors for arc in rival.best_arcs])
    return [factor for factor in factors if abs(factor.log_ratio) > ROUNDING_ERROR]


def states_named(trace: Trace, tag: str, argument: str) -> tuple[int, ...]:
    """The state of a name, or else all that have it as their tag. An error names the `argument`."""
    states = trace.model.states
    for tagset in (states.whole(), trace.annotator.tagset, *states.tagsets.values()):
        if named := tagset.states_of(tag):
            return named
    try:
        return trace.annotator.tagset.require(tag)
    except HmmError as error:
        raise UsageError(f"`{argument}`: {error}") from None


def _is_offered(trace: Trace, position: int, states: Sequence[int]) -> bool:
    """Whether any of some states is a candidate at a position."""
    state_numbers = trace.model.states.index
    return any(state_numbers[cell.state] in states for cell in trace.candidates(position))


def _reason_for_no_rival(winner: Trace, position: int, states: Sequence[int]) -> str:
    """Why there is no point in pinning a word to some states, or "" if it is worth trying."""
    state_numbers = winner.model.states.index
    word = winner.word(position)
    if state_numbers[winner.path[position]] in states:
        return "That is the tag it has on the best path."
    allowed = {state for tag_states in word.allowed for state in tag_states}
    if word.allowed and allowed.isdisjoint(states):
        return "It was not a candidate: the lexicon does not allow it."
    if not winner.model.guesses and not _is_offered(winner, position, states):
        return f"It was not a candidate: {winner.model.why_excluded(word, states)}."
    return ""
