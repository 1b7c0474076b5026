"""Finds a language's *core*: the states of which nearly every sentence holds at least one.

In many languages these are the finite verbs. Sentence clues use the core to notice that
`The dog barks.` would lack a verb if `barks` were a noun.

Any set of common states is in most sentences, just by chance. So a set is judged by its *excess*:
the share of sentences that hold one of its states, less the share that would if states were dealt
to words at random. The core is grown a state at a time, for as long as its excess keeps rising.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Floats
from hmm_cli.model.states import States
from hmm_cli.text.corpus import TaggedSentence

# These were chosen on the dev sets of six treebanks.
MOST_SENTENCES = 20_000  # a larger corpus is sampled, to bound time and memory
LONGEST_SENTENCE = 12  # words: longer sentences hold every state
SMALLEST_GAIN = 0.01  # what a state must add to the excess, to join the core
SEEDS = 5  # a core is grown from each of this many states, since the best alone may lead nowhere


class _Core(NamedTuple):
    """A set of states that might be the core. The one with the greater excess sorts last."""

    excess: float
    states: list[int]


def core_states(sentences: Sequence[TaggedSentence], states: States) -> list[str]:
    """The names of the states of which sentences hold one far more often than chance would have."""
    sample = _Sample(_short_sentences(sentences), states)
    excess_alone = sample.excesses([])
    seeds = (-excess_alone).argsort(kind="stable")[:SEEDS].tolist()
    best = max(sample.grown(_Core(float(excess_alone[seed]), [seed])) for seed in seeds)
    return [states.names[state] for state in sorted(best.states)]


def _short_sentences(sentences: Sequence[TaggedSentence]) -> Sequence[TaggedSentence]:
    """An even sample of the short sentences that end in punctuation, or of all if there are none.

    A sentence that does not end in punctuation is often a heading, which needs no verb.
    """
    suitable = [
        sentence
        for sentence in sentences
        if len(sentence.words) <= LONGEST_SENTENCE and not sentence.words[-1].isalnum()
    ]
    chosen = suitable or sentences
    stride = len(chosen) // MOST_SENTENCES + 1
    return chosen[::stride]


class _Sample:
    """Which states each of some sentences holds, counting only the words that end in a letter."""

    def __init__(self, sentences: Sequence[TaggedSentence], states: States) -> None:
        counts = np.zeros((len(sentences), states.count), np.float32)
        for sentence_counts, sentence in zip(counts, sentences, strict=True):
            for word, tag in zip(sentence.words, sentence.tags, strict=True):
                if tag and word[-1].isalpha():
                    sentence_counts[states.index[tag]] += 1
        self._holds = counts > 0  # (sentences, states)
        self._shares = counts.sum(axis=0) / max(int(counts.sum()), 1)  # (states,) of all the words
        self._lengths, self._sentences_of_length = np.unique(counts.sum(axis=1), return_counts=True)

    def excesses(self, core: list[int]) -> Floats:
        """For each state, the excess that a core would have with it. Its own states get -inf."""
        lacks_core = ~self._holds[:, core].any(axis=1)
        really_lacking = (~self._holds[lacks_core]).sum(axis=0)

        # By chance, a sentence of n words lacks the states if each of its n words misses them.
        word_misses = np.maximum(1 - self._shares[core].sum() - self._shares, 0)
        sentence_misses = word_misses[:, None] ** self._lengths  # (states, lengths)
        lacking_by_chance = sentence_misses @ self._sentences_of_length

        excesses: Floats = (lacking_by_chance - really_lacking) / len(self._holds)
        excesses[core] = -np.inf
        return excesses

    def grown(self, core: _Core) -> _Core:
        """Add the best state to a core again and again, until none gains `SMALLEST_GAIN`."""
        while True:
            excesses = self.excesses(core.states)
            best = int(excesses.argmax())
            if excesses[best] < core.excess + SMALLEST_GAIN:
                return core
            core = _Core(float(excesses[best]), [*core.states, best])
