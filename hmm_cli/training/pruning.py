"""Cuts counts down to what a model keeps.

A word that was seen once keeps its own counts, but loses the record of what lay around it. If what
is left is still over a limit, the rarest entries go. Entries that are equally common stay or go
together, so a model may end well under its limits.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Bools, Floats, Ints, looked_up
from hmm_cli.model.counts import Counts
from hmm_cli.model.lexicalised.contexts import SHAPE
from hmm_cli.model.states import MAX_STATES
from hmm_cli.model.tally import Tally
from hmm_cli.text.labels import Labels

MIN_COUNT = 2  # a word or a pair seen once predicts little, and would let sentences be rebuilt


class Limits(NamedTuple):
    """How large a model may grow. The rarest entries go first."""

    context_cells: int = 10_000_000  # contexts × states: 80 MB when tagging
    pairs: int = 1_000_000
    words: int = 10_000_000
    spelling_weights: int = 10_000_000


def prune(counts: Counts, limits: Limits) -> Counts:
    """The counts without the contexts and pairs that were seen once, and within some limits."""
    keeps_contexts = _keys_that_fit(counts, limits.context_cells)

    def is_kept(keys: Labels) -> Bools:
        """Which items of a column of keys keep their contexts."""
        is_name_kept: Bools = looked_up(keeps_contexts, keys.names).astype(bool)
        return is_name_kept[keys.ids]

    after_keys, _, _ = counts.after.columns
    before_keys, _, _ = counts.before.columns
    left_keys, _, right_keys, _ = counts.pairs.columns
    pairs = counts.pairs.where(is_kept(left_keys) & is_kept(right_keys))
    return replace(
        counts,
        words=commonest_words(counts.words, limits.words),
        after=counts.after.where(is_kept(after_keys)),
        before=counts.before.where(is_kept(before_keys)),
        pairs=pairs.where(pairs.counts >= _threshold(pairs.counts, limits.pairs)),
    )


def commonest_words(word_counts: Tally, room: int) -> Tally:
    """Cut a tally of (word, state) down to its commonest words, if it has more than `room`."""
    totals = word_counts.totals()
    if len(totals) <= room:
        return word_counts
    words, _ = word_counts.columns
    return word_counts.where(totals[words.ids] >= _threshold(totals, room))


def _keys_that_fit(counts: Counts, most_cells: int) -> dict[str, bool]:
    """For each lower-cased word and shape, whether its contexts stay in a table of `most_cells`.

    Shapes always stay, because the words that go fall back on them.
    """
    keys, states, _ = counts.after.columns
    frequencies = counts.after.totals()
    shapes = [i for i, name in enumerate(keys.names) if name.startswith(SHAPE)]
    frequencies[shapes] = np.inf

    # A key has a context for each of its states, and each of those takes up a row of the table.
    _, first_of_context = np.unique(keys.ids * MAX_STATES + states.ids, return_index=True)
    context_keys = keys.ids[first_of_context]
    cells_per_context = len(counts.states) + 1  # one for each state, and one for the boundary
    threshold = _threshold(frequencies[context_keys], most_cells // cells_per_context)
    return dict(zip(keys.names, (frequencies >= threshold).tolist(), strict=True))


def _threshold(frequencies: Floats | Ints, room: int) -> float:
    """The frequency that an entry needs, if at most `room` may stay. It is `MIN_COUNT` or more.

    Frequencies [9, 4, 4, 1] and room for 2 give 5. An infinite frequency takes up no room.
    """
    commonest_first = np.sort(frequencies[frequencies < np.inf])[::-1]
    left_out = commonest_first[room:]
    return max(MIN_COUNT, float(left_out.max(initial=0)) + 1)
