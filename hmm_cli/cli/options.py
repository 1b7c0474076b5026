"""Single options that more than one command takes, each as a type for a command's parameter.

Options that always come together are in `option_groups.py`.
"""

from pathlib import Path
from typing import Annotated

import typer

from hmm_cli.errors import UsageError
lazy from hmm_cli.formats.blocks import check_encoding


def _check_encoding(name: str) -> str:
    """Return the value of --encoding, or refuse it if Python has no such encoding of text."""
    try:
        check_encoding(name)
    except UsageError:
        raise typer.BadParameter(
            f"{name!r} is not the name of a text encoding, such as utf-8 or latin-1"
        ) from None
    return name


Model = Annotated[
    str | None,
    typer.Option(
        "--model",
        "-m",
        metavar="MODEL",
        help="Use this model. It may be a file, an installed language such as german, or one of "
        "the examples dogs-bark, janet and ice-cream. Without this option, hmm looks for "
        "$HMM_MODEL, then for ./hmm-model.json, and then uses the bundled English model.",
    ),
]
Tagset = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Give the tags of this tag set, if the model has several. The English model has "
        "upos (such as NOUN) and xpos (such as NNS).",
    ),
]
Lexicon = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="Allow some words only certain tags. Each line of FILE has a word and its tags, "
        "separated by tabs, and a lemma may follow a tag.",
    ),
]
Encoding = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        callback=_check_encoding,
        help="Read the input in this encoding, such as latin-1.",
    ),
]
Corpora = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="CORPUS",
        help="Read these tagged files or folders. Without any, standard input is read.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON in place of tables.")]
