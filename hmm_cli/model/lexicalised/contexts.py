"""How a word in a given state changes the odds of the states and words on either side of it.

A *context* is a key in one state. A key is a lower-cased word, or a shape that stands in for rare
words. Each context has a row in two tables, whose first rows are the bare states', to back off to.
"""

from collections.abc import Sequence

import numpy as np

from hmm_cli.arrays import Floats, Ints, KeyTable, looked_up, paired, sums
from hmm_cli.figures import number
from hmm_cli.model.counts import Counts
from hmm_cli.model.states import States
from hmm_cli.text.labels import Labels
from hmm_cli.text.letters import as_number, as_text

SHAPE = "SHAPE "  # starts the key of a shape, as no lower-cased word does


def shape_key(opening: int) -> str:
    """The key under which rare words are pooled, given the opening of their shape."""
    return SHAPE + as_text(opening)


class Smoothed:
    """Rows of counts, each divided by its total after some imaginary counts have been added.

    The imaginary counts are shared out as a denser row is. Following Witten and Bell, a row gets
    `strength` of them for each different outcome that it has had.
    """

    def __init__(
        self, counts: tuple[Ints, Ints, Ints], backoffs: Floats, choices: Ints, strength: float
    ) -> None:
        """Take (rows, columns, counts) arrays. Row i backs off to `backoffs[choices[i]]`."""
        self._rows, self._columns, self._counts = rows, columns, _ = counts
        self._backoffs, self._choices = backoffs.astype(np.float32), choices
        self._places = rows * backoffs.shape[1] + columns
        self._imaginary = strength * np.maximum(np.bincount(rows, minlength=len(choices)), 1.0)
        self._totals = sums(rows, self._counts, len(choices))

    def shares(self, relative: bool = False) -> Floats:
        """(count + d × backoff) / (total + d), for every row. If `relative`, over the backoff."""
        divisors = self._totals + self._imaginary
        unseen = (self._imaginary / divisors).astype(np.float32)[:, None]
        width = self._backoffs.shape[1]
        rows, columns = self._rows, self._columns
        seen = self._counts / divisors.take(rows)
        if relative:
            table = unseen.repeat(width, axis=1)
            seen /= self._backoffs.take(self._choices.take(rows) * width + columns)
        else:
            table = self._backoffs.take(self._choices, axis=0)
            table *= unseen
        np.add.at(table.reshape(-1), self._places, seen.astype(np.float32))
        return table

    def counts(self, rows: Ints, columns: Ints) -> Ints:
        """The counts at some places."""
        sought = rows * self._backoffs.shape[1] + columns
        if not len(self._places):
            return np.zeros_like(rows)
        order = self._places.argsort(kind="stable")  # which is quick, as they are nearly in order
        nearest = order.take(self._places.take(order).searchsorted(sought), mode="clip")
        counts: Ints = self._counts.take(nearest) * (self._places.take(nearest) == sought)
        return counts

    def working(self, row: int, column: int, relative: bool = False) -> str:
        """The arithmetic behind one of `shares`."""
        count = self._counts[self._places == row * self._backoffs.shape[1] + column].sum()
        imaginary, total = number(self._imaginary[row]), number(self._totals[row])
        backoff = number(self._backoffs[self._choices[row], column])
        share = f"({count} + {imaginary} × {backoff}) / ({total} + {imaginary})"
        return f"{share} / {backoff}" if relative else share


