"""A part-of-speech tagger on hidden Markov models that can show its working."""

from importlib import import_module
from typing import TYPE_CHECKING

from hmm_cli.errors import HmmError

if TYPE_CHECKING:
    from hmm_cli.checking import check
    from hmm_cli.tagger import Tagger, Token
    from hmm_cli.trainer import read_corpus, train

__all__ = ["HmmError", "Tagger", "Token", "check", "read_corpus", "train"]
__version__ = "0.3.0"

# The module that defines each public name. These import numpy, which help need not wait for.
_LAZY_NAMES = {
    "Tagger": "hmm_cli.tagger",
    "Token": "hmm_cli.tagger",
    "check": "hmm_cli.checking",
    "read_corpus": "hmm_cli.trainer",
    "train": "hmm_cli.trainer",
}


def __getattr__(name: str) -> object:
    """Import one of the library's public names at the moment when it is asked for."""
    if name not in _LAZY_NAMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY_NAMES[name]), name)
