"""Finds the words that spaces do not set off: those of Chinese, or Vietnamese's `học sinh`.

Each atom gets one of four *labels*: it begins a word, is in the middle of one, ends one, or is a
single word. An atom's score for a label is the sum of the fitted weights of its clues, which are
the atoms around it and the known words that lie there. Viterbi then finds the best labels that fit
together: a word that has begun must go on, and one that has ended must not.

A label is just whether there is a cut before the atom and whether there is one after. So the
lattice has a token for each *gap* between atoms, with the cells "joined" and "cut", and its arcs
are the labels. No path has labels that do not fit.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Bools, Floats, Ints, Keys, scatter
from hmm_cli.decode.lattice import Lattice
from hmm_cli.decode.viterbi import viterbi
from hmm_cli.model.token_rules import TokenRules
from hmm_cli.text.letters import code_points
from hmm_cli.tokenise.atoms import KINDS, LETTER, AtomCutter, Atoms
from hmm_cli.tokenise.chunks import HELD_SPACE, NO_SPACE
from hmm_cli.tokenise.dictionary import LONGEST_WORD, Dictionary, Matches

MIDDLE, END, BEGINNING, SINGLE = LABELS = range(4)  # twice the cut before, plus the cut after
REACH = 2  # the furthest neighbour that a clue names
MOST_CLUES = 32  # a clue's row lies up to this far after its slot
BATCH_ATOMS = 1 << 14  # whose clues are worked out at once, to stay in the processor's cache
# With no fitted weights, known words are matched. Two atoms of one must beat two single atoms.
_MATCH_SCORE = 3
_SINGLE_SCORE = 1

_STIR = np.uint64(0xC2B2AE3D27D4EB4F)  # an arbitrary odd number; model files depend on it
_LENGTHS = LONGEST_WORD + 1


class Survey(NamedTuple):
    """What is known of a text before any weights are applied."""

    atoms: Atoms
    is_cut: Bools  # (atoms + 1,) the gaps where a word must end. Gap i lies before atom i.
    matches: Matches


class Surveyor:
    """Surveys text with one model's rules and words."""

    def __init__(self, rules: TokenRules, words: Sequence[str], folds: Ints | None = None) -> None:
        """`folds` is for fitting, and is explained in `Dictionary`."""
        self._rules = rules
        self.cutter = AtomCutter(rules.unspaced_scripts)
        self._dictionary = Dictionary(words, self.cutter, folds)

    def survey(self, atoms: Atoms, folds: Ints | None = None) -> Survey:
        """Find the certain cuts and the known words among the atoms of a `padded` text."""
        may_join = np.zeros(len(atoms.keys), bool)  # each atom to the one before
        if self._rules.unspaced_scripts:
            is_alone = self._dictionary.stands_alone(atoms) | atoms.is_address
            may_join[1:] = ~(atoms.follows_space[1:] | is_alone[1:] | is_alone[:-1])
        if self._rules.spaced_words:
            is_letters = atoms.kinds >= LETTER
            may_join[1:] |= atoms.follows_space[1:] & is_letters[1:] & is_letters[:-1]
        is_cut = np.append(~may_join, True)
        return Survey(atoms, is_cut, self._dictionary.matches(atoms, is_cut, folds))


class Segmenter:
    """Applies one model's weights."""

    def __init__(self, rules: TokenRules, words: Sequence[str]) -> None:
        self._cuts_unspaced = bool(rules.unspaced_scripts)
        self._surveyor = Surveyor(rules, words)
        self._weights = weight_table(rules.segmenter).astype(np.int16)

    def segment(self, text: str) -> str:
        """A text whose only white space is spaces and line feeds, with its words marked.

        A space inside a word becomes `HELD_SPACE`. In a script without spaces, `NO_SPACE` and a
        space are put wherever one word touches the next.
        """
        text = padded(text)
        survey = self._surveyor.survey(self._surveyor.cutter.cut(text))
        is_cut = best_cuts(self._scores(survey), survey.is_cut)[:-1]
        atoms = survey.atoms
        codes = code_points(text).astype("<u4")
        held = atoms.offsets[atoms.follows_space & ~is_cut] - 1
        while len(held):  # a word may hold several spaces in a row
            codes[held] = ord(HELD_SPACE)
            held = held[codes[held - 1] == ord(" ")] - 1
        if self._cuts_unspaced:
            touching = atoms.offsets[is_cut & ~atoms.follows_space]
            touching = touching[(codes[touching] != ord("\n")) & (codes[touching - 1] != ord("\n"))]
            marks = np.tile(code_points(NO_SPACE + " "), len(touching))
            codes = np.insert(codes, touching.repeat(2), marks)
        return _unpadded(codes.tobytes().decode("utf-32-le", "surrogatepass"))

    def _scores(self, survey: Survey) -> Ints:
        """Each atom's score for each label, as an (atoms, labels) array."""
        scores = np.zeros((len(survey.atoms.keys), len(LABELS)), np.int16)
        if len(self._weights) <= MOST_CLUES:
            scores[:, SINGLE] = _SINGLE_SCORE
            scores[survey.matches.starting > 1, BEGINNING] = _MATCH_SCORE
            scores[survey.matches.passing > 0, MIDDLE] = _MATCH_SCORE
            scores[survey.matches.ending > 1, END] = _MATCH_SCORE
            return scores
        for start in range(REACH, len(scores) - REACH, BATCH_ATOMS):
            batch = slice(start, min(start + BATCH_ATOMS, len(scores) - REACH))
            for rows in clue_rows(survey, batch, len(self._weights)):
                scores[batch] += self._weights.take(rows, axis=0)
        return scores


