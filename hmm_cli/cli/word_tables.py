"""What `show WORD...` prints: the states that a model has for each of some words."""

from collections.abc import Sequence
from typing import TypedDict

from hmm_cli.errors import visible
from hmm_cli.figures import number
from hmm_cli.model.base import Model
from hmm_cli.render.report import Kind, Report, Table


class WordRow(TypedDict):
    """What a model knows of one word in one state."""

    word: str
    state: str
    count: float | None  # None unless the model was trained
    emission: float  # P(word | state)
    lemma: str | None  # None unless the model has lemmas


WORD_HEADER = ("word", "state", "count", "emission", "lemma")  # the keys of a row, in order
_NUMBER_COLUMNS = ("count", "emission")


def word_rows(model: Model, word: str) -> list[WordRow]:
    """A row for each state that a model has for a word, commonest first."""
    entry = model.entry(word)
    rows = []
    for name in sorted(entry, key=lambda name: -entry[name]):
        state = model.states.index[name]
        row = WordRow(
            word=word,
            state=name,
            count=entry[name] if model.counts else None,
            emission=float(model.emission_table([word]).values[0, state]),
            lemma=model.lemmatiser.lemma(word, state) if model.lemmatiser else None,
        )
        rows.append(row)
    return rows


def word_report(model: Model, words: Sequence[str]) -> Report:
    """One table of the states of some words, and a note on each word that the model lacks."""
    parts: Report = []
    rows = [_row_cells(row) for word in words for row in word_rows(model, word)]
    if rows:
        headers = list(rows[0])  # every row of one model has the same columns
        kinds = [Kind.NUMBER if header in _NUMBER_COLUMNS else Kind.TEXT for header in headers]
        parts.append(Table(headers, [list(row.values()) for row in rows], kinds))
    for word in words:
        if not model.knows(word):
            parts.append(_unknown_word_note(model, word))
    return parts


def _row_cells(row: WordRow) -> dict[str, str]:
    """The text of a row's cells by their headers, without those that the model has no value for."""
    cells = {"word": visible(row["word"]), "state": visible(row["state"])}
    if row["count"] is not None:
        cells["count"] = number(row["count"])
    cells["emission"] = number(row["emission"])
    if row["lemma"] is not None:
        cells["lemma"] = visible(row["lemma"])
    return cells


def _unknown_word_note(model: Model, word: str) -> str:
    """Say that a model does not know a word, and whether it knows it in another case."""
    for spelling in (word.lower(), word.capitalize()):
        if model.knows(spelling):
            return f"The model does not know {word}, but it knows {spelling}."
    return f"The model does not know {word}."
