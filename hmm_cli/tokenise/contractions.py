"""Splits a written token into its words: contractions such as `du`, and clitics such as `l'`.

Most of that is looked up. Two questions are a yes or no from fitted clues instead: whether a
contraction that is also a word, such as French `des`, is split where it stands, and whether a new
word has a clitic that no mark sets off, as Spanish `venderla` has and `envase` has not.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from hmm_cli.model.token_rules import TokenRules
from hmm_cli.text.forms import form
from hmm_cli.tokenise.chunks import WrittenToken
from hmm_cli.tokenise.decisions import Vocabulary, case_of, score
from hmm_cli.tokenise.pieces import fold
from hmm_cli.tokenise.words import outline

MOST_CLITICS = 6  # on one token
SHORTEST_HOST = 2  # letters that must be left when an unmarked clitic is taken off
LONG_HOST = 7  # hosts of this many letters or more count as equally long
REMEMBERED_TAGS = 50_000
ENDING_SIZES = (1, 2, 3, 4)  # how many of a neighbour's last letters make a clue
HOST_GOES_ON = "-"  # starts the first item of an ending, which finishes the host's spelling


class Neighbours(NamedTuple):
    """The words around a token. One that would lie outside the sentence is an empty string."""

    earlier: str
    before: str
    after: str

    @classmethod
    def of(cls, words: Sequence[str], start: int, end: int) -> Neighbours:
        """The neighbours of the token that is made of `words[start:end]`."""
        earlier, before = ["", "", *words[max(start - 2, 0) : start]][-2:]
        return cls(earlier, before, words[end] if end < len(words) else "")


class Split(NamedTuple):
    """One way in which a token could be a host with unmarked clitics."""

    before: list[str]
    host: str
    after: list[str]
    clues: list[str]

    def words(self) -> list[str]:
        """The token's words, if it is split in this way."""
        return [*self.before, self.host, *self.after]