def weight_table(saved: bytes) -> Ints:
    """A model's saved weights, as a (rows, labels) array."""
    whole_rows = len(saved) - len(saved) % len(LABELS)
    return np.frombuffer(saved[:whole_rows], np.int8).reshape(-1, len(LABELS))


def padded(text: str) -> str:
    """A text with enough line ends around each line that no clue can see another line."""
    return f"\n{text}\n".replace("\n", "\n" * REACH)


def _unpadded(text: str) -> str:
    """The text that `padded` was given."""
    return text[REACH:-REACH].replace("\n" * REACH, "\n")


def clue_rows(survey: Survey, batch: slice, table_rows: int) -> Iterator[Ints]:
    """For each clue in turn, the row of a table of weights that each atom of a batch has for it.

    Several clues read the same values at different distances, such as the atom before and the atom
    after. They share one hash, and have neighbouring rows. Model files depend on their order.
    """
    bits = max((table_rows - MOST_CLUES).bit_length() - 1, 1)
    size = batch.stop - batch.start
    number = 0
    for values, distances in _clue_values(survey, slice(batch.start - REACH, batch.stop + REACH)):
        slots = scatter(values + np.uint64(number << 56), bits)
        for distance in distances:
            yield slots[REACH + distance :][:size] + number
            number += 1


def _clue_values(survey: Survey, stretch: slice) -> Iterator[tuple[Keys, Sequence[int]]]:
    """Arrays with a value for each atom of a stretch, and the distances at which clues read them.

    A value that involves other atoms wraps round at the ends of the stretch, where none is read.
    """
    atoms = survey.atoms
    keys = atoms.keys[stretch]
    stirred = keys * _STIR
    next_keys = np.roll(keys, -1)
    keys_after_next = np.roll(keys, -2)
    yield keys, (-2, -1, 0, 1, 2)
    yield stirred + next_keys, (-2, -1, 0, 1)
    yield stirred + keys_after_next, (-1,)  # the atoms on either side

    kinds = (2 * atoms.kinds[stretch] + atoms.follows_space[stretch]).astype(np.uint64)
    three_kinds = _joined([np.roll(kinds, 1), kinds, np.roll(kinds, -1)], 2 * KINDS)
    yield three_kinds, (0,)
    yield _joined([three_kinds, np.roll(kinds, 2), np.roll(kinds, -2)], 2 * KINDS), (0,)
    repeats = (keys == next_keys).astype(np.uint64) * 2 + (keys == keys_after_next)
    yield repeats, (-2, -1, 0)

    starting, ending, passing = (lengths[stretch].astype(np.uint64) for lengths in survey.matches)
    lengths = _joined([starting, ending, passing], _LENGTHS)
    yield lengths, (-1, 0, 1)
    yield _joined([three_kinds, lengths], _LENGTHS**3), (0,)
    yield stirred + lengths, (-1, 0, 1)
    for length in (starting, ending, passing):
        yield stirred + length, (0,)
    yield _joined([ending, starting, np.roll(ending, -1), np.roll(starting, -1)], _LENGTHS), (-1, 0)


def _joined(digits: Sequence[Keys], base: int) -> Keys:
    """Several arrays of numbers below `base` as one: 1, 2 and 3 in base 10 give 123."""
    number = digits[0]
    for digit in digits[1:]:
        number = number * np.uint64(base) + digit
    return number


def best_cuts(scores: Ints, is_cut: Bools) -> Bools:
    """Which gaps are cut on the best path, given (atoms, labels) scores and the gaps that must be.

    Most gaps are settled first: a gap is cut if that gains whatever is done at the gaps on either
    side, and joined if it loses. Such a gap is an anchor, so the decoder has only short runs.
    """
    gains_before = (
        scores[:-1, END] - scores[:-1, MIDDLE],
        scores[:-1, SINGLE] - scores[:-1, BEGINNING],
    )
    gains_after = scores[1:, BEGINNING] - scores[1:, MIDDLE], scores[1:, SINGLE] - scores[1:, END]
    is_cut = is_cut.copy()
    is_cut[1:-1] |= np.minimum(*gains_before) + np.minimum(*gains_after) > 0
    is_open = ~is_cut
    is_open[1:-1] &= np.maximum(*gains_before) + np.maximum(*gains_after) > 0
    if not is_open.any():
        return is_cut

    # Only the open gaps and their neighbours enter the lattice. An arc between two anchors that are
    # not neighbours has some weight or other, which is the same on every path.
    (gaps,) = (is_open | np.roll(is_open, 1) | np.roll(is_open, -1)).nonzero()
    widths = 1 + is_open.take(gaps)
    cell_gaps = gaps.repeat(widths)
    cell_cuts = is_cut.take(cell_gaps)
    cell_cuts[widths.cumsum()[widths == 2] - 1] = True  # an open gap's second cell

    def label_scores(before: Ints, after: Ints) -> Floats:
        labels = 2 * cell_cuts.take(before) + cell_cuts.take(after)
        return scores[cell_gaps.take(before), labels].astype(float)

    is_cut[gaps] = cell_cuts.take(viterbi(Lattice(widths, label_scores)).path)
    return is_cut
