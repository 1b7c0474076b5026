"""`hmm eval`."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hmm_cli.cli import options
from hmm_cli.cli.progress import progress
from hmm_cli.cli.streams import clean_exit, inputs, model_name, say, show, write
from hmm_cli.errors import UsageError, visible

if TYPE_CHECKING:
    from hmm_cli.explain.parts import Report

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
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")] = False,
    textbook: options.Textbook = False,
    add_k: options.AddK = 0.0,
    layout: options.Format = None,
    word_column: options.WordColumn = None,
    tag_column: options.TagColumn = None,
    separator: options.Separator = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Score a model on tagged text, or cross-validate a corpus."""
    from hmm_cli import evaluation
    from hmm_cli.model import file
    from hmm_cli.text.corpus import read_corpus
    from hmm_cli.text.detect import CorpusOptions

    if folds and model:
        raise UsageError("--folds trains its own models, so it takes no --model")
    if not folds and (textbook or add_k):
        raise UsageError("--textbook and --add-k say how to train, so they need --folds")
    paths = inputs(corpora, "a tagged file")
    choices = CorpusOptions(layout, word_column, tag_column, separator, encoding)
    with progress() as status:
        if folds:
            name = f"{folds}-fold cross-validation, {'textbook' if textbook else 'lexicalised'}"
            corpus = read_corpus(paths, choices, status)
            scores = evaluation.cross_validate(corpus, folds, textbook, add_k, status)
        else:
            path = model or file.default_source()
            name, loaded = model_name(path), file.load(path)
            corpus = read_corpus(paths, evaluation.column_for(loaded, choices), status)
            scores = evaluation.evaluate(loaded, corpus)
    for line in corpus.describe():
        say(line)
    if as_json:
        text = json.dumps({"model": name} | scores, ensure_ascii=False, indent=2) + "\n"
        write(text.encode("utf-8", "backslashreplace"))
    else:
        show([f"Model: {name}", *_report(scores)])


def _report(scores: dict[str, Any]) -> "Report":
    from hmm_cli.explain.parts import Heading, Table

    def percent(fraction: float | None) -> str:
        return "-" if fraction is None else f"{fraction:.2%}"

    groups = {
        "all words": scores,
        "known words": scores["known"],
        "unknown words": scores["unknown"],
        "most frequent tag (baseline)": scores | {"accuracy": scores["baseline"]},
    }
    overall = [[name, f"{g['tokens']:,}", percent(g["accuracy"])] for name, g in groups.items()]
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
    report.append(Heading("By tag"))
    report.append(Table(["tag", "tokens", "precision", "recall", "F1"], by_tag, "tnnnn"))
    if confusions:
        report.append(Heading("Commonest confusions"))
        report.append(Table(["gold", "predicted", "count", "examples"], confusions, "ttnt"))
    return report
