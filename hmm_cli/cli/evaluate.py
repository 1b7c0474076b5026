"""`hmm eval`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from hmm_cli.cli import options
from hmm_cli.cli.progress import progress
from hmm_cli.cli.streams import clean_exit, inputs, print_report, say, write_json
from hmm_cli.errors import UsageError, listed, visible

if TYPE_CHECKING:
    from hmm_cli.render.report import Report

EXAMPLES = """\b
Examples:
  hmm eval test.conllu -m model.json
  hmm eval corpora/sample.conll --folds 10
"""


@clean_exit()
def evaluate(
    corpora: options.Corpora = None,
    model: options.Model = None,
    folds: Annotated[
        int | None,
        typer.Option(
            min=2, metavar="K", help="Cross-validate: train on all parts but one, K times."
        ),
    ] = None,
    as_json: options.Json = False,
    textbook: options.Textbook = False,
    add_k: options.AddK = 0.0,
    end: options.End = False,
    thorough: options.Thorough = False,
    layout: options.Format = None,
    word_column: options.WordColumn = None,
    tag_column: options.TagColumn = None,
    lemma_column: options.LemmaColumn = None,
    separator: options.Separator = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Score a model on tagged text, or cross-validate a corpus."""
    from hmm_cli import evaluation
    from hmm_cli.formats.corpus import read_corpus
    from hmm_cli.formats.detect.recognise import CorpusOptions
    from hmm_cli.model.cache import CandidateCache
    from hmm_cli.store import file
    from hmm_cli.trainer import TrainOptions, fit

    training = TrainOptions(textbook, add_k, end, thorough)
    if folds and model:
        raise UsageError("--folds trains its own models, so it takes no --model")
    if not folds and training != TrainOptions():
        raise UsageError(
            "--textbook, --add-k, --end and --thorough say how to train, so they need --folds"
        )
    paths = inputs(corpora, "a tagged file")
    choices = CorpusOptions(layout, word_column, tag_column, lemma_column, separator, encoding)
    with progress() as status:
        if folds:
            name = f"{folds}-fold cross-validation, {'textbook' if textbook else 'lexicalised'}"
            corpus = read_corpus(paths, choices, status)
            scores = evaluation.cross_validate(
                corpus, folds, lambda rest: fit(rest, training), status
            )
        else:
            name, loaded = file.describe(path := file.source(model)), file.load(path)
            # In CoNLL-U, the gold tags are by default in the columns that the model came from.
            choices = choices._replace(usual_columns=",".join(loaded.states.tagsets))
            corpus = read_corpus(paths, choices, status)
            scores = evaluation.evaluate(CandidateCache(loaded), corpus, joined=bool(tag_column))
    for line in corpus.notes:
        say(line)
    if as_json:
        write_json({"model": name} | scores)
    else:
        print_report([f"Model: {name}", *_report(scores)])


def _report(scores: dict[str, Any]) -> "Report":
    from hmm_cli.render.report import Heading, Table

    def percent(fraction: float | None) -> str:
        return "-" if fraction is None else f"{fraction:.2%}"

    groups = {
        "all words": scores,
        "known words": scores["known"],
        "unknown words": scores["unknown"],
        "most frequent tag (baseline)": scores | {"accuracy": scores["baseline"]},
    }
    overall = [[name, f"{g['tokens']:,}", percent(g["accuracy"])] for name, g in groups.items()]
    others = scores["tagsets"] | ({"lemmas": scores["lemmas"]} if scores["lemmas"] else {})
    overall += [[name, f"{g['tokens']:,}", percent(g["accuracy"])] for name, g in others.items()]
    measures = ("precision", "recall", "f1")
    by_tag = [
        [visible(tag), f"{row['tokens']:,}", *(percent(row[measure]) for measure in measures)]
        for tag, row in scores["tags"].items()
    ]
    confusions = [
        list(map(visible, [c["gold"], c["predicted"], f"{c['count']:,}", "  ".join(c["examples"])]))
        for c in scores["confusions"]
    ]
    report: Report = [Heading("Accuracy"), Table(["", "tokens", "accuracy"], overall, "tnn")]
    if folds := scores.get("folds"):
        report.append(f"The folds range from {percent(min(folds))} to {percent(max(folds))}.")
    if scores["no_path"]:
        report.append(f"Sentences with no possible path, all counted wrong: {scores['no_path']:,}.")
    if lacking := scores["lacking"]:
        words = f"{sum(lacking.values()):,} of the words"
        report.append(
            f"The model lacks the gold tag of {words}, all counted wrong: {listed(lacking, 12)}"
        )
    report.append(Heading("By tag"))
    report.append(Table(["tag", "tokens", "precision", "recall", "F1"], by_tag, "tnnnn"))
    if confusions:
        report.append(Heading("Commonest confusions"))
        report.append(Table(["gold", "predicted", "count", "examples"], confusions, "ttnt"))
    return report
