"""Baum-Welch, which improves a classroom model's tables with untagged text.

With tags, training would count transitions and emissions, and divide. Without them, each iteration
counts what the current tables *expect*: every arc and cell of the lattice counts as much as the
probability that the true path takes it. Dividing those counts gives the next iteration's tables.

The boundary is treated as one more state, the last, which emits only the boundary token.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Floats, Ints, log, ranges, sums
from hmm_cli.decode.forward_backward import ForwardBackward
from hmm_cli.decode.lattice import Lattice
from hmm_cli.errors import listed, quote
from hmm_cli.model.classroom import ClassroomModel, HandWrittenModel, TextbookModel, tables_of
from hmm_cli.store.schema import TRAINED_BY
from hmm_cli.text.forms import normalise
from hmm_cli.training.plain_text import Text
from hmm_cli.training.token_stream import BOUNDARY_ID

CONVERGED = 1e-7  # a gain in log-likelihood, for each token, that is too small to go on for
MOST_ITERATIONS = 1000  # if the user gives no number, and the tables never converge
SAME_DECIMALS = 9  # probabilities that agree this far differ only by rounding
LARGEST_TOTAL = 1.001  # emissions that add up to this or more are not a distribution

# The part of a table of emissions that leaves out the boundary's row and its column.
_REAL_EMISSIONS = np.s_[1:, :-1]


class _Matrices(NamedTuple):
    """A number for each transition and each emission: a probability, its log, or a count."""

    transitions: Floats  # (states + 1, states + 1) from the row's state to the column's
    emissions: Floats  # (words + 1, states + 1) in which the first row is the boundary token's


class _Block(NamedTuple):
    """The cells of some sentences. Zeros stay zero, so they are the same at every iteration."""

    widths: Ints  # (tokens,) how many cells each has
    words: Ints  # (cells,) each one's row in the emissions
    states: Ints  # (cells,)


def baum_welch(
    model: ClassroomModel, text: Text, iterations: int | None, report: Callable[[str], None]
) -> HandWrittenModel:
    """Re-estimate a model's tables from a text, in which every sentence must have a path.

    It runs for some `iterations`, or else until it converges. `report` is given each iteration's
    log-likelihood, and any warnings.

    A textbook model's own counts are added to the expected ones at every iteration, so that it
    keeps what its corpus showed. A hand-written model has only the text to go by.
    """
    if isinstance(model, TextbookModel):
        text = Text(text.words.renamed(map(normalise, text.words.names)))
    words = _new_vocabulary(model, text, report)
    probabilities = _starting_probabilities(model, words)
    corpus_counts = _corpus_counts(model, words)
    blocks = _blocks(text, probabilities.emissions)

    last_log_likelihood = -np.inf
    for iteration in range(1, (iterations or MOST_ITERATIONS) + 1):
        log_likelihood, expected = _expected_counts(blocks, probabilities)
        report(f"Iteration {iteration}: log-likelihood {log_likelihood:.4f}")
        counts = _Matrices(
            transitions=expected.transitions + corpus_counts.transitions,
            emissions=expected.emissions + corpus_counts.emissions,
        )
        probabilities = _reestimated(counts, probabilities, model.has_end)
        gain = abs(log_likelihood - last_log_likelihood)
        if not iterations and gain < CONVERGED * len(text.words.ids):
            report("It has converged.")
            break
        last_log_likelihood = log_likelihood

    emissions = probabilities.emissions[_REAL_EMISSIONS]
    if alike := _states_that_emit_alike(emissions, model.states.names):
        report(
            f"The start is symmetric in {' and '.join(alike)}, so nothing can be learnt to tell "
            "them apart: give them different probabilities to start from."
        )
    tables = tables_of(model.states, probabilities.transitions, words, emissions, model.has_end)
    tables = tables._replace(notes={TRAINED_BY: f"Baum-Welch, iterations: {iteration}"})
    return HandWrittenModel(tables, model.rules, list(model.states.tagsets))


def _new_vocabulary(model: ClassroomModel, text: Text, report: Callable[[str], None]) -> list[str]:
    """The words that the new tables will have, starting with the text's, in the order of their ids.

    A textbook model also keeps the words that only its corpus had. A hand-written model loses the
    words that the text lacks, and `report` is told so.
    """
    words = list(text.words.names[BOUNDARY_ID + 1 :])
    in_text = set(map(normalise, text.words.names))
    absent = [word for word in model.vocabulary() if normalise(word) not in in_text]
    if isinstance(model, TextbookModel):
        return words + absent
    if absent:
        report(
            f"The text never has {listed(map(quote, absent))}, so the new tables give "
            f"{'it' if len(absent) == 1 else 'them'} a probability of 0."
        )
    return words


def _starting_probabilities(model: ClassroomModel, words: Sequence[str]) -> _Matrices:
    """A model's transitions, and its emissions of the boundary token and then of some words."""
    emissions = np.zeros((len(words) + 1, model.states.count + 1))
    emissions[BOUNDARY_ID, model.states.boundary] = 1
    emissions[_REAL_EMISSIONS] = model.emissions(words, {})
    return _Matrices(transitions=model.transitions, emissions=emissions)


