"""A part-of-speech tagger on hidden Markov models that can show its working."""

from hmm_cli.errors import HmmError

# These import numpy, which the command's help need not wait for.
lazy from hmm_cli.checking import check
lazy from hmm_cli.tagger import Tagger, Token
lazy from hmm_cli.trainer import read_corpus, train

__all__ = ["HmmError", "Tagger", "Token", "check", "read_corpus", "train"]
__version__ = "0.3.0"
