"""A model as JSON-ready data, and back. This file tells the kinds and versions of file apart."""

from hmm_cli.errors import HmmError
from hmm_cli.model.base import Model
from hmm_cli.model.classroom import ClassroomModel, TextbookModel
from hmm_cli.model.field_rules import MAX_NUMBER, Rule, whole_number
from hmm_cli.model.lexicalised.model import LexicalisedModel
from hmm_cli.store.fields import Fields, Json
from hmm_cli.store.hand_written import read_hand_written, tables_json
from hmm_cli.store.trained import KINDS, read_trained, trained_json
lazy from hmm_cli.store.migration import upgraded

FORMAT = "hmm-model"
VERSION = 3  # raising it needs a step in `migration.py`
TRAINED_BY = "trained by"  # a note that marks hand-written tables as `train`'s to replace

_FORMAT_RULE = Rule(f'"{FORMAT}"', (str,), lambda name: name == FORMAT)
_VERSION_RULE = whole_number("a format version", 1, MAX_NUMBER)
_KIND_RULE = Rule(" or ".join(KINDS), (str,), lambda kind: kind in KINDS)


def is_trained(document: Json) -> bool:
    """Whether JSON claims to have been written by `train`."""
    return isinstance(document, dict) and document.get("format") == FORMAT


def from_json(document: Json) -> Model:
    """The model that JSON describes, or an error that names the field at fault."""
    fields = Fields(document)
    has_counts = "kind" in fields and "words" in fields  # even if its `format` is damaged
    if not is_trained(document) and not has_counts:
        return read_hand_written(fields)
    fields.get("format", _FORMAT_RULE)
    version = fields.get("version", _VERSION_RULE)
    if version > VERSION:
        raise HmmError(
            f"the model has format version {version}, and this release of hmm reads only up to "
            f"version {VERSION}. To open it, upgrade hmm"
        )
    kind = fields.get("kind", _KIND_RULE)
    if version < VERSION:
        fields = upgraded(fields, version)
    return read_trained(fields, kind)


def to_json(model: Model) -> dict[str, Json]:
    """A model as data that is ready to be written as JSON, and that `from_json` reads back."""
    if isinstance(model, LexicalisedModel | TextbookModel):
        return {"format": FORMAT, "version": VERSION, "kind": model.kind} | trained_json(model)
    assert isinstance(model, ClassroomModel)
    return tables_json(model)
