"""Ways to make much text quickly: by picking ready-made strings, not by formatting each word.

A writer makes a list of strings for each column, weaves the lists into one list of *pieces*, and
joins those once. No Python code then runs for each word.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from hmm_cli.arrays import Floats, Ints, Strings, objects
from hmm_cli.text.annotations import Annotations
from hmm_cli.text.labels import Labels

DECIMALS = 4  # the digits after a probability's point
STEPS = 10**DECIMALS  # so a probability is written as a whole number of these
FEW_PROBABILITIES = STEPS // 10  # fewer than this do not repay writing out every possible one


def weave[Text: (bytes, str)](*columns: Sequence[Text]) -> list[Text]:
    """Interleave columns of one length: `["a", "b"]` and `["1", "2"]` give `a`, `1`, `b`, `2`."""
    woven = list(columns[0][:1]) * (len(columns) * len(columns[0]))  # all to be overwritten
    for i, column in enumerate(columns):
        woven[i :: len(columns)] = column
    return woven


def join_by_block(pieces: Sequence[str], word_bounds: Sequence[int]) -> list[str]:
    """Join pieces, of which every word has equally many, into a text for each block.

    `word_bounds` says how many words lie before each block, and then the total.
    """
    per_word = len(pieces) // max(word_bounds[-1], 1)
    return [
        "".join(pieces[start * per_word : end * per_word]) for start, end in pairwise(word_bounds)
    ]


def formatted(labels: Labels, write: Callable[[str], str]) -> list[str]:
    """Return `write(name)` for each item of a column, calling it once for each distinct name."""
    return Labels(list(map(write, labels.names)), labels.ids).tolist()


def prefixed(labels: Labels, prefix: str) -> list[str]:
    """Return each item of a column with a prefix before it."""
    return Labels([prefix + name for name in labels.names], labels.ids).tolist()


def words_of(annotations: Annotations) -> Labels:
    """The words that were annotated, as a column like the others."""
    return Labels(annotations.sentences.spellings, annotations.sentences.spelling_ids)


def decimals(probabilities: Floats) -> Labels:
    """Write probabilities as a column of texts such as `0.9523`."""
    steps: Ints = np.rint(probabilities * STEPS).astype(np.intp)
    if len(steps) < FEW_PROBABILITIES:
        return Labels(list(map(_decimal, steps.tolist())), np.arange(len(steps)))
    return Labels(_all_decimals(), steps)


def tagged_words(
    annotations: Annotations, inside: str, between: str, last_words: Ints, endings: Strings | str
) -> list[str]:
    """Pieces that spell each word with its tag, and then any lemma and confidence.

    `inside` separates those fields, and `between` follows each word. The words whose numbers are in
    `last_words` are followed by `endings` instead: one for each, or the same for all. With "/", " "
    and a last ending of ".", the pieces are `Dogs`, `/NOUN `, `bark`, `/VERB.`.
    """
    *middle, final = _fields(annotations)
    # The final field comes ready-made with what follows it, so that there is less to join.
    final_names = inside + objects(final.names)
    final_pieces = (final_names + between).take(final.ids)
    final_pieces[last_words] = final_names.take(final.ids.take(last_words)) + endings
    middle_pieces = [prefixed(column, inside) for column in middle]
    return weave(annotations.sentences.words(), *middle_pieces, final_pieces.tolist())


def _fields(annotations: Annotations) -> list[Labels]:
    """The columns that follow a word in the plain formats: its tag, any lemma, any confidence."""
    columns = [annotations.tags]
    if annotations.lemmas is not None:
        columns.append(annotations.lemmas)
    if annotations.confidence is not None:
        columns.append(decimals(annotations.confidence))
    return columns


def _decimal(steps: int) -> str:
    """Write a probability that is given in steps: 9523 is `0.9523`."""
    return f"{steps / STEPS:.{DECIMALS}f}"


@cache
def _all_decimals() -> list[str]:
    """Every probability that can be written, from `0.0000` to `1.0000`."""
    return list(map(_decimal, range(STEPS + 1)))
