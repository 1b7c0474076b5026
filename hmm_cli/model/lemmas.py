"""A word's lemma, given its state: looked up, or made by the rule of words that end like it.

A *rule* is a change of case, an ending to cut and an ending to add, written as `lower>ies>y`.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache, cached_property
from itertools import pairwise, takewhile
from operator import eq

from hmm_cli.model.forms import form, normalise, word_class
from hmm_cli.model.states import States
from hmm_cli.model.tally import Tally

# Chosen on the dev sets of five treebanks.
LONGEST_ENDING = 8
BACKOFF = 4.0  # imaginary votes at each length of ending, shared out as at the length before
KNOWN_LEMMA = 100  # how much more a rule weighs if it makes a lemma that the corpus has
RULES_TRIED = 12

_CASES: dict[str, Callable[[str], str]] = {"": str, "lower": str.lower, "title": str.capitalize}
_MARK = "\x1f"  # between a rule's three fields: the unit separator


def rule_for(word: str, lemma: str) -> str:
    """The rule that keeps most of a word."""
    if word == lemma:
        return _MARK * 2
    kept = {name: sum(takewhile(bool, map(eq, case(word), lemma))) for name, case in _CASES.items()}
    name = max(kept, key=kept.__getitem__)
    return _MARK.join((name, _CASES[name](word)[kept[name] :].lower(), lemma[kept[name] :]))


def is_rule(text: str) -> bool:
    """Whether a string from a file can be applied."""
    return text.count(_MARK) >= 2 and text.partition(_MARK)[0] in _CASES


def apply(rule: str, word: str) -> str:
    """The lemma that a rule makes of a word, or nothing if the word lacks its ending."""
    case, cut, add = _fields(rule)
    word = case(word)
    if not cut:
        return word + add
    return word[: -len(cut)] + add if word.lower().endswith(cut) else ""


@cache
def _fields(rule: str) -> tuple[Callable[[str], str], str, str]:
    name, cut, add = rule.split(_MARK, 2)
    return _CASES[name], cut, add


class _Ending:
    """The known words of one state that share their last `size` letters, and their vote."""

    def __init__(self, words: list[tuple[str, str]], size: int, prior: dict[str, float]) -> None:
        self._words, self._size = words, size
        votes = Counter([rule for _, rule in words])
        shares = {
            rule: (votes[rule] + BACKOFF * prior.get(rule, 0)) / (len(words) + BACKOFF)
            for rule in prior | votes
        }
        self.shares = dict(sorted(shares.items(), key=lambda item: -item[1])[:RULES_TRIED])
        self._settled = len(votes) < 2 and len(words) > BACKOFF
        self._longer: dict[str, _Ending] = {}

    def nearest(self, word: str) -> "_Ending":
        """The longest ending that a lower-cased word shares with any of these words."""
        if self._settled or self._size >= min(len(word), LONGEST_ENDING):
            return self
        letter = word[-self._size - 1]
        if letter not in self._longer:
            if not (words := self._by_letter.get(letter)):
                return self
            self._longer[letter] = _Ending(words, self._size + 1, self.shares)
        return self._longer[letter].nearest(word)

    @cached_property
    def _by_letter(self) -> dict[str, list[tuple[str, str]]]:
        groups, place = defaultdict(list), -self._size - 1
        for entry in self._words:
            groups[entry[0][place : place + 1 or None]].append(entry)
        return groups


class Lemmatiser:
    """Nothing is worked out until a lemma is asked for."""

    def __init__(self, tally: Tally, states: States) -> None:
        self._tally, self._states = tally, states
        self._endings: dict[tuple[int, bool], _Ending] = {}

    @classmethod
    def of(cls, tally: Tally, states: States) -> "Lemmatiser | None":
        """One for a tally of words, states and rules, unless it is empty."""
        return cls(tally, states) if len(tally) else None

    def lemma(self, text: str, state: int) -> str:
        """The lemma of a word in a state."""
        rules, word = self._rules[state], form(text)
        if word != text and word_class(text):
            return text
        for spelling in (word, word.lower(), word.capitalize()):
            if rule := rules.get(spelling):
                return apply(rule, spelling) or spelling
        return self._guess(normalise(text), state)

    def _guess(self, word: str, state: int) -> str:
        lower = word.lower()
        key = state, lower == word  # only words with capitals can say what becomes of capitals
        if key not in self._endings:
            known = [(w.lower(), rule, w) for w, rule in self._rules[state].items()]
            alike = [(w, rule) for w, rule, typed in known if (w == typed) == key[1]]
            own_case = [(w, rule) for w, rule, typed in known if w == typed or not key[1]]
            self._endings[key] = _Ending(own_case or alike, 0, {})
        best, best_weight = word, 0.0
        for rule, share in self._endings[key].nearest(lower).shares.items():
            if share * KNOWN_LEMMA <= best_weight:
                break
            lemma = apply(rule, word)
            weight = share * KNOWN_LEMMA if lemma in self._lemmas else share
            if lemma and weight > best_weight:
                best, best_weight = lemma, weight
        return best

    @cached_property
    def _rules(self) -> list[dict[str, str]]:
        """For each state, each word's commonest rule."""
        words, states, rules = self._tally.columns
        numbers = states.numbered(self._states.index)
        order = (numbers << 40 | self._tally.counts).argsort(kind="stable")  # the last one stays
        ends = numbers[order].searchsorted(range(self._states.boundary + 1)).tolist()
        spelt, ruled = words[order].tolist(), rules[order].tolist()
        return [
            dict(zip(spelt[start:end], ruled[start:end], strict=True))
            for start, end in pairwise(ends)
        ]

    @cached_property
    def _lemmas(self) -> set[str]:
        words, _, rules = self._tally.columns
        return set(map(apply, rules.tolist(), words.tolist()))
