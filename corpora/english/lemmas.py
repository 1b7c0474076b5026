"""The bundled model's lemmas: the treebank's, checked against WordNet's and filled out from them.

The teacher gives only states, so most of the model's words have no lemma in the treebank.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from wordnet import INFLECTED, UNINFLECTED, WordNet, spellings

from hmm_cli.model.counts import Counts
from hmm_cli.model.lemmas import Lemmatiser, own_rule, rule_for
from hmm_cli.model.lemmas.rules import LOWER_CASE, NO_SWAP, REPLACE, parse_rule
from hmm_cli.model.states import States
from hmm_cli.model.tally import Tally
from hmm_cli.text.corpus import Corpus, TaggedSentence
from hmm_cli.text.labels import Labels
from hmm_cli.training.counting import count_textbook
from hmm_cli.training.token_stream import TokenStream

NAME = "PROPN|NNP"
PLURAL = "NOUN|NNS"
PLURAL_ACRONYM = re.compile("[A-Z]{2,}s")  # such as `CDs`
IS_OR_HAS = "AUX|VBZ"
PARTICIPLES = ("VERB|VBN", "AUX|VBN")
CLEAR_MAJORITY = 3  # `'s` is `have` before a word that follows `has` this much more often than `is`
COPIES = 2  # of the treebank are counted, so that a typo made only once is kept for WordNet to vet
TRUSTED_TIMES = 3  # a row that the treebank has this often is its convention, and not a slip
# Words that the treebank lacks, and that contractions such as `shan't` are cut into.
FRAGMENTS = [("sha", "AUX|MD", "shall")]

Row = tuple[str, str, str, int]  # a word, its state, its rule and a count


def with_lemmas(
    counts: Counts,
    states: States,
    treebank: Corpus,
    labelled: Sequence[TaggedSentence],
    wordnet: WordNet,
) -> Counts:
    """Give the model's counts their lemmas. The teacher has tagged the `labelled` sentences."""
    from_treebank = count_textbook(TokenStream.of(treebank.sentences))
    rows = count_textbook(TokenStream.of(COPIES * treebank.sentences)).lemmas.rows()
    lemmas = _tally([row for row in rows if _is_sound(row, wordnet)])
    listed = {(word, state) for word, state, _rule, _count in lemmas.rows()}

    # The model's own inflected words vote on those that are new even to WordNet.
    in_use = {(word.lower(), state) for word, state, _ in counts.words.rows() if state in INFLECTED}
    voters = [
        (word, state, rule_for(word, lemma), 1)
        for word, state in sorted(in_use - listed)
        if (lemma := wordnet.lemmas[state].get(word))
    ]
    # WordNet has only lower case, so plural acronyms need rows that keep their capitals.
    voters += [
        (word, state, rule_for(word, word.removesuffix("s")), 1)
        for word, state, _ in counts.words.rows()
        if state == PLURAL and PLURAL_ACRONYM.fullmatch(word) and (word, state) not in listed
    ]
    fragments = [(word, state, own_rule(word, lemma), 1) for word, state, lemma in FRAGMENTS]
    counts = replace(counts, lemmas=lemmas + _tally(voters + fragments))

    # Any other word needs an entry only if that vote would get it wrong.
    lemmatiser = Lemmatiser(counts, states, set(counts.word_names))
    misjudged = [
        (word, state, own_rule(word, lemma), 1)
        for state, lemma_of in wordnet.lemmas.items()
        for word, lemma in lemma_of.items()
        if _is_likely(word, state, lemma)
        and (word, state) not in listed
        and lemmatiser.lemma(word, states.index[state]) != lemma
    ]
    return replace(
        counts,
        lemmas=counts.lemmas + _tally(misjudged),
        lemmas_by_next=from_treebank.lemmas_by_next + _before_participles(labelled),
    )


def _is_sound(row: Row, wordnet: WordNet) -> bool:
    """Whether to keep a row of the treebank's lemmas.

    A typo or an abbreviation must not be a word in its own right, as `b` and `wandering` are. Any
    other word must keep its letters if its state is not inflected, and a name its capital too.

    A row that the treebank repeats, as it does `be` for `are`, is spared those tests. That does not
    go for a name, nor for a single letter, which may stand for many words.
    """
    word, state, rule, count = row
    change, swap = parse_rule(rule)
    if count >= COPIES * TRUSTED_TIMES and state != NAME and len(word) > 1:
        return True
    if change == REPLACE:
        return word not in wordnet.lemmas.get(state, {})
    if state == NAME:
        return swap == NO_SWAP and change != LOWER_CASE
    return swap == NO_SWAP or state not in UNINFLECTED


def _is_likely(word: str, state: str, lemma: str) -> bool:
    """Whether WordNet's lemma is worth an entry, though the model has never met the word."""
    if state not in INFLECTED:
        return True
    part, ending = INFLECTED[state]
    if word == lemma:  # such as `cut`, or `news`
        return word.endswith(("t", "d") if part == "verb" else "s") and ending in ("s", "ed")
    return part == "verb" or word not in spellings(lemma, ending)[1:]


def _before_participles(labelled: Iterable[TaggedSentence]) -> Tally:
    """Rows that make `'s` mean `have` before each participle that mostly follows `has`."""
    after: dict[str, Counter[str]] = {"is": Counter(), "has": Counter()}
    for sentence in labelled:
        words = zip(map(str.lower, sentence.words), sentence.tags, strict=True)
        for (word, state), (next_word, next_state) in pairwise(words):
            if word in after and state == IS_OR_HAS and next_state in PARTICIPLES:
                after[word][next_word] += 1
    rows = [
        (clitic, IS_OR_HAS, participle, rule_for(clitic, "have"), times)
        for participle, times in after["has"].items()
        if times > max(1, CLEAR_MAJORITY * after["is"][participle])
        for clitic in ("'s", "s")
    ]
    return _tally(rows)


def _tally(rows: Sequence[tuple]) -> Tally:
    """Make a tally from rows, each of which is some names and then a count."""
    *columns, counts = zip(*rows, strict=True)
    return Tally.of(*map(Labels.of, columns), weights=counts)
