"""What words' spellings say about them, found for a whole batch of words by array operations.

A clue has a *kind*, such as "last 3", a value, such as "ing", and perhaps some states. Those
three are hashed into one 64-bit key. Every word has one key for each entry of `KINDS`, which is 0
if that kind of clue does not apply to the word. The kinds fall into five groups:

    letters     "barking" ends in "ing"
    affixes     "barking" is "ing" after a known word that is usually a verb
    compounds   the last part of "sea-dog" is usually a noun
    shapes      "Falcon900" has the shape "Xxd"
    other case  "Bark" is in the corpus as "bark", which is a noun or a verb

A known word's *usual* state is its commonest. Model files hold the keys, so the name of a kind,
its values and the hashing cannot change without a new version of the file format.
"""

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Bools, Ints, Keys, KeyTable, looked_up
from hmm_cli.model.counts import WordCounts
from hmm_cli.model.lexicalised.word_pieces import END, Cutter, LinkCut, Piece
from hmm_cli.text.capitals import RECASINGS, Casing
from hmm_cli.text.letters import CODE_BITS, Letters, Shapes, as_text

LONG = 6  # words of this many letters or more count as equally long
_MIDDLE_LETTERS = 3  # the length of a piece from the middle of a word
_SHORTEST_STEM = 2  # the fewest letters before a suffix that count as a known word
_SHORTEST_ENDING = 3  # the fewest letters after a prefix that count as a known word
_BATCH_WORDS = 2000  # known words hashed at once, so that the same memory serves each batch
_MULTIPLIER = np.uint64(0xA0761D6478BD642F)  # odd, so that multiplying by it loses no bits
_MIXING_SHIFT = np.uint64(29)  # folds high bits into low ones, which multiplying never does


class _LetterKind(NamedTuple):
    """A kind of clue whose value is a piece of the word."""

    name: str
    piece: Piece
    shortest: int = 1  # it applies to words of at least this many letters


class _AffixKind(NamedTuple):
    """A kind of clue whose value is an affix, where the rest of the word is a known word."""

    name: str
    affix: Piece
    rest: Piece
    shortest: int  # it applies to words of at least this many letters


_LETTER_KINDS = [
    *(_LetterKind(f"last {n}", Piece(-n, END)) for n in (1, 2, 3, 4, 5)),
    *(_LetterKind(f"first {n}", Piece(0, n)) for n in (1, 2, 3, 4)),
    # In a language that stacks suffixes, the telling one is seldom the last. These pieces stop
    # n letters before the end. They share a name, so they share their weights too.
    *(
        _LetterKind("holds", Piece(-n - _MIDDLE_LETTERS, -n), shortest=n + _MIDDLE_LETTERS)
        for n in (3, 4, 5, 6)
    ),
]
_SUFFIX_KINDS = [
    _AffixKind("known stem", affix=Piece(-n, END), rest=Piece(0, -n), shortest=n + _SHORTEST_STEM)
    for n in (1, 2, 3, 4)
]
_PREFIX_KINDS = [
    _AffixKind("known ending", affix=Piece(0, n), rest=Piece(n, END), shortest=n + _SHORTEST_ENDING)
    for n in (1, 2, 3)
]
_AFFIX_KINDS = _SUFFIX_KINDS + _PREFIX_KINDS
_COMPOUND_KINDS = {
    "first part": Piece(0, LinkCut.BEFORE_FIRST),
    "last part": Piece(LinkCut.AFTER_LAST, END),
}
_SHAPE_KINDS = ["shape", "starts with", "shape, length"]
_OTHER_CASE_KINDS = ["other case", "other case mostly"]


def _joined_rows(*groups: Sequence[object]) -> list[slice]:
    """Return the rows that each group takes up when all are joined: "ab", "c" give 0:2, 2:3."""
    bounds = accumulate(map(len, groups), initial=0)
    return [slice(start, stop) for start, stop in pairwise(bounds)]


