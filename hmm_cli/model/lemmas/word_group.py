"""Guesses the lemma of a new word from a group of known ones, such as all the plural nouns.

The known words vote: those that are capitalised like the new one on the change, and those that end
like it on the swap. A swap counts for much more if it leads to a lemma that the corpus has.
"""

from collections import Counter
from collections.abc import Container
from functools import cached_property

from hmm_cli.model.lemmas.endings import Ending, Voter
from hmm_cli.model.lemmas.rules import (
    LOWER_CASE,
    NO_CHANGE,
    NO_SWAP,
    REPLACE,
    TITLE_CASE,
    Rule,
    Swap,
    apply_rule,
    parse_rule,
)
from hmm_cli.text.capitals import Casing

KNOWN_LEMMA = 100  # how much more a swap weighs if it makes a known lemma: chosen on dev sets
SPELT_OUT = 4  # a swap that makes a word this many letters longer spells out an abbreviation

type _Style = tuple[str, bool]  # see `WordGroup._style`


class WordGroup:
    """The known words of one state, or of one first tag, and what their rules show."""

    def __init__(self, rules: dict[str, str], known: Container[str], casing: Casing) -> None:
        """Take the rule of each word of the group, and all the words that the model knows."""
        self._casing = casing
        self.rules = rules
        self._known = known

    @cached_property
    def lemmas(self) -> set[str]:
        """The lemmas of the group's words."""
        return {apply_rule(word, change, swap) for word, (change, swap) in self._patterns.items()}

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
                if spelling != word and change == NO_CHANGE and self._keeps_capitals(word):
                    spelling = word  # that the corpus has `becca` does not make `Becca` lose its B
                return apply_rule(spelling, change, swap) or spelling
        return ""

    def _keeps_capitals(self, word: str) -> bool:
        """Whether words like this one mostly keep their capitals. One in all capitals does not."""
        return not word.isupper() and self._change_by_style.get(self._style(word)) == NO_CHANGE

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
        best_lemma = apply_rule(word, change, NO_SWAP)
        best_weight = 0.0
        for swap, share in self._endings.nearest(word.lower()).shares.items():
            if share * KNOWN_LEMMA <= best_weight:
                break  # the shares only fall, so no later swap can win
            lemma = apply_rule(word, change, swap)
            if lemma in known_lemmas and not self._would_double(lemma, word):
                weight = share * KNOWN_LEMMA
            elif swap in self._quirks:
                continue
            else:
                weight = share
            if lemma and weight > best_weight:
                best_lemma = lemma
                best_weight = weight
        return best_lemma

    def change(self, word: str) -> str:
        """Return the commonest change among the group's words that have the style of a word."""
        return self._change_by_style.get(self._style(word), NO_CHANGE)

    def _would_double(self, lemma: str, word: str) -> bool:
        """Whether the group shows that a lemma doubles its last letter before a word's ending.

        Then the lemma cannot make the word: `tap` gives `tapped`, so `taped` is not from `tap`.
        """
        ending = word.lower()[len(lemma) :]
        doubled = lemma + lemma[-1:] + ending
        rule = self._patterns.get(doubled)
        return rule is not None and apply_rule(doubled, *rule) == lemma

    @cached_property
    def _patterns(self) -> dict[str, Rule]:
        """The rules of the words that others may follow, which are all but the own rules."""
        rules = zip(self.rules, map(parse_rule, self.rules.values()), strict=True)
        return {word: rule for word, rule in rules if rule.change != REPLACE}

    @cached_property
    def _voters(self) -> list[Voter]:
        """Each of those words in lower case, with its swap.

        Abbreviations are left out, since many corpora do not mark them.
        """
        voters = [(word.lower(), rule.swap) for word, rule in self._patterns.items()]
        return [
            (word, (cut, add)) for word, (cut, add) in voters if len(add) < len(cut) + SPELT_OUT
        ]

    @cached_property
    def _endings(self) -> Ending:
        """The root of the tree of the group's endings."""
        return Ending(self._voters, length=0, prior={NO_SWAP: 1})

    @cached_property
    def _quirks(self) -> set[Swap]:
        """The swaps that only one word shows. They may not make a lemma that is unknown.

        A language with many endings has many that its corpus shows only once. So a swap is no quirk
        if it shortens the word, and adds only what is usual: an ending that other swaps add too,
        a whole lemma, or the end of what it cut. The last two are what compounds need.
        """
        words_by_swap = Counter(swap for _, swap in set(self._voters))
        swaps_by_addition = Counter(add for _, add in words_by_swap)
        quirks = set()
        for (cut, add), words in words_by_swap.items():
            is_usual = swaps_by_addition[add] > 1 or add in self.lemmas or cut.endswith(add)
            is_joint = not add[:1].isalpha()  # Finnish marks a compound's parts, as in `#kirja`
            is_inflection = (is_usual or is_joint) and sum(map(str.isalpha, add)) < len(cut)
            if words == 1 and not is_inflection:
                quirks.add((cut, add))
        return quirks - {NO_SWAP}

    @cached_property
    def _change_by_style(self) -> dict[_Style, str]:
        """The commonest change for each style of word."""
        votes = Counter((self._style(word), rule.change) for word, rule in self._patterns.items())
        winners: dict[_Style, str] = {}
        for (style, change), _ in votes.most_common():
            winners.setdefault(style, change)
        return winners

    def _style(self, word: str) -> _Style:
        """Return a word's *style*: the two facts about it that best tell which change it needs.

        The first is where it has capitals. The second is mostly whether the model knows the word in
        lower case, but for a number it is whether that has a comma.
        """
        if word.islower():
            return "lower case", True
        lower = self._casing.lower(word)
        if lower == word:
            return "no letters", "," in word
        if word.isupper():
            return "all capitals", lower in self._known
        if word[:2].isupper():
            return "an acronym with an ending", lower in self._known  # as in `CDs`
        return "some capitals", lower in self._known
