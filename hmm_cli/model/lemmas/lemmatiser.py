"""Finds the lemma of one word in one state.

If the corpus had the word in that state, its commonest rule there gives the lemma, unless the next
word calls for another. Otherwise the state's known words make a guess: see `word_group.py`.
"""

from collections.abc import Callable, Container, Mapping
from functools import cached_property
from itertools import pairwise

import numpy as np

from hmm_cli.arrays import paired
from hmm_cli.model.counts import Counts
from hmm_cli.model.lemmas.rules import NO_SWAP, REPLACE, apply_rule, parse_rule
from hmm_cli.model.lemmas.word_group import WordGroup
from hmm_cli.model.states import States
from hmm_cli.text.capitals import RECASINGS, Casing
from hmm_cli.text.forms import form, normalise, word_class

FEWEST_VOTERS = 300  # features make small states: below this, their first tag's words vote

_COUNT_BITS = 40  # the room for a count, in a key that sorts by state and then by count


class Lemmatiser:
    """Gives words their lemmas. Nothing is worked out until a lemma is asked for."""

    def __init__(
        self,
        counts: Counts,
        states: States,
        known: Container[str],
        casing: Casing = RECASINGS,
        respell: Callable[[str], str] = str,
    ) -> None:
        """Take a model's counts, its states, and the words it knows.

        `respell` gives the spelling under which the model reads a word, if that is not its own.
        """
        self._casing = casing
        self._respell = respell
        self._counts = counts
        self._states = states
        self._known = known
        self._first_tags = states.tagset().ids.tolist()  # each state's tag in the first tag set
        self._tag_groups: dict[int, WordGroup] = {}  # by first tag, as far as they are built

    def lemma(self, text: str, state: int) -> str:
        """Return the lemma of a word, as it was written, in a numbered state."""
        group = self._state_groups[state]
        word = form(text)
        if word != text and word_class(text):
            # An address stays as it is, capitals and all, but a number may lose its commas.
            if text != text.lower():
                return text
            return apply_rule(text, group.change(text), NO_SWAP)
        respelt = self._respell(word)
        if respelt != word:
            text = word = respelt
        if lemma := group.look_up(word):
            return lemma

        tag_group = self._tag_group(self._first_tags[state])
        if len(group.rules) < FEWEST_VOTERS and "feats" in self._states.tagsets:
            group = tag_group
            if lemma := group.look_up(word):
                return lemma
        return group.guess(normalise(text), tag_group.lemmas)

    def by_next_word(self, text: str, state: int) -> Mapping[str, str]:
        """Return the lemmas that a word has in place of its usual one, before certain words.

        For `'s` as an auxiliary that might be {"been": "have", "got": "have"}. For most words it is
        empty. The next words are normalised, and in lower case.
        """
        word = normalise(text)
        return self._exceptions.get((word, state)) or self._exceptions.get(
            (word.lower(), state), {}
        )

    @cached_property
    def _exceptions(self) -> dict[tuple[str, int], dict[str, str]]:
        """The results of `by_next_word`, by word and state."""
        exceptions: dict[tuple[str, int], dict[str, str]] = {}
        for word, state, next_word, rule, _ in self._counts.lemmas_by_next.rows():
            lemmas = exceptions.setdefault((word, self._states.index[state]), {})
            lemmas[next_word] = apply_rule(word, *parse_rule(rule)) or word
        return exceptions

    @cached_property
    def _state_groups(self) -> list[WordGroup]:
        """For each state, the words that have had it, each with its commonest rule there."""
        tally = self._counts.lemmas
        words, states, rules = tally.columns
        state_numbers = states.numbered(self._states.index)
        # Strengths rise within a state, so a word's commonest rule overwrites its others below.
        # In a tie, an ordinary rule beats an own rule.
        is_ordinary = np.array([not rule.startswith(REPLACE) for rule in rules.names])
        strengths = 2 * tally.counts + is_ordinary.take(rules.ids)
        order = paired(state_numbers, strengths, _COUNT_BITS).argsort(kind="stable")
        sorted_words = words[order].tolist()
        sorted_rules = rules[order].tolist()
        bounds = state_numbers[order].searchsorted(range(self._states.count + 1)).tolist()
        groups = []
        for start, end in pairwise(bounds):
            rule_by_word = dict(zip(sorted_words[start:end], sorted_rules[start:end], strict=True))
            groups.append(WordGroup(rule_by_word, self._known, self._casing))
        return groups

    def _tag_group(self, tag: int) -> WordGroup:
        """Return, as one group, the words of all the states that have a numbered first tag."""
        if tag not in self._tag_groups:
            groups = [
                group
                for group, first_tag in zip(self._state_groups, self._first_tags, strict=True)
                if first_tag == tag
            ]
            if len(groups) == 1:
                self._tag_groups[tag] = groups[0]
            else:
                rules: dict[str, str] = {}
                for group in groups:
                    rules.update(group.rules)
                self._tag_groups[tag] = WordGroup(rules, self._known, self._casing)
        return self._tag_groups[tag]
