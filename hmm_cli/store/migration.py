"""Brings a model file of any released format up to the current one, a version at a time.

Each step takes the JSON of one format and gives the JSON of the next. A step is never changed once
its format is released, so it must not call code whose results a later format might change.
"""

from hmm_cli.store import format_1
from hmm_cli.store.fields import Fields, Json


def _to_format_3(old: Fields) -> dict[str, Json]:
    """Format 2 listed the words that hold spaces. Format 3 finds them among the model's words."""
    new = dict(old.values)
    if "tokenising" in old:
        rules = new["tokenising"] = dict(old.within("tokenising").values)
        if rules.pop("phrases", None):
            rules["spaced_words"] = True
    return new


STEPS = (format_1.to_format_2, _to_format_3)  # the first takes version 1, and so on


def upgraded(fields: Fields, version: int) -> Fields:
    """The fields of a file of this version, as the current format would have them."""
    for step in STEPS[version - 1 :]:
        fields = Fields(step(fields))
    return fields
