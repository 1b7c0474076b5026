"""`hmm check`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from hmm_cli.cli import options
from hmm_cli.cli.progress import progress
from hmm_cli.cli.streams import clean_exit, inputs, print_report, say, write_json
from hmm_cli.errors import visible
from hmm_cli.figures import percentage

if TYPE_CHECKING:
    from hmm_cli.checking import Suspect
    from hmm_cli.render.report import Report

USUAL_LIMIT = 50  # for a table; JSON has them all
CONTEXT = 3  # words on each side

EXAMPLES = """\b
Examples:
  hmm check corpora/sample.conll --limit 10
"""


@clean_exit()
def check(
    corpora: options.Corpora = None,
    limit: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help=f"How many to list. Default: {USUAL_LIMIT}, or all in JSON."
        ),
    ] = None,
    as_json: options.Json = False,
    layout: options.Format = None,
    word_column: options.WordColumn = None,
    tag_column: options.TagColumn = None,
    lemma_column: options.LemmaColumn = None,
    separator: options.Separator = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """List likely mistakes in a corpus's tags."""
    from hmm_cli.checking import suspects
    from hmm_cli.formats.corpus import read_corpus
    from hmm_cli.formats.detect.recognise import CorpusOptions

    choices = CorpusOptions(layout, word_column, tag_column, lemma_column, separator, encoding)
    with progress() as status:
        corpus = read_corpus(inputs(corpora, "a corpus"), choices, status)
        found = suspects(corpus, status)
    for line in corpus.notes:
        say(line)
    if as_json:
        write_json([suspect.as_json() for suspect in found[:limit]])
    else:
        print_report(_report(found[: limit or USUAL_LIMIT], len(found)))


def _report(shown: Sequence["Suspect"], total: int) -> "Report":
    from hmm_cli.render.report import Table

    if not shown:
        return ["No tag looks wrong."]
    rows = []
    for probability, sentence, i, suggestion in shown:
        words = sentence.words
        context = [
            *words[max(i - CONTEXT, 0) : i],
            f"[{words[i]}]",
            *words[i + 1 : i + 1 + CONTEXT],
        ]
        cells = [
            f"{sentence.source}:{sentence.lines[i]}",
            " ".join(context),
            sentence.tags[i] or "",
            suggestion,
        ]
        rows.append([*map(visible, cells), percentage(probability)])
    table = Table(["where", "word", "given", "suggested", "sure"], rows, "tattn")
    return [
        table,
        f"These are {len(shown):,} of the {total:,} tags that a model of the rest of the corpus "
        "would change.",
    ]
