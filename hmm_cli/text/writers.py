"""The output formats of `tag`. Each turns a passage and its trellis into text."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from hmm_cli.arrays import Floats, Ints
from hmm_cli.model.base import Model
from hmm_cli.model.trellis import Trellis
from hmm_cli.text.layout import CONLLU, CONLLU_COLUMNS, UNTAGGED, join_fields
from hmm_cli.text.passage import Passage
from hmm_cli.text.table import Table

DECIMALS = 4  # of a probability
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class Writer:
    """Writes one model's tags, from one of its tag sets."""

    def __init__(self, model: Model, tagset: str | None, confidence: bool, keep_tags: bool) -> None:
        self._confidence, self._keep_tags = confidence, keep_tags
        self._tags = model.tags(tagset)
        names, self._tag_of_state = np.unique(_objects(self._tags), return_inverse=True)
        self._quoted_names = _objects(list(map(_to_json, names)))
        # CoNLL-U has a column for each tag set, so it gets them all unless one was asked for.
        self._conllu_columns = {
            CONLLU_COLUMNS[name]: tags
            for name, tags in model.tagsets.items()
            if tagset in (None, name)
        }

    def inline(self, passage: Passage, trellis: Trellis) -> str:
        """`Dogs/NOUN bark/VERB`, a line out for each line in."""
        before, *after = passage.newlines
        endings = ["\n" * count or " " for count in after]
        return "\n" * before + self._joined(passage, trellis, "/", " ", endings)

    def conll(self, passage: Passage, trellis: Trellis) -> str:
        """A word and its tag on each line, and a blank line after each sentence."""
        return self._joined(passage, trellis, "\t", "\n", ["\n\n"] * len(passage.sentences))

    def jsonl(self, passage: Passage, trellis: Trellis) -> str:
        """An object for each sentence."""
        columns = {
            "tags": self._quoted_names[self._tag_of_state[trellis.states]].tolist(),
            "known": _per_word(["false", "true"], trellis.known.astype(np.intp)),
        }
        if self._confidence:
            columns["confidence"] = self._confidences(trellis)
            columns["alternatives"] = self._alternatives(trellis)
        bounds = list(pairwise([0, *accumulate(map(len, passage.sentences))]))
        fields = [[f'{{"words": {_to_json(words)}' for words in passage.sentences]]
        for name, values in columns.items():
            fields.append([f', "{name}": [{", ".join(values[a:b])}]' for a, b in bounds])
        if passage.chunks is not None:
            fields.append([f', "spans": {_to_json(spans)}' for spans in passage.spans()])
        return "".join(_weave(*fields, ["}\n"] * len(bounds)))

    def conllu(self, passage: Passage, trellis: Trellis) -> str:
        """New CoNLL-U, for input that was not."""
        columns = [self._conllu_columns.get(c, ["_"] * len(self._tags)) for c in (3, 4, 5)]
        tags = iter(_per_word(list(map("\t".join, zip(*columns, strict=True))), trellis.states))
        notes = iter(self._notes(trellis))
        out: list[str] = []
        for name, groups in zip(_sentence_names(passage), passage.written_as(), strict=True):
            text = " ".join(["".join([token.text for token in group]) for group in groups])
            out.append(f"# sent_id = {name}\n# text = {text}\n")
            number = 0
            for group in groups:
                for place, (surface, words) in enumerate(group, 1):
                    spacing = "SpaceAfter=No" if place < len(group) else ""
                    if len(words) > 1:
                        span = f"{number + 1}-{number + len(words)}"
                        out.append(f"{span}\t{surface}\t_\t_\t_\t_\t_\t_\t_\t{spacing or '_'}\n")
                        spacing = ""
                    for word in words:
                        number += 1
                        note = next(notes)
                        misc = f"{note}|{spacing}" if note and spacing else note or spacing or "_"
                        out.append(f"{number}\t{word}\t_\t{next(tags)}\t_\t_\t_\t{misc}\n")
            out.append("\n")
        return "".join(out)

    def rewrite(self, passage: Passage, trellis: Trellis) -> str:
        """Column input, unchanged but for its tags."""
        table = passage.table
        assert table is not None
        layout = table.layout
        for column, tags in self.columns(table).items():
            for row, tag in zip(table.rows, _per_word(tags, trellis.states), strict=True):
                if not self._keep_tags or row[column] in UNTAGGED:
                    row[column] = tag
        if layout.format == CONLLU:
            if self._confidence:
                for row, note in zip(table.rows, self._notes(trellis), strict=True):
                    row[-1] = _with_note(row[-1], note)
            for line, row in zip(table.row_lines, table.rows, strict=True):
                table.lines[line] = "\t".join(row)
        else:
            self._rewrite_columns(table, trellis)
        return "\n".join(table.lines) + "\n"

    def columns(self, table: Table) -> dict[int, Sequence[str]]:
        """The columns of a table that take tags, each with the tag of every state."""
        if table.layout.format == CONLLU:
            return dict(self._conllu_columns)
        return {table.layout.tags[0]: self._tags}

    def _rewrite_columns(self, table: Table, trellis: Trellis) -> None:
        layout = table.layout
        edits = list(zip(table.row_lines, table.rows, strict=True))
        if self._confidence:
            for row, confidence in zip(table.rows, self._confidences(trellis), strict=True):
                row.append(confidence)
        if layout.header and 0 <= (line := layout.preamble - table.block.line) < len(table.lines):
            header = list(layout.header[: layout.most]) + ["tag"] * (layout.tags[0] >= layout.most)
            edits.append((line, header + ["confidence"] * self._confidence))
        for line, row in edits:
            ending = "\r" * table.lines[line].endswith("\r")
            table.lines[line] = join_fields(row, layout.separator) + ending

    def _joined(
        self, passage: Passage, trellis: Trellis, inside: str, between: str, endings: list[str]
    ) -> str:
        """Words and tags. Each tag comes with the separators around it, to join fewer pieces."""
        words = trellis.words
        if self._confidence:
            tags = _per_word([f"{inside}{tag}{inside}" for tag in self._tags], trellis.states)
            columns = [words, tags, self._confidences(trellis), [between] * len(words)]
        else:
            tags = _per_word([f"{inside}{tag}{between}" for tag in self._tags], trellis.states)
            columns = [words, tags]
        last = columns[-1]
        for end, ending in zip(accumulate(map(len, passage.sentences)), endings, strict=True):
            last[end - 1] = last[end - 1][:-1] + ending
        return "".join(_weave(*columns))

    def _confidences(self, trellis: Trellis) -> list[str]:
        return _decimals(trellis.confidence(self._tag_of_state))

    def _notes(self, trellis: Trellis) -> list[str]:
        """Each word's entry for CoNLL-U's MISC column."""
        if not self._confidence:
            return [""] * len(trellis.states)
        return [f"Confidence={confidence}" for confidence in self._confidences(trellis)]

    def _alternatives(self, trellis: Trellis) -> list[str]:
        words, tags, probabilities = trellis.alternatives(self._tag_of_state)
        is_last = np.diff(words, append=-1) != 0
        opening = ("[" + self._quoted_names + ", ")[tags].tolist()
        closing = _per_word(["], ", "]]\n["], is_last.astype(np.intp))
        text = "[" + "".join(_weave(opening, _decimals(probabilities), closing))
        return text.split("\n")[:-1]


