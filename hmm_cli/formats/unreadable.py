"""The kinds of file that people try to use and that hmm cannot, with what to do instead."""

import os

from hmm_cli.errors import HmmError

_AS_TEXT = "save it as plain text (.txt) or as a Word document (.docx)"
_AS_CSV = "save it as CSV in UTF-8"
_KINDS = {
    ".pdf": ("a PDF", _AS_TEXT),
    ".rtf": ("an RTF document", _AS_TEXT),
    ".doc": ("an old Word document", _AS_TEXT),
    ".odt": ("an OpenDocument text", _AS_TEXT),
    ".epub": ("an e-book", _AS_TEXT),
    ".xlsx": ("an Excel workbook", _AS_CSV),
    ".xls": ("an Excel workbook", _AS_CSV),
    ".ods": ("an OpenDocument spreadsheet", _AS_CSV),
}
EXTENSIONS = tuple(_KINDS)


def refuse_by_name(path: str) -> None:
    """Raise an error if a file's extension shows that it is one of those kinds."""
    extension = os.path.splitext(path.lower())[1]
    if extension in _KINDS:
        kind, advice = _KINDS[extension]
        raise HmmError(f"{path}: this is {kind}, which hmm cannot read. To use it, {advice}")


def refuse_as_output(path: str) -> None:
    """Raise an error if a name is of one of those kinds, since no program could open the file."""
    stem, extension = os.path.splitext(path)
    if extension.lower() in _KINDS:
        kind, advice = _KINDS[extension.lower()]
        better = ".csv" if advice == _AS_CSV else ".txt"
        raise HmmError(f"{path}: hmm cannot write {kind}. Name the file {stem}{better}")
