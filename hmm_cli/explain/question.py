"""Reads a "why not?" question, which names a word or its position, and a tag.

In the sentence "Dogs bark", `bark=NOUN` and `2=NOUN` ask the same thing. Users count positions
from 1, whereas the code counts them from 0.
"""

from collections.abc import Sequence
from typing import NamedTuple

from hmm_cli.errors import UsageError, quote

MAX_POSITION_DIGITS = 8  # no sentence needs more, and `int` refuses a very long string of digits


class Question(NamedTuple):
    """Asks why the word at a position did not get a tag."""

    position: int
    tag: str
    note: str = ""  # a warning, if the question could have meant another word


def read_question(words: Sequence[str], text: str) -> Question | None:
    """Read a question about a sentence. Returns None if it names no word or position there."""
    # A word or a tag may hold an equals sign too, so try each one that has text on both sides.
    cuts = [i for i in range(1, len(text) - 1) if text[i] == "="]
    if not cuts:
        raise UsageError(f"`why_not` takes WORD=TAG or POSITION=TAG, not {quote(text)}")
    for cut in cuts:
        question = _question(words, name=text[:cut].strip(), tag=text[cut + 1 :].strip())
        if question is not None:
            return question
    return None


def is_asked_of(words: Sequence[str], text: str, sentences: Sequence[Sequence[str]]) -> bool:
    """Whether a question should be put to `words`, which is one of `sentences`.

    It goes to each sentence that has its word or position. If none has, it goes to them all, so
    that the first can report the mistake.
    """
    if read_question(words, text) is not None:
        return True
    return all(read_question(sentence, text) is None for sentence in sentences)


def _question(words: Sequence[str], name: str, tag: str) -> Question | None:
    """The question about a tag for the position or word that `name` means, if it means one.

    A number is read as a position if it can be. A word that occurs more than once is an error.
    """
    matches = _positions_of(name, words)
    by_position = " or ".join(f"{match + 1}={tag}" for match in matches)
    if name.isdecimal() and len(name) <= MAX_POSITION_DIGITS and 1 <= int(name) <= len(words):
        position = int(name) - 1
        if all(match == position for match in matches):
            return Question(position, tag)
        note = (
            f"{name} could be a word or a position, and is read as position {name}. "
            f"For the word {quote(name)}, use `why_not` {by_position}."
        )
        return Question(position, tag, note)
    if len(matches) > 1:
        raise UsageError(f"{quote(name)} occurs more than once: use `why_not` {by_position}")
    if matches:
        return Question(matches[0], tag)
    return None


def _positions_of(name: str, words: Sequence[str]) -> list[int]:
    """The positions of the words spelt exactly as `name` is, or failing that, in any case."""
    exact = [position for position, word in enumerate(words) if word == name]
    if exact:
        return exact
    return [position for position, word in enumerate(words) if word.lower() == name.lower()]
