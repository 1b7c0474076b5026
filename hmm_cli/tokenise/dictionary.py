"""Finds every known word in a text of atoms, wherever it starts and however they overlap."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Bools, Ints, KeyTable
from hmm_cli.tokenise.atoms import LINE_END, SYMBOL, AtomCutter, Atoms

LONGEST_WORD = 12  # in atoms: a longer word is not looked for
_EVERY_FOLD = -1


class Matches(NamedTuple):
    """For each atom, the length of the longest known word that lies there in each of three ways."""

    starting: Ints
    ending: Ints
    passing: Ints  # over it, starting before it and ending after it


class Dictionary:
    """A model's words, and all their beginnings, in a hash table."""

    def __init__(self, words: Sequence[str], cutter: AtomCutter, folds: Ints | None = None) -> None:
        """Index some words.

        While a segmenter is fitted, `folds` has the part of the corpus that each word came from. A
        word is then unknown in a part if no other has it, just as some words of new text are.
        """
        atoms = cutter.cut("\n".join(words) + "\n")
        is_line_end = atoms.kinds == LINE_END
        (line_ends,) = is_line_end.nonzero()
        firsts = np.append(0, line_ends[:-1] + 1)  # the first atom of each word
        (inside,) = (~is_line_end).nonzero()
        owners = line_ends.searchsorted(inside)
        letters = atoms.letters
        beginnings = letters.keys(letters.starts[firsts[owners]], letters.ends[inside])
        keys, ids = np.unique(beginnings, return_inverse=True)
        self._beginnings = KeyTable(keys)

        # These two go by a beginning's number in that table, which counts from 1.
        is_last = is_line_end[inside + 1]
        numbers = ids[is_last] + 1
        self._is_word = np.zeros(len(keys) + 1, bool)
        self._is_word[numbers] = True
        self._only_fold = np.full(len(keys) + 1, _EVERY_FOLD)
        if folds is not None:
            word_folds = folds[owners[is_last]]
            self._only_fold[numbers] = word_folds
            self._only_fold[numbers[self._only_fold[numbers] != word_folds]] = _EVERY_FOLD

        has_company = (line_ends - firsts > 1)[owners]
        marks = inside[has_company & (atoms.kinds[inside] <= SYMBOL)]
        self._inner_marks = np.unique(atoms.keys[marks])

    def stands_alone(self, atoms: Atoms) -> Bools:
        """For each atom, whether it is a line end, or a mark that no longer word has in it."""
        is_alone: Bools = atoms.kinds <= SYMBOL
        (marks,) = is_alone.nonzero()
        is_alone[marks] = ~np.isin(atoms.keys.take(marks), self._inner_marks)
        return is_alone

    def matches(self, atoms: Atoms, is_cut: Bools, folds: Ints | None = None) -> Matches:
        """Find the known words among some atoms. None may cross a gap that `is_cut`.

        Gap i lies before atom i, and one more lies after the last. `folds` has each atom's part of
        the corpus, while a segmenter is fitted.
        """
        matches = Matches(*np.zeros((3, len(atoms.keys)), np.int8))
        letters = atoms.letters
        firsts = np.arange(len(atoms.keys))  # of the stretches that are still a word's beginning
        for length in range(1, LONGEST_WORD + 1):
            keys = letters.keys(letters.starts.take(firsts), letters.ends.take(firsts + length - 1))
            numbers = self._beginnings.numbers(keys)
            is_word = self._is_word.take(numbers)
            if folds is not None:
                is_word &= self._only_fold.take(numbers) != folds.take(firsts)
            words = firsts.compress(is_word)
            matches.starting[words] = matches.ending[words + length - 1] = length
            for step in range(1, length - 1):
                matches.passing[words + step] = length
            firsts = firsts.compress((numbers > 0) & ~is_cut.take(firsts + length))
            if not len(firsts):
                break
        return matches
