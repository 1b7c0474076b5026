"""Tagged sentences laid end to end, so that numpy can count them all at once.

The sentences `Dogs bark` and `Go` become six tokens, where # is a boundary:

    words    #   Dogs   bark   #   Go     #
    states   #   NOUN   VERB   #   VERB   #

The neighbours of token i are then tokens i - 1 and i + 1, even at the ends of a sentence.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hmm_cli.arrays import Bools
from hmm_cli.errors import HmmError
from hmm_cli.model.states import BOUNDARY, MAX_STATES
from hmm_cli.text.corpus import TaggedSentence
from hmm_cli.text.labels import Labels

BOUNDARY_ID = 0  # in any column of tokens, since the boundary's empty name sorts first
_MISSING = "\t"  # stands for a state or a lemma that the corpus omits: no real one holds a tab


class TokenStream(NamedTuple):
    """Parallel columns with an item for each token. A boundary lies around each sentence."""

    words: Labels
    states: Labels
    lemmas: Labels | None = None
    oddities: Sequence[int] = ()  # the tokens that are typos or abbreviations

    @classmethod
    def of(cls, sentences: Sequence[TaggedSentence]) -> TokenStream:
        """Lay sentences end to end. It is an error if they have no tags, or too many different."""
        states = _column(sentence.tags for sentence in sentences)
        tag_count = len(set(states.names) - {BOUNDARY, _MISSING})
        if not tag_count:
            raise HmmError("there are no tagged words to train on")
        if tag_count > MAX_STATES:
            raise HmmError(
                f"the corpus has {tag_count:,} different tags, and the limit is {MAX_STATES:,}. "
                "That usually means that the wrong column was read, so name the right one with "
                "`tag_column`"
            )
        lemmas = None
        if any(sentence.lemmas for sentence in sentences):
            lemmas = _column(
                sentence.lemmas or [None] * len(sentence.words) for sentence in sentences
            )
        words = _column(sentence.words for sentence in sentences)
        return cls(words=words, states=states, lemmas=lemmas, oddities=_oddities(sentences))


def is_given(column: Labels) -> Bools:
    """Which tokens have a value in a stream's column of states or lemmas. Boundaries do."""
    return column.numbered({_MISSING: 0}, missing=1).astype(bool)


def _column(sentences: Iterable[Sequence[str | None]]) -> Labels:
    """Join the words, tags or lemmas of each sentence into one column, with the boundaries."""
    values: list[str | None] = [BOUNDARY]
    for sentence in sentences:
        values += sentence
        values.append(BOUNDARY)
    return Labels.of([_MISSING if value is None else value for value in values])


def _oddities(sentences: Iterable[TaggedSentence]) -> list[int]:
    """The number in the stream of each word that its sentence lists among its `oddities`."""
    tokens = []
    first_token = 1
    for sentence in sentences:
        for position in sentence.oddities:
            tokens.append(first_token + position)
        first_token += len(sentence.words) + 1
    return tokens
