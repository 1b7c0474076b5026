"""Finds new words that have a space in them, for languages such as Vietnamese."""

import numpy as np

from hmm_cli.model.lexicalised.model import LexicalisedModel
from hmm_cli.text.labels import Labels

# Chosen on Vietnamese's dev set.
SPACED_WORDS = 0.1  # the share of a model's words that must hold a space, for this to be tried
BOUND = 0.15  # the share of its halves' uses, as a geometric mean, that a pair must have


def with_phrases(words: Labels, model: LexicalisedModel) -> Labels:
    """A stream of tokens, with neighbours joined where they seldom come apart."""
    if sum(" " in word for word in model.words.words) < SPACED_WORDS * len(model.words.words):
        return words
    lower = words.renamed(map(str.lower, words.names))
    left, right = lower.ids[:-1], lower.ids[1:]
    _, pairs, seen = np.unique(
        left * len(lower.names) + right, return_inverse=True, return_counts=True
    )
    seen, uses = seen[pairs], np.bincount(lower.ids)
    is_plain = np.array([word.isalpha() for word in lower.names])
    strength = seen / np.sqrt(uses[left] * uses[right])
    strength *= is_plain[left] & is_plain[right]
    rivals = np.pad(strength, 1)
    (starts,) = (
        (strength >= BOUND) & (strength > rivals[:-2]) & (strength >= rivals[2:])
    ).nonzero()
    joined = Labels.of(
        list(map("{} {}".format, words[starts].tolist(), words[starts + 1].tolist()))
    )
    merged = words + joined
    merged.ids[starts] = merged.ids[len(words.ids) :]
    return merged[np.delete(np.arange(len(words.ids)), starts + 1)].compacted()
