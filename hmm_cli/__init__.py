"""A part-of-speech tagger on hidden Markov models that can show its working."""

from typing import TYPE_CHECKING, Any

from hmm_cli.errors import HmmError

if TYPE_CHECKING:
    from hmm_cli.tagger import Tagger, train

__all__ = ["HmmError", "Tagger", "train"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """Import numpy only when the library is used, so that `hmm --help` need not wait for it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from hmm_cli import tagger

    return getattr(tagger, name)
