"""Counts what a corpus shows of lemmas, as the rules that `model/lemmas/rules.py` describes."""

from collections.abc import Callable

import numpy as np

from hmm_cli.arrays import Bools, Ints, paired
from hmm_cli.model.lemmas import own_rule, rule_for
from hmm_cli.model.tally import Tally
from hmm_cli.text.forms import normalise, word_class
from hmm_cli.text.labels import Labels
from hmm_cli.training.token_stream import TokenStream, is_given

# A typo that was made once may be another word rightly spelt, as `wandering` is for `wondering`.
# And the corpus's sentences could be rebuilt from pairs of words that it has only once.
FEWEST_CASES = 2


def count_lemmas(stream: TokenStream, tokens: Ints) -> tuple[Tally, Tally]:
    """Return the `lemmas` and the `lemmas_by_next` of `Counts`, for some tagged tokens."""
    if stream.lemmas is None:
        return Tally.empty(width=3), Tally.empty(width=4)
    can_count = is_given(stream.lemmas) & _is_public(stream.words) & _is_public(stream.lemmas)
    tokens = tokens[can_count[tokens]]
    columns = (stream.words, stream.states, stream.lemmas)
    is_odd = np.isin(tokens, stream.oddities)
    ordinary = tokens[~is_odd]

    seen = Tally.of(*(column[ordinary] for column in columns))
    odd = Tally.of(*(column[tokens[is_odd]] for column in columns))
    lemmas = _as_rules(seen, rule_for)
    if len(odd):
        lemmas += _as_rules(odd.where(odd.counts >= FEWEST_CASES), own_rule)

    torn = ordinary[_has_rival(*(column[ordinary] for column in columns))]
    next_words = stream.words[torn + 1].compacted()
    next_words = next_words.renamed(normalise(word).lower() for word in next_words.names)
    cases = Tally.of(stream.words[torn], stream.states[torn], next_words, stream.lemmas[torn])
    return lemmas, _as_rules(_exceptions(cases), rule_for)


def _is_public(words: Labels) -> Bools:
    """Which words a model may spell out: not those that it holds as a class, such as `<url>`."""
    is_public: Bools = np.array([not word_class(name) for name in words.names], bool)
    return is_public[words.ids]


def _as_rules(seen: Tally, make_rule: Callable[[str, str], str]) -> Tally:
    """Put rules in place of lemmas, in a tally whose rows run from a word to its lemma."""
    words, *middle, lemmas = seen.columns
    words = words.renamed(map(normalise, words.names))
    lemmas = lemmas.renamed(map(normalise, lemmas.names))
    rules = Labels.of(list(map(make_rule, words.tolist(), lemmas.tolist(), strict=True)))
    return Tally.of(words, *middle, rules, weights=seen.counts)


def _has_rival(words: Labels, states: Labels, lemmas: Labels) -> Bools:
    """For each of some tokens, whether another has the same word and state but another lemma."""
    _, first, groups = np.unique(
        paired(words.ids, states.ids), return_index=True, return_inverse=True
    )
    differs = lemmas.ids != lemmas.ids[first][groups]
    return np.isin(groups, groups[differs])


def _exceptions(cases: Tally) -> Tally:
    """Keep the rows of (word, state, next word, lemma) in which the next word changes the lemma.

    `'s` is usually `be`, so the row that makes it `have` before `been` is kept.
    """
    words, states, next_words, lemmas = cases.columns
    overall = Tally.of(words, states, lemmas, weights=cases.counts).nested()
    repeated = cases.where((cases.counts >= FEWEST_CASES) & _is_public(next_words))
    before_next = repeated.nested()
    is_exception = [
        _commonest(overall[word][state]) != lemma == _commonest(before_next[word][state][next_word])
        for word, state, next_word, lemma, _ in repeated.rows()
    ]
    return repeated.where(np.array(is_exception, bool))


def _commonest(counts: dict[str, int]) -> str:
    """The name that has the highest count."""
    return max(counts, key=lambda name: counts[name])
