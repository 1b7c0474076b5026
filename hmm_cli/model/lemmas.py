"""A word's lemma, given its state: looked up, or made by the rules of words that are like it.

A *rule* has a change to the whole word, such as lower-casing it, an ending to cut and one to add.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container
from functools import cache, cached_property
from itertools import takewhile
from operator import eq

from hmm_cli.arrays import paired
from hmm_cli.model.states import States
from hmm_cli.model.tally import Tally
from hmm_cli.text.forms import form, normalise, word_class

# Chosen on the dev sets of five treebanks.
LONGEST_ENDING = 8
BACKOFF = 4.0  # imaginary votes at each length of ending, shared out as at the length before
KNOWN_LEMMA = 100  # how much more a rule weighs if it makes a lemma that its tag has had
ENDINGS_TRIED = 12
FEWEST_VOTERS = 300  # features make small states: below this, their first tag's words vote

_CHANGES: dict[str, Callable[[str], str]] = {
    "": str,
    "lower": str.lower,
    "title": str.capitalize,
    "no commas": lambda word: word.replace(",", ""),
}
_MARK = "\x1f"  # between a rule's three fields: the unit separator

Swap = tuple[str, str]  # an ending to cut, and one to add
_KEEP: Swap = "", ""


def rule_for(word: str, lemma: str) -> str:
    """The rule that keeps most of a word."""
    if word == lemma:
        return _MARK * 2
    kept = {
        name: sum(takewhile(bool, map(eq, change(word), lemma)))
        for name, change in _CHANGES.items()
    }
    name = max(kept, key=kept.__getitem__)
    return _MARK.join((name, _CHANGES[name](word)[kept[name] :].lower(), lemma[kept[name] :]))


def is_rule(text: str) -> bool:
    """Whether a string from a file can be applied."""
    return text.count(_MARK) >= 2 and text.partition(_MARK)[0] in _CHANGES


@cache
def _fields(rule: str) -> tuple[str, Swap]:
    change, cut, add = rule.split(_MARK, 2)
    return change, (cut, add)


def _made(word: str, change: str, swap: Swap) -> str:
    """The lemma that a rule makes of a word, or nothing if the word lacks its ending."""
    word, (cut, add) = _CHANGES[change](word), swap
    if not cut:
        return word + add
    return word[: -len(cut)] + add if word.lower().endswith(cut) else ""


class _Ending:
    """The known words of one state that share their last `size` letters, and their vote."""

    def __init__(self, words: list[tuple[str, Swap]], size: int, prior: dict[Swap, float]) -> None:
        self._words, self._size = words, size
        votes = Counter([swap for _, swap in words])
        shares = {
            swap: (votes[swap] + BACKOFF * prior.get(swap, 0)) / (len(words) + BACKOFF)
            for swap in prior | votes
        }
        ranked = sorted(shares.items(), key=lambda item: -item[1])
        self.shares = dict(ranked[:ENDINGS_TRIED])
        self._settled = len(votes) < 2 and len(words) > BACKOFF
        self._longer: dict[str, _Ending] = {}

    def nearest(self, word: str) -> "_Ending":
        """The longest ending that a lower-cased word shares with any of these words."""
        ending = self
        for letter in word[: -LONGEST_ENDING - 1 : -1]:
            if not (longer := ending._longer.get(letter) or ending._extended(letter)):
                break
            ending = longer
        return ending

    def _extended(self, letter: str) -> "_Ending | None":
        if self._settled or not (words := self._by_letter.get(letter)):
            return None
        self._longer[letter] = _Ending(words, self._size + 1, self.shares)
        return self._longer[letter]

    @cached_property
    def _by_letter(self) -> dict[str, list[tuple[str, Swap]]]:
        groups, place = defaultdict(list), -self._size - 1
        for entry in self._words:
            groups[entry[0][place : place + 1 or None]].append(entry)
        return groups


class _Group:
    """What the words of one state, or of one first tag, show."""

    def __init__(self, rules: dict[str, str], known: Container[str]) -> None:
        self.rules, self._known = rules, known

    @cached_property
    def endings(self) -> _Ending:
        words = [(word.lower(), _fields(rule)[1]) for word, rule in self.rules.items()]
        return _Ending(words, 0, {_KEEP: 1})

    @cached_property
    def lemmas(self) -> set[str]:
        return {_made(word, *_fields(rule)) for word, rule in self.rules.items()}

    def look_up(self, word: str) -> str:
        others = (
            () if word.islower() else (word.capitalize() if word.isupper() else word, word.lower())
        )
        for spelling in (word, *others):
            if rule := self.rules.get(spelling):
                return _made(spelling, *_fields(rule)) or spelling
        return ""

    def change(self, word: str) -> str:
        """What is most often done to words that are written as this one is."""
        return "" if word.islower() else self._changes.get(self._style(word), "")

    @cached_property
    def _changes(self) -> dict[tuple[bool, ...], str]:
        votes = Counter(
            (self._style(w), _fields(rule)[0]) for w, rule in self.rules.items() if not w.islower()
        )
        return dict(reversed([pair for pair, _ in votes.most_common()]))

    def _style(self, word: str) -> tuple[bool, ...]:
        lower = word.lower()
        return ("," in word,) if lower == word else (word.isupper(), lower in self._known)


class Lemmatiser:
    """Nothing is worked out until a lemma is asked for."""

    def __init__(self, tally: Tally, states: States, known: Container[str]) -> None:
        """Take a tally of words, states and rules, and the words that the model knows."""
        self._tally, self._states, self._known = tally, states, known
        self._first_tags = states.tagset().ids.tolist()
        self._by_tag: dict[int, _Group] = {}

    def lemma(self, text: str, state: int) -> str:
        """The lemma of a word in a state."""
        own, word = self._by_state[state], form(text)
        if word != text and word_class(text):  # an address stays, but a number may lose its commas
            return text if text != text.lower() else _made(text, own.change(text), _KEEP)
        if lemma := own.look_up(word):
            return lemma
        wider = self._first_tag(self._first_tags[state])
        if len(own.rules) < FEWEST_VOTERS and "feats" in self._states.tagsets:
            own = wider
            if lemma := own.look_up(word):
                return lemma
        word, lemmas = normalise(text), wider.lemmas
        best, best_weight, change = word, 0.0, own.change(word)
        for swap, share in own.endings.nearest(word.lower()).shares.items():
            if share * KNOWN_LEMMA <= best_weight:
                break
            if lemma := _made(word, change, swap):
                weight = share * (KNOWN_LEMMA if lemma in lemmas else 1)
                if weight > best_weight:
                    best, best_weight = lemma, weight
        return best

    @cached_property
    def _by_state(self) -> list[_Group]:
        """For each state, each word's commonest rule."""
        words, states, rules = self._tally.columns
        numbers = states.numbered(self._states.index)
        order = paired(numbers, self._tally.counts, 40).argsort(kind="stable")  # the last one stays
        ends = numbers[order].searchsorted(range(self._states.boundary + 1)).tolist()
        spelt, ruled = words[order].tolist(), rules[order].tolist()
        own = (slice(*ends[state : state + 2]) for state in range(self._states.boundary))
        return [_Group(dict(zip(spelt[s], ruled[s], strict=True)), self._known) for s in own]

    def _first_tag(self, tag: int) -> _Group:
        if tag not in self._by_tag:
            groups = [
                g for g, first in zip(self._by_state, self._first_tags, strict=True) if first == tag
            ]
            rules = {word: rule for group in groups for word, rule in group.rules.items()}
            self._by_tag[tag] = groups[0] if len(groups) == 1 else _Group(rules, self._known)
        return self._by_tag[tag]
