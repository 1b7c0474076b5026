"""Options that more than one command takes."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from hmm_cli.cli.wording import with_options
from hmm_cli.errors import UsageError

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def _encoding(name: str) -> str:
    from hmm_cli.formats.blocks import check_encoding

    try:
        check_encoding(name)
    except UsageError:
        raise typer.BadParameter(f"{name!r} is not a text encoding") from None
    return name


def _separator(name: str | None) -> str | None:
    separator = name and _SEPARATOR_NAMES.get(name.lower(), name)
    if separator is not None and len(separator) != 1:
        raise typer.BadParameter("give one character, or tab or space")
    return separator


def _tag_column(name: str | None) -> str | None:
    if name is None:
        return None
    from hmm_cli.text.tags import tag_columns

    try:
        return tag_columns(name)
    except UsageError as error:
        raise typer.BadParameter(with_options(str(error))) from None


Model = Annotated[
    str | None,
    typer.Option(
        "--model",
        "-m",
        metavar="PATH",
        help="A model file, or english for the bundled one. Default: $HMM_MODEL, else "
        "./hmm-model.json, else english.",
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
    str, typer.Option(metavar="NAME", callback=_encoding, help="The encoding of the input.")
]
Corpora = Annotated[
    list[str] | None,
    typer.Argument(metavar="CORPUS", help="Tagged files or folders. Default or -: stdin."),
]
Format = Annotated[
    Literal["conllu", "columns", "inline", "jsonl"] | None,
    typer.Option("--format", case_sensitive=False, help="The layout. Default: detected."),
]
WordColumn = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="The column of words, counting from 1.")
]
TagColumn = Annotated[
    str | None,
    typer.Option(
        metavar="COLUMN",
        callback=_tag_column,
        help="The column of tags: a number, upos, xpos, or several, as in upos,xpos,feats.",
    ),
]
LemmaColumn = Annotated[int | None, typer.Option(min=1, metavar="N", help="The column of lemmas.")]
Separator = Annotated[
    str | None,
    typer.Option(
        metavar="C",
        callback=_separator,
        help="What separates columns, or a word from its tag: a character, tab or space.",
    ),
]
Textbook = Annotated[
    bool, typer.Option("--textbook", help="Plain count-and-divide estimates, as in the classroom.")
]
End = Annotated[bool, typer.Option("--end", help="With --textbook, count an end state.")]
Thorough = Annotated[
    bool, typer.Option("--thorough", help="Also fit clues from the whole sentence. Slower.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
AddK = Annotated[float, typer.Option(metavar="K", help="With --textbook, add this to every count.")]
