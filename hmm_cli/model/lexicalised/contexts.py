"""How a word in a given state changes the odds of the states and words on either side of it.

A *context* is a name in one state. Its *name* is a lower-cased word, or a shape that stands in
for rare words. Each context has a row in two tables, `log_next` and `log_previous`, which have a
column for each state and one for the boundary. The first rows of both belong to the *bare*
states, whatever the word, and serve any candidate that has no context.

A candidate carries its *row start*, which is its row × the tables' width. Adding a state to that
gives an index into the flattened table, so weighing an arc takes no multiplication.

With many states the tables are huge, and a short text needs few of their rows. So they are filled a
*page* of rows at a time, when a candidate first needs one.
"""

import math
from collections.abc import Sequence

import numpy as np

from hmm_cli.arrays import Floats, Ints, looked_up
from hmm_cli.errors import quote
from hmm_cli.model.base import Adjustment, Choice
from hmm_cli.model.counts import Counts
from hmm_cli.model.lexicalised.pair_boosts import PairBoosts
from hmm_cli.model.lexicalised.smoothing import Smoothed, SparseCounts
from hmm_cli.model.states import States
from hmm_cli.model.tally import Tally
from hmm_cli.text.forms import form
from hmm_cli.text.labels import Labels
from hmm_cli.text.letters import as_number, as_text

SHAPE = "SHAPE "  # starts the name of a shape, as no lower-cased word does
PAGE_ENTRIES = 1 << 15  # of each table. A page has as many rows as fit.


def shape_name(opening: int) -> str:
    """Return the name that pools rare words, such as "SHAPE Xx", for one of `Shapes.openings`."""
    return SHAPE + as_text(opening)


