"""Ways to make much text quickly: by picking ready-made strings, not by formatting each."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from hmm_cli.arrays import Floats, Ints, Strings, objects
from hmm_cli.text.annotations import Annotations
from hmm_cli.text.labels import Labels

DECIMALS = 4  # of a probability


def weave(*columns: Sequence[str]) -> list[str]:
    """The first item of each column, then the second of each, and so on."""
    woven = [""] * (len(columns) * len(columns[0]))
    for i, column in enumerate(columns):
        woven[i :: len(columns)] = column
    return woven


def each(labels: Labels, write: Callable[[str], str]) -> list[str]:
    """Each item's name, with every distinct name written just once."""
    return Labels(list(map(write, labels.names)), labels.ids).tolist()


def words_of(annotations: Annotations) -> Labels:
    """The column of words."""
    return Labels(annotations.sentences.spellings, annotations.sentences.spelling_ids)


def decimals(probabilities: Floats) -> Labels:
    """Probabilities, as in `0.9523`."""
    steps: Ints = np.rint(probabilities * 10**DECIMALS).astype(np.intp)
    if len(steps) < 10**DECIMALS // 10:  # too few to repay writing them all
        return Labels(list(map(_decimal, steps.tolist())), np.arange(len(steps)))
    return Labels(_all_decimals(), steps)


def fields(annotations: Annotations) -> list[Labels]:
    """What follows a word in the plain formats: its tag, and any lemma and confidence."""
    columns = [annotations.tags]
    if annotations.lemmas is not None:
        columns.append(annotations.lemmas)
    if annotations.confidence is not None:
        columns.append(decimals(annotations.confidence))
    return columns


def joined(
    annotations: Annotations, inside: str, between: str, lasts: Ints, endings: Strings | str
) -> list[str]:
    """Pieces of text, as many for each word: its fields, then `between` or its own ending."""
    *middle, final = fields(annotations)
    # What follows a word comes ready-made, so that there is less to join.
    opened = inside + objects(final.names)
    pieces = (opened + between).take(final.ids)
    pieces[lasts] = opened.take(final.ids.take(lasts)) + endings
    columns = (each(column, inside.__add__) for column in middle)
    return weave(annotations.sentences.words(), *columns, pieces.tolist())


def _decimal(steps: int) -> str:
    return f"{steps / 10**DECIMALS:.{DECIMALS}f}"


@cache
def _all_decimals() -> list[str]:
    return list(map(_decimal, range(10**DECIMALS + 1)))
