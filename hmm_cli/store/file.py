"""Reading and writing the JSON model file."""

import json
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
lazy import gzip
lazy import zlib

from hmm_cli.errors import HmmError, quote
from hmm_cli.model.base import Model
from hmm_cli.saving import check_writable, is_compressed, replacing
from hmm_cli.store.fields import Json
from hmm_cli.store.schema import TRAINED_BY, from_json, is_trained, to_json

BUNDLED = Path(__file__).parents[1] / "data" / "english.json"

_CORPUS_EXTENSIONS = (".conll", ".conllu")
_GZIP_START = b"\x1f\x8b"
_SLIPS = {  # what people write for a probability, and JSON does not allow
    r"\.\d": "write 0.8, not .8",
    r"/ *\d": 'put a fraction in quotation marks, as in "1/3"',
    r"%": "write 0.8, not 80%",
}


def load(path: Path) -> Model:
    """Read and validate a model file."""
    try:
        return loads(_read(path))
    except HmmError as error:
        if path.suffix.lower() in _CORPUS_EXTENSIONS:
            raise HmmError(
                f"{path} is a corpus, and not a model. To make a model from it, use hmm train"
            ) from None
        raise HmmError(f"{path}: {error}") from None


def loads(content: bytes) -> Model:
    """The model in a file's contents."""
    document = _parse(content)
    if not is_trained(document):  # only people repeat keys, and looking for that is slow
        document = _parse(content, _without_repeats)
    return from_json(document)


def check_target(path: Path, force: bool) -> None:
    """Refuse a place where a model cannot go, or would replace what `train` cannot make again."""
    if path.resolve() == BUNDLED.resolve():
        raise HmmError("the bundled model cannot be replaced: choose another file")
    if not path.resolve().parent.is_dir():
        raise HmmError(f"{path}: there is no folder {path.parent}")
    if path.exists() and not path.is_file():
        raise HmmError(f"{path} is not an ordinary file, so a model cannot be saved there")
    check_writable(path)
    if force or not path.exists() or not path.stat().st_size:
        return
    if not _was_written_by_train(path):
        raise HmmError(f"{path} exists and is not a trained model: use `force=True` to replace it")


def _was_written_by_train(path: Path) -> bool:
    """Whether a file holds a trained model, or tables that Baum-Welch worked out."""
    try:
        document = _parse(_read(path))
    except HmmError:
        return False
    return is_trained(document) or (isinstance(document, dict) and TRAINED_BY in document)


def save(model: Model, path: Path, escaped: bool = False) -> None:
    """Write a model, leaving any old one whole until the new one is."""
    content = dumps(to_json(model), escaped)
    with replacing(path) as write:
        write(content)


def dumps(document: dict[str, Json], escaped: bool = False) -> bytes:
    """JSON with a line for each entry of each table, so that `grep` finds a word's counts.

    If `escaped` it is all ASCII, which loads faster, but `grep` must then spell `é` as JSON does.
    """
    separators = (",", ":") if is_trained(document) else (", ", ": ")
    encode = json.JSONEncoder(ensure_ascii=escaped, separators=separators).encode

    def lay_out(value: Json, levels: int) -> str:
        """A value as JSON, with a line for each entry of its outer `levels` of objects."""
        if not levels or not isinstance(value, dict):
            return encode(value)
        lines = (f"{encode(k)}{separators[1]}{lay_out(v, levels - 1)}" for k, v in value.items())
        return "{\n" + ",\n".join(lines) + "\n}"

    sections = (
        f"{encode(name)}: {lay_out(value, 2 if name == 'tokenising' else 1)}"
        for name, value in document.items()
    )
    return ("{\n" + ",\n".join(sections) + "\n}\n").encode(errors="backslashreplace")


def _read(path: Path) -> bytes:
    """A file's contents, unpacked if it is compressed."""
    content = path.read_bytes()
    if not (is_compressed(path) and content.startswith(_GZIP_START)):
        return content
    try:
        return gzip.decompress(content)
    except (EOFError, OSError, zlib.error) as error:
        raise HmmError(f"the compressed file is damaged: {error}") from None


def _without_repeats(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    """Make an object from its entries, refusing a repeated name. JSON would keep only the last."""
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise HmmError(f"{quote(key)} is given twice in one object")
    return dict(pairs)


def _parse(
    content: bytes, make_object: Callable[[list[tuple[str, Json]]], Json] | None = None
) -> Json:
    """The JSON in a file's contents, or an error that says what is wrong with it and where."""
    try:
        return json.loads(content, object_pairs_hook=make_object)
    except json.JSONDecodeError as error:
        rest = error.doc[error.pos :]
        advice = "".join(f": {text}" for slip, text in _SLIPS.items() if re.match(slip, rest))
        raise HmmError(
            f"line {error.lineno}, column {error.colno}: this is not valid JSON "
            f"({error.msg}){advice}"
        ) from None
    except RecursionError:
        raise HmmError("the JSON is nested too deeply to be a model") from None
    except UnicodeDecodeError:
        raise HmmError("this is not a model, because it is not UTF-8 text") from None
    except HmmError:
        raise
    except ValueError:
        raise HmmError("the JSON holds a number with too many digits") from None
