"""Rules that turn a word into its lemma.

A *rule* has a *change* to the whole word, such as lower-casing it, and then a *swap*: an ending to
cut and an ending to add. `Ponies` becomes `pony` by the change "lower" and the swap of "ies" for
"y". Many words share a rule, so the rule of a known word can serve for a new one.

A typo or an abbreviation has its *own* rule instead, which replaces the whole word and serves for
no other: that `Nov` is `November` says nothing of `Romanov`.

Counts and model files hold a rule as one string of those three fields.
"""

from collections.abc import Callable
from functools import cache
from itertools import takewhile
from operator import eq
from typing import NamedTuple

type Swap = tuple[str, str]  # an ending to cut, in lower case, and an ending to add

NO_CHANGE = ""
LOWER_CASE = "lower"
TITLE_CASE = "title"
REPLACE = "replace"  # the change of an own rule
NO_SWAP: Swap = ("", "")
_CHANGES: dict[str, Callable[[str], str]] = {
    NO_CHANGE: str,
    LOWER_CASE: str.lower,
    TITLE_CASE: str.capitalize,
    "no commas": lambda word: word.replace(",", ""),
    REPLACE: lambda word: "",
}
_SEPARATOR = "\x1f"  # between a rule's three fields: ASCII's unit separator
_SEPARATORS = 2  # in a rule. Any more are part of the ending to add.
_SAME_WORD = _SEPARATOR.join((NO_CHANGE, *NO_SWAP))  # the rule of a word that is its lemma


class Rule(NamedTuple):
    """A rule, split into its parts."""

    change: str  # the name of one of `_CHANGES`
    swap: Swap


def rule_for(word: str, lemma: str) -> str:
    """Return, as a string, the rule that turns a word into a lemma and keeps most of its letters.

    Where several changes keep as many letters, the earliest in `_CHANGES` is taken.
    """
    if word == lemma:
        return _SAME_WORD
    best_change = NO_CHANGE
    most_kept = 0
    for name, change in _CHANGES.items():
        kept = shared_start(change(word), lemma)
        if kept > most_kept:
            best_change = name
            most_kept = kept
    changed = _CHANGES[best_change](word)
    cut, add = changed[most_kept:].lower(), lemma[most_kept:]
    return _SEPARATOR.join((best_change, cut, add))


def own_rule(word: str, lemma: str) -> str:
    """Return, as a string, a rule that gives this word its lemma and is used for no other word."""
    return _SEPARATOR.join((REPLACE, "", lemma))


def is_rule(text: str) -> bool:
    """Say whether a string from a model file is a rule that can be applied."""
    change, _, _ = text.partition(_SEPARATOR)
    return text.count(_SEPARATOR) >= _SEPARATORS and change in _CHANGES


@cache
def parse_rule(text: str) -> Rule:
    """Split a string that `rule_for` made into the rule's change and its swap."""
    change, cut, add = text.split(_SEPARATOR, _SEPARATORS)
    return Rule(change, (cut, add))


def apply_rule(word: str, change: str, swap: Swap) -> str:
    """Return the lemma that a change and a swap make of a word, or "" if it lacks the ending."""
    changed = _CHANGES[change](word)
    cut, add = swap
    if not cut:
        return changed + add
    if changed.lower().endswith(cut):
        return changed[: -len(cut)] + add
    return ""


def shared_start(first: str, second: str) -> int:
    """Count the letters that two strings share at their start: 3 for "ponies" and "pony".

    Training calls this several times for each distinct word, so it has no loop in Python.
    """
    letters_match = map(eq, first, second, strict=False)
    return sum(takewhile(bool, letters_match))
