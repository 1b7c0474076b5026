"""Baum-Welch: count what the model expects untagged text to hold, divide, and repeat."""

from collections.abc import Callable, Sequence
from itertools import count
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

CONVERGED = 1e-7  # a gain in log-likelihood, for each word, that is too small to go on for
MOST_ITERATIONS = 1000


class _Block(NamedTuple):
    """Zeros stay zero, so a block has the same cells at every iteration."""

    widths: Ints
    words: Ints  # of each cell
    states: Ints


def baum_welch(
    model: ClassroomModel, text: Text, iterations: int | None, report: Callable[[str], None]
) -> HandWrittenModel:
    """Re-estimate a model under which every sentence of the text has a path.

    A textbook model's own counts are added to the expected ones at every iteration, so that it
    keeps what its corpus showed. A hand-written model has only the text to go by.
    """
    states = model.states
    forms = text.words.renamed(map(normalise, text.words.names))
    text = Text(forms) if isinstance(model, TextbookModel) else text
    in_text = set(map(normalise, text.words.names))
    absent = [word for word in model.vocabulary() if normalise(word) not in in_text]
    words = list(text.words.names[1:])
    if isinstance(model, TextbookModel):
        words += absent
    elif absent:
        report(
            f"The text never has {listed(map(quote, absent))}, so the new tables give "
            f"{'it' if len(absent) == 1 else 'them'} a probability of 0."
        )
    transitions = model.transitions.copy()
    emissions: Floats = np.zeros((len(words) + 1, states.boundary + 1))  # the boundary emits word 0
    emissions[0, -1], emissions[1:, :-1] = 1, model.emissions(words, {})
    owners, live = emissions.nonzero()
    widths = np.bincount(owners)
    blocks = []
    for tokens in text.token_blocks():
        cells, _ = ranges((widths.cumsum() - widths)[tokens], widths[tokens])
        blocks.append(_Block(widths[tokens], owners[cells], live[cells]))

    counted_steps, counted_emissions = np.zeros_like(transitions), np.zeros_like(emissions)
    if isinstance(model, TextbookModel):
        counted_steps, counted_emissions[1:, :-1] = model.smoothed_counts(words)
    previous = -np.inf
    for iteration in count(1):
        log_likelihood, steps, emitted = _expected(blocks, transitions, emissions)
        report(f"Iteration {iteration}: log-likelihood {log_likelihood:.4f}")
        steps += counted_steps
        emitted += counted_emissions
        outcomes = slice(None if model.has_end else -1)
        transitions[:, outcomes] = _divided(steps[:, outcomes], transitions[:, outcomes])
        emissions = _divided(emitted.T, emissions.T).T
        gain, previous = abs(log_likelihood - previous), log_likelihood
        if not iterations and gain < CONVERGED * len(text.words.ids):
            report("It has converged.")
            break
        if iteration == (iterations or MOST_ITERATIONS):
            break
    if twins := _twins(emissions[1:, :-1], states.names):
        report(
            f"The start is symmetric in {' and '.join(twins)}, so nothing can be learnt to tell "
            "them apart: give them different probabilities to start from."
        )
    tables = tables_of(states, transitions, words, emissions[1:, :-1], model.has_end)
    tables = tables._replace(notes={TRAINED_BY: f"Baum-Welch, iterations: {iteration}"})
    return HandWrittenModel(tables, model.rules, list(states.tagsets))


def _expected(
    blocks: Sequence[_Block], transitions: Floats, emissions: Floats
) -> tuple[float, Floats, Floats]:
    """The text's log-likelihood, and how often each transition and emission is expected in it."""
    log_transitions, log_emissions = log(transitions), log(emissions)
    log_likelihood, steps, emitted = 0.0, np.zeros(transitions.size), np.zeros(emissions.size)
    width = len(transitions)
    for block in blocks:
        places = block.words * width + block.states
        swept = ForwardBackward(_lattice(block, log_transitions, log_emissions.take(places)))
        log_likelihood += swept.log_forward()[-1]
        for source, target, shares in swept.arc_posteriors():
            steps += sums(
                block.states.take(source) * width + block.states.take(target), shares, len(steps)
            )
        emitted += sums(places, swept.posteriors(), len(emitted))
    return log_likelihood, steps.reshape(transitions.shape), emitted.reshape(emissions.shape)


def _lattice(block: _Block, log_transitions: Floats, log_emissions: Floats) -> Lattice:
    def log_weights(source: Ints, target: Ints) -> Floats:
        steps = block.states.take(source) * len(log_transitions) + block.states.take(target)
        return log_transitions.take(steps) + log_emissions.take(target)

    return Lattice(block.widths, log_weights)


def _divided(counts: Floats, old: Floats) -> Floats:
    """Each row over its total. A state that the text never visits keeps its old row."""
    totals = counts.sum(axis=1, keepdims=True)
    return np.where(totals > 0, counts / np.where(totals > 0, totals, 1), old)


def _twins(emissions: Floats, names: Sequence[str]) -> list[str]:
    """The first states that emit alike, among several symbols."""
    alike: dict[bytes, list[str]] = {}
    for name, column in zip(names, emissions.T.round(9), strict=True):
        if np.count_nonzero(column) > 1 and column.sum() < 1.001:
            alike.setdefault(column.tobytes(), []).append(name)
    return next((group for group in alike.values() if len(group) > 1), [])