def _corpus_counts(model: ClassroomModel, words: Sequence[str]) -> _Matrices:
    """A textbook model's smoothed counts of transitions and of some words. Other models have 0."""
    transitions: Floats = np.zeros_like(model.transitions)
    emissions = np.zeros((len(words) + 1, model.states.count + 1))
    if isinstance(model, TextbookModel):
        transitions, word_counts = model.smoothed_counts(words)
        emissions[_REAL_EMISSIONS] = word_counts
    return _Matrices(transitions=transitions, emissions=emissions)


def _blocks(text: Text, emissions: Floats) -> list[_Block]:
    """Cut a text into blocks, giving each token a cell for every state that can emit its word."""
    # These two list every possible emission, word by word.
    words, states = emissions.nonzero()
    widths = np.bincount(words)
    starts = widths.cumsum() - widths
    blocks = []
    for tokens in text.token_blocks():
        possible, _ = ranges(starts[tokens], widths[tokens])
        blocks.append(_Block(widths=widths[tokens], words=words[possible], states=states[possible]))
    return blocks


def _expected_counts(blocks: Sequence[_Block], probabilities: _Matrices) -> tuple[float, _Matrices]:
    """The log-likelihood of a text's blocks, and how often they should hold each table entry."""
    transitions, emissions = probabilities
    log_transitions = log(transitions)
    log_emissions = log(emissions)
    row_length = len(transitions)  # of both tables, which are counted flat
    log_likelihood = 0.0
    transition_counts = np.zeros(transitions.size)
    emission_counts = np.zeros(emissions.size)
    for block in blocks:
        cell_emissions = block.words * row_length + block.states
        lattice = _lattice(block, log_transitions, log_emissions.take(cell_emissions))
        paths = ForwardBackward(lattice)
        log_likelihood += paths.log_forward()[-1]
        for source, target, posteriors in paths.arc_posteriors():
            arc_transitions = _transitions_of(block, source, target, row_length)
            transition_counts += sums(arc_transitions, posteriors, transitions.size)
        emission_counts += sums(cell_emissions, paths.posteriors(), emissions.size)
    return log_likelihood, _Matrices(
        transitions=transition_counts.reshape(transitions.shape),
        emissions=emission_counts.reshape(emissions.shape),
    )


def _lattice(block: _Block, log_transitions: Floats, log_cell_emissions: Floats) -> Lattice:
    """A block's lattice, given the table of log transitions and each cell's log emission."""

    def log_weights(source: Ints, target: Ints) -> Floats:
        """The log of transition × emission, for arcs from some cells to others."""
        arc_transitions = _transitions_of(block, source, target, len(log_transitions))
        return log_transitions.take(arc_transitions) + log_cell_emissions.take(target)

    return Lattice(block.widths, log_weights)


def _transitions_of(block: _Block, source: Ints, target: Ints, row_length: int) -> Ints:
    """Where the arcs from some of a block's cells to others lie in a flat table of transitions."""
    return block.states.take(source) * row_length + block.states.take(target)


def _reestimated(counts: _Matrices, old: _Matrices, has_end: bool) -> _Matrices:
    """Divide counts into probabilities. Those that the counts say nothing of stay as in `old`.

    Unless the model `has_end`, ending a sentence is not an outcome, so the last column stays too.
    """
    outcomes = slice(None) if has_end else slice(-1)
    transitions = old.transitions.copy()
    transitions[:, outcomes] = _divided(counts.transitions[:, outcomes], transitions[:, outcomes])
    emissions = _divided(counts.emissions.T, old.emissions.T).T
    return _Matrices(transitions=transitions, emissions=emissions)


def _divided(counts: Floats, old: Floats) -> Floats:
    """Divide each row of (states, outcomes) counts by its total. An empty row stays as in `old`."""
    totals = counts.sum(axis=1, keepdims=True)
    is_visited = totals > 0
    return np.where(is_visited, counts / np.where(is_visited, totals, 1), old)


def _states_that_emit_alike(emissions: Floats, names: Sequence[str]) -> list[str]:
    """The names of the first group of states whose (words, states) emissions are equal, if any.

    A state is passed over if it emits only one word, or if its emissions are not a distribution.
    """
    groups: dict[bytes, list[str]] = {}
    for name, column in zip(names, emissions.T.round(SAME_DECIMALS), strict=True):
        if np.count_nonzero(column) > 1 and column.sum() < LARGEST_TOTAL:
            groups.setdefault(column.tobytes(), []).append(name)
    for group in groups.values():
        if len(group) > 1:
            return group
    return []
