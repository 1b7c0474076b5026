"""The user's own knowledge: a lexicon of allowed tags, and tags already in the input."""

from collections.abc import Mapping, Sequence

from hmm_cli.errors import HmmError, quote
from hmm_cli.model.base import Restriction
from hmm_cli.model.forms import normalise
from hmm_cli.model.vocabulary import Pins
from hmm_cli.text.blocks import read_blocks
from hmm_cli.text.grid import PREAMBLE_LINES, TAG_NAMES, VAGUE_TAG_NAMES, is_content
from hmm_cli.text.layout import SPACES, UNTAGGED, split_fields
from hmm_cli.text.table import Table


class TagIndex:
    """Finds the states that have a tag, in whatever case it was typed."""

    def __init__(self, tags: Sequence[str]) -> None:
        self._states: dict[str, tuple[int, ...]] = {}
        for state, tag in enumerate(tags):
            self._states[tag] = (*self._states.get(tag, ()), state)
        self._folded = {tag.lower(): states for tag, states in self._states.items()}

    def get(self, tag: str) -> tuple[int, ...]:
        """The tag's states, or none."""
        return self._states.get(tag) or self._folded.get(tag.lower(), ())

    def require(self, tag: str) -> tuple[int, ...]:
        """The tag's states, or an error."""
        if states := self.get(tag):
            return states
        names = sorted(self._states)
        listed = " ".join(names[:20]) + " ..." * (len(names) > 20)
        raise HmmError(f"the model has no tag {quote(tag)}; its tags are {listed}")


def read_lexicon(path: str, tags: TagIndex, encoding: str = "utf-8") -> dict[str, Restriction]:
    """Read lines of a word and its allowed tags. A word listed twice may have the tags of both."""
    lexicon: dict[str, Restriction] = {}
    for block in read_blocks(path, encoding):
        lines = block.lines()
        start = _after_header(lines, tags) if block.line == 1 else 0
        for number, line in enumerate(lines[start:], start):
            word, *names = _entry(line, tags)
            if not is_content(line) and not any(map(tags.get, names[:1])):
                continue
            try:
                if not word or not names:
                    raise HmmError(f"expected a word, a tab and a tag: {quote(line.rstrip())}")
                allowed = {*lexicon.get(normalise(word), ()), *map(tags.require, names)}
            except HmmError as error:
                raise block.error(number, str(error)) from None
            lexicon[normalise(word)] = tuple(sorted(allowed))
    return lexicon


def kept_tags(table: Table, indexes: Mapping[int, TagIndex]) -> Pins:
    """Pin each word to the tags that its row already has, in the columns given."""
    pins = {}
    found: dict[tuple[str, ...], Restriction] = {}
    for row, tags in enumerate(zip(*map(table.column, indexes), strict=True)):
        if tags not in found:
            try:
                found[tags] = _restriction(tags, list(indexes.values()))
            except HmmError as error:
                raise table.block.error(table.row_lines[row], str(error)) from None
        if found[tags]:
            pins[row] = found[tags]
    return pins


def _restriction(tags: Sequence[str], indexes: Sequence[TagIndex]) -> Restriction:
    """The main tag must be the model's. A second narrows it down, if the model has both at once."""
    states = () if tags[0] in UNTAGGED else indexes[0].require(tags[0])
    if len(tags) > 1 and tags[1] not in UNTAGGED:
        second = indexes[1].get(tags[1])
        states = tuple(sorted({*states} & {*second})) or states or second
    return (states,) if states else ()


def _after_header(lines: Sequence[str], tags: TagIndex) -> int:
    """Where the entries start: below any title, and a header such as `word<tab>tag`."""
    for number, line in enumerate(lines[:PREAMBLE_LINES]):
        for name in _entry(line, tags)[1:2]:
            if tags.get(name):
                return 0
            if name.lower() in TAG_NAMES + VAGUE_TAG_NAMES:
                return number + 1
    return 0


def _entry(line: str, tags: TagIndex) -> list[str]:
    """A word and its tags. Tabs are the rule, but typists and spreadsheets have other habits."""
    separators = ("\t",) if "\t" in line.strip() else (SPACES, ";", ",")
    readings = [split_fields(line, separator) for separator in separators]
    readings = [[word, *" ".join(rest).split()] for word, *rest in readings]
    return max(readings, key=lambda r: (len(r) > 1 and all(map(tags.get, r[1:])), len(r) > 1))
