"""What the values in a model file may be.

A record that is saved in the file, such as `Settings`, gives each field its rule and its default:

    backoff: Annotated[float, POSITIVE] = 5

That line is all that `store/` needs to write the field, to check it, and to open a file that was
saved before the field existed.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from hmm_cli.text.tags import is_printable

MAX_NUMBER = 10**12  # above any count, and far below where floats fail
SMALLEST_POSITIVE = 1e-6  # so that dividing by a setting cannot overflow


class Rule(NamedTuple):
    """What a JSON value must be."""

    description: str  # finishes the sentence "It must be ..."
    types: tuple[type, ...]
    holds: Callable[[Any], bool] = lambda value: True
    is_required: bool = False  # a file that lacks the field is damaged, and not merely older
    is_table: bool = False  # the field is an object, and the rule is for each of its values


def whole_number(description: str, low: float, high: float) -> Rule:
    """A rule for a whole number from `low` to `high`."""
    return Rule(description, (int,), lambda number: low <= number <= high)


def number(description: str, low: float, high: float) -> Rule:
    """A rule for any number from `low` to `high`."""
    return whole_number(description, low, high)._replace(types=(int, float))


def required(rule: Rule) -> Rule:
    """The same rule, for a field that every file of the current format has."""
    return rule._replace(is_required=True)


def table_of(rule: Rule) -> Rule:
    """A rule for an object whose values each follow another rule."""
    return rule._replace(is_table=True)


COUNT = whole_number("a count of 1 or more", 1, MAX_NUMBER)
POSITIVE = number("above 0", SMALLEST_POSITIVE, MAX_NUMBER)
AMOUNT = number("0 or more", 0, MAX_NUMBER)
SHARE = number("from 0 to 1", 0, 1)
FLAG = Rule("true or false", (bool,))
WEIGHT = number("a weight", -MAX_NUMBER, MAX_NUMBER)
BYTES = Rule("a packed array of bytes", (bytes,))
TEXT = Rule("text", (str,))
WORD_LIST = Rule(
    "words joined by tabs", (str,), lambda text: all(map(is_printable, text.split("\t")))
)
