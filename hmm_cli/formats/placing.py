"""Where `tag` writes in a table: in cells that are blank or hold its own tags, or in new ones."""

import re
from collections.abc import Mapping

from hmm_cli.errors import HmmError, quote
from hmm_cli.formats.layout import CONFIDENCE, LEMMA, OPEN_WIDTH, PROBABILITY, TAG, Layout
from hmm_cli.formats.sample import LEMMA_NAMES, TAG_NAMES, Sample, heading, share
from hmm_cli.model.annotations import Wanted
from hmm_cli.model.states import UNIVERSAL_TAGS, Tagset

CONLL_2009_POS = 4


class Placer:
    """Knows one model's tags, in the tag sets that are to be written."""

    def __init__(self, tagsets: Mapping[str, Tagset], wanted: Wanted, keep_tags: bool) -> None:
        self._keep_tags = keep_tags
        self._wanted, self._names = wanted, list(tagsets)
        self._tags = {name: set(tags.names) for name, tags in tagsets.items()}
        self._tags[TAG] = self._tags[self._names[0]]
        self._folded = {tag.upper() for tag in self._tags[TAG]}

    def replaceable(self, name: str, value: str) -> bool:
        """Whether a cell holds nothing but what would be written there."""
        if name == CONFIDENCE:
            return bool(PROBABILITY.fullmatch(value))
        return name != LEMMA and (value in self._tags[TAG] or value.upper() in self._folded)

    def replaceable_in_conllu(self, name: str, value: str) -> bool:
        """There, a column's name says what it holds. Only XPOS may be from any tag set."""
        if name not in self._tags or name == "feats" or value in self._tags[name]:
            return True
        return name == "upos" and value in UNIVERSAL_TAGS

    def in_conllu(self, layout: Layout, lines: list[str]) -> Layout:
        """Each tag set goes in its own column, unless that is filled from another tag set."""
        header, rows = list(layout.header), [line.rstrip("\r").split("\t") for line in lines]

        def is_free(name: str) -> bool:
            cells = (row[header.index(name)] for row in rows if len(row) == layout.most)
            held = (cell for cell in cells if cell not in ("_", ""))
            return share(held, lambda cell: not self.replaceable_in_conllu(name, cell)) <= 0.25

        def column(name: str) -> int:
            header.extend([name] * (name not in header))
            return header.index(name)

        names = [
            name for name in self._names if name in header and (self._keep_tags or is_free(name))
        ]
        if not names and self._names[0] in header:
            raise HmmError(
                f"the {self._names[0].upper()} column holds tags that the model lacks, and they "
                "would be lost: use another --model or --tagset, or --to conll"
            )
        tags = tuple(map(column, names or self._names[:1]))
        lemma = column(LEMMA) if self._wanted.lemmas else None
        confidence = (
            column("misc" if "misc" in header else CONFIDENCE) if self._wanted.confidence else None
        )
        tagsets = tuple(header[c] for c in tags)
        return layout._replace(
            tags=tags, tagsets=tagsets, lemma=lemma, confidence=confidence, to_tag=True
        )

    def in_columns(self, sample: Sample) -> Layout:
        """A column with a heading is written to only if the heading says that it is for that."""
        if sample.is_prose(sample.word) or (prose := self._prose_beside_ids(sample)) is not None:
            column = sample.word if sample.is_prose(sample.word) else prose
            name = sample.heading(column or 0) or (sample.column(column or 0) or [""])[0]
            raise HmmError(
                f"column {(column or 0) + 1} holds running text, not a word on each row: tag it "
                "with "
                f"--text-column {quote(name)} if that is its heading, or use --from text"
            )
        free, width = list(sample.others), sample.widest

        def choose(name: str, headings: tuple[str, ...], after: int) -> int:
            nonlocal width
            fitting = [
                c
                for c in free
                if (
                    heading(sample.heading(c)) in headings
                    or (not sample.heading(c) and (c > after or sample.values(c)))
                )
                and all(
                    self._is_own(name, value, bool(sample.heading(c)))
                    for value in set(sample.values(c))
                )
            ]
            if not sample.header and sample.index is not None and sample.most >= OPEN_WIDTH:
                fitting = [
                    c
                    for c in fitting
                    if (name, c) in ((LEMMA, 2), (TAG, CONLL_2009_POS), (TAG, CONLL_2009_POS + 1))
                ]
            if fitting:
                free.remove(
                    column := min(
                        fitting, key=lambda c: not (sample.values(c) or sample.heading(c))
                    )
                )
                return column
            width += 1
            return width - 1

        tag = choose(
            TAG,
            tuple(n for n in TAG_NAMES if n not in {"upos", "xpos"} - {self._names[0]}),
            sample.word,
        )
        lemma = choose(LEMMA, LEMMA_NAMES, tag) if self._wanted.lemmas else None
        confidence = (
            choose(CONFIDENCE, (CONFIDENCE, "hmmconfidence"), tag)
            if self._wanted.confidence
            else None
        )
        return sample.layout(tag)._replace(
            tagsets=(), lemma=lemma, confidence=confidence, least=1, most=sample.widest, to_tag=True
        )

    def _is_own(self, name: str, value: str, headed: bool) -> bool:
        """With no heading to say what a column is, `x` is not taken for the tag X."""
        return self.replaceable(name, value) and (
            headed or name != TAG or value in self._tags[TAG] or len(value) > 1
        )

    @staticmethod
    def _prose_beside_ids(sample: Sample) -> int | None:
        """A column of prose, in a table whose only candidates for words are identifiers."""
        are_ids = share(sample.values(sample.word), re.compile(r".*\d").match) > 0.9
        unnamed = heading(sample.heading(sample.word)) not in ("word", "token", "form")
        return next(filter(sample.is_prose, sample.others), None) if are_ids and unnamed else None
