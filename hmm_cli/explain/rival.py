"""Answers "why not this tag?" with the best path through it, or the reason there is none."""

from collections.abc import Sequence
from typing import NamedTuple

from hmm_cli.errors import HmmError, UsageError, quote
from hmm_cli.explain.story import Story
from hmm_cli.explain.workings import workings
from hmm_cli.model.trellis import NoPathError
from hmm_cli.text.lexicon import TagIndex


class Rival(NamedTuple):
    """The best that a word could have done with another tag."""

    position: int
    tag: str
    story: Story | None  # its best path, if it has one other than the winner
    reason: str = ""  # otherwise, why not


class Factor(NamedTuple):
    """A factor in which two paths differ."""

    position: int
    kind: str  # "transition" or "emission"
    log_winner: float
    log_rival: float


def find_word(words: Sequence[str], question: str) -> tuple[int, str] | None:
    """The position and tag that `bark=NOUN` or `2=NOUN` asks about, if this sentence has them."""
    cuts = [i for i in range(1, len(question) - 1) if question[i] == "="]  # words may hold one too
    if not cuts:
        raise UsageError(f"--why-not takes WORD=TAG or POSITION=TAG, not {quote(question)}")
    for cut in cuts:
        name, tag = question[:cut].strip(), question[cut + 1 :].strip()
        if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= len(words):
            return int(name) - 1, tag
        found = [i for i, word in enumerate(words) if word == name]
        found = found or [i for i, word in enumerate(words) if word.lower() == name.lower()]
        if len(found) > 1:
            choices = " or ".join(f"{i + 1}={tag}" for i in found)
            raise UsageError(f"{quote(name)} occurs more than once: use --why-not {choices}")
        if found:
            return found[0], tag
    return None


def why_not(story: Story, question: str) -> Rival:
    """Decode again with the word held to those of its candidates that have the tag."""
    if not (asked := find_word(story.words, question)):
        raise UsageError(f"--why-not {quote(question)} names no word or position in the text")
    position, tag = asked
    model = story.model
    try:
        states = TagIndex(model.states).get(tag) or TagIndex(model.tags(story.tagset)).require(tag)
    except HmmError as error:
        raise UsageError(f"--why-not: {error}") from None
    if model.state_index[story.path[position]] in states:
        return Rival(position, tag, None, "That is the tag it has on the best path.")

    listed = story.allowed(position)
    if listed and not any(set(states) & set(allowed) for allowed in listed):
        return Rival(position, tag, None, "It was not a candidate: the lexicon does not allow it.")
    offered = story.candidates(position)
    allowed = tuple((state,) for state in states if model.states[state] in offered)
    if not allowed:
        reason = workings(story).why_excluded(position, states)
        return Rival(position, tag, None, f"It was not a candidate: {reason}.")
    try:
        rival = Story(model, story.vocabulary, story.words, story.tagset, {position: allowed})
    except NoPathError:
        reason = "It was a candidate, but every path through it has a transition of probability 0."
        return Rival(position, tag, None, reason)
    return Rival(position, tag, rival)


def differing_factors(winner: Story, rival: Story) -> list[Factor]:
    """The factors that the two paths do not share. Their ratios multiply to the whole gap."""
    factors = []
    for ours, theirs in zip(winner.best_arcs, rival.best_arcs, strict=True):
        factors += [
            Factor(ours.position, "transition", ours.log_transition, theirs.log_transition),
            Factor(ours.position, "emission", ours.log_emission, theirs.log_emission),
        ]
    return [factor for factor in factors if factor.log_winner != factor.log_rival]