class Contexts:
    """The tables of a lexicalised model that are indexed by context."""

    width: int  # the number of states, and one more for the boundary
    next_state: Floats  # (width, width) [a, b] is P(b follows | a), whatever the words
    log_next: Floats  # (rows, width) log P(next state | context)
    log_previous: Floats  # (rows, width) log of P(previous state | context) / the bare state's
    pair_boosts: PairBoosts

    def __init__(
        self,
        counts: Counts,
        states: States,
        *,
        backoff: float,
        pair_prior: float,
        state_backoff: float,
    ) -> None:
        """Smooth the counts into tables. The three numbers are the model's `Settings`."""
        self._states = states
        self.width = states.count + 1

        # Names are numbered from 1. Number 0 is any other name, which has no contexts.
        names, name_states, _ = counts.after.columns
        self._name_numbers = {name: number for number, name in enumerate(names.names, 1)}
        self._shape_numbers = _shapes_by_opening(self._name_numbers)
        self._row_table, self._row_states = self._assign_rows(names, name_states)

        # The bare states back off to how common each state is.
        transitions = counts.transition_matrix(states)
        overall = (transitions.sum(axis=0) + 1) / (transitions.sum() + self.width)
        self._bare = _smoothed_transitions(transitions, overall, state_backoff)
        self.next_state = self._bare.shares(0, self.width)
        previous_state = _reversed_transitions(self.next_state, overall)

        # Each context backs off to its bare state.
        self._after = Smoothed(
            self._neighbour_counts(counts.after), self.next_state, self._row_states, backoff
        )
        self._before = Smoothed(
            self._neighbour_counts(counts.before), previous_state, self._row_states, backoff
        )
        row_count = len(self._row_states)
        self.log_next = np.zeros((row_count, self.width), np.float32)
        self.log_previous = np.zeros((row_count, self.width), np.float32)
        self._page_rows = PAGE_ENTRIES // self.width
        self._is_empty = np.ones(row_count // self._page_rows + 1, bool)  # for each page
        self._fill(np.array([states.boundary]))
        self.pair_boosts = self._boosts(counts.pairs, transitions, pair_prior)

    def row_starts(self, lower: Sequence[str], openings: Ints, owners: Ints, states: Ints) -> Ints:
        """Return each candidate's row start: its word's, else its shape's, else its bare state's.

        `lower` and `openings` give each word in lower case, and the opening of its shape. `owners`
        and `states` give each candidate's word and state.
        """
        word_names = looked_up(self._name_numbers, lower)
        shape_names = looked_up(self._shape_numbers, openings.tolist())
        word_rows = self._row_table[word_names.take(owners), states]
        shape_rows = self._row_table[shape_names.take(owners), states]
        fallback_rows = np.where(shape_rows, shape_rows, states)
        rows: Ints = np.where(word_rows, word_rows, fallback_rows)
        self._fill(rows)
        return rows * self.width

    def transition_working(self, previous_state: int, state: int) -> str:
        """Write the arithmetic behind an entry of `next_state`."""
        return self._bare.working(previous_state, state)

    def adjustments(self, previous: Choice, current: Choice) -> list[Adjustment]:
        """Describe how the contexts at the two ends of an arc change its plain probabilities."""
        left_row = previous.context // self.width
        right_row = current.context // self.width
        after = math.exp(self.log_next[left_row, current.state])
        after /= float(self.next_state[previous.state, current.state])
        before = math.exp(self.log_previous[right_row, previous.state])
        return [
            Adjustment("word before", after, self._reason(previous, current, is_after=True)),
            Adjustment("this word", before, self._reason(current, previous, is_after=False)),
            self.pair_boosts.adjustment(previous.context, current.context),
        ]

    def _reason(self, choice: Choice, neighbour: Choice, is_after: bool) -> str:
        """Say how often a candidate's context had a neighbour's state after it, or before it."""
        row = choice.context // self.width
        if self._is_bare(row):
            return ""
        names = [*self._states.names, "the end" if is_after else "the start"]
        count, total = (self._after if is_after else self._before).tally(row, neighbour.state)
        word = choice.word.text.lower()
        own_row = self._row_table[self._name_numbers.get(form(word), 0), choice.state]
        subject = quote(word)
        if row != own_row:
            subject = f"{subject} is too rare to judge by itself. Rare words of its kind"
        side = "came before" if is_after else "came after"
        usual = (self._after if is_after else self._before).backoff(row, neighbour.state)
        return (
            f"As {names[choice.state]}, {subject} {side} {names[neighbour.state]} in {count:,} "
            f"cases out of {total:,}, or {count / max(total, 1):.2%}. For the state as a whole, "
            f"that figure is {usual:.2%}."
        )

    def _fill(self, rows: Ints) -> None:
        """Work out the pages of both tables that hold some rows, unless that has been done."""
        pages = rows // self._page_rows
        for page in set(pages[self._is_empty.take(pages)].tolist()):
            start = page * self._page_rows
            end = start + self._page_rows
            self.log_next[start:end] = np.log(self._after.shares(start, end))
            self.log_previous[start:end] = np.log(self._before.shares(start, end, relative=True))
            self._is_empty[page] = False

    def _is_bare(self, row: int) -> bool:
        """Return whether a row belongs to a bare state, and not to a context."""
        return row < self.width

    def _assign_rows(self, names: Labels, states: Labels) -> tuple[Ints, Ints]:
        """Give a row, after the bare states' rows, to each context in two parallel columns.

        Returns a (names + 1, width) table of each context's row, with 0 where there is no such
        context, and a (rows,) array of each row's state.
        """
        table = np.zeros((len(names.names) + 1, self.width), np.int32)
        table[names.numbered(self._name_numbers), states.numbered(self._states.index)] = 1
        flat_table = table.reshape(-1)
        (contexts,) = flat_table.nonzero()
        flat_table[contexts] = self.width + np.arange(len(contexts))
        row_states = np.concatenate((np.arange(self.width), contexts % self.width))
        return table, row_states

    def _rows_of(self, names: Labels, states: Labels) -> Ints:
        """Return the row of each context in two parallel columns, or 0 if it has none."""
        name_numbers = names.numbered(self._name_numbers)
        flat_indexes = name_numbers * self.width + states.numbered(self._states.index)
        return self._row_table.take(flat_indexes).astype(np.intp)

    def _neighbour_counts(self, tally: Tally) -> SparseCounts:
        """Arrange a tally of (name, state, neighbouring state) by row and neighbouring state.

        The counts of any context that has no row are dropped.
        """
        names, states, neighbours = tally.columns
        rows = self._rows_of(names, states)
        columns = neighbours.numbered(self._states.index)
        if rows.all():  # nothing needs dropping, so nothing needs copying
            return SparseCounts(rows, columns, tally.counts)
        has_row = rows > 0
        return SparseCounts(rows[has_row], columns[has_row], tally.counts[has_row])

    def _boosts(self, pairs: Tally, transitions: Floats, prior: float) -> PairBoosts:
        """Work out the boosts of a tally of pairs, dropping any whose contexts lack a row.

        `transitions[a, b]` is how often state b followed state a.
        """
        names, states, next_names, next_states = pairs.columns
        left_rows = self._rows_of(names, states)
        right_rows = self._rows_of(next_names, next_states)
        has_rows = (left_rows > 0) & (right_rows > 0)
        left_rows, right_rows = left_rows[has_rows], right_rows[has_rows]

        # Of all the steps between the pair's two states, some leave its left context and some
        # arrive at its right one. Chance alone would make this many do both.
        left_states = self._row_states.take(left_rows)
        right_states = self._row_states.take(right_rows)
        steps = np.maximum(transitions[left_states, right_states], 1)
        leaving = self._after.counts(left_rows, right_states)
        arriving = self._before.counts(right_rows, left_states)
        expected = leaving / steps * arriving

        return PairBoosts(
            left=left_rows * self.width,
            right=right_rows * self.width,
            seen=pairs.counts[has_rows],
            expected=expected,
            prior=prior,
        )


def _shapes_by_opening(name_numbers: dict[str, int]) -> dict[int, int]:
    """Index the contexts' names that stand for shapes of rare words, for looking up new words.

    A shape's *opening* is its first two kinds of character, packed into one integer as `Shapes`
    packs them. So {"dog": 1, "SHAPE Xx": 2} gives {the opening of a capitalised word: 2}.
    """
    return {
        as_number(name.removeprefix(SHAPE)): number
        for name, number in name_numbers.items()
        if name.startswith(SHAPE) and name != SHAPE
    }


def _smoothed_transitions(transitions: Floats, overall: Floats, per_outcome: float) -> Smoothed:
    """Smooth a square matrix of transition counts. Every row backs off to the shares `overall`."""
    rows, columns = transitions.nonzero()
    seen = SparseCounts(rows, columns, transitions[rows, columns].astype(np.intp))
    backoff_ids = np.zeros(len(transitions), np.intp)
    return Smoothed(seen, overall[None], backoff_ids, per_outcome)


def _reversed_transitions(next_state: Floats, overall: Floats) -> Floats:
    """Turn P(b follows | a) into P(b came before | a), both at [a, b], by Bayes' rule.

    `overall` is the probability of each state by itself.
    """
    joint = next_state * overall[:, None]
    joint /= joint.sum(axis=0)
    return joint.T
