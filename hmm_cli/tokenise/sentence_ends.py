"""Whether a sentence ends at a mark: a yes or no, from the fitted weights of clues.

The question is asked after every chunk whose last marks could end a sentence. The clues describe
what comes before the gap, what comes after it, and pairs of those. They have plain names, such as
"after: lower case", under which the model file lists their weights.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple
from unicodedata import category

from hmm_cli.model.token_rules import TokenRules
from hmm_cli.text.forms import form
from hmm_cli.tokenise.chunks import HELD_SPACE, NO_SPACE
from hmm_cli.tokenise.decisions import Vocabulary, case_of, score
from hmm_cli.tokenise.pieces import RAISED_DIGITS, SENTENCE_FINAL, is_closer
from hmm_cli.tokenise.words import is_initials, outline

# Fitting starts from these, and a model that has no weights of its own uses them as they are.
# The likelier an ending is to close a sentence, the less what follows need look like a start.
DEFAULT_WEIGHTS = {
    "ending: a stop after a known word": 3.0,
    "ending: a lone stop": 3.0,
    "ending: a stop after a new word": 1.0,
    "ending: a stop after a number": 1.0,
    "ending: a final mark": 1.0,
    "ending: a stop and more marks": 1.0,
    "ending: a stop after one letter": -1.0,
    "ending: an abbreviation": -1.0,
    "ending: an ellipsis": -1.0,
    "ending: an occasional mark": -3.0,
    "after: lower case": -2.0,
    "after: a starter": 2.0,
    "a list's number opens the sentence": -8.0,
}
MOST_LONE_MARKS = 3  # chunks of only marks that are read as one ending, as in `Non . »`
LONGEST_ENDING = 40  # characters: no clue needs more of a chunk than its last few
LONG_WORD = 6  # words of this many letters or more count as equally long

_QUOTATION_MARKS = "\"'“‘«‹"  # that close a quotation in one language, and open it in another
# A corpus has one style of quotation mark, and what it shows holds for the others too.
_ONE_QUOTATION_MARK = str.maketrans(dict.fromkeys("“”„«»‹›「」『』", '"'))
_LIST_NUMBER = re.compile(r"(?:\d{1,3}(?:\.\d{1,2}){0,3}|[ivx]{1,4}|[a-z])\.", re.IGNORECASE)
_NOTE_MARK = re.compile(rf"(?:\[\w{{1,3}}\]|[{RAISED_DIGITS}]){{1,9}}$")


class Ending(NamedTuple):
    """The text before a gap where a sentence may end."""

    text: str
    word: str  # without the marks around it; it may be empty
    marks: str
    kind: str  # what those make, such as "an abbreviation"


class Opening(NamedTuple):
    """The chunk after such a gap."""

    marks: str  # before its word, such as a quotation mark
    word: str  # it may be empty
    kind: str  # how much it looks like the start of a sentence, such as "lower case"


class SentenceEnds:
    """Describes gaps by their clues, and decides whether sentences end there."""

    def __init__(self, rules: TokenRules, vocabulary: Vocabulary) -> None:
        self._rules = rules
        self._knows = vocabulary.knows
        self._weights = rules.sentence_ends or DEFAULT_WEIGHTS
        self._end_marks = SENTENCE_FINAL + "".join(rules.end_marks)
        # Most gaps repeat the ending or the opening of an earlier one.
        self._ending = cache(self._describe_ending)
        self._opening = cache(self._describe_opening)
        self._ending_score = cache(lambda *gap: score(self._weights, self.ending_clues(*gap)))
        self._opening_score = cache(lambda *gap: score(self._weights, self.opening_clues(*gap)))

    def may_end(self, chunk: str) -> bool:
        """Whether a sentence could end after a chunk, given suitable chunks before it."""
        chunk = chunk.rstrip(NO_SPACE)
        last = chunk[-1]
        if last in self._end_marks:
            return True
        if last.isalpha() or last.isdecimal() or last in ",;:":
            return False
        return _is_lone_closer(chunk) or self._last_mark(_split_ending(chunk)[1]) != ""

    def gap(
        self, chunks: Sequence[str], last: int, first: int
    ) -> tuple[Ending, Opening, bool] | None:
        """Describe the gap after a chunk that `may_end`. None if no sentence can end there.

        `last` is the number of that chunk among `chunks`, and `first` is the number of the one that
        opens its sentence. The flag that is returned says whether the ending opens it too.
        """
        opening = self._opening(chunks[last + 1])
        if opening is None:
            return None
        before = chunks[last]
        start = last
        while _has_no_word(chunks[start]) and start > max(first, last - MOST_LONE_MARKS):
            start -= 1
            if self._rules.unspaced_scripts and not _has_no_word(chunks[start]):
                break  # marks are all that such a script needs, and leaving out words saves time
            before = f"{chunks[start]} {before}"
        ending = self._ending(before)
        return (ending, opening, start == first) if ending else None

    def is_end(self, ending: Ending, opening: Opening, is_first: bool) -> bool:
        """Whether a sentence ends at a gap that `gap` has described."""
        before = self._ending_score(ending, opening.kind, is_first)
        return before + self._opening_score(ending.marks, opening) > 0

    def ending_clues(self, ending: Ending, after: str, is_first: bool) -> list[str]:
        """The clues in what comes before a gap, given the kind of opening that comes after it."""
        clues = [
            f"ending: {ending.kind}",
            f"ending: {ending.kind}; after: {after}",
            f"marks: {ending.marks}",
            f"marks: {ending.marks}; after: {after}",
        ]
        if ending.word:
            shape = f"{case_of(ending.word)}, length {min(len(ending.word), LONG_WORD)}"
            clues += [
                f"word before: {_name(ending.word)}",
                f"before: {shape}; ending: {ending.kind}",
                f"before: {shape}; marks: {ending.marks[0]}; after: {after}",
            ]
        if is_first:
            clues.append(f"first in its sentence; ending: {ending.kind}")
            if _LIST_NUMBER.fullmatch(ending.text):
                clues.append("a list's number opens the sentence")
        return clues

    def opening_clues(self, marks_before: str, opening: Opening) -> list[str]:
        """The clues in what comes after a gap, given the marks that come before it."""
        clues = [f"after: {opening.kind}"]
        if opening.marks:
            clues.append(f"opens with: {opening.marks}")
            clues.append(f"opens with: {opening.marks}; marks: {marks_before}")
        if opening.word:
            clues.append(f"word after: {_name(opening.word)}")
        if opening.word[:1].isupper():
            lower = "known" if self._knows(opening.word.lower()) else "new"
            typed = "known" if self._knows(opening.word) else "new"
            clues.append(f"after: {typed} as typed, {lower} in lower case")
        return clues

    def _describe_ending(self, text: str) -> Ending | None:
        """Describe the text before a gap, or give None if its marks cannot end a sentence."""
        text = text[-LONGEST_ENDING:].replace(NO_SPACE + " ", "").rstrip(NO_SPACE)
        word, marks = _split_ending(text)
        is_apart = marks.startswith(" ")
        marks = marks.replace(" ", "")
        last = self._last_mark(marks)
        if not last:
            return None
        if last == "…" or marks[: marks.rindex(last) + 1].endswith(".."):
            kind = "an ellipsis"
        elif last != ".":
            kind = "a final mark" if self._rules.end_marks.get(last, True) else "an occasional mark"
        elif marks == "." and (is_apart or not word):
            kind = "a lone stop"
        elif marks[0] == "." and self._is_abbreviation(word + "."):
            kind = "an abbreviation"
        elif marks.endswith("."):
            kind = self._kind_of_stop(word)
        else:
            kind = "a stop and more marks"
        return Ending(text, word, marks[-MOST_LONE_MARKS:].translate(_ONE_QUOTATION_MARK), kind)

    def _kind_of_stop(self, word: str) -> str:
        """What a full stop is, going by the word before it, which is no known abbreviation."""
        if word[-1:].isdigit():
            return "a stop after a number"
        if len(word) == 1 and word.islower():
            return "a stop after one letter"
        is_known = self._knows(word) or self._knows(word.rpartition("-")[2])
        return "a stop after a known word" if is_known else "a stop after a new word"

    def _is_abbreviation(self, text: str) -> bool:
        """Whether the corpus would keep a word and its full stop together."""
        return self._rules.whole.get(outline(text), is_initials(text))

    def _last_mark(self, marks: str) -> str:
        """The mark that could end a sentence, if only closing brackets and quotes follow it."""
        for mark in reversed(marks):
            if mark in self._end_marks:
                return mark
            if not (is_closer(mark) or mark in _QUOTATION_MARKS):
                break
        return ""

    def _describe_opening(self, chunk: str) -> Opening | None:
        """Describe the chunk after a gap, or give None if it belongs to what came before."""
        chunk = chunk[:LONGEST_ENDING].rstrip(NO_SPACE)
        marks = chunk.removesuffix(_from_first_letter(chunk))
        word = _FIRST_WORD.match(chunk, len(marks))
        marks = marks.translate(_ONE_QUOTATION_MARK)
        if chunk[0] in self._end_marks or chunk[0] in ",;:" or _is_lone_closer(chunk):
            return None
        if not word:
            return Opening(marks[:1], "", "a quotation mark" if marks == '"' else "a mark")
        if self._rules.unspaced_scripts:
            return Opening("", "", case_of(word[0]))
        if marks:
            return Opening(marks[:1], word[0], f"a mark and {case_of(word[0])}")
        if is_initials(chunk):
            return Opening("", chunk, "initials")
        kind = "a starter" if word[0] in self._rules.starters else case_of(word[0])
        return Opening("", word[0], kind)


_FIRST_WORD = re.compile(r"[^\W_]+")


def _split_ending(text: str) -> tuple[str, str]:
    """The last word of some text and the marks after it: `(etc.)` gives `etc` and `.)`.

    A reference to a note, as in `1820.[4]`, is read as a closing bracket.
    """
    if text[-1] == "." and text[:-1].isalpha():  # the usual case needs no search
        return text[:-1], "."
    text = _NOTE_MARK.sub("]", text[-LONGEST_ENDING:].replace(HELD_SPACE, " "))
    end = len(text)
    while end and not _is_in_word(text[end - 1]):
        end -= 1
    return _from_first_letter(text[:end].rpartition(" ")[2]), text[end:]


def _from_first_letter(text: str) -> str:
    """Some text without the marks that it starts with."""
    start = 0
    while start < len(text) and not _is_in_word(text[start]):
        start += 1
    return text[start:]


def _is_in_word(character: str) -> bool:
    return character.isalnum() or category(character)[0] == "M"


def _has_no_word(chunk: str) -> bool:
    return not chunk[0].isalnum() and not any(map(str.isalnum, chunk[-LONGEST_ENDING:]))


def _is_lone_closer(chunk: str) -> bool:
    """Whether a chunk starts with a closing mark and has no word: `»`, but not German's `»Ja`."""
    return is_closer(chunk) and _has_no_word(chunk)


def _name(word: str) -> str:
    """The name of a word in a clue. Like a model's other entries, it keeps no address."""
    return (word if word.isascii() and word.isalpha() else outline(form(word))).lower()
