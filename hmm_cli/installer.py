"""Installs a language: downloads its treebank, trains a model, scores it, and saves it.

The model is saved last, and in one step. So whatever goes wrong, no half-made model is left, and
any earlier one stays whole.
"""

from pathlib import Path
from typing import Protocol

from hmm_cli.errors import HmmError
from hmm_cli.evaluation import evaluate
from hmm_cli.languages import names
from hmm_cli.languages.catalogue import Language
from hmm_cli.languages.download import DownloadError, download
from hmm_cli.model.cache import CandidateCache
from hmm_cli.model.lexicalised.model import LexicalisedModel
from hmm_cli.model.origin import Origin
from hmm_cli.saving import scratch_file
from hmm_cli.store import file
from hmm_cli.text.corpus import Corpus
from hmm_cli.text.tags import FEATURES
from hmm_cli.trainer import TrainOptions, fit, read_corpus

ACCURACY_DECIMALS = 4


class Status(Protocol):
    """Is told what is being done and, during a download, how many of how many bytes have come."""

    def __call__(self, message: str, done: int | None = None, total: int | None = None, /) -> None:
        """Show the message in place of the last one."""


def install(language: Language, progress: Status) -> Origin:
    """Make a language's model and put it where its name finds it. Returns what it was made from."""
    path = names.installed_path(language)
    path.parent.mkdir(parents=True, exist_ok=True)
    file.check_target(path, force=True)
    training = _fetch(language, "train", path, progress)
    test = _fetch(language, "test", path, progress)

    model = fit(training, TrainOptions(), progress=progress)
    assert isinstance(model, LexicalisedModel)
    progress("Scoring the model on the test file")
    origin = Origin(
        treebank=f"{language.repository}, release {language.release}",
        address=language.address(),
        licence=language.licence,
        accuracy=_accuracy(model, test),
    )
    file.save(LexicalisedModel(model.parameters._replace(origin=origin)), path)
    return origin


def _fetch(language: Language, part: str, model_path: Path, progress: Status) -> Corpus:
    """Download and read a treebank's `train` or `test` file. It is not kept."""
    remote = language.file(part)

    def show(received: int, total: int | None) -> None:
        progress(f"Downloading the {part} file of {language.repository}", received, total)

    show(0, None)
    try:
        with scratch_file(model_path) as scratch:
            download(remote, Path(scratch), show)
            progress(f"Reading the {part} file")
            return read_corpus(scratch, format="conllu", tag_column=language.tag_columns())
    except DownloadError as error:
        cause = str(error)
    except OSError as error:
        cause = f"it could not be saved in {model_path.parent} ({error.strerror})"
    raise HmmError(f"could not download {remote.address}: {cause}. {_by_hand(language)}")


def _by_hand(language: Language) -> str:
    """Tell a user how to get the same model without this download."""
    address = language.file("train").address
    name = address.rpartition("/")[2]
    return (
        f"You can instead download {name} by hand, from {language.address()}, and run: "
        f"hmm train {name} `tag_column='{language.tag_columns()}'` `model='{language.name}.json'`"
    )


def _accuracy(model: LexicalisedModel, test: Corpus) -> dict[str, float]:
    """The share of a corpus's words that a model gets right in each tag set, and for any lemmas."""
    scores = evaluate(CandidateCache(model), test)
    shares = {name: group["accuracy"] for name, group in scores["tagsets"].items()}
    if FEATURES in shares and len(model.states.tagset(FEATURES).names) == 1:
        del shares[FEATURES]  # the treebank leaves them blank, so there is nothing to get right
    shares = shares or {"upos": scores["accuracy"]}
    if scores["lemmas"]:
        shares["lemmas"] = scores["lemmas"]["accuracy"]
    return {name: round(share or 0.0, ACCURACY_DECIMALS) for name, share in shares.items()}
