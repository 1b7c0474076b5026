"""Reading and writing the JSON model file."""

import json
import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hmm_cli.errors import HmmError, quote
from hmm_cli.model.base import Document, Model
from hmm_cli.model.lexicalised import LexicalisedModel
from hmm_cli.model.schema import is_trained, validate
from hmm_cli.model.tables import HandWrittenModel, TextbookModel

LOCAL = Path("hmm-model.json")
BUNDLED = Path(__file__).parents[1] / "data" / "english.json"


def default_target() -> Path:
    """Where a model is saved unless the user says otherwise."""
    return Path(os.environ.get("HMM_MODEL") or LOCAL)


def default_source() -> Path:
    """Where a model is loaded from unless the user says otherwise."""
    return default_target() if os.environ.get("HMM_MODEL") or LOCAL.exists() else BUNDLED


def build(document: Document) -> Model:
    """The model that valid JSON describes."""
    if not is_trained(document):
        return HandWrittenModel(document)
    return TextbookModel(document) if document["kind"] == "textbook" else LexicalisedModel(document)


def load(path: Path) -> Model:
    """Read and validate a model file."""
    content = path.read_bytes()
    try:
        document = _parse(content)
        if not is_trained(document):  # only people repeat keys, and looking for that is slow
            document = _parse(content, _without_repeats)
        if path != BUNDLED:  # which the tests check, sparing every start a tenth of its time
            validate(document)
    except HmmError as error:
        raise HmmError(f"{path}: {error}") from None
    return build(document)


def check_target(path: Path, force: bool) -> None:
    """Refuse a place where a model cannot go, or would replace what `train` cannot make again."""
    if path.resolve() == BUNDLED.resolve():
        raise HmmError("the bundled model cannot be replaced: choose another --model")
    if not path.resolve().parent.is_dir():
        raise HmmError(f"{path}: there is no folder {path.parent}")
    if path.exists() and not path.is_file():
        raise HmmError(f"{path} is not an ordinary file, so a model cannot be saved there")
    if force or not path.exists() or not path.stat().st_size:
        return
    try:
        replaceable = is_trained(_parse(path.read_bytes()))
    except HmmError:
        replaceable = False
    if not replaceable:
        raise HmmError(f"{path} exists and is not a trained model: use --force to replace it")


def save(document: Document, path: Path) -> None:
    """Write a model so that the file is, at every moment, either the old one or the new one."""
    target = path.resolve()  # keep a symbolic link, and replace what it points to
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("x", encoding="utf-8", newline="\n") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            file.write(dumps(document))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def dumps(document: Document) -> str:
    """JSON with a line for each entry of each table, so that `grep` finds a word's counts."""
    # A hand-written model's order is its author's, and breaks ties.
    order = sorted if is_trained(document) else list
    encode = json.JSONEncoder(
        ensure_ascii=False, sort_keys=is_trained(document), separators=(",", ":")
    ).encode

    def lay_out(value: Any, levels: int) -> str:
        if not levels or not isinstance(value, dict):
            return encode(value)
        lines = (f"{encode(key)}:{lay_out(value[key], levels - 1)}" for key in order(value))
        return "{\n" + ",\n".join(lines) + "\n}"

    sections = (
        f"{encode(name)}: {lay_out(value, 2 if name in ('spelling', 'habits') else 1)}"
        for name, value in document.items()
    )
    return "{\n" + ",\n".join(sections) + "\n}\n"


def _without_repeats(pairs: list[tuple[str, Any]]) -> Document:
    """JSON would keep the last of two equal keys, and say nothing."""
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise HmmError(f"{quote(key)} is given twice in one object")
    return dict(pairs)


def _parse(
    content: bytes, make_object: Callable[[list[tuple[str, Any]]], Any] | None = None
) -> Any:
    try:
        return json.loads(content, object_pairs_hook=make_object)
    except json.JSONDecodeError as error:
        raise HmmError(
            f"line {error.lineno}, column {error.colno}: not valid JSON ({error.msg})"
        ) from None
    except RecursionError:
        raise HmmError("the JSON is nested too deeply to be a model") from None
    except UnicodeDecodeError:
        raise HmmError("not a model: it is not UTF-8 text") from None
    except HmmError:
        raise
    except ValueError:
        raise HmmError("the JSON holds a number with too many digits") from None