# The rows of a (kinds, words) array of clues.
_KIND_GROUPS = (
    [kind.name for kind in _LETTER_KINDS],
    [kind.name for kind in _AFFIX_KINDS],
    list(_COMPOUND_KINDS),
    _SHAPE_KINDS,
    _OTHER_CASE_KINDS,
)
KINDS = [name for group in _KIND_GROUPS for name in group]
_LETTER_ROWS, _AFFIX_ROWS, _COMPOUND_ROWS, _, _ = _joined_rows(*_KIND_GROUPS)
_ROW_OF = {name: KINDS.index(name) for name in _SHAPE_KINDS + _OTHER_CASE_KINDS}

# The rows of a (pieces, words) array. All the pieces are cut and hashed in one go, and all the
# *inner words*, which are the pieces that may be known words, are looked up in one go.
_LETTER_PIECES = [kind.piece for kind in _LETTER_KINDS]
_AFFIXES = [kind.affix for kind in _AFFIX_KINDS]
_RESTS = [kind.rest for kind in _AFFIX_KINDS]
_PARTS = list(_COMPOUND_KINDS.values())
_INNER_WORDS = _RESTS + _PARTS
_CUTTER = Cutter(_LETTER_PIECES + _AFFIXES + _INNER_WORDS)
_LETTER_SLICE, _AFFIX_SLICE, _INNER_SLICE = _joined_rows(_LETTER_PIECES, _AFFIXES, _INNER_WORDS)
_REST_SLICE, _PART_SLICE = _joined_rows(_RESTS, _PARTS)  # among the inner words

_SHORTEST_FOR_LETTERS = np.array([[kind.shortest] for kind in _LETTER_KINDS])  # (kinds, 1)
_SHORTEST_FOR_AFFIXES = np.array([[kind.shortest] for kind in _AFFIX_KINDS])  # (kinds, 1)


def clue_keys(kinds: Keys, values: Keys, states: Keys) -> Keys:
    """Hash clues into keys, from three arrays that broadcast together.

    `kinds` comes from `kind_keys`. `states` is the sum of the `state_keys` of each clue's states,
    which is 0 for a clue that has none.
    """
    keys: Keys = (kinds + values) * _MULTIPLIER + states
    return keys


def state_keys(count: int) -> Keys:
    """Return a key for each of `count` states, such that different sets have different sums."""
    keys = np.arange(1, count + 1, dtype=np.uint64) * _MULTIPLIER
    keys ^= keys >> _MIXING_SHIFT
    return keys * _MULTIPLIER


def kind_keys(kinds: Sequence[str]) -> Keys:
    """Return a key for each kind of clue, given the kinds' names."""
    return Letters.of(kinds).word_keys() * _MULTIPLIER


class Spellings(NamedTuple):
    """A batch of words, with what every part of the model wants to know of them."""

    lower: list[str]  # each word in lower case
    shapes: Shapes
    # (1 + recasings, words) each word's number in the word counts, or 0 if it is not there:
    # first as it was typed, and then in lower case, capitalised and in capitals.
    numbers: Ints

    @classmethod
    def of(cls, forms: Sequence[str], counts: WordCounts, casing: Casing = RECASINGS) -> Spellings:
        """Make a batch of words that are already in their counted form, and look them up."""
        lower, capitalised, upper = (list(map(recase, forms)) for recase in casing)
        numbers = looked_up(counts.index, chain(forms, lower, capitalised, upper))
        return cls(lower, Shapes.of(forms), numbers.reshape(-1, len(forms)))


class _Clues(NamedTuple):
    """The clues of a batch of words before they are hashed, as three (kinds, words) arrays."""

    values: Keys
    states: Keys  # the sum of the keys of the clue's states
    applies: Bools

    @classmethod
    def blank(cls, word_count: int) -> _Clues:
        """Return clues for this many words that all apply, and have no value or states yet."""
        shape = (len(KINDS), word_count)
        values, states = np.zeros((2, *shape), np.uint64)
        return cls(values, states, np.ones(shape, bool))


