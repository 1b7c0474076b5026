"""Takes the paragraphs out of HTML or XML, which includes TEI and the inside of a Word document.

The question at each element is whether it ends a paragraph, or lies within one. HTML's elements are
known by name. Any other is taken to lie within a paragraph if one has begun:

    <p>Dear <persName>Ann</persName></p>       one paragraph
    <name>Ann</name><city>Paris</city>         two

Python's `html.parser` does the reading. It forgives slips, and it never fetches or expands anything
that a document declares.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from typing import NamedTuple

from hmm_cli.errors import HmmError
from hmm_cli.formats.documents import Paragraph, check_length

# Elements are named in lower case, and without a prefix such as the `w:` of Word's.
_LEFT_OUT = {"script", "style", "template", "svg", "teiheader", "fallback", "movefrom"}
# Inside the element that is named, each of these lies beside the text that is to be read.
_REJECTED = {"sic": "choice", "orig": "choice", "abbr": "choice", "del": "subst"}
_REJECTED |= {"rt": "ruby", "rp": "ruby"}
_ASIDES = {"note", "rdg", "txbxcontent"}  # these interrupt a paragraph, and are read after it
# An element with an unknown name lies within a paragraph if it is inside one of these.
_PROSE = {"p", "l", "ab", "head", "li", "dd", "dt", "td", "th", "cell"}
_PROSE |= {"h1", "h2", "h3", "h4", "h5", "h6", "caption", "figcaption", "blockquote", "pre"}
# These always end a paragraph.
_BLOCKS = _PROSE | {"div", "section", "article", "aside", "header", "footer", "nav", "main", "body"}
_BLOCKS |= {"ul", "ol", "dl", "table", "tr", "hr", "form", "figure", "address", "details", "center"}
_BLOCKS |= {"summary", "fieldset", "legend", "option", "button", "item", "lg", "sp", "speaker"}
_PROSE |= {"s", "title"}  # these hold prose too, but are no blocks: they may lie within a paragraph
# These never do, and do not even end a word.
_INLINE = {"a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "del", "dfn", "em", "font", "i"}
_INLINE |= {"ins", "kbd", "mark", "q", "ruby", "samp", "small", "span", "strike", "strong"}
_INLINE |= {"sub", "sup", "time", "tt", "u", "var", "wbr"}
_INLINE |= {"hi", "emph", "foreign", "ref", "persname", "placename", "choice", "corr", "reg", "add"}
# The elements that stand for a character, or that start a word.
_CHARACTERS = dict.fromkeys(["br", "img", "cr", "lb", "pb", "tab", "w"], " ")
_CHARACTERS["nobreakhyphen"] = "-"
_CDATA = "CDATA["


def paragraphs(
    pieces: Iterable[str], source: str, text_element: str | None = None
) -> Iterator[Paragraph]:
    """Yield the paragraphs of some markup, which comes in pieces from the input called `source`.

    If a `text_element` is named, only the text within those elements counts.
    """
    parser = _Parser(source, text_element)
    for piece in pieces:
        yield from parser.read(piece)
    yield from parser.finish()


class _LeftOut(NamedTuple):
    """An element whose text is being skipped."""

    name: str
    depth: int  # how many elements of that name are open, with it
    line: int


class _Parser(HTMLParser):
    """Collects paragraphs as markup is fed to it."""

    def __init__(self, source: str, text_element: str | None) -> None:
        super().__init__()
        self._source = source
        self._text_element = text_element
        self._finished: list[Paragraph] = []
        self._pieces: list[str] = []  # of the paragraph that has begun, if one has
        self._size = 0  # the characters in those
        self._line = 1  # where that paragraph starts
        self._depths: Counter[str] = Counter()  # how many elements of each name are open
        self._prose_depth = 0
        self._left_out: _LeftOut | None = None
        self._interrupted: list[tuple[int, list[str]]] = []  # the line and pieces of each paragraph
        self._asides: list[Paragraph] = []  # which wait for the paragraph that they interrupted
        self._follows_link = False
        self._was_block: defaultdict[str, list[bool]] = defaultdict(list)  # for each open element
        self._is_in_word = False  # after TEI's `<lb break="no"/>`, which splits a word over lines
        self._is_in_declaration = False  # from a DOCTYPE that has declarations, to the next element

    def read(self, markup: str) -> list[Paragraph]:
        """Take some more markup, and return the paragraphs that it completes."""
        try:
            self.feed(markup)
        except AssertionError as error:  # which is how the parser refuses a bad declaration
            raise self._error(f"the markup is damaged ({error})") from None
        check_length(len(self.rawdata), self._source, self.getpos()[0])
        finished, self._finished = self._finished, []
        return finished

    def finish(self) -> list[Paragraph]:
        """Return the last paragraph, once all the markup has been read."""
        if self.rawdata.startswith("<") and self.rawdata.strip() != "<":
            raise self._error("a tag or a comment starts here, and is never closed")
        if self._left_out:
            name, _, line = self._left_out
            raise HmmError(f"{self._source}, line {line}: <{name}> opens here, and is never closed")
        self.close()
        while self._interrupted:  # by an aside that was never closed
            self._end_aside()
        self._end_paragraph()
        return self._finished

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        name = tag.rpartition(":")[2]
        self._is_in_declaration = False
        self._depths[name] += 1
        if self._left_out:
            return
        if name in _LEFT_OUT or (name in _REJECTED and self._depths[_REJECTED[name]]):
            self._left_out = _LeftOut(name, self._depths[name], self.getpos()[0])
        elif name in _ASIDES:
            self._interrupted.append((self._line, self._pieces))
            self._pieces = []
        elif name == "a" and self._follows_link:  # as in a menu, whose spaces come from its style
            self._add(" ")
        elif name in _CHARACTERS and ("break", "no") in attrs:
            if self._pieces:
                self._pieces[-1] = self._pieces[-1].rstrip()
            self._is_in_word = True
        elif name in _CHARACTERS:
            self._add(_CHARACTERS[name])
        elif name not in _INLINE:
            is_block = name in _BLOCKS or not (self._pieces or self._prose_depth)
            self._was_block[name].append(is_block)
            self._prose_depth += name in _PROSE
            if is_block:
                self._end_paragraph()

    def handle_endtag(self, tag: str) -> None:
        name = tag.rpartition(":")[2]
        if self._left_out:
            is_own_end = (self._left_out.name, self._left_out.depth) == (name, self._depths[name])
            if is_own_end or name == _REJECTED.get(self._left_out.name):  # HTML may omit `</rt>`
                self._left_out = None
        elif name in _ASIDES and self._interrupted:
            self._end_aside()
        elif self._was_block[name]:
            self._prose_depth -= name in _PROSE
            if self._was_block[name].pop():
                self._end_paragraph()
        self._follows_link = name == "a"
        self._depths[name] = max(self._depths[name] - 1, 0)

    def handle_data(self, data: str) -> None:
        self._follows_link = False
        if self._left_out or self._is_in_declaration:
            return
        if self._text_element and not self._depths[self._text_element]:
            return
        if self._is_in_word:
            data = data.lstrip()
            self._is_in_word = not data
        self._add(data)

    def handle_decl(self, decl: str) -> None:
        self._is_in_declaration = "[" in decl

    def unknown_decl(self, data: str) -> None:
        if data.startswith(_CDATA):
            self.handle_data(data.removeprefix(_CDATA))

    def _add(self, text: str) -> None:
        """Add text to the paragraph. White space alone does not begin one."""
        if not self._pieces:
            words = text.lstrip()
            if not words:
                return
            self._line = self.getpos()[0] + text.count("\n", 0, len(text) - len(words))
        self._pieces.append(text)
        self._size += len(text)
        check_length(self._size, self._source, self._line)

    def _end_paragraph(self) -> None:
        """End the paragraph, if one has begun."""
        ended = [Paragraph(self._line, "".join(self._pieces))] if self._pieces else []
        if self._interrupted:
            self._asides += ended
        else:
            self._finished += ended + self._asides
            self._asides = []
        self._pieces = []
        self._size = 0

    def _end_aside(self) -> None:
        """End a note or the like, and go back to the paragraph that it interrupted."""
        self._end_paragraph()
        self._line, self._pieces = self._interrupted.pop()

    def _error(self, problem: str) -> HmmError:
        """An error at the line that the parser has reached."""
        return HmmError(f"{self._source}, line {self.getpos()[0]}: {problem}")
