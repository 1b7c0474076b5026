"""`hmm eval` scores a model on tagged text, or with --folds scores a way of training."""

from typing import Annotated

import typer

from hmm_cli.cli import options
from hmm_cli.cli.option_groups import (
    CorpusGroup,
    TrainingGroup,
    corpus_options,
    training_options,
    with_groups,
)
from hmm_cli.cli.progress import progress
from hmm_cli.cli.streams import clean_exit, inputs, print_report, say, write_json
from hmm_cli.errors import UsageError, listed, visible
lazy from hmm_cli import evaluation
lazy from hmm_cli.evaluation import GroupScore, Summary
lazy from hmm_cli.formats.corpus import read_corpus
lazy from hmm_cli.languages import names
lazy from hmm_cli.model.cache import CandidateCache
lazy from hmm_cli.render.report import Heading, Report, Table
lazy from hmm_cli.store import file
lazy from hmm_cli.trainer import TrainOptions, fit

LACKING_TAGS_SHOWN = 12  # the most that a report names. JSON has them all

EXAMPLES = """\b
Examples:
  hmm eval test.conllu -m model.json
  hmm eval corpora/sample.conll --folds 10
"""


@clean_exit()
@with_groups(training=training_options, reading=corpus_options)
def evaluate(
    corpora: options.Corpora = None,
    model: options.Model = None,
    folds: Annotated[
        int | None,
        typer.Option(
            min=2,
            metavar="K",
            help="Cut the corpus into K parts, and score each part with a model that is "
            "trained on the others.",
        ),
    ] = None,
    as_json: options.Json = False,
    *,
    training: TrainingGroup,
    reading: CorpusGroup,
) -> None:
    """Measure how often a model's tags are right.

    The model tags the words of a corpus, and its tags are compared with the corpus's own. For a
    fair score, use a corpus that it was not trained on, or give --folds.
    """
    if folds and model:
        raise UsageError("--folds trains its own models, so it cannot be used with --model")
    if not folds and training != TrainOptions():
        raise UsageError(
            "--textbook, --add-k, --end and --thorough say how to train, so they need --folds"
        )
    paths = inputs(corpora, "a tagged file")
    with progress() as status:
        if folds:
            kind = "textbook" if training.textbook else "lexicalised"
            name = f"{folds}-fold cross-validation, {kind}"
            corpus = read_corpus(paths, reading, status)
            summary = evaluation.cross_validate(
                corpus, folds, lambda rest: fit(rest, training), status
            )
        else:
            model_path = names.source(model)
            name = names.describe(model_path)
            loaded = file.load(model_path)
            # In CoNLL-U, the gold tags are by default in the columns that the model came from.
            reading = reading._replace(usual_columns=",".join(loaded.states.tagsets))
            corpus = read_corpus(paths, reading, status)
            joined = bool(reading.tag_column)  # columns that the user names are scored as one tag
            summary = evaluation.evaluate(CandidateCache(loaded), corpus, joined)
    for note in corpus.notes:
        say(note)
    if as_json:
        write_json({"model": name, **summary})
    else:
        print_report([f"Model: {name}", *_report(summary)])


def _report(summary: Summary) -> Report:
    """Lay out a summary of scores as headings, tables and notes."""
    report: Report = [Heading("Accuracy"), _accuracy_table(summary), *_notes(summary)]
    report += [Heading("By tag"), _tag_table(summary)]
    if summary["confusions"]:
        report += [Heading("Commonest confusions"), _confusion_table(summary)]
    return report


def _accuracy_table(summary: Summary) -> Table:
    """Make the table of a summary's accuracy on each group of words, and in each tag set."""
    tokens = summary["tokens"]
    groups = {
        "all words": GroupScore(tokens=tokens, accuracy=summary["accuracy"]),
        "known words": summary["known"],
        "unknown words": summary["unknown"],
        "most frequent tag (baseline)": GroupScore(tokens=tokens, accuracy=summary["baseline"]),
        **summary["tagsets"],
    }
    if summary["lemmas"]:
        groups["lemmas"] = summary["lemmas"]
    rows = [
        [name, f"{score['tokens']:,}", _percent(score["accuracy"])]
        for name, score in groups.items()
    ]
    return Table(["", "tokens", "accuracy"], rows, kinds="tnn")


def _notes(summary: Summary) -> list[str]:
    """Return the sentences that qualify a summary's accuracy, if there are any."""
    notes = []
    if "folds" in summary:
        folds = summary["folds"]
        notes.append(f"The folds range from {_percent(min(folds))} to {_percent(max(folds))}.")
    if summary["no_path"]:
        notes.append(
            "Any sentence with no possible path is counted as all wrong. The number of those is "
            f"{summary['no_path']:,}."
        )
    if lacking := summary["lacking"]:
        notes.append(
            f"The model lacks the gold tag of {sum(lacking.values()):,} of the words, "
            f"all counted wrong: {listed(lacking, LACKING_TAGS_SHOWN)}"
        )
    return notes


def _tag_table(summary: Summary) -> Table:
    """Make the table of each tag's precision, recall and F1 in a summary."""
    rows = []
    for tag, score in summary["tags"].items():
        measures = [score["precision"], score["recall"], score["f1"]]
        rows.append([visible(tag), f"{score['tokens']:,}", *map(_percent, measures)])
    return Table(["tag", "tokens", "precision", "recall", "F1"], rows, kinds="tnnnn")


def _confusion_table(summary: Summary) -> Table:
    """Make the table of a summary's commonest mistakes."""
    rows = [
        [
            visible(confusion["gold"]),
            visible(confusion["predicted"]),
            f"{confusion['count']:,}",
            visible("  ".join(confusion["examples"])),
        ]
        for confusion in summary["confusions"]
    ]
    return Table(["gold", "predicted", "count", "examples"], rows, kinds="ttnt")


def _percent(fraction: float | None) -> str:
    """Write a fraction as `96.50%`, or a dash where there was nothing to measure."""
    return "-" if fraction is None else f"{fraction:.2%}"