class SpellingClues:
    """Finds clues in words themselves, and in the known words inside them."""

    def __init__(self, counts: WordCounts, states: int) -> None:
        """Take the counts of the known words, and the number of states."""
        self._kind_keys = kind_keys(KINDS)[:, None]
        self._known_words = KeyTable(_word_keys(counts.words))

        # By a known word's number, the key of its usual state, and the sum of all its states'
        # keys. Number 0 is any unknown word, which has no states.
        key_of_state = state_keys(states)
        self._usual_state_keys = key_of_state.take(_usual_states(counts, states))
        self._usual_state_keys[0] = 0
        self._all_states_keys = np.zeros_like(self._usual_state_keys)
        np.add.at(self._all_states_keys, counts.owners, key_of_state.take(counts.states))

    def keys(self, words: Spellings) -> Keys:
        """Return the keys of every word's clues, as a (kinds, words) array."""
        letters = Letters.of(words.lower)
        spans = _CUTTER.spans(letters)
        pieces = letters.keys(spans.starts, spans.ends)
        inner_words = self._known_words.numbers(pieces[_INNER_SLICE])

        clues = _Clues.blank(len(words.lower))
        self._add_letters(clues, pieces[_LETTER_SLICE], letters.sizes)
        self._add_affixes(clues, pieces[_AFFIX_SLICE], inner_words[_REST_SLICE], letters.sizes)
        self._add_compounds(clues, inner_words[_PART_SLICE], spans.is_compound)
        self._add_shapes(clues, words.shapes, letters.sizes)
        self._add_other_case(clues, words)

        keys = clue_keys(self._kind_keys, clues.values, clues.states)
        keys *= clues.applies
        return keys

    def describe(self, word: Spellings, known: Sequence[str]) -> list[str]:
        """Put the clues of a batch of one word into English, such as "last 3: ing".

        `known` lists the known words, in the order of their numbers. The result has a line for
        each entry of `KINDS`, whether or not that kind applies to the word.
        """
        (text,) = word.lower
        spans = _CUTTER.spans(Letters.of([text]))
        bounds = zip(spans.starts[:, 0], spans.ends[:, 0], strict=True)
        pieces = [text[start:end] for start, end in bounds]
        inner_words = pieces[_INNER_SLICE]
        values = [
            *pieces[_LETTER_SLICE],
            *_describe_affixes(pieces[_AFFIX_SLICE], inner_words[_REST_SLICE]),
            *inner_words[_PART_SLICE],
            *_describe_shape(word.shapes, len(text)),
            *_describe_other_case(word, known),
        ]
        return [f"{kind}: {value}" for kind, value in zip(KINDS, values, strict=True)]

    def _add_letters(self, clues: _Clues, pieces: Keys, sizes: Ints) -> None:
        """Fill in the clues that are just some of a word's letters.

        `pieces` is the (letter kinds, words) keys of those letters, and `sizes` the words' lengths.
        """
        clues.values[_LETTER_ROWS] = pieces
        clues.applies[_LETTER_ROWS] = sizes >= _SHORTEST_FOR_LETTERS

    def _add_affixes(self, clues: _Clues, affixes: Keys, rests: Ints, sizes: Ints) -> None:
        """Fill in the clues that pair an affix with the usual state of the rest of the word.

        `affixes` holds the affixes' keys, and `rests` the number of each rest as a known word, or
        0. Both are (affix kinds, words). `sizes` holds the words' lengths.
        """
        clues.values[_AFFIX_ROWS] = affixes
        clues.states[_AFFIX_ROWS] = self._usual_state_keys.take(rests)
        clues.applies[_AFFIX_ROWS] = (sizes >= _SHORTEST_FOR_AFFIXES) & (rests > 0)

    def _add_compounds(self, clues: _Clues, parts: Ints, is_compound: Bools) -> None:
        """Fill in the clues that give the usual states of a compound's first and last parts.

        `parts` is (2, words): the number of each part as a known word, or 0. That a part is
        unknown is a clue too.
        """
        clues.states[_COMPOUND_ROWS] = self._usual_state_keys.take(parts)
        clues.applies[_COMPOUND_ROWS] = is_compound

    def _add_shapes(self, clues: _Clues, shapes: Shapes, sizes: Ints) -> None:
        """Fill in the clues that come from words' shapes and from `sizes`, their lengths."""
        clues.values[_ROW_OF["shape"]] = shapes.letters.word_keys()
        clues.values[_ROW_OF["starts with"]] = shapes.categories
        lengths = np.minimum(sizes, LONG)
        clues.values[_ROW_OF["shape, length"]] = shapes.openings * (LONG + 1) + lengths

    def _add_other_case(self, clues: _Clues, words: Spellings) -> None:
        """Fill in the clues that give the states of each word when it has other capitals.

        Their values come from the start of the word's shape, which says how it is cased here.
        """
        other = _other_case(words.numbers)
        openings = words.shapes.openings

        row = _ROW_OF["other case"]  # having no other case is a clue too, so this always applies
        clues.values[row] = openings
        clues.states[row] = self._all_states_keys.take(other)

        row = _ROW_OF["other case mostly"]
        clues.values[row] = openings >> CODE_BITS  # the first character of the shape
        clues.states[row] = self._usual_state_keys.take(other)
        clues.applies[row] = other > 0


