"""Chooses each word's candidates: the few states that are likely enough to enter the lattice.

A state's *strength* is its odds divided by those of the word's likeliest state. A candidate must
be strong enough, and among the word's few strongest. Every other state has emission 0. That is
part of the model, so decoding stays exact.
"""

from collections.abc import Mapping

import numpy as np

from hmm_cli.arrays import Floats, Ints
from hmm_cli.model.states import Restriction

_FULL_STRENGTH = 1  # the strength of a word's likeliest state
_GUARANTEED = 2  # more than any real strength: it marks a state that must be a candidate
_WORD_SPACING = 4.0  # more than `_GUARANTEED`, so that no strength outweighs a word's number


def choose_candidates(
    odds: Floats, allowed: Mapping[int, Restriction], *, ratio: int, limit: int
) -> tuple[Ints, Ints]:
    """Return the word and the state of every candidate, in order of word and then of state.

    `odds` is (words, states), and `allowed` restricts some words, by their row. A word keeps up
    to `limit` states, none of which is more than `ratio` times less likely than its best. A
    restricted word also keeps the best state of every allowed tag, however many that makes.

    With a ratio of 10, the odds [[8, 0.1, 2], [0.1, 5, 0.1]] give [0, 0, 1] and [0, 2, 1].
    """
    strength_table = _strengths(odds, allowed)
    (strong_enough,) = (strength_table >= 1 / ratio).reshape(-1).nonzero()
    owners, states = np.divmod(strong_enough, odds.shape[1])
    strengths = strength_table.take(strong_enough)

    surplus = _beyond_limit(owners, strengths, limit)
    stays = np.ones(len(owners), bool)
    stays[surplus] = strengths.take(surplus) > _FULL_STRENGTH  # only the guaranteed ones
    return owners[stays], states[stays]


def _strengths(odds: Floats, allowed: Mapping[int, Restriction]) -> Floats:
    """Turn (words, states) odds into strengths, in an array of the same shape.

    For a word that `allowed` restricts, each allowed tag is judged by itself: its best state is
    guaranteed, and its other states are measured against that one. Forbidden states get 0.
    """
    strengths: Floats = odds / odds.max(axis=1, keepdims=True)
    for word, restriction in allowed.items():
        strengths[word] = 0
        for tag_states in map(list, restriction):
            tag_odds = odds[word, tag_states]
            strengths[word, tag_states] = tag_odds / tag_odds.max()
            strengths[word, tag_states[tag_odds.argmax()]] = _GUARANTEED
    return strengths


def _beyond_limit(owners: Ints, strengths: Floats, limit: int) -> Ints:
    """Return the indexes of the items that are not among the `limit` strongest of their word.

    `owners` gives each item's word, in rising order, and the earlier item wins a tie. With a limit
    of 2, the owners [0, 0, 0, 1] and the strengths [0.5, 0.2, 1, 1] give [1].

    This runs for every new word, so one sort ranks the items of all the words at once.
    """
    # The sort is by word and then by falling strength, so `owners` describes its result too.
    ranked = (owners * _WORD_SPACING - strengths).argsort(kind="stable")
    # An item is surplus if the one ranked `limit` ahead of it belongs to the same word.
    is_surplus = owners[limit:] == owners[:-limit]
    surplus: Ints = ranked[limit:][is_surplus]
    return surplus
