"""Learns from plain text: a word's neighbours there improve the guess at its tag, and then the
model's own tags for the text are counted."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import add

import numpy as np

from hmm_cli.arrays import Floats, Ints, looked_up, ranges, sums
from hmm_cli.model.cache import CandidateCache
from hmm_cli.model.counts import Counts
from hmm_cli.model.decoded import DecodedBlock
from hmm_cli.model.forms import form
from hmm_cli.model.letters import Shapes
from hmm_cli.model.lexicalised import LexicalisedModel
from hmm_cli.model.spelling import StateGuesser
from hmm_cli.model.spelling_clues import Spellings
from hmm_cli.model.states import BOUNDARY
from hmm_cli.model.tally import Labels
from hmm_cli.training import supervised
from hmm_cli.training.counting import SHAPE_RARE, Limits, TokenStream, count, prune
from hmm_cli.training.fit_spelling import fit_spelling
from hmm_cli.training.text import Text

# Chosen on the dev sets of six treebanks.
COMMON_NEIGHBOURS = 100  # stand for themselves; others are their shape and last two letters
NEIGHBOURS = 300  # the commonest of both kinds are clues
SCALE = 2.0  # the length of each side's vector of clues
WELL_KNOWN = 20  # a word with this many tagged sightings has little to learn from the text
ROUNDS = 2
LIMITS = Limits(context_cells=2_000_000, pairs=100_000, words=100_000)  # for what the text adds
COUNTED_AT_ONCE = 1_000_000  # tokens, to bound memory


class Neighbours:
    """For each lower-cased word of a text, what lay on its left and on its right."""

    def __init__(self, text: Text, lower: Labels) -> None:
        self._index = {word: i for i, word in enumerate(lower.names)}
        frequency = np.bincount(lower.ids)
        common = {lower.names[i] for i in (-frequency).argsort(kind="stable")[:COMMON_NEIGHBOURS]}
        spelt = [name or " " for name in text.words.names]
        kinds = text.words.renamed(
            word.lower()
            if word.lower() in common or word == " "
            else f"{opening} {word[-2:].lower()}"
            for word, opening in zip(spelt, Shapes.of(spelt).openings.tolist(), strict=True)
        )
        ranks = (-np.bincount(kinds.ids)).argsort(kind="stable").argsort()
        kind = np.minimum(ranks, NEIGHBOURS - 1).take(kinds.ids)
        keys = np.concatenate(
            (
                lower.ids[1:] * 2 * NEIGHBOURS + kind[:-1],
                (lower.ids[:-1] * 2 + 1) * NEIGHBOURS + kind[1:],
            )
        )
        keys, counts = np.unique(keys, return_counts=True)
        values, sides = 1 + np.log(counts), keys // NEIGHBOURS
        self._values = SCALE * values / np.sqrt(1 + sums(sides, values**2)[sides])
        words, self._clues = np.divmod(keys, 2 * NEIGHBOURS)
        self._starts = words.searchsorted(np.arange(len(lower.names) + 2))

        inside = lower.ids[1:][lower.ids[:-1] > 0]  # the words that do not start a sentence
        capitals = np.array([word[0].isupper() for word in spelt])[
            text.words.ids[1:][lower.ids[:-1] > 0]
        ]
        seen = np.bincount(inside, minlength=len(lower.names) + 1) + 0.5
        with_capital = sums(inside, capitals, len(seen))
        self._capitals = np.stack((with_capital, seen - 0.5 - with_capital), axis=1) / seen[:, None]

    def __call__(self, lower: Sequence[str]) -> Floats:
        """The (words, clues) of some words."""
        numbers = looked_up(self._index, lower, missing=len(self._index))
        places, rows = ranges(
            self._starts[numbers], self._starts[numbers + 1] - self._starts[numbers]
        )
        clues = np.zeros((len(lower), 2 * NEIGHBOURS + 2), np.float32)
        clues[rows, self._clues[places]] = self._values[places]
        clues[:, -2:] = self._capitals[numbers]
        return clues


class _InformedGuesser(StateGuesser):
    """The spelling guess, with a word's neighbours as further clues."""

    def __init__(self, model: LexicalisedModel, neighbours: Neighbours) -> None:
        weights, self._neighbour_weights = fit_spelling(model.words, model.states, neighbours)
        super().__init__(weights, model.words, model.states)
        self._neighbours = neighbours

    def part_scores(self, words: Spellings) -> Floats:
        return super().part_scores(words) + self._neighbours(words.lower) @ self._neighbour_weights


def with_text(
    model: LexicalisedModel, text: Text, progress: Callable[[str], None]
) -> LexicalisedModel:
    """The model, with counts from its own tagging of a text."""
    progress("Finding each word's neighbours")
    lower = text.words.renamed(form(word).lower() for word in text.words.names)
    neighbours = Neighbours(text, lower)
    informed = LexicalisedModel(model.parameters, _InformedGuesser(model, neighbours))
    states = _tagged(informed, text, progress)
    progress("Counting the text")
    counts = model.counts + prune(_counted(model, text, lower, states), LIMITS)
    tagsets = model.parameters.tagsets
    if REFIT:
        spelling = supervised.fitted(counts, model.rules, tagsets, Limits()).spelling
    else:
        spelling = model.parameters.spelling
    return LexicalisedModel(
        model.parameters._replace(counts=prune(counts, Limits()), spelling=spelling)
    )


REFIT = True
MODE = 0


def _tagged(model: LexicalisedModel, text: Text, progress: Callable[[str], None]) -> Labels:
    cache, found, done = CandidateCache(model), [], 0
    for sentences in text.sentence_blocks():
        progress(f"Tagging the text: {done / len(text.words.ids):.0%}")
        found.append(DecodedBlock(cache, sentences).states())
        done += len(sentences.picks)
    ids = np.zeros_like(text.words.ids)
    ids[text.words.ids > 0] = np.concatenate(found) + 1
    return Labels([BOUNDARY, *model.states.names], ids)


def _counted(model: LexicalisedModel, text: Text, lower: Labels, states: Labels) -> Counts:
    """Words that the model knows well are left out, so that its own mistakes do not swamp them."""
    known = Labels.of([word.lower() for word in model.words.words])
    tagged = dict(
        zip(known.names, sums(known.ids, model.words.totals[1:]).astype(int).tolist(), strict=True)
    )
    sightings = looked_up(tagged, lower.names)
    weights: Ints = (sightings < WELL_KNOWN).astype(np.intp)[lower.ids]
    is_common = sightings + np.bincount(lower.ids) > SHAPE_RARE
    common = {word for word, flag in zip(lower.names, is_common.tolist(), strict=True) if flag}
    stretches = text.stretches(COUNTED_AT_ONCE)
    counted = (
        count(TokenStream(text.words[s].compacted(), states[s]), weights[s], common)
        for s in stretches
    )
    return reduce(add, counted)
