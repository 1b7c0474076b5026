"""Answers "why not this tag?" with the best path through it, or the reason there is none.

The sentence is decoded again with the word pinned to the tag. The best path that way is the
*rival*, and the path that it lost to is the *winner*.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from hmm_cli.errors import HmmError, UsageError, quote
from hmm_cli.explain.question import Question, read_question
from hmm_cli.explain.trace import Pin, Trace


class Rival(NamedTuple):
    """The best that a word could have done with another tag."""

    question: Question
    trace: Trace | None  # the decoding with that tag, if it has a path other than the winner
    reason: str = ""  # otherwise, why it has none


class Factor(NamedTuple):
    """One factor of the step into a position, as the winner has it and as a rival has it."""

    position: int
    kind: Literal["transition", "emission"]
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
    states = _states_named(winner, question.tag)
    reason = _reason_for_no_rival(winner, question.position, states)
    if reason:
        return Rival(question, trace=None, reason=reason)
    trace = Trace(winner.annotator, winner.words, Pin(question.position, states))
    if trace.error:
        reason = f"It was a candidate, but that way {trace.error}."
        return Rival(question, trace=None, reason=reason)
    return Rival(question, trace)


def rival_paths(rivals: Sequence[Rival]) -> list[list[str]]:
    """The states along each rival's path, leaving out the rivals that have no path."""
    return [rival.trace.path for rival in rivals if rival.trace is not None]


def differing_factors(winner: Trace, rival: Trace) -> list[Factor]:
    """The factors in which two traces' best paths differ. Their ratios multiply to the gap."""
    factors = []
    for position, (won, lost) in enumerate(zip(winner.best_arcs, rival.best_arcs, strict=True)):
        factors.append(Factor(position, "transition", won.log_transition, lost.log_transition))
        factors.append(Factor(position, "emission", won.log_emission, lost.log_emission))
    return [factor for factor in factors if factor.log_winner != factor.log_rival]


def _states_named(trace: Trace, tag: str) -> tuple[int, ...]:
    """The states that a question's tag means: the state of that name, or all that have the tag."""
    try:
        return trace.model.states.whole().states_of(tag) or trace.annotator.tagset.require(tag)
    except HmmError as error:
        raise UsageError(f"`why_not`: {error}") from None


def _reason_for_no_rival(winner: Trace, position: int, states: Sequence[int]) -> str:
    """Why there is no point in pinning a word to some states, or "" if it is worth trying."""
    state_numbers = winner.model.states.index
    word = winner.word(position)
    if state_numbers[winner.path[position]] in states:
        return "That is the tag it has on the best path."
    allowed = {state for tag_states in word.allowed for state in tag_states}
    if word.allowed and allowed.isdisjoint(states):
        return "It was not a candidate: the lexicon does not allow it."
    offered = {state_numbers[cell.state] for cell in winner.candidates(position)}
    if offered.isdisjoint(states):
        return f"It was not a candidate: {winner.model.why_excluded(word, states)}."
    return ""
