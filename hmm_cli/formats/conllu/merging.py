"""Joins the CoNLL-U of several inputs into one file."""

import re

from hmm_cli.errors import HmmError
from hmm_cli.formats.blocks import BOM
from hmm_cli.formats.conllu.reading import PLUS_HEADER
from hmm_cli.formats.conllu.writing import standard
from hmm_cli.formats.interface import Finisher, Provenance, WriteOptions, encoded
from hmm_cli.formats.layout import CONLLU_NAMES

_SENTENCE_ID = re.compile(r"(?m)^(?P<key># ?sent_id ?= ?)(?P<id>\S+)")
_NEW_ID = re.compile(r"(?:f(?P<file>\d{1,9})-)?\d+(?:-\d+)?")  # as `writing.py` makes


class Merger(Finisher):
    """Makes one valid file out of several: with one header, and no sentence id used twice."""

    def __init__(self, options: WriteOptions) -> None:
        super().__init__(options)
        self._columns: str | None = None  # the names of the first file's columns
        self._input_ids: set[str] = set()  # of the sentences that came with an id
        # The ids that `write` made are known by their form, so only their files are remembered.
        self._files_with_new_ids: set[int] = set()

    def opened(self, part: bytes, provenance: Provenance) -> bytes:
        """Start a file with a comment that names it, and drop a header that has been written."""
        if not self.options.merged:
            return part
        text = part.decode().lstrip(BOM)
        header = ""
        columns = " ".join(CONLLU_NAMES).upper()
        if match := PLUS_HEADER.match(text):
            header = text[: match.end() + 1]
            text = text.removeprefix(header)
            columns = " ".join(match["names"].upper().split())
        if self._columns is None:
            self._columns = columns
        elif columns == self._columns:
            header = ""
        else:
            raise HmmError(
                f"{provenance.source}: its columns ({columns}) are not those of the files before "
                "it, so they cannot share one CoNLL-U file. Give `destination` a folder"
            )
        if not text.startswith("# newdoc"):
            header += f"# newdoc id = {standard(provenance.source)}\n"
        return encoded(header + text)

    def numbered(self, part: bytes, provenance: Provenance) -> bytes:
        """Put the file's number before any sentence id that is already taken."""
        if not self.options.merged:
            return part
        if not provenance.is_rewritten:
            self._files_with_new_ids.add(provenance.file)
            if not self._input_ids:  # new ids never clash with each other
                return part
        return _SENTENCE_ID.sub(
            lambda comment: comment["key"] + self._unique_id(comment["id"], provenance),
            part.decode(),
        ).encode()

    def _unique_id(self, sentence_id: str, provenance: Provenance) -> str:
        """Return a sentence's id, with its file's number put before it if the id is taken.

        An id that came with the input is remembered, so that no later sentence gets it. An id
        that hmm made up need not be, since `_could_be_new` knows those by their pattern.
        """
        came_with_input = provenance.is_rewritten  # the input was CoNLL-U, and had this id already
        while sentence_id in self._input_ids or (
            came_with_input and self._could_be_new(sentence_id)
        ):
            sentence_id = f"f{provenance.file}-{sentence_id}"
        if came_with_input:
            self._input_ids.add(sentence_id)
        return sentence_id

    def _could_be_new(self, sentence_id: str) -> bool:
        """Whether `write` could have given this id to a sentence of an earlier file."""
        match = _NEW_ID.fullmatch(sentence_id)
        return bool(match and int(match["file"] or 1) in self._files_with_new_ids)
