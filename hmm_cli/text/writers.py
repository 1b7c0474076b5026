"""The output formats of `tag`. Each turns a passage and its trellis into text."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from json.encoder import encode_basestring

import numpy as np

from hmm_cli.arrays import Floats, Ints, Strings
from hmm_cli.model.base import Model
from hmm_cli.model.trellis import Trellis
from hmm_cli.text.layout import CONLLU, CONLLU_COLUMNS, UNTAGGED, join_fields
from hmm_cli.text.passage import Passage
from hmm_cli.text.table import Table

DECIMALS = 4  # of a probability


class Writer:
    """Writes one model's tags, from one of its tag sets."""

    def __init__(self, model: Model, tagset: str | None, confidence: bool, keep_tags: bool) -> None:
        self._confidence, self._keep_tags = confidence, keep_tags
        self._tags = model.tags(tagset)
        self._tag_array = _objects(self._tags)
        names, self._tag_of_state = np.unique(self._tag_array, return_inverse=True)
        self._quoted_names = _objects(list(map(encode_basestring, names)))
        # CoNLL-U has a column for each tag set, so it gets them all unless one was asked for.
        self._conllu_columns = {
            CONLLU_COLUMNS[name]: tags
            for name, tags in model.tagsets.items()
            if tagset in (None, name)
        }

    def inline(self, passage: Passage, trellis: Trellis) -> str:
        """`Dogs/NOUN bark/VERB`, a line out for each line in."""
        before, after = passage.newlines[0], passage.newlines[1:]
        endings = np.where(after, after.astype(object) * _objects(["\n"]), " ")
        return "\n" * int(before) + self._joined(trellis, "/", " ", endings)

    def conll(self, passage: Passage, trellis: Trellis) -> str:
        """A word and its tag on each line, and a blank line after each sentence."""
        return self._joined(trellis, "\t", "\n", "\n\n")

    def jsonl(self, passage: Passage, trellis: Trellis) -> str:
        """An object for each sentence."""
        columns = {
            "tags": self._quoted_names[self._tag_of_state[trellis.states]].tolist(),
            "known": _per_word(["false", "true"], trellis.known.astype(np.intp)),
        }
        if self._confidence:
            columns["confidence"] = self._confidences(trellis)
            columns["alternatives"] = self._alternatives(trellis)
        sentences = passage.sentences
        quoted = sentences._replace(spellings=list(map(encode_basestring, sentences.spellings)))
        fields = [[f'{{"words": [{", ".join(words)}]' for words in sentences.split(quoted.words())]]
        for name, values in columns.items():
            fields.append([f', "{name}": [{", ".join(each)}]' for each in sentences.split(values)])
        if passage.chunked is not None:
            spans = passage.chunked.spans(passage.block.text, sentences) + passage.block.offset
            fields.append(list(_span_fields(spans, sentences.bounds)))
        return "".join(_weave(*fields, ["}\n"] * len(passage.lines)))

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

    def rewrite(self, table: Table, trellis: Trellis) -> str:
        """Column input, unchanged but for its tags."""
        layout = table.layout
        for column, tags in self.columns(table).items():
            for row, tag in zip(table.rows, _per_word(tags, trellis.states), strict=True):
                if not self._keep_tags or row[column] in UNTAGGED:
                    row[column] = tag
        if layout.format == CONLLU:
            if self._confidence:
                for row, note in zip(table.rows, self._notes(trellis), strict=True):
                    row[-1] = _with_note(row[-1], note)
            for line, text in zip(table.row_lines, map("\t".join, table.rows), strict=True):
                table.lines[line] = text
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

    def _joined(self, trellis: Trellis, inside: str, between: str, endings: Strings | str) -> str:
        """Words and tags. What follows a word comes ready-made, so that there is less to join."""
        tags = inside + self._tag_array
        columns = [trellis.sentences.words()]
        if self._confidence:
            columns.append((tags + inside)[trellis.states].tolist())
            labels, choices = _all_decimals(), _rounded(trellis.confidence(self._tag_of_state))
            followed = _all_decimals(between)
        else:
            labels, choices, followed = tags, trellis.states, tags + between
        pieces, last = followed.take(choices), trellis.sentences.bounds[1:] - 1
        pieces[last] = labels[choices[last]] + endings
        return "".join(_weave(*columns, pieces.tolist()))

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


def _objects(strings: Sequence[str]) -> Strings:
    return np.array(strings, dtype=object)


def _per_word(strings: Sequence[str], choices: Ints) -> list[str]:
    chosen: list[str] = _objects(strings).take(choices).tolist()
    return chosen


def _weave(*columns: Sequence[str]) -> list[str]:
    """The first item of each column, then the second of each, and so on."""
    woven = [""] * (len(columns) * len(columns[0]))
    for i, column in enumerate(columns):
        woven[i :: len(columns)] = column
    return woven


def _decimals(probabilities: Floats) -> list[str]:
    written: list[str] = _all_decimals()[_rounded(probabilities)].tolist()
    return written


def _rounded(probabilities: Floats) -> Ints:
    steps: Floats = np.rint(probabilities * 10**DECIMALS)
    return steps.astype(np.intp)


@cache
def _all_decimals(ending: str = "") -> Strings:
    return _objects([f"{n / 10**DECIMALS:.{DECIMALS}f}{ending}" for n in range(10**DECIMALS + 1)])


def _span_fields(spans: Ints, bounds: Ints) -> Iterator[str]:
    numbers = tuple(spans.ravel().tolist())
    for start, end in pairwise(bounds.tolist()):
        template = ", ".join(["[%d, %d]"] * (end - start))
        yield f', "spans": [{template % numbers[2 * start : 2 * end]}]'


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
