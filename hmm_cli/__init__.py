"""A part-of-speech tagger on hidden Markov models that can show its working."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hmm_cli.errors import HmmError

if TYPE_CHECKING:
    from hmm_cli.tagger import Tagger, Token
    from hmm_cli.trainer import check, read_corpus, train

__all__ = ["HmmError", "Tagger", "Token", "check", "read_corpus", "train"]
__version__ = "0.2.0"


def __getattr__(name: str) -> Any:
    """Import numpy only when the library is used, so that help need not wait for it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(
        import_module("hmm_cli.tagger" if name[0].isupper() else "hmm_cli.trainer"), name
    )
