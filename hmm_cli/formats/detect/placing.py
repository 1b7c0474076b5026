"""Where `tag` writes in a table: in cells that are blank or hold its own tags, or in new ones."""

from collections.abc import Mapping, Sequence
from itertools import chain, count

from hmm_cli.errors import HmmError
from hmm_cli.formats.conllu import CONFIDENCE_COLUMN
from hmm_cli.formats.detect.sample import LEMMA_NAMES, TAG_NAMES, Sample, heading, share
from hmm_cli.formats.layout import CONFIDENCE, LEMMA, OPEN_WIDTH, PROBABILITY, TAG, Layout
from hmm_cli.model.states import Tagset
from hmm_cli.text.annotations import Wanted
from hmm_cli.text.tags import UNIVERSAL_TAGS

CONLL_2009 = {LEMMA: [2, 3], TAG: [4, 5]}  # its columns for each, given and predicted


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
                "would be lost: use another `model` or `tagset`, or `output='conll'`"
            )
        tags = tuple(map(column, names or self._names[:1]))
        lemma = column(LEMMA) if self._wanted.lemmas else None
        confidence = (
            column("misc" if "misc" in header else CONFIDENCE_COLUMN)
            if self._wanted.confidence
            else None
        )
        tagsets = tuple(header[c] for c in tags)
        return layout._replace(
            tags=tags, tagsets=tagsets, lemma=lemma, confidence=confidence, to_tag=True
        )

    def in_columns(self, sample: Sample) -> Layout:
        """Each value goes in a column that suits it, or else in a new one."""
        new = count(sample.widest)
        other_tagset = {"upos", "xpos"} - {self._names[0]}
        headings = [name for name in TAG_NAMES if name not in other_tagset]
        tag = next(chain(self._suited(sample, TAG, headings, sample.word), new))
        lemma = confidence = None
        if self._wanted.lemmas:
            lemma = next(
                c for c in chain(self._suited(sample, LEMMA, LEMMA_NAMES, tag), new) if c != tag
            )
        if self._wanted.confidence:
            suited = self._suited(sample, CONFIDENCE, (CONFIDENCE, "hmmconfidence"), tag)
            confidence = next(c for c in chain(suited, new) if c not in (tag, lemma))
        layout = sample.layout(tag)._replace(tagsets=(), lemma=lemma, confidence=confidence)
        return layout._replace(least=1, most=sample.widest, to_tag=True)

    def _suited(self, sample: Sample, name: str, headings: Sequence[str], after: int) -> list[int]:
        """The columns that a value may go in, with any that are used for it already first."""
        columns = sample.others
        if not sample.header and sample.index is not None and sample.most >= OPEN_WIDTH:
            columns = CONLL_2009.get(name, [])

        def suits(column: int) -> bool:
            held, own = set(sample.values(column)), heading(sample.heading(column))
            if not all(self.replaceable(name, value) for value in held):
                return False
            if sample.heading(column):
                return own in headings
            # With no heading to say what a column is, a tick such as `x` is not the tag X.
            ticks = {value for value in held if len(value) == 1} - self._tags[TAG]
            return not ticks and (bool(held) or column > after)

        return sorted(
            filter(suits, columns), key=lambda c: not (sample.values(c) or sample.heading(c))
        )
