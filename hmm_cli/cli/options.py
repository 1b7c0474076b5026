"""Single options that more than one command takes, each as a type for a command's parameter.

Options that always come together are in `option_groups.py`.
"""

from pathlib import Path
from typing import Annotated

import typer

from hmm_cli.errors import UsageError


def _check_encoding(name: str) -> str:
    """Return the value of --encoding, or refuse it if Python has no such encoding of text."""
    from hmm_cli.formats.blocks import check_encoding

    try:
        check_encoding(name)
    except UsageError:
        raise typer.BadParameter(f"{name!r} is not a text encoding") from None
    return name


Model = Annotated[
    str | None,
    typer.Option(
        "--model",
        "-m",
        metavar="MODEL",
        help="A model file, an installed language such as german, or an example: dogs-bark, janet "
        "or ice-cream. Default: $HMM_MODEL, else ./hmm-model.json, else english.",
    ),
]
Tagset = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Which tags a model of two columns gives, such as xpos."),
]
Lexicon = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Lines of a word, its allowed tags and perhaps its lemma."),
]
Encoding = Annotated[
    str, typer.Option(metavar="NAME", callback=_check_encoding, help="The encoding of the input.")
]
Corpora = Annotated[
    list[str] | None,
    typer.Argument(metavar="CORPUS", help="Tagged files or folders. Default or -: stdin."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
