"""Finds the lemma of one word in one state.

If the corpus had the word in that state, its commonest rule there gives the lemma. Otherwise the
state's known words vote: those that are capitalised like it on the change, and those that end
like it on the swap. A swap counts for much more if it leads to a lemma that the corpus has.
"""

from collections import Counter
from collections.abc import Callable, Container
from functools import cached_property
from itertools import pairwise
from typing import TypeAlias

from hmm_cli.arrays import paired
from hmm_cli.model.lemmas.endings import Ending
from hmm_cli.model.lemmas.rules import (
    LOWER_CASE,
    NO_CHANGE,
    NO_SWAP,
    TITLE_CASE,
    Swap,
    apply_rule,
    parse_rule,
)
from hmm_cli.model.states import States
from hmm_cli.model.tally import Tally
from hmm_cli.text.capitals import RECASINGS, Casing
from hmm_cli.text.forms import form, normalise, word_class

# These three were chosen on the dev sets of five treebanks.
KNOWN_LEMMA = 100  # how much more a swap weighs if it makes a lemma that its tag has had
FEWEST_VOTERS = 300  # features make small states: below this, their first tag's words vote
SPELT_OUT = 4  # a swap that makes a word this many letters longer spells out an abbreviation

_COUNT_BITS = 40  # the room for a count, in a key that sorts by state and then by count

_Style: TypeAlias = tuple[str, bool]  # see `_WordGroup._style`


class Lemmatiser:
    """Gives words their lemmas. Nothing is worked out until a lemma is asked for."""

    def __init__(
        self,
        tally: Tally,
        states: States,
        known: Container[str],
        casing: Casing = RECASINGS,
        respell: Callable[[str], str] = str,
    ) -> None:
        """Take a tally of words, states and rules, the model's states, and the words it knows.

        `respell` gives the spelling under which the model reads a word, if that is not its own.
        """
        self._casing = casing
        self._respell = respell
        self._tally = tally
        self._states = states
        self._known = known
        self._first_tags = states.tagset().ids.tolist()  # each state's tag in the first tag set
        self._tag_groups: dict[int, _WordGroup] = {}  # by first tag, as far as they are built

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

    @cached_property
    def _state_groups(self) -> list["_WordGroup"]:
        """For each state, the words that have had it, each with its commonest rule there."""
        words, states, rules = self._tally.columns
        state_numbers = states.numbered(self._states.index)
        # Counts rise within a state, so a word's commonest rule overwrites its others below.
        order = paired(state_numbers, self._tally.counts, _COUNT_BITS).argsort(kind="stable")
        sorted_words = words[order].tolist()
        sorted_rules = rules[order].tolist()
        bounds = state_numbers[order].searchsorted(range(self._states.count + 1)).tolist()
        groups = []
        for start, end in pairwise(bounds):
            rule_by_word = dict(zip(sorted_words[start:end], sorted_rules[start:end], strict=True))
            groups.append(_WordGroup(rule_by_word, self._known, self._casing))
        return groups

    def _tag_group(self, tag: int) -> "_WordGroup":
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
                self._tag_groups[tag] = _WordGroup(rules, self._known, self._casing)
        return self._tag_groups[tag]


class _WordGroup:
    """The known words of one state, or of one first tag, and what their rules show."""

    def __init__(self, rules: dict[str, str], known: Container[str], casing: Casing) -> None:
        """Take the rule of each word of the group, and all the words that the model knows."""
        self._casing = casing
        self.rules = rules
        self._known = known

    @cached_property
    def lemmas(self) -> set[str]:
        """The lemmas of the group's words."""
        lemmas = set()
        for word, rule in self.rules.items():
            change, swap = parse_rule(rule)
            lemmas.add(apply_rule(word, change, swap))
        return lemmas

    def look_up(self, word: str) -> str:
        """Return the lemma of a word that the group has, perhaps with fewer capitals, or ""."""
        spellings: tuple[str, ...]
        if word.islower():
            spellings = (word,)
        elif word.isupper():
            spellings = (word, self._casing.capitalise(word), self._casing.lower(word))
        else:
            spellings = (word, self._casing.lower(word))
        for spelling in spellings:
            if rule := self.rules.get(spelling):
                change, swap = parse_rule(rule)
                return apply_rule(spelling, change, swap) or spelling
        return ""

    def guess(self, word: str, known_lemmas: Container[str]) -> str:
        """Return the likeliest lemma of a word that the group lacks, or the word if no swap fits.

        A swap weighs its share of the vote, and more if it makes one of `known_lemmas`.
        """
        change = self.change(word)
        if change == LOWER_CASE:  # as this language does it, which the change alone does not know
            word = self._casing.lower(word)
        elif change == TITLE_CASE:
            word = self._casing.capitalise(word)
            change = NO_CHANGE
        best_lemma = word
        best_weight = 0.0
        for swap, share in self._endings.nearest(word.lower()).shares.items():
            if share * KNOWN_LEMMA <= best_weight:
                break  # the shares only fall, so no later swap can win
            if lemma := apply_rule(word, change, swap):
                weight = share * KNOWN_LEMMA if lemma in known_lemmas else share
                if weight > best_weight:
                    best_lemma = lemma
                    best_weight = weight
        return best_lemma

    def change(self, word: str) -> str:
        """Return the commonest change among the group's words that have the style of a word."""
        if word.islower():
            return NO_CHANGE
        return self._change_by_style.get(self._style(word), NO_CHANGE)

    @cached_property
    def _endings(self) -> Ending:
        """The root of the tree of the group's endings."""
        voters = [(word.lower(), parse_rule(rule).swap) for word, rule in self.rules.items()]
        voters = [(word, swap) for word, swap in voters if not _spells_out(swap)]
        return Ending(voters, length=0, prior={NO_SWAP: 1})

    @cached_property
    def _change_by_style(self) -> dict[_Style, str]:
        """The commonest change for each style, among the words that are not in lower case."""
        votes = Counter(
            (self._style(word), parse_rule(rule).change)
            for word, rule in self.rules.items()
            if not word.islower()
        )
        winners: dict[_Style, str] = {}
        for (style, change), _ in votes.most_common():
            winners.setdefault(style, change)
        return winners

    def _style(self, word: str) -> _Style:
        """Return a word's *style*: the two facts about it that best tell which change it needs.

        The first is how many capitals it has. With none, as in a number, the second is whether it
        has a comma. Otherwise it is whether the model knows the word in lower case.
        """
        lower = self._casing.lower(word)
        if lower == word:
            return "no capitals", "," in word
        if word.isupper():
            return "all capitals", lower in self._known
        return "some capitals", lower in self._known


def _spells_out(swap: Swap) -> bool:
    """Whether a swap is an abbreviation's. That `Nov` is `November` says nothing of `Romanov`."""
    cut, add = swap
    return len(add) - len(cut) >= SPELT_OUT
