"""When a word's capitals are not to be trusted.

A capital usually hints at a name. It does not at the start of a sentence, nor in a sentence that
is *caseless*: all in capitals, all in lower case, or in Title Case. A word's *use* records which
of those two holds, so that a model can also consult the word's other spellings.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Ints

# A word's use is the sum of the flags that apply.
FIRST = 1  # it has a capital and starts a sentence
CASELESS = 2  # its sentence is caseless
USES = 4  # how many different uses those make

# A word's *case* is one bit, so that a sentence's cases can be merged. Above LOWER is a capital.
NO_CASE = 0  # it says nothing about its sentence, as with `3`, `,` and `n't`
LOWER = 1  # it is all lower-case letters
TITLE = 2  # it has some capitals
UPPER = 4  # it has only capitals

TITLE_WORDS = 4  # fewer capitalised words than this are more often a name than a heading

# For each mixture of cases, how many words a sentence needs to be caseless. Most never are.
_FEWEST_WORDS = np.full((LOWER | TITLE | UPPER) + 1, np.iinfo(np.intp).max)
_FEWEST_WORDS[[LOWER, UPPER]] = 1
_FEWEST_WORDS[[TITLE, TITLE | UPPER]] = TITLE_WORDS


class Casing(NamedTuple):
    """How a language changes the case of a word."""

    lower: Callable[[str], str]
    capitalise: Callable[[str], str]
    upper: Callable[[str], str]


def _dotless_lower(word: str) -> str:
    return word.replace("İ", "i").replace("I", "ı").lower()


def _dotless_upper(word: str) -> str:
    return word.replace("i", "İ").upper()


def _dotless_capitalise(word: str) -> str:
    return _dotless_upper(word[:1]) + _dotless_lower(word[1:])


RECASINGS = Casing(str.lower, str.capitalize, str.upper)


def casing_for(dotless_i: bool) -> Casing:
    """Return the usual casing, or Turkish's, where the capitals of `ı` and `i` are `I` and `İ`."""
    return Casing(_dotless_lower, _dotless_capitalise, _dotless_upper) if dotless_i else RECASINGS


def recasings(use: int) -> tuple[Callable[[str], str], ...]:
    """Take a word's use, and return functions that give its other, equally telling spellings.

    The functions are always the first few of `RECASINGS`.
    """
    if use & CASELESS:
        return RECASINGS
    if use & FIRST:
        return (str.lower,)
    return ()


def letter_cases(words: Iterable[str]) -> list[int]:
    """Return each word's case: `dog`, `Dog`, `DOG` and `3` give LOWER, TITLE, UPPER and NO_CASE."""
    cases = []
    for word in words:
        if word.islower():
            # Clitics such as `n't` have no capital even in Title Case.
            cases.append(LOWER if word.isalpha() else NO_CASE)
        elif word.isupper():
            cases.append(UPPER)
        elif word != word.lower():
            cases.append(TITLE)
        else:
            cases.append(NO_CASE)
    return cases


def uses(cases: Ints, bounds: Ints, recase: bool) -> Ints:
    """Return the use of each word of a block, as (words,).

    `cases` is the words' `letter_cases`, and `bounds` divides them into sentences, none of which
    is empty. Unless `recase` is true, no sentence counts as caseless.
    """
    starts = bounds[:-1]
    sizes = bounds[1:] - starts
    mixtures = np.bitwise_or.reduceat(cases, starts)
    is_caseless = sizes >= _FEWEST_WORDS.take(mixtures)
    caseless_use = CASELESS if recase else 0
    word_uses: Ints = (is_caseless * caseless_use).repeat(sizes)
    starts_with_capital = cases.take(starts) > LOWER
    word_uses[starts] += starts_with_capital  # True adds 1, which is FIRST
    return word_uses
