"""The cuts that hold in any language: *pieces* of letters, numbers, addresses and symbols."""

import re
from unicodedata import category

from hmm_cli.text.forms import APOSTROPHES, Translation, normalise

SENTENCE_FINAL = ".!?…‼⁇⁈⁉।॥。！？؟۔։።။"
RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# Kinds of piece. A mark is a kind of its own.
LETTERS = "a"
NUMBER = "0"
ADDRESS = "w"

# Matched against kinds of character: a letter, 0 digit, s raised digit, m mark, z joiner, e emoji,
# f half a flag.
_PIECE = re.compile(
    r"a[amzs]*(?:\+\+(?![a0+]))?(?:(?<!aa)#(?![a0#]))?"  # these endings make `C++` and `C#`
    r"|0[0mzs]*(?:[.,:]0+)*|s+|ff|em*(?:z[^a0z]m*)*|[.!?]+"
    r"|([-=*_+~#<>$|^'`/])\1*[mz]*|.[mz]*",
    re.DOTALL,
)
# A URL, a handle or hashtag, an e-mail address.
# Each pattern can start only at the head of a run, which keeps the search linear.
_ADDRESS = re.compile(
    r"""(?P<url>(?:(?<![a-z])(?:[a-z]{2,10}://|www\.|mailto:)
                  |(?<![\w.-])(?:[\w-]++\.)++[a-z]{2,3}/)[^<>"“”«»]*+)
        |(?<![\w#@])(?:\#|@[\d_]*+)[a-z]\w*+(?:\.\w++)*+(?![^\x00-\x7f’”»])
        |(?<![\w.+-])[\w.+-]++@\w[\w-]*+(?:\.[\w-]++)*+""",
    re.VERBOSE | re.IGNORECASE,
)


def cut_everywhere(chunk: str) -> tuple[list[str], list[str]]:
    """Cut a chunk at every place where a word might end, and return its pieces and their kinds.

    `e-mail2` has the pieces `e`, `-`, `mail` and `2`, of the kinds `a`, `-`, `a` and `0`.
    """
    pieces: list[str] = []
    kinds: list[str] = []
    classes = chunk.translate(_CLASSES)
    start = 0
    for end, resume in [*_addresses(chunk), (len(chunk), 0)]:
        for match in _PIECE.finditer(classes, start, end):
            first, last = match.span()
            pieces.append(chunk[first:last])
            kinds.append(classes[first] if classes[first] in "a0" else classes[first:last])
        if resume:
            pieces.append(chunk[end:resume])
            kinds.append(ADDRESS)
        start = resume
    return pieces, kinds


def fold(text: str) -> str:
    """The form under which a clitic or a contraction is looked up."""
    return normalise(text).lower()


def is_final(token: str) -> bool:
    """Whether a token is punctuation that can end a sentence."""
    return not token.strip(SENTENCE_FINAL)


def is_closer(token: str) -> bool:
    """Whether a token is a closing bracket or quotation mark."""
    return token == "''" or category(token[0]) in ("Pe", "Pf")


def _addresses(chunk: str) -> list[tuple[int, int]]:
    """Where each address, handle or hashtag in a chunk starts and ends, less any marks after it."""
    spans = []
    if "/" in chunk or "@" in chunk or "#" in chunk or "ww." in chunk.lower():
        for match in _ADDRESS.finditer(chunk):
            text = match[0].rstrip(".,;:!?'’)]}" + SENTENCE_FINAL) if match["url"] else match[0]
            if text.count("(") > text.count(")") and match[0].startswith(")", len(text)):
                text += ")"
            spans.append((match.start(), match.start() + len(text)))
    return spans


def _class_of(character: str) -> str:
    """The letter or mark that stands for a character when `_PIECE` is matched."""
    kind = category(character)
    if character == "\u200d":
        return "z"
    if character in RAISED_DIGITS:
        return "s"
    if character in APOSTROPHES:
        return "'"
    if kind[0] == "M" or kind == "Cf" or "\U0001f3fb" <= character <= "\U0001f3ff":  # skin tones
        return "m"
    if "\U0001f1e6" <= character <= "\U0001f1ff":
        return "f"
    if kind in ("So", "Cn"):  # an unassigned character is most likely an emoji newer than Python
        return "e"
    return {"L": LETTERS, "N": NUMBER}.get(kind[0]) or normalise(character)[0]


_CLASSES = Translation(_class_of)