def _word_keys(words: Sequence[str]) -> Keys:
    """Return the key of each word of a whole vocabulary."""
    starts = range(0, len(words), _BATCH_WORDS)
    batches = (words[start : start + _BATCH_WORDS] for start in starts)
    return np.concatenate([Letters.of(batch).word_keys() for batch in batches])


def _usual_states(counts: WordCounts, state_count: int) -> Ints:
    """Return each known word's commonest state, by word number. The earliest state wins a tie."""
    # Each count is packed with its state, numbered backwards, so that one maximum finds both.
    last_state = state_count - 1
    packed = counts.counts * state_count + (last_state - counts.states)
    best = np.zeros(len(counts.totals), np.intp)
    np.maximum.at(best, counts.owners, packed)
    return last_state - best % state_count


def _other_case(numbers: Ints) -> Ints:
    """Return, for each word, the number of a known word that differs from it only in capitals.

    `numbers` is `Spellings.numbers`. Lower case is preferred, then a first capital, then all
    capitals. A word that has no other spelling in the corpus gets 0.
    """
    as_typed, recased = numbers[0], numbers[1:]
    lower, capitalised, upper = np.where(recased == as_typed, 0, recased)
    with_capitals = np.where(capitalised, capitalised, upper)
    other: Ints = np.where(lower, lower, with_capitals)
    return other


def _describe_affixes(affixes: Sequence[str], rests: Sequence[str]) -> list[str]:
    """Write how each kind of affix splits one word, such as "bark + ing" or "un + tie"."""
    splits = []
    for kind, affix, rest in zip(_AFFIX_KINDS, affixes, rests, strict=True):
        if kind in _PREFIX_KINDS:
            splits.append(f"{affix} + {rest}")
        else:
            splits.append(f"{rest} + {affix}")
    return splits


def _describe_shape(shapes: Shapes, size: int) -> list[str]:
    """Write the values of one word's shape clues: `Falcon900` has "Xxd", "Lu" and "Xx 6+"."""
    shape = "".join(map(chr, shapes.letters.codes))
    category = as_text(int(shapes.categories[0]))
    opening = as_text(int(shapes.openings[0]))
    length = f"{LONG}+" if size >= LONG else str(size)
    return [shape, category, f"{opening} {length}"]


def _describe_other_case(word: Spellings, known: Sequence[str]) -> list[str]:
    """Write the values of one word's other-case clues: its other spelling in `known`, or "none"."""
    (number,) = _other_case(word.numbers).tolist()
    spelling = known[number - 1] if number else "none"
    return [spelling for _ in _OTHER_CASE_KINDS]
