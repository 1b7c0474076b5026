"""The treebanks that models can be trained on, one for each language.

A *treebank* is a corpus that people have tagged. These are from Universal Dependencies. Each is
fixed at one commit of its repository, so every user gets the same files, and so the same model.
"""

import csv
import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

CATALOGUE = Path(__file__).parents[1] / "data" / "languages.tsv"
REPOSITORIES = "https://github.com/UniversalDependencies"
FILES = "https://raw.githubusercontent.com/UniversalDependencies"
MIRROR_VARIABLE = "HMM_MIRROR"  # names a server to use in place of `FILES`


class RemoteFile(NamedTuple):
    """A file of a treebank."""

    address: str
    blob_id: str  # git's checksum of its contents


class Language(NamedTuple):
    """One row of the catalogue."""

    name: str  # such as `german`
    code: str  # such as `de`; it may be empty
    repository: str
    release: str
    commit: str
    licence: str
    has_features: bool
    words: int  # in its training file
    prefix: str  # of its files' names
    blob_ids: dict[str, str]  # of its `train` file and its `test` file

    def address(self) -> str:
        """The treebank's own page, which credits the people who tagged it."""
        return f"{REPOSITORIES}/{self.repository}"

    def file(self, part: str) -> RemoteFile:
        """The treebank's `train` file or its `test` file."""
        server = os.environ.get(MIRROR_VARIABLE, "").rstrip("/") or FILES
        address = f"{server}/{self.repository}/{self.commit}/{self.prefix}-ud-{part}.conllu"
        return RemoteFile(address, self.blob_ids[part])

    def tag_columns(self) -> str:
        """The columns of the treebank that its model learns."""
        return "upos,feats" if self.has_features else "upos"


@cache
def languages() -> list[Language]:
    """Every language of the catalogue, in alphabetical order."""
    with CATALOGUE.open(encoding="utf-8", newline="") as file:
        return [
            Language(
                name=row["language"],
                code=row["code"],
                repository=row["repository"],
                release=row["release"].removeprefix("r"),
                commit=row["commit"],
                licence=row["licence"],
                has_features=row["features"] == "yes",
                words=int(row["words"]),
                prefix=row["prefix"],
                blob_ids={"train": row["train"], "test": row["test"]},
            )
            for row in csv.DictReader(file, delimiter="\t")
        ]


def find(name: str) -> Language | None:
    """The language with a name or a code, in any letter case. `Ancient Greek` has a hyphen here."""
    typed = name.strip().lower().replace(" ", "-").replace("_", "-")
    for language in languages():
        if typed and typed in (language.name, language.code):
            return language
    return None
