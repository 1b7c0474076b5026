"""Tag sets, and the names of states that join a tag from each of several."""

from collections.abc import Iterable, Sequence

from hmm_cli.errors import UsageError

JOINER = "|"  # between the tags of a joined state, as in NOUN|NNS
TAGSETS = ("upos", "xpos", "upos,xpos", "upos,feats", "upos,xpos,feats")  # that a state may join
UNIVERSAL_TAGS = frozenset(
    {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"}
    | {"PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"}
)
_INNER_JOINER = "¦"  # stands for a joiner inside an XPOS that has features after it


def join_state(tags: Sequence[str]) -> str:
    """A state's name, from its tag in each tag set."""
    if len(tags) > 2:
        tags = [tags[0], tags[1].replace(JOINER, _INNER_JOINER), tags[2]]
    return JOINER.join(tags)


def split_state(state: str, tagsets: int) -> list[str]:
    """A state's tag in each tag set."""
    tags = state.split(JOINER, tagsets - 1)
    return [tag.replace(_INNER_JOINER, JOINER) for tag in tags] if tagsets > 2 else tags


def tag_columns(text: str) -> str:
    """A column's number or some tag sets, as a user has typed them."""
    text = text.lower().replace(" ", "")
    if text not in TAGSETS and not (text.isdecimal() and len(text) < 9 and int(text)):
        raise UsageError(f"`tag_column` takes a number from 1, or one of {' '.join(TAGSETS)}")
    return text


def tagset_name(tags: Iterable[str]) -> str:
    """The CoNLL-U column that suits tags of unstated origin."""
    return "upos" if UNIVERSAL_TAGS.issuperset(tags) else "xpos"


def is_printable(text: str) -> bool:
    """Whether a word or a tag is not empty, and is safe to write into a column."""
    if text.isprintable():
        return bool(text)
    return not any(c in "\t\r\n" or "\ud800" <= c <= "\udfff" for c in text)