class Contexts:
    """The tables of a lexicalised model that are indexed by context."""

    def __init__(
        self,
        counts: Counts,
        states: States,
        backoff: float,
        pair_prior: float,
        state_backoff: float,
    ) -> None:
        self._states, self._pair_prior = states, pair_prior
        self.width = width = states.boundary + 1
        keys, key_states, _ = counts.after.columns
        self._keys = {key: i for i, key in enumerate(keys.names, 1)}
        self._shapes = {as_number(k[len(SHAPE) :]): i for k, i in self._keys.items() if _pools(k)}
        self._rows = np.zeros((len(keys.names) + 1, width), np.int32)  # 0 where there is none
        self._rows[keys.numbered(self._keys), key_states.numbered(states.index)] = 1
        (contexts,) = self._rows.reshape(-1).nonzero()
        self._rows.reshape(-1)[contexts] = width + np.arange(len(contexts))
        self._row_states = np.concatenate((np.arange(width), contexts % width))

        self.transitions = transitions = counts.transition_matrix(states)
        overall = (transitions.sum(axis=0) + 1) / (transitions.sum() + width)
        seen = transitions.nonzero()
        bare = (seen[0], seen[1], transitions[seen].astype(np.intp))
        self._bare = Smoothed(bare, overall[None], np.zeros(width, np.intp), state_backoff)
        self.next_state = self._bare.shares()  # [a, b] is P(b follows | a)
        joint = self.next_state * overall[:, None]
        previous_state = (joint / joint.sum(axis=0)).T  # [a, b] is P(b came before | a)

        self._after, self._before = (
            Smoothed(
                self._entries(*tally.columns, counts=tally.counts), p, self._row_states, backoff
            )
            for tally, p in (
                (counts.after, self.next_state),
                (counts.before, previous_state.copy()),
            )
        )
        self.log_next = _log_in_place(self._after.shares())  # P(state | the context before it)
        # P(previous state | context) / P(previous state | the context's bare state)
        self.log_previous = _log_in_place(self._before.shares(relative=True))
        self._add_pairs(counts)

    def places(self, lower: Sequence[str], openings: Ints, owners: Ints, states: Ints) -> Ints:
        """Where each candidate's row starts: its word's, else its shape's, else its state's."""
        own = self._rows[looked_up(self._keys, lower).take(owners), states]
        shared = self._rows[looked_up(self._shapes, openings.tolist()).take(owners), states]
        return np.where(own, own, np.where(shared, shared, states)) * self.width

    def add_pair_boosts(self, log_emission: Floats, left: Ints, right: Ints) -> None:
        """Boost each arc whose two contexts were seen together."""
        arcs, pairs = self._pairs.find(paired(left, right))
        np.add.at(log_emission, arcs, self._log_boosts.take(pairs))

    def transition_working(self, left: int, state: int) -> str:
        """The arithmetic behind an entry of `log_next`."""
        row = left // self.width
        return (self._bare if row < self.width else self._after).working(row, state)

    def emission_workings(self, left: int, right: int) -> list[str]:
        """The arithmetic behind an entry of `log_previous`, and behind any pair boost."""
        row, previous = right // self.width, self._row_states[left // self.width]
        factors = [self._before.working(row, previous, relative=True)] * (row >= self.width)
        if pair := self._pairs.numbers(paired(np.array([left]), np.array([right])))[0]:
            seen, expected = self._seen[pair - 1], number(self._expected[pair - 1])
            prior = number(self._pair_prior)
            factors.append(f"({seen} + {prior}) / ({expected} + {prior})")
        return factors

    def _row(self, keys: Labels, states: Labels) -> Ints:
        places = keys.numbered(self._keys) * self.width + states.numbered(self._states.index)
        return self._rows.take(places).astype(np.intp)

    def _entries(self, *columns: Labels, counts: Ints) -> tuple[Ints, Ints, Ints]:
        rows = self._row(columns[0], columns[1])
        kept = slice(None) if rows.all() else rows > 0
        return rows[kept], columns[2].numbered(self._states.index)[kept], counts[kept]

    def _add_pairs(self, counts: Counts) -> None:
        left, right = self._row(*counts.pairs.columns[:2]), self._row(*counts.pairs.columns[2:])
        kept = (left > 0) & (right > 0)
        left, right, self._seen = left[kept], right[kept], counts.pairs.counts[kept]
        first, second = self._row_states.take(left), self._row_states.take(right)
        # How often two words would meet if only their states drew them together.
        leaving, arriving = self._after.counts(left, second), self._before.counts(right, first)
        self._expected = leaving / np.maximum(self.transitions[first, second], 1) * arriving
        boosts = (self._seen + self._pair_prior) / (self._expected + self._pair_prior)
        self._log_boosts = np.log(np.append(1, boosts), dtype=np.float32)
        self._pairs = KeyTable(paired(left * self.width, right * self.width))


def _pools(key: str) -> bool:
    return key.startswith(SHAPE) and key != SHAPE


def _log_in_place(table: Floats) -> Floats:
    return np.log(table, out=table)
