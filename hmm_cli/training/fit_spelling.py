"""Fits the guess at a word's state from its spelling.

The guess is a softmax regression, which `model/lexicalised/spelling.py` describes. Its examples
are the rarer words of a corpus, since they are most like the words that it lacks. Each counts once,
and its right answer is the share of its occurrences that had each state.

Every clue is fitted with a weight for every part of a state, but only the largest weights are kept.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Bools, Floats, Ints, Keys, softmax, sums
from hmm_cli.model.counts import WordCounts
from hmm_cli.model.lexicalised.spelling import WEIGHT_UNIT, SpellingWeights, membership, parts_of
from hmm_cli.model.lexicalised.spelling_clues import SpellingClues, Spellings
from hmm_cli.model.states import States
from hmm_cli.training.adagrad import NO_CLUE, AdaGrad, new_shuffler, shuffled_batches


class Schedule(NamedTuple):
    """How the guess is fitted. The values were chosen on the dev sets of six treebanks."""

    rare: int = 20  # words seen at most this often are the examples
    epochs: int = 3  # passes over the examples
    rate: float = 0.2  # AdaGrad's longest step
    caution: float = 0.1  # AdaGrad's starting sum of squares: a tiny error takes a small step
    dropout: float = 0  # the share of clues hidden at each step, so that the others are learnt too
    most_weights: int = 60_000  # the largest are kept; more would slow every start


# Joined states have more to learn from each word.
JOINED_SCHEDULE = Schedule(rare=50, epochs=6, rate=0.15, caution=0.5, most_weights=200_000)
BATCH_EXAMPLES = 256  # the most that one step learns from
SMALLEST_WEIGHT = 0.12  # dropping smaller ones costs no accuracy
MAX_PARAMETERS = 25_000_000  # 200 MB while fitting; only very large tag sets lose clues to it

EXAMPLES_FOR_PART = 10  # a joined state with this many examples is a part as well as having parts
MOST_STATE_PARTS = 200  # but only the commonest are, since fitting takes time for every part
PRIOR_POWER = 0.75  # a joined state's prior is its number of examples, raised to this power
# A state with no rare words must stay possible, so each state is given some imaginary examples.
EXAMPLES_PER_ROOT = 0.1  # this many times the square root of its count in the corpus
FEWEST_EXAMPLES = 0.01  # and this many more, in case that count is 0

# Gives (words, features) values for some lower-cased words. A *feature* is a clue that comes from
# outside the spelling, and that a word has some amount of.
Features = Callable[[Sequence[str]], Floats]


class _Examples(NamedTuple):
    """The words that the guess is fitted to."""

    clue_rows: Ints  # (examples, kinds of clue) rows of the table of weights, or `NO_CLUE`
    features: Floats  # (examples, features)
    words: WordCounts
    numbers: Ints  # (examples,) their numbers among those words

    def right_answers(self, batch: Ints, state_count: int) -> Floats:
        """The (batch, states) share of each word's occurrences that had each state.

        Those of all the examples at once would take a gigabyte, where there are many states.
        """
        counts = np.zeros((len(batch), state_count), np.float32)
        self.words.add_to(counts, self.numbers.take(batch))
        shares: Floats = counts / counts.sum(axis=1, keepdims=True)
        return shares


def schedule_for(states: States) -> Schedule:
    """The usual schedule for a model with these states, joined or not."""
    return JOINED_SCHEDULE if len(states.tagsets) > 1 else Schedule()


def fit_spelling(
    words: WordCounts,
    states: States,
    features: Features | None = None,
    schedule: Schedule | None = None,
    is_example: Bools | None = None,
) -> tuple[SpellingWeights, Floats]:
    """Fit the guess to the rarer of a corpus's words, along with any further `features` of them.

    `is_example` says, by word number, which words to take for rare. By default their counts say.

    Returns the spelling weights that a model saves, and the (features, parts) weights of the
    features. Both are measured in `WEIGHT_UNIT`.
    """
    schedule = schedule or schedule_for(states)
    is_rare = _is_rare(words, schedule.rare)
    if is_example is not None and is_example.any():
        is_rare = is_example
    (numbers,) = is_rare.nonzero()
    spellings = Spellings.of([words.words[number - 1] for number in numbers.tolist()], words)
    parts, log_priors = _parts_and_priors(words, states, is_rare)
    word_keys = SpellingClues(words, states.count).keys(spellings).T
    keys, clue_rows = _number_clues(word_keys, room=MAX_PARAMETERS // len(parts))
    feature_values: Floats = np.zeros((len(numbers), 0), np.float32)
    if features:
        feature_values = features(spellings.lower)

    examples = _Examples(clue_rows, feature_values, words, numbers)
    weights, feature_weights = _descend(examples, membership(parts, states), log_priors, schedule)

    kept_clues, kept_parts = _is_worth_keeping(weights, schedule.most_weights).nonzero()
    distinct_clues, clue_ids = np.unique(kept_clues, return_inverse=True)
    spelling = SpellingWeights(
        parts=parts,
        priors=_in_units(log_priors),
        keys=keys[distinct_clues],
        clue=clue_ids,
        part=kept_parts,
        weight=_in_units(weights[kept_clues, kept_parts]),
    )
    return spelling, feature_weights / WEIGHT_UNIT


def _is_rare(words: WordCounts, most_seen: int) -> Bools:
    """By word number, whether it was seen at most `most_seen` times, or is among the rarest."""
    is_rare: Bools = words.totals <= max(most_seen, words.totals[1:].min())
    is_rare[0] = False  # a corpus's words are numbered from 1
    return is_rare


def _parts_and_priors(
    words: WordCounts, states: States, is_rare: Bools
) -> tuple[list[str], Floats]:
    """The parts that get weights, and each state's log prior, given which words are the examples.

    A state that is not joined is its own only part, and needs no prior.
    """
    if len(states.tagsets) == 1:
        return states.names, np.zeros(states.count)
    shares = words.counts / words.totals.take(words.owners)
    example_counts = sums(words.states, shares * is_rare.take(words.owners), states.count)
    commonest = (-example_counts).argsort(kind="stable")[:MOST_STATE_PARTS].tolist()
    whole_states = {states.names[i] for i in commonest if example_counts[i] >= EXAMPLES_FOR_PART}
    possible_parts = {part for state in states.names for part in parts_of(state, states)}
    parts = sorted(possible_parts.difference(states.names) | whole_states)
    occurrences = sums(words.states, words.counts, states.count)
    imaginary_examples = EXAMPLES_PER_ROOT * np.sqrt(occurrences) + FEWEST_EXAMPLES
    return parts, PRIOR_POWER * np.log(example_counts + imaginary_examples)


def _number_clues(word_keys: Keys, room: int) -> tuple[Keys, Ints]:
    """Give each of the `room` commonest clues a row in the table of weights.

    `word_keys` is (words, kinds of clue), with 0 where a word has no clue of some kind. Returns the
    keys of rows 1, 2 and so on, and `word_keys` with each key replaced by its row or by `NO_CLUE`.
    """
    keys, key_ids, frequencies = np.unique(word_keys, return_inverse=True, return_counts=True)
    frequencies[keys == 0] = 0
    commonest = (-frequencies).argsort(kind="stable")[:room]
    commonest = commonest[frequencies[commonest] > 0]
    rows = np.full(len(keys), NO_CLUE, np.intp)
    rows[commonest] = np.arange(1, len(commonest) + 1)
    return keys[commonest], rows[key_ids].reshape(word_keys.shape)


def _descend(
    examples: _Examples, has_part: Floats, log_priors: Floats, schedule: Schedule
) -> tuple[Floats, Floats]:
    """Fit (clues, parts) and (features, parts) weights to some examples, a batch at a time.

    `has_part` is (parts, states), with 1 where a state has a part, and `log_priors` is (states,).
    The first result leaves out the blank row, so the clue of row 1 comes first.
    """
    part_count = len(has_part)
    example_count, feature_count = examples.features.shape
    clues = AdaGrad(
        (int(examples.clue_rows.max()) + 1, part_count),
        rate=schedule.rate,
        caution=schedule.caution,
        dtype=np.float32,
        has_blank_row=True,
    )
    features = AdaGrad(
        (feature_count, part_count), rate=schedule.rate, caution=schedule.caution, dtype=np.float32
    )
    log_priors = log_priors.astype(np.float32)
    shuffler = new_shuffler()
    for _ in range(schedule.epochs):
        for batch in shuffled_batches(example_count, BATCH_EXAMPLES, shuffler):
            rows = examples.clue_rows[batch]
            values = examples.features[batch]
            if schedule.dropout:
                is_shown = shuffler.random_sample(rows.shape) > schedule.dropout
                rows = np.where(is_shown, rows, NO_CLUE)
            part_scores = clues.scores(rows) + features.dense_scores(values)
            guesses = softmax(part_scores @ has_part + log_priors)
            # A part's error is the total error of the states that have it.
            errors = (guesses - examples.right_answers(batch, len(log_priors))) @ has_part.T
            clues.step(rows, errors)
            features.dense_step(values, errors)
    # No clue is hidden when the guess is used, so each must weigh less than it did here.
    return clues.weights[1:] * (1 - schedule.dropout), features.weights


def _is_worth_keeping(weights: Floats, room: int) -> Bools:
    """Which of an array's weights are among the `room` largest, and above `SMALLEST_WEIGHT`."""
    sizes = np.abs(weights)
    smallest_first = np.sort(sizes[sizes >= SMALLEST_WEIGHT])
    left_out = smallest_first[:-room]
    is_kept: Bools = sizes > left_out.max(initial=SMALLEST_WEIGHT)
    return is_kept


def _in_units(weights: Floats) -> Ints:
    """Round weights to whole numbers of `WEIGHT_UNIT`, which is how a model holds them."""
    units: Floats = np.rint(weights / WEIGHT_UNIT)
    return units.astype(np.intp)
