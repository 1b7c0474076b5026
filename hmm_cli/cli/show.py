"""`hmm show`."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

import typer

from hmm_cli.cli import options
from hmm_cli.cli.streams import clean_exit, print_report, write_json, write_text
from hmm_cli.cli.wording import worded

EXAMPLES = """\b
Examples:
  hmm show -m corpora/janet.json
  hmm show bark flies
"""


@clean_exit()
def show(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="WORD", help="Words to look up. Default: the tables."),
    ] = None,
    model: options.Model = None,
    output: Annotated[
        Literal["table", "json", "markdown", "latex", "csv"],
        typer.Option("--to", case_sensitive=False, help="The format to write."),
    ] = "table",
) -> None:
    """Print a model's tables, or what it knows of some words."""
    from hmm_cli.cli import model_tables as tables
    from hmm_cli.model.classroom import ClassroomModel
    from hmm_cli.render import document
    from hmm_cli.store import file, schema

    name, loaded = file.describe(path := file.source(model)), file.load(path)
    rows = [row for word in words or () for row in tables.word_rows(loaded, word)]
    if output == "csv" and words:
        _write_csv(tables.WORD_HEADER, (list(row.values()) for row in rows))
    elif output == "csv":
        _write_csv(tables.CSV_HEADER, tables.model_rows(loaded))
    elif output == "json" and words:
        write_json(rows)
    elif output == "json" and isinstance(loaded, ClassroomModel):
        write_text(file.dumps(schema.tables_json(loaded)).decode())
    elif output == "json":
        write_json({"model": name} | tables.summary(loaded))
    else:
        body = tables.word_report(loaded, words) if words else tables.model_report(loaded)
        if output == "table":
            print_report([f"Model: {name}", *body])
        else:
            write_text(document(worded([f"Model: {name}", *body]), output))


def _write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from hmm_cli.formats.spreadsheet import sheet

    write_text(sheet(header, rows))
