"""Finds the file that a model's name stands for.

A name is a path, a language that has been installed, a small example, or `english` for the
bundled model. A file that exists comes first, except that `english` is always the bundled model. A
`Path` is never anything but a file.
"""

import errno
import os
from pathlib import Path
lazy from difflib import get_close_matches

lazy import typer

from hmm_cli.errors import quote
from hmm_cli.languages import catalogue
from hmm_cli.languages.catalogue import Language
from hmm_cli.saving import StrPath
from hmm_cli.store.file import BUNDLED

BUNDLED_NAME = "english"
BUNDLED_CODE = "en"
LOCAL = Path("hmm-model.json")
MODEL_VARIABLE = "HMM_MODEL"
HOME_VARIABLE = "HMM_HOME"
LIKENESS = 0.7  # that a misspelt name must have to a real one, on difflib's scale from 0 to 1

# The hand-written examples, each with a sentence to try.
EXAMPLES = {"dogs-bark": "Dogs bark", "janet": "Janet will back the bill", "ice-cream": "3 1 3"}
ENGLISH_SENTENCE = "Time flies like an arrow"


def example_path(name: str) -> Path:
    """An example's file. It lives in a checkout's `corpora/`, and building copies it to `data/`."""
    installed = BUNDLED.with_name(f"{name}.json")
    return installed if installed.exists() else BUNDLED.parents[2] / "corpora" / installed.name


def sentence_to_try(path: Path) -> str | None:
    """A sentence that suits the model in a file, if that is one which comes with hmm."""
    return ENGLISH_SENTENCE if path == BUNDLED else EXAMPLES.get(path.stem)


def home() -> Path:
    """The folder of installed languages."""
    if folder := os.environ.get(HOME_VARIABLE):
        return Path(folder).expanduser()
    return Path(typer.get_app_dir("hmm"))


def installed_path(language: Language) -> Path:
    """Where a language's model is, once it has been installed."""
    return home() / f"{language.name}.json"


def is_english(name: str) -> bool:
    """Whether a name or a code, in any letter case, is that of the bundled model's language."""
    return name.lower() in (BUNDLED_NAME, BUNDLED_CODE)


def source(name: StrPath | None = None) -> Path:
    """The file to open for a model's name.

    With no name it is $HMM_MODEL, else ./hmm-model.json if there is one, else the bundled model.
    """
    name = name or os.environ.get(MODEL_VARIABLE)
    if not name:
        return LOCAL if LOCAL.exists() else BUNDLED
    if not isinstance(name, str):
        return Path(name)
    if known := _known_model(name):
        return known
    if os.path.isfile(f"{name}.json"):
        problem = f"there is no such model. Did you mean the file {name}.json?"
        raise FileNotFoundError(errno.ENOENT, problem, name)
    if language := catalogue.find(name):
        problem = f"this language is not installed. To install it, run: hmm get {language.name}"
        raise FileNotFoundError(errno.ENOENT, problem, name)
    if not os.path.exists(name) and not Path(name).suffix and nearest(name):
        raise FileNotFoundError(errno.ENOENT, f"there is no such model. {suggestion(name)}", name)
    return Path(name)


def target(name: StrPath | None = None) -> Path:
    """The file that `train` saves to. With no name, it is the one that `source` would open."""
    if name:
        return BUNDLED if name == BUNDLED_NAME else Path(name)
    if variable := os.environ.get(MODEL_VARIABLE):
        return _known_model(variable) or Path(variable)
    return LOCAL


def describe(path: Path) -> str:
    """What to call a model in a report."""
    if path == BUNDLED:
        return "the bundled English model"
    if path.stem in EXAMPLES and path == example_path(path.stem):
        return f"the example {path.stem}"
    language = catalogue.find(path.stem)
    if language and path == installed_path(language):
        return f"{language.name}, installed in {path.parent}"
    return str(path)


def nearest(name: str) -> str | None:
    """The model's name that a misspelt one is most like, or None if it is like none."""
    names = [BUNDLED_NAME, *EXAMPLES, *(language.name for language in catalogue.languages())]
    matches = get_close_matches(name.lower(), names, n=1, cutoff=LIKENESS)
    return matches[0] if matches else None


def suggestion(name: str) -> str:
    """A sentence or two that help a user who has typed a name that does not exist."""
    guess = nearest(name)
    listing = "To list the languages, run: hmm get"
    return f"Did you mean {quote(guess)}? {listing}" if guess else listing


def _known_model(name: str) -> Path | None:
    """The file that exists under a name, as a path, an example or a language, or else None."""
    if name == BUNDLED_NAME:
        return BUNDLED
    if os.path.exists(name) and not os.path.isdir(name):  # a folder `german` may well hold texts
        return Path(name)
    if is_english(name):
        return BUNDLED
    if name.lower() in EXAMPLES:
        return example_path(name.lower())
    language = catalogue.find(name)
    if language and installed_path(language).exists():
        return installed_path(language)
    return None
