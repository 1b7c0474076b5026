"""Learns which punctuation a corpus keeps inside its words, as in `U.S.` and `e-mail`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate, chain, pairwise

from hmm_cli.model.token_rules import TokenRules
from hmm_cli.text.forms import EMAIL, HANDLE, URL, normalise, word_class
from hmm_cli.tokenise.pieces import cut_everywhere, fold
from hmm_cli.tokenise.words import is_initials, links, outline, stretches
from hmm_cli.training.cutting.writing import Writing

MIN_VOTES = 3  # different words that it takes to overrule a general rule
ABBREVIATION_SHARE = 0.2  # how common `no.` must be, beside `no`, to be an abbreviation everywhere
_COMMON_MARKS = frozenset(".,;:!?)")


class _Votes:
    """What a corpus's words and chunks show of where it cuts."""

    def __init__(self) -> None:
        # How often each outline that holds punctuation was one word, and how often it was cut up.
        self.kept: Counter[str] = Counter()
        self.cut: Counter[str] = Counter()
        # For each pattern such as `a-a`, and each prefix such as `e-`: was each example one word?
        self.links: defaultdict[str, list[bool]] = defaultdict(list)
        self.prefixes: defaultdict[str, list[bool]] = defaultdict(list)

    def add(self, tokens: Sequence[str], count: int) -> None:
        """Count one token, or several that were written with no space between them."""
        is_one_word = len(tokens) == 1
        pieces, kinds = cut_everywhere("".join(tokens))
        token_ends = set(accumulate(map(len, tokens)))
        is_cut = [end in token_ends for end in accumulate(map(len, pieces))]  # after each piece
        if is_one_word and len(pieces) > 1:
            self.kept[outline(tokens[0])] += count
        for start in range(len(pieces) - 1):
            for end, text in stretches(pieces, start):
                if any(is_cut[start : end - 1]):
                    self.cut[outline(text)] += count
        for first, last, pattern in links(kinds):
            # A cut on one side only marks a clitic. A whole word votes once, as a single token.
            if (is_one_word or all(is_cut[first:last])) and pattern[1] not in "?! ":
                self.links[pattern].append(is_one_word)
                if pattern == "a-a":
                    self.prefixes[fold(pieces[first] + "-")].append(is_one_word)


def with_punctuation(rules: TokenRules, writing: Writing) -> TokenRules:
    """The rules, with what the corpus shows of punctuation inside words."""
    votes = _Votes()
    for word, count in writing.words.items():
        if not word.isalpha() and word_class(word) not in (EMAIL, HANDLE, URL):
            votes.add([word], count)
    for tokens, count in writing.chunks.items():
        word, mark = tokens[0], tokens[-1]
        if len(tokens) == 2 and word.isalpha() and mark in _COMMON_MARKS:
            votes.cut[normalise(word) + mark] += count  # all that `add` would find, much sooner
        else:
            votes.add(tokens, count)

    whole = _whole_words(votes, writing.words)
    joined = {link: _most(own) for link, own in votes.links.items() if len(own) >= MIN_VOTES}
    bound = {}
    if not joined.get("a-a", True):  # hyphens are cut, so any exceptions must be listed
        bound = {
            start: True for start, own in votes.prefixes.items() if sum(own) > 1 and _most(own)
        }
    before_number = _before_number(writing, whole)
    return rules._replace(whole=whole, links=joined, bound=bound, before_number=before_number)


def _whole_words(votes: _Votes, words: Counter[str]) -> dict[str, bool]:
    """The outlines that are kept whole, and any initials that are not, given the words' counts."""
    whole = {
        text: False
        for text, count in votes.cut.items()
        if is_initials(text) and count >= MIN_VOTES + votes.kept[text]
    }
    for text, count in votes.kept.items():
        without_stop = words[text[:-1]] if text.endswith(".") else 0
        if count > votes.cut[text] and count >= ABBREVIATION_SHARE * without_stop:
            other_cases = (text.lower(), text.upper(), text.capitalize())
            whole |= {other: True for other in other_cases if not words[other.rstrip(".")]}
            whole[text] = True
    return whole


def _before_number(writing: Writing, whole: dict[str, bool]) -> dict[str, bool]:
    """Abbreviations such as `No.`, which are not always `whole` but mostly precede a number."""
    words = writing.words
    doubtful = {word for word in words if word[-1] == "." and word[:-1].isalpha()} - whole.keys()
    holders = (each.words for each in writing.sentences if not doubtful.isdisjoint(each.words))
    neighbours = chain.from_iterable(map(pairwise, holders))
    numbered = Counter(word for word, after in neighbours if word in doubtful and after.isdigit())
    return {word: True for word, count in numbered.items() if count > max(1, words[word] / 2)}


def _most(votes: Sequence[bool]) -> bool:
    """Whether more than half of some votes say yes."""
    return 2 * sum(votes) > len(votes)
