"""What a model remembers of how its corpus cuts text. `tokenise/` applies it."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple, Never

from hmm_cli.model.field_rules import BYTES, FLAG, WEIGHT, WORD_LIST, table_of

Flags = Annotated[Mapping[str, bool], table_of(FLAG)]
WordLists = Annotated[Mapping[str, str], table_of(WORD_LIST)]  # each value is words joined by tabs
Weights = Annotated[Mapping[str, float], table_of(WEIGHT)]  # of clues, by their names

_EMPTY: Mapping[str, Never] = {}


class TokenRules(NamedTuple):
    """How a corpus cuts its text into sentences and words. With no rules, general ones apply."""

    # Punctuation inside words.
    whole: Flags = _EMPTY  # words with punctuation in them, such as `U.S.`
    before_number: Flags = _EMPTY  # abbreviations that are also words, such as `No.`
    links: Flags = _EMPTY  # whether kinds of neighbour, such as `a-a`, stay joined
    bound: Flags = _EMPTY  # prefixes that keep their hyphen, such as `e-`

    # Clitics that a mark sets off, such as `l'` and `'s`. Each flag says whether CoNLL-U writes the
    # clitic and its host as one token.
    prefixes: Flags = _EMPTY
    suffixes: Flags = _EMPTY

    # Contractions, and clitics that nothing sets off.
    multiwords: WordLists = _EMPTY  # `du` is `de` and `le`
    ambiguous: Flags = _EMPTY  # those of the multiwords that may also be one word, such as `des`
    beginnings: WordLists = _EMPTY  # the words that may lie before a host
    endings: WordLists = _EMPTY  # `ándolo` may be a host that ends in `-ando`, and then `lo`
    splitting: Weights = _EMPTY  # for whether any of those three is split

    # Sentence ends.
    starters: Flags = _EMPTY  # capitalised words that signal a new sentence
    end_marks: Flags = _EMPTY  # unusual marks that end sentences, and whether they mostly do
    sentence_ends: Weights = _EMPTY

    # Words that spaces do not set off.
    unspaced_scripts: Flags = _EMPTY  # by their Unicode names, such as `THAI`
    spaced_words: Annotated[bool, FLAG] = False  # some words hold spaces, as `học sinh` does
    spaced_numbers: Annotated[bool, FLAG] = False  # `50 000` is one word
    segmenter: Annotated[bytes, BYTES] = b""  # a hash table of weights, one signed byte for each

    dotless_i: Annotated[bool, FLAG] = False  # `I` is the capital of `ı`, and `İ` of `i`
