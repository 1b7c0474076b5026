"""Cuts text into *atoms*: the stretches inside which no word can end.

In a script without spaces, an atom is one character with its accents or vowel marks. Elsewhere it
is a run of letters, a number, an address or one mark. So `在2024年用iPhone。` has the atoms `在`,
`2024`, `年`, `用`, `iPhone` and `。`. All of a text's atoms are found at once, by array operations.
"""

import re
from collections.abc import Collection
from typing import NamedTuple
from unicodedata import category, numeric

import numpy as np

from hmm_cli.arrays import Bools, Ints, Keys
from hmm_cli.text.forms import ANY_DIGIT, normalise
from hmm_cli.text.letters import CharacterTable, Letters, code_points
from hmm_cli.tokenise.scripts import script_of

# Kinds of character. An atom has the kind of its first. Model files depend on these numbers.
SPACE = 1
LINE_END = 2
ACCENT = 3  # or anything else that belongs to the character before it
PUNCTUATION = 4
SYMBOL = 5
DIGIT = 6
LETTER = 7  # of a script that has spaces
CAPITAL = 8
NUMERAL = 9  # a letter that is a number, in a script without spaces, such as `三`
FIRST_SCRIPT = 10  # each script without spaces has a kind, from this one up
KINDS = 32  # there are fewer than this

_ZERO_WIDTH_JOINER = 0x200D
_SKIN_TONES = range(0x1F3FB, 0x1F400)
_FLAG_HALVES = range(0x1F1E6, 0x1F200)
# Marks that stay inside a number, as in `3.50`, and inside a word, as in `don't`.
_INSIDE_NUMBERS = ".,:"
_INSIDE_WORDS = ".'-_&"
# Only ASCII, since no space need follow. The patterns start only at the head of a run.
_ADDRESS = re.compile(
    r"""(?<![a-z])(?:[a-z]{2,10}://|www\.)[!#-;=?-~]*[\w/=#]
        |(?<![\w.+-])[\w.+-]*+@\w++(?:[.-]\w++)*+""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


class Atoms(NamedTuple):
    """A text's atoms, as parallel arrays. A line end is an atom, and a space is not."""

    offsets: Ints  # where each starts in the text
    kinds: Ints
    follows_space: Bools
    is_address: Bools  # a URL or an e-mail address, which is always a word by itself
    letters: Letters  # of each, in lower case and with every digit as 0
    keys: Keys  # a hash of those letters


class AtomCutter:
    """Finds atoms, given which scripts are written without spaces."""

    def __init__(self, unspaced_scripts: Collection[str]) -> None:
        numbered = enumerate(sorted(unspaced_scripts), FIRST_SCRIPT)
        self._script_kinds = {script: min(kind, KINDS - 1) for kind, script in numbered}
        self._kinds = CharacterTable(self._kind)

    def cut(self, text: str) -> Atoms:
        """The atoms of a text whose only white space is spaces and line feeds."""
        codes = code_points(text)
        kinds = self._kinds.of(codes)
        plain = _PLAIN_CODES.of(codes)
        is_inked = kinds != SPACE
        starts_atom = is_inked & ~_continues_atom(codes, plain, kinds)
        starts_address = np.zeros(len(codes), bool)
        if "://" in text or "@" in text or "www." in text:
            for address in _ADDRESS.finditer(text):
                starts_atom[address.start()] = starts_address[address.start()] = True
                starts_atom[address.start() + 1 : address.end()] = False
        (offsets,) = starts_atom.nonzero()
        (letter_starts,) = starts_atom.compress(is_inked).nonzero()
        inked = plain.compress(is_inked)
        letters = Letters(inked, np.diff(letter_starts, append=len(inked)))
        follows_space = ~is_inked.take(offsets - 1, mode="clip")
        return Atoms(
            offsets=offsets,
            kinds=kinds.take(offsets),
            follows_space=follows_space,
            is_address=starts_address.take(offsets),
            letters=letters,
            keys=letters.word_keys(),
        )

    def _kind(self, character: str) -> int:
        """Which of the kinds above a character is."""
        name = category(character)
        if character in " \n":
            return SPACE if character == " " else LINE_END
        if name[0] == "M" or name == "Cf" or ord(character) in _SKIN_TONES:
            return ACCENT
        if name == "Nd" or character == ANY_DIGIT:
            return DIGIT
        if name[0] in "LN" and script_of(character) in self._script_kinds:
            is_numeral = numeric(character, None) is not None
            return NUMERAL if is_numeral else self._script_kinds[script_of(character)]
        if name[0] == "L":
            return CAPITAL if character.isupper() else LETTER
        return PUNCTUATION if name[0] == "P" else SYMBOL


def _continues_atom(codes: Ints, plain: Ints, kinds: Ints) -> Bools:
    """For each character, whether it is in the same atom as the one before it.

    `codes` are the characters, `plain` are their plain forms and `kinds` are their kinds.
    """
    continues = np.zeros(len(codes), bool)
    (accents,) = (kinds == ACCENT).nonzero()
    if len(accents):  # an accent counts as whatever it is written on
        bases = np.arange(len(kinds))
        bases[accents] = 0
        kinds = kinds.take(np.maximum.accumulate(bases))
        continues[accents] = True
        continues[1:] |= (codes[:-1] == _ZERO_WIDTH_JOINER) & (kinds[1:] == SYMBOL)
    is_letter = (kinds == LETTER) | (kinds == CAPITAL)
    is_digit = kinds == DIGIT
    # Digits may follow letters, as in `MP3`. Whether a word ends inside `5km` is left open.
    continues[1:] |= is_letter[:-1] & (is_letter[1:] | is_digit[1:])
    continues[1:] |= is_digit[:-1] & is_digit[1:]
    is_flag_half = (codes >= _FLAG_HALVES.start) & (codes < _FLAG_HALVES.stop)
    continues[1:] |= is_flag_half[:-1] & is_flag_half[1:]
    for is_around, marks in ((is_digit, _INSIDE_NUMBERS), (is_letter, _INSIDE_WORDS)):
        between = (is_around[:-2] & is_around[2:] & (kinds[1:-1] == PUNCTUATION)).nonzero()[0] + 1
        links = between[np.isin(plain.take(between), code_points(marks))]
        continues[links] = continues[links + 1] = True
    continues[1:] &= kinds[:-1] > LINE_END  # an accent may have nothing to be written on
    continues[:1] = False
    return continues


def _plain_code(character: str) -> int:
    """The code under which a character is compared: in lower case, and 0 for any digit."""
    if character.isdecimal() or character == ANY_DIGIT:
        return ord("0")
    return ord(normalise(character).lower()[0]) or 1


_PLAIN_CODES = CharacterTable(_plain_code)
