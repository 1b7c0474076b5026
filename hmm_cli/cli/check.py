"""`hmm check` lists the likely mistakes in a corpus, each in its sentence."""

from collections.abc import Sequence
from typing import Annotated

import typer

from hmm_cli.cli import options
from hmm_cli.cli.option_groups import CorpusGroup, corpus_options, with_groups
from hmm_cli.cli.progress import progress
from hmm_cli.cli.streams import clean_exit, inputs, print_report, say, write_json
from hmm_cli.errors import visible
from hmm_cli.figures import percentage
lazy from hmm_cli import checking
lazy from hmm_cli.checking import Suspect
lazy from hmm_cli.formats.corpus import read_corpus
lazy from hmm_cli.render.report import Report, Table

USUAL_LIMIT = 50  # how many suspects a table lists. JSON has them all
NEIGHBOURS = 3  # how many words are shown on each side of a suspect

EXAMPLES = """\b
Examples:
  hmm check corpora/sample.conll --limit 10
"""


@clean_exit()
@with_groups(reading=corpus_options)
def check(
    corpora: options.Corpora = None,
    limit: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help=f"List at most N tags. Without this option, the table has {USUAL_LIMIT} and "
            "JSON has them all.",
        ),
    ] = None,
    as_json: options.Json = False,
    *,
    reading: CorpusGroup,
) -> None:
    """List likely mistakes in a corpus's tags.

    Each part of the corpus is tagged by a model of the other parts. The tags that it would change
    are listed, starting with those that it is surest about.
    """
    with progress() as status:
        corpus = read_corpus(inputs(corpora, "a corpus"), reading, status)
        suspects = checking.suspects(corpus, status)
    for note in corpus.notes:
        say(note)
    if as_json:
        write_json([suspect.as_json() for suspect in suspects[:limit]])
    else:
        print_report(_report(suspects, limit or USUAL_LIMIT))


def _report(suspects: Sequence[Suspect], limit: int) -> Report:
    """Make a table of the first `limit` suspects, and a line that says how many there are."""
    if not suspects:
        return ["No tag looks wrong."]
    rows = [_row(suspect) for suspect in suspects[:limit]]
    return [
        Table(["where", "word", "given", "suggested", "sure"], rows, kinds="aattn"),
        f"These are {len(rows):,} of the {len(suspects):,} tags that a model of the rest of the "
        "corpus would change.",
    ]


def _row(suspect: Suspect) -> list[str]:
    """Return the cells of a suspect's row in the table."""
    sentence = suspect.sentence
    return [
        visible(f"{sentence.source}:{sentence.lines[suspect.position]}"),
        visible(_among_neighbours(sentence.words, suspect.position)),
        visible(suspect.tag or ""),
        visible(suspect.suggestion),
        percentage(suspect.probability),
    ]


def _among_neighbours(words: Sequence[str], position: int) -> str:
    """Show one word of a sentence with the few around it, as in `The old [man] the boats`."""
    before = words[:position][-NEIGHBOURS:]
    after = words[position + 1 :][:NEIGHBOURS]
    return " ".join([*before, f"[{words[position]}]", *after])