class Contractions:
    """Applies one model's rules."""

    def __init__(self, rules: TokenRules, vocabulary: Vocabulary) -> None:
        self._rules = rules
        self._vocabulary = vocabulary
        self._usual_tag = lru_cache(REMEMBERED_TAGS)(self._look_up_tag)
        # `str.startswith` tries a whole tuple at once, which rules out most tokens quickly.
        self._starts = (*rules.prefixes, *rules.beginnings)
        self._ends = (*rules.suffixes, *rules.endings)
        # A token may be spelt with more characters than its folded form, if they are decomposed.
        self._longest_clitic = 2 * max(map(len, self._starts + self._ends), default=0)

    def expand(self, text: str, depth: int = 0) -> list[WrittenToken]:
        """The tokens and words of some text that has no punctuation around it.

        `l'eau` is two tokens, and `du` is one token of two words. So is the ambiguous `des`.
        """
        folded = fold(text)
        if folded in self._rules.multiwords:
            return [WrittenToken(text, _as_typed(text, self._rules.multiwords[folded].split("\t")))]
        may_have_clitic = folded.endswith(self._ends) or folded.startswith(self._starts)
        if not may_have_clitic or depth == MOST_CLITICS or self._is_one_word(text):
            return [WrittenToken.of(text)]
        return self._without_marked_clitic(text, depth) or [self._without_unmarked_clitics(text)]

    def is_split(self, text: str, neighbours: Neighbours) -> bool:
        """Whether an ambiguous contraction is several words where it stands."""
        return score(self._rules.splitting, self.context_clues(text, neighbours)) > 0

    def context_clues(self, text: str, neighbours: Neighbours) -> list[str]:
        """The clues to whether an ambiguous contraction is split, such as "des after the tag ?"."""
        name = fold(text)
        earlier, before, after = (outline(form(word)).lower() for word in neighbours)
        earlier_tag, tag_before, tag_after = map(self._usual_tag, neighbours)
        clues = [
            name,
            f"{name}; typed with {case_of(text)}",
            f"{name} between the tags {tag_before} and {tag_after}",
            f"{name} after the tags {earlier_tag} and {tag_before}",
        ]
        sides = ("after", before, tag_before), ("before", after, tag_after)
        for side, word, tag in sides:
            clues.append(f"{name} {side} the tag {tag}")
            clues.append(f"{name} {side} the word {word}")
            clues += [f"{name} {side} the ending {word[-size:]}" for size in ENDING_SIZES]
        # Endings that agree, as in `enfants mangent`, hint at the tag of a word that is new.
        for size in ENDING_SIZES:
            clues.append(f"{name} after the endings {earlier[-1:]} and {before[-size:]}")
        return clues

    def may_have_unmarked_clitics(self, text: str) -> bool:
        """Whether a token is new in either letter case, and starts or ends as some clitic does."""
        folded = fold(text)
        if not (folded.startswith(self._starts) or folded.endswith(self._ends)):
            return False
        return text[0].isalpha() and not self._vocabulary.knows(text.lower())

    def splits(self, text: str) -> Iterator[Split]:
        """Each way in which a token could start or end with clitics that the corpus has had."""
        case = case_of(text)
        for size in range(1, min(len(text) - SHORTEST_HOST, self._longest_clitic) + 1):
            beginning = fold(text[:size])
            if beginning in self._rules.beginnings:
                before = self._rules.beginnings[beginning].split("\t")
                host = text[size:]
                clues = self._host_clues(f"{beginning}+", host, host[:3], case)
                yield Split(list(_as_typed(text[:size], before)), host, [], clues)
            ending = fold(text[-size:])
            if ending in self._rules.endings:
                rest_of_host, *after = self._rules.endings[ending].split("\t")
                rest_of_host = rest_of_host.removeprefix(HOST_GOES_ON)
                host = text[:-size] + (rest_of_host.upper() if text.isupper() else rest_of_host)
                clues = self._host_clues(f"+{ending}", host, host[:-4:-1], case)
                yield Split([], host, list(_as_typed(text[-size:], after)), clues)

    def _host_clues(self, clitic: str, host: str, nearest: str, case: str) -> list[str]:
        """The clues to whether a host has a clitic, such as `+la`.

        `nearest` has the host's letters that lie next to the clitic, the nearest first.
        """
        side = "+" if clitic.startswith("+") else "host+"
        tag = self._usual_tag(host)
        clues = [clitic, f"{side} a token with {case}"]
        for name in (side, clitic):
            clues.append(f"{name} host's tag {tag}")
            clues.append(f"{name} host's length {min(len(host), LONG_HOST)}, known: {tag != '?'}")
            clues += [f"{name} beside {nearest[:size].lower()}" for size in (1, 2, 3)]
        return clues

    def _look_up_tag(self, word: str) -> str:
        """A word's usual tag, in either letter case, or `?` if it is new."""
        return self._vocabulary.usual_tag(word) or self._vocabulary.usual_tag(word.lower()) or "?"

    def _is_one_word(self, text: str) -> bool:
        """Whether the corpus has some text as a single word."""
        return self._vocabulary.knows(text) or bool(self._rules.whole.get(outline(text)))

    def _without_marked_clitic(self, text: str, depth: int) -> list[WrittenToken]:
        """A token's parts once its longest marked clitic is taken off, or none if it has none."""
        for size in range(min(len(text) - 1, self._longest_clitic), 0, -1):
            start, end = text[:size], text[-size:]
            if fold(start) in self._rules.prefixes:
                clitic = self.expand(start, MOST_CLITICS)  # Italian's `dell'` is itself two words
                host = self.expand(text[size:], depth + 1)
                return _attached(clitic, host, self._rules.prefixes[fold(start)])
            if fold(end) in self._rules.suffixes:
                host = self.expand(text[:-size], depth + 1)
                return _attached(host, [WrittenToken.of(end)], self._rules.suffixes[fold(end)])
        return []

    def _without_unmarked_clitics(self, text: str) -> WrittenToken:
        """A new token, split in the way whose clues weigh most, if those say yes."""
        best = WrittenToken.of(text)
        best_score = 0.0
        if not self.may_have_unmarked_clitics(text):
            return best
        for split in self.splits(text):
            own_score = score(self._rules.splitting, split.clues)
            if own_score > best_score:
                best = WrittenToken(text, tuple(split.words()))
                best_score = own_score
        return best


def _attached(
    left: list[WrittenToken], right: list[WrittenToken], as_one: bool
) -> list[WrittenToken]:
    """Two lists of tokens as one. If `as_one`, the tokens that meet become a single token."""
    if not as_one:
        return left + right
    merged = WrittenToken(left[-1].text + right[0].text, left[-1].words + right[0].words)
    return [*left[:-1], merged, *right[1:]]


def _as_typed(text: str, words: Sequence[str]) -> tuple[str, ...]:
    """The lower-case words of a contraction, written as the user wrote the contraction.

    If it spells them out, as `Don’t` does, they are cut from the user's own characters. Otherwise
    they get its capitals: `Du` gives `De` and `le`.
    """
    rest = text
    typed = []
    for word in words[:-1]:
        size = next((size for size in range(1, len(rest)) if fold(rest[:size]) == word), 0)
        typed.append(rest[:size])
        rest = rest[size:]
    if all(typed) and fold(rest) == words[-1]:
        return (*typed, rest)
    if text.isupper():
        return tuple(word.upper() for word in words)
    return (words[0].capitalize() if text[0].isupper() else words[0], *words[1:])
