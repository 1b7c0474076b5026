"""Tag sets, and the names of states that join a tag from each of several.

The tags NOUN and NNS make the state `NOUN|NNS`. A tag may itself hold the joiner, as features do
in `Case=Nom|Number=Sing`. That is harmless in the last tag, since a name is split from the left,
but in the middle one of three it has to be disguised.
"""

from collections.abc import Iterable, Sequence

from hmm_cli.errors import UsageError

JOINER = "|"  # between the tags of a joined state, as in NOUN|NNS
FEATURES = "feats"  # the tag set of features, such as `Case=Nom|Number=Sing`
TAGSETS = ("upos", "xpos", "upos,xpos", "upos,feats", "upos,xpos,feats")  # that a state may join
UNIVERSAL_TAGS = frozenset(
    {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"}
    | {"PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"}
)
_INNER_JOINER = "¦"  # stands for a joiner inside an XPOS that has features after it
_ALL_TAGSETS = 3  # upos, xpos and feats: only then does a state have a middle tag
_COLUMN_DIGITS = 8  # more than any real column's number has


def join_state(tags: Sequence[str]) -> str:
    """Take a state's tag in each tag set, and return its name: NOUN and NNS give `NOUN|NNS`."""
    if len(tags) == _ALL_TAGSETS:
        upos, xpos, feats = tags
        tags = [upos, xpos.replace(JOINER, _INNER_JOINER), feats]
    return JOINER.join(tags)


def split_state(state: str, tagsets: int) -> list[str]:
    """Take a state's name and how many tag sets it joins, and return its tag in each of them."""
    tags = state.split(JOINER, tagsets - 1)
    if tagsets == _ALL_TAGSETS:
        return [tag.replace(_INNER_JOINER, JOINER) for tag in tags]
    return tags


def tag_columns(text: str) -> str:
    """Check a user's choice of tag column, and return it in lower case and without spaces.

    It must be a column's number, counted from 1, or one of `TAGSETS`.
    """
    text = text.lower().replace(" ", "")
    is_column_number = text.isdecimal() and len(text) <= _COLUMN_DIGITS and int(text) > 0
    if text not in TAGSETS and not is_column_number:
        raise UsageError(f"`tag_column` takes a number from 1, or one of {' '.join(TAGSETS)}")
    return text


def tagset_name(tags: Iterable[str]) -> str:
    """Name the CoNLL-U column for some tags: `upos` if all are universal, and otherwise `xpos`."""
    return "upos" if UNIVERSAL_TAGS.issuperset(tags) else "xpos"


def is_printable(text: str) -> bool:
    """Say whether a word or a tag can be written into a column.

    It must not be empty, nor hold a tab, a line break or a surrogate, which UTF-8 cannot encode.
    """
    if text.isprintable():
        return text != ""
    for character in text:
        is_surrogate = "\ud800" <= character <= "\udfff"
        if is_surrogate or character in "\t\r\n":
            return False
    return True
