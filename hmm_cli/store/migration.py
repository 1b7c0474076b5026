"""Brings a model file of any released format up to the current one, a version at a time.

Each step takes the JSON of one format and gives the JSON of the next. A step is never changed once
its format is released, so it must not call code whose results a later format might change.
"""

from hmm_cli.store import format_1
from hmm_cli.store.fields import Fields

STEPS = (format_1.to_format_2,)  # the first takes version 1, the second version 2, and so on


def upgraded(fields: Fields, version: int) -> Fields:
    """The fields of a file of this version, as the current format would have them."""
    for step in STEPS[version - 1 :]:
        fields = Fields(step(fields))
    return fields
