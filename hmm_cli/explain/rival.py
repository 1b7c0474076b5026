"""Answers "why not this tag?" with the best path through it, or the reason there is none."""

from collections.abc import Sequence
from typing import NamedTuple

from hmm_cli.errors import HmmError, UsageError, quote
from hmm_cli.explain.trace import Trace


class Question(NamedTuple):
    """A word and a tag."""

    position: int
    tag: str
    note: str = ""  # if the question could have meant another word


class Rival(NamedTuple):
    """The best that a word could have done with another tag."""

    question: Question
    trace: Trace | None  # its best path, if it has one other than the winner
    reason: str = ""  # otherwise, why not


class Factor(NamedTuple):
    """A factor in which two paths differ."""

    position: int
    kind: str  # "transition" or "emission"
    log_winner: float
    log_rival: float


def read_question(words: Sequence[str], question: str) -> Question | None:
    """What `bark=NOUN` or `2=NOUN` asks about, if this sentence has it."""
    cuts = [i for i in range(1, len(question) - 1) if question[i] == "="]  # words may hold one too
    if not cuts:
        raise UsageError(f"`why_not` takes WORD=TAG or POSITION=TAG, not {quote(question)}")
    for cut in cuts:
        name, tag = question[:cut].strip(), question[cut + 1 :].strip()
        found = [i for i, word in enumerate(words) if word == name]
        found = found or [i for i, word in enumerate(words) if word.lower() == name.lower()]
        choices = " or ".join(f"{i + 1}={tag}" for i in found)
        if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= len(words):
            note = (
                f"{name} could be a word or a position, and is read as position {name}. "
                f"For the word {quote(name)}, use `why_not` {choices}."
            )
            return Question(int(name) - 1, tag, note * (found not in ([], [int(name) - 1])))
        if len(found) > 1:
            raise UsageError(f"{quote(name)} occurs more than once: use `why_not` {choices}")
        if found:
            return Question(found[0], tag)
    return None


def why_not(trace: Trace, text: str) -> Rival:
    """Decode again with the word held to those of its candidates that have the tag."""
    if not (question := read_question(trace.words, text)):
        raise UsageError(f"`why_not` {quote(text)} names no word or position in the text")
    position, tag, _ = question
    model, word = trace.model, trace.word(position)
    try:
        states = model.states.whole().states_of(tag) or trace.annotator.tagset.require(tag)
    except HmmError as error:
        raise UsageError(f"`why_not`: {error}") from None
    if model.states.index[trace.path[position]] in states:
        return Rival(question, None, "That is the tag it has on the best path.")
    if word.allowed and not any(set(states) & set(allowed) for allowed in word.allowed):
        return Rival(question, None, "It was not a candidate: the lexicon does not allow it.")
    if not any(model.states.index[cell.state] in states for cell in trace.candidates(position)):
        return Rival(question, None, f"It was not a candidate: {model.why_excluded(word, states)}.")
    rival = Trace(trace.annotator, trace.words, held=(position, states))
    if rival.error:
        return Rival(question, None, f"It was a candidate, but that way {rival.error}.")
    return Rival(question, rival)


def differing_factors(winner: Trace, rival: Trace) -> list[Factor]:
    """The factors that the two paths do not share. Their ratios multiply to the whole gap."""
    factors = []
    for position, (ours, theirs) in enumerate(zip(winner.best_arcs, rival.best_arcs, strict=True)):
        factors += [
            Factor(position, "transition", ours.log_transition, theirs.log_transition),
            Factor(position, "emission", ours.log_emission, theirs.log_emission),
        ]
    return [factor for factor in factors if factor.log_winner != factor.log_rival]
