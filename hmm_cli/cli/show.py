"""`hmm show` prints a model's tables or its entries for some words."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

import typer

from hmm_cli.cli import options
from hmm_cli.cli.streams import clean_exit, print_report, write_json, write_text
from hmm_cli.cli.wording import worded
lazy from hmm_cli.cli import model_tables, word_tables
lazy from hmm_cli.formats.spreadsheet import sheet
lazy from hmm_cli.languages import names
lazy from hmm_cli.model.base import Model
lazy from hmm_cli.model.classroom import ClassroomModel
lazy from hmm_cli.render import document
lazy from hmm_cli.render.report import Report
lazy from hmm_cli.store import file, hand_written

EXAMPLES = """\b
Examples:
  hmm show -m janet
  hmm show bark flies
"""


@clean_exit()
def show(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="WORD", help="Look up these words. Without any, the model's tables are printed."
        ),
    ] = None,
    model: options.Model = None,
    output: Annotated[
        Literal["table", "json", "markdown", "latex", "csv"],
        typer.Option("--to", case_sensitive=False, help="Write the tables in this format."),
    ] = "table",
) -> None:
    """Print a model's tables, or what it knows of some words."""
    path = names.source(model)
    name = names.describe(path)
    loaded = file.load(path)
    if words:
        _show_words(loaded, name, words, output)
    else:
        _show_model(loaded, name, output)


def _show_words(model: Model, name: str, words: Sequence[str], output: str) -> None:
    """Print what the model called `name` knows of some words, in the format `output`."""
    rows = [row for word in words for row in word_tables.word_rows(model, word)]
    if output == "csv":
        _write_csv(word_tables.WORD_HEADER, (list(row.values()) for row in rows))
    elif output == "json":
        write_json(rows)
    else:
        _write_report(name, word_tables.word_report(model, words), output)


def _show_model(model: Model, name: str, output: str) -> None:
    """Print the tables of the model called `name`, in the format `output`."""
    if output == "csv":
        _write_csv(model_tables.CSV_HEADER, model_tables.model_rows(model))
    elif output == "json" and isinstance(model, ClassroomModel):
        write_text(file.dumps(hand_written.tables_json(model)).decode())  # as a hand-written model
    elif output == "json":
        write_json({"model": name, **model_tables.summary(model)})
    else:
        _write_report(name, model_tables.model_report(model), output)


def _write_report(model_name: str, body: Report, output: str) -> None:
    """Print a report under its model's name: for a terminal, or else as Markdown or LaTeX."""
    report: Report = [f"Model: {model_name}", *body]
    if output == "table":
        print_report(report)
    else:
        write_text(document(worded(report), output))


def _write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a header and some rows as CSV."""
    write_text(sheet(header, rows))
