"""Chooses where `tag` writes in a table, so that nothing which the table holds is lost.

A column may be written in if it is blank, or holds only what `tag` itself might have written.
If no column suits, a new one is added on the right.
"""

from collections.abc import Mapping, Sequence

from hmm_cli.errors import HmmError
from hmm_cli.formats.cells import BLANK
from hmm_cli.formats.conllu.reading import CONFIDENCE_COLUMN
from hmm_cli.formats.detect.headers import CONFIDENCE_NAMES, LEMMA_NAMES, TAG_NAMES
from hmm_cli.formats.detect.sample import Sample
from hmm_cli.formats.detect.shares import share
from hmm_cli.formats.layout import CONFIDENCE, LEMMA, OPEN_WIDTH, PROBABILITY, TAG, Layout
from hmm_cli.model.states import Tagset
from hmm_cli.text.annotations import Wanted
from hmm_cli.text.tags import UNIVERSAL_TAGS

CONLL_2009 = {LEMMA: [2, 3], TAG: [4, 5]}  # its columns for each, given and predicted
# If a greater share of a CoNLL-U column's tags are not the model's, they are from another tag set.
MOST_STRAY_TAGS = 0.25


class Placer:
    """Chooses the columns for one model's tags, lemmas and confidences."""

    def __init__(self, tagsets: Mapping[str, Tagset], wanted: Wanted, keep_tags: bool) -> None:
        """Take the tag sets to write, by name and with the main one first, and what else to write.

        `keep_tags` means that the tags which the input already has will stay as they are.
        """
        self._keep_tags = keep_tags
        self._wanted = wanted
        self._tagset_names = list(tagsets)
        self._main_tagset = self._tagset_names[0]
        self._tags = {name: set(tagset.names) for name, tagset in tagsets.items()}
        self._tags[TAG] = self._tags[self._main_tagset]
        self._upper_case_tags = {tag.upper() for tag in self._tags[TAG]}

    def replaceable(self, name: str, value: str) -> bool:
        """Whether a cell's value may be overwritten by a TAG, LEMMA or CONFIDENCE, as `name` says.

        It may if it is one of the model's tags, in any letter case, or a confidence that `tag`
        wrote. A lemma could be any text, so nothing shows that a cell holds one.
        """
        if name == CONFIDENCE:
            return bool(PROBABILITY.fullmatch(value))
        if name == LEMMA:
            return False
        return value in self._tags[TAG] or value.upper() in self._upper_case_tags

    def replaceable_in_conllu(self, name: str, value: str) -> bool:
        """Whether a value may be overwritten in the CoNLL-U column called `name`.

        The format says what each column is for, so only a tag from another tag set is protected.
        """
        if name not in self._tags or name == "feats" or value in self._tags[name]:
            return True
        return name == "upos" and value in UNIVERSAL_TAGS

    def in_conllu(self, layout: Layout, lines: list[str]) -> Layout:
        """A CoNLL-U file's layout with the columns to write, given the file's first lines.

        Each tag set goes in its own column, unless that is filled from another tag set. CoNLL-U
        Plus may lack a column, which is then added.
        """
        all_cells = [line.rstrip("\r").split("\t") for line in lines]
        rows = [cells for cells in all_cells if len(cells) == layout.most]
        tagsets = []
        for name in self._tagset_names:
            if name in layout.header and self._is_free(name, layout.header.index(name), rows):
                tagsets.append(name)
        if not tagsets:
            if self._main_tagset in layout.header:
                raise HmmError(
                    f"the {self._main_tagset.upper()} column holds tags that the model lacks, and "
                    "they would be lost: use another `model` or `tagset`, or `output='conll'`"
                )
            tagsets = [self._main_tagset]

        header = list(layout.header)

        def column_for(name: str) -> int:
            """The column of this name, which is added on the right if the file has none."""
            if name not in header:
                header.append(name)
            return header.index(name)

        tags = tuple(column_for(name) for name in tagsets)
        lemma = column_for(LEMMA) if self._wanted.lemmas else None
        confidence = None
        if self._wanted.confidence:
            confidence = column_for("misc" if "misc" in header else CONFIDENCE_COLUMN)
        return layout._replace(
            tags=tags, tagsets=tuple(tagsets), lemma=lemma, confidence=confidence, to_tag=True
        )

    def _is_free(self, name: str, column: int, rows: Sequence[list[str]]) -> bool:
        """Whether the tag set `name` may be written in a column, given some rows of CoNLL-U."""
        if self._keep_tags:
            return True
        tags = [cells[column] for cells in rows if cells[column] not in BLANK]
        return share(tags, lambda tag: not self.replaceable_in_conllu(name, tag)) <= MOST_STRAY_TAGS

    def in_columns(self, sample: Sample) -> Layout:
        """The layout of a table that is not CoNLL-U, with the columns to write."""
        # Universal tags do not belong under the heading `xpos`, nor others under `upos`.
        other_tagsets = {"upos", "xpos"} - {self._main_tagset}
        tag_names = [name for name in TAG_NAMES if name not in other_tagsets]
        tag = self._choose(sample, TAG, tag_names, after=sample.word, taken=[])
        taken = [tag]
        lemma = None
        if self._wanted.lemmas:
            lemma = self._choose(sample, LEMMA, LEMMA_NAMES, after=tag, taken=taken)
            taken.append(lemma)
        confidence = None
        if self._wanted.confidence:
            confidence = self._choose(sample, CONFIDENCE, CONFIDENCE_NAMES, after=tag, taken=taken)
        return sample.layout(tag)._replace(
            tagsets=(), lemma=lemma, confidence=confidence, least=1, most=sample.widest, to_tag=True
        )

    def _choose(
        self, sample: Sample, name: str, headings: Sequence[str], after: int, taken: Sequence[int]
    ) -> int:
        """The column in which to write the TAG, LEMMA or CONFIDENCE, as `name` says.

        Best is a column that is used for it already, under one of the `headings` or under none.
        Next is an empty one to the right of the column `after`, and last is a new one. Columns that
        are `taken` are passed over.
        """
        columns = CONLL_2009.get(name, []) if _is_conll_2009(sample) else sample.others
        columns = [column for column in columns if column not in taken]
        for column in columns:
            if self._is_used_for(sample, column, name, headings):
                return column
        for column in columns:
            if column > after and not sample.heading(column) and not sample.values(column):
                return column
        new_column = sample.widest
        while new_column in taken:
            new_column += 1
        return new_column

    def _is_used_for(self, sample: Sample, column: int, name: str, headings: Sequence[str]) -> bool:
        """Whether a column is already for the TAG, LEMMA or CONFIDENCE, as `name` says.

        All its values must be replaceable, and any heading must be one of the `headings`.
        """
        held = set(sample.values(column))
        if not all(self.replaceable(name, value) for value in held):
            return False
        if sample.heading(column):
            return sample.name(column) in headings
        # With no heading to say what a column is, a tick such as `x` is not the tag X.
        ticks = {value for value in held if len(value) == 1} - self._tags[TAG]
        return bool(held) and not ticks


def _is_conll_2009(sample: Sample) -> bool:
    """Whether a table is CoNLL-2009, whose many blank columns each have a purpose."""
    return not sample.header and sample.numbers is not None and sample.most >= OPEN_WIDTH
