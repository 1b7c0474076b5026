"""The pieces of text that several sections of an explanation share, so that they read alike."""

from collections.abc import Sequence

from hmm_cli.errors import visible
from hmm_cli.explain.trace import BACKWARD, Arc, Trace
from hmm_cli.explain.view import View
from hmm_cli.figures import score
from hmm_cli.text.tags import split_state


def differing(name: str) -> str:
    """Mark a state that the best path does not have at that word."""
    return f"[{name}]"


def state_name(trace: Trace, state: str) -> str:
    """A state's name, such as `NOUN (NNS)`. A student would read its usual bar as "given"."""
    tag = trace.tag_of[state]
    others = split_state(state, len(trace.model.states.tagsets))
    others.remove(tag)
    details = ", ".join(other for other in others if other != "_")
    return visible(f"{tag} ({details})" if details else tag)


def times_sign(view: View) -> str:
    """The sign between factors. Multiplying probabilities is adding their logarithms."""
    return "+" if view.log else "×"


def formula(trace: Trace, view: View) -> str:
    """The product that the view's algorithm works out for each arc, in words."""
    adjustment = ["adjustment"] if trace.model.adjusts else []
    if view.algorithm == BACKWARD:
        terms = ["transition", "next emission", *adjustment, "next cell"]
    else:
        terms = ["previous", "transition", "emission", *adjustment]
    return f" {times_sign(view)} ".join(terms)


def product(arc: Arc, view: View) -> str:
    """One arc's `formula` in numbers, such as "0.54 × 0.9 × 0.8 = 0.3888".

    The cell that the algorithm comes from is left out if it is the start or the end.
    """
    log_factors = list(arc.factors.by_name().values())
    if view.algorithm == BACKWARD:
        if not arc.target.is_boundary:
            log_factors.append(arc.target.log_backward)
    elif not arc.source.is_boundary:
        log_factors.insert(0, arc.source.log_score(view.algorithm))
    terms = f" {times_sign(view)} ".join(score(factor, view.log) for factor in log_factors)
    return f"{terms} = {score(arc.log_product(view.algorithm), view.log)}"


def transition_name(arc: Arc) -> str:
    """The name of an arc's transition, such as "Noun → Verb" or "start → Noun"."""
    return visible(f"{arc.source.name} → {arc.target.name}")


def numbered_word(trace: Trace, position: int) -> list[str]:
    """The two cells that open a table's row for a position: its number from 1, and its word."""
    if position == len(trace.words):
        return ["", "(end)"]
    return [str(position + 1), visible(trace.words[position])]


def tagged_sentence(words: Sequence[str], tags: Sequence[str]) -> str:
    """A sentence with its tags, such as "Dogs/Noun bark/Verb"."""
    return " ".join(f"{word}/{tag}" for word, tag in zip(words, tags, strict=True))