def _objects(strings: Sequence[str]) -> "np.typing.NDArray[Any]":
    return np.array(strings, dtype=object)


def _per_word(strings: Sequence[str], choices: Ints) -> list[str]:
    chosen: list[str] = _objects(strings)[choices].tolist()
    return chosen


def _weave(*columns: Sequence[str]) -> list[str]:
    """The first item of each column, then the second of each, and so on."""
    woven = [""] * (len(columns) * len(columns[0]))
    for i, column in enumerate(columns):
        woven[i :: len(columns)] = column
    return woven


def _decimals(probabilities: Floats) -> list[str]:
    written: list[str] = _all_decimals()[np.rint(probabilities * 10**DECIMALS).astype(int)].tolist()
    return written


@cache
def _all_decimals() -> "np.typing.NDArray[Any]":
    return _objects([f"{n / 10**DECIMALS:.{DECIMALS}f}" for n in range(10**DECIMALS + 1)])


def _with_note(misc: str, note: str) -> str:
    """A MISC field with its old confidence, if any, replaced."""
    if misc == "_":
        return note
    items = misc.rstrip("\r").split("|")
    kept = [item for item in items if item != "_" and not item.startswith("Confidence=")]
    return "|".join([note, *kept]) + "\r" * misc.endswith("\r")


def _sentence_names(passage: Passage) -> Iterator[str]:
    """A sentence is named after its line, which a block knows without counting the ones before."""
    prefix = f"f{passage.block.file}-" if passage.block.file > 1 else ""
    previous = count = -1
    for line in passage.lines:
        previous, count = line, count + 1 if line == previous else 1
        yield f"{prefix}{passage.block.line + line}" + (f"-{count}" if count > 1 else "")
