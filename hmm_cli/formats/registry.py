"""Finds the formats, so that nobody has to keep a list of them.

A file in this folder registers a format by setting `FORMAT` to a `Format`, or to a tuple of them.
`interface.py` says what one holds. Importing this file costs nothing, but the first call of any of
its functions imports every format, and with them numpy.
"""

import pkgutil
import re
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec

import hmm_cli.formats
lazy from hmm_cli.formats.interface import Format

_SETS_FORMAT = re.compile(rb"\nFORMAT\b")


@cache
def formats() -> Mapping[str, Format]:
    """Every format, by its name."""
    by_name: dict[str, Format] = {}
    for module in pkgutil.iter_modules(hmm_cli.formats.__path__, "hmm_cli.formats."):
        if not _may_register(module.name):
            continue
        registered = getattr(import_module(module.name), "FORMAT", ())
        if isinstance(registered, Format):
            registered = (registered,)
        for format in registered:
            if format.name in by_name:
                raise RuntimeError(f"{module.name} registers a second format {format.name!r}")
            by_name[format.name] = format
    return by_name


def _may_register(module: str) -> bool:
    """Whether a module might set `FORMAT`, judged without importing it.

    This spares each command the import of files that it does not use, such as the lexicon's reader.
    """
    spec = find_spec(module)
    if spec and isinstance(spec.loader, SourceFileLoader):
        return bool(_SETS_FORMAT.search(spec.loader.get_data(spec.loader.path)))
    return True


def input_names() -> list[str]:
    """The forms in which `tag` can be told to read its input."""
    choosers = [format.chooser for format in formats().values() if format.chooser]
    return _by_rank({chooser.form: chooser.rank for chooser in choosers if chooser.form})


def output_names() -> list[str]:
    """The formats that `tag` writes."""
    ranks = {name: format.writer.rank for name, format in formats().items() if format.writer}
    return _by_rank(ranks)


def corpus_names() -> list[str]:
    """The formats in which a corpus can be read."""
    ranks = {}
    for name, format in formats().items():
        if format.table and format.table.corpus_rank is not None:
            ranks[name] = format.table.corpus_rank
    return _by_rank(ranks)


def _by_rank(ranks: Mapping[str, int]) -> list[str]:
    """Sort names by the rank that each is given, and those of equal rank alphabetically."""
    return sorted(ranks, key=lambda name: (ranks[name], name))
