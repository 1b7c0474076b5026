"""Which script a letter is in, and which scripts are written without spaces between words."""

import re
from unicodedata import name

# By the first word of their letters' Unicode names. A corpus that records its spacing can show
# that any other script is written in this way too.
UNSPACED_SCRIPTS = frozenset(
    {"CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "BOPOMOFO", "YI"}
    | {"THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN", "JAVANESE", "BALINESE"}
)
# More letters of the commonest of those scripts than one word usually has. They are Thai, Lao,
# Myanmar, Khmer, kana and the Chinese characters.
_CJK = "\u3001\u3002\u3040-\u30ff\u3400-\u9fff\uff01\uff0c\uff1f"  # with its commonest marks
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese and Khmer
# Such wide ranges are slow to compile, so `re` is left to do that when they are first needed.
_UNSPACED_RUN = rf"(?=\w)[{_UNSPACED}{_CJK}]{{5}}"
_WRAPPED = rf"(?<=[{_CJK}])[ \t\r]*+\n\s*+(?=[{_CJK}])"
_SEARCHED_CHARACTERS = 10_000  # of a block: enough to find its script, and too few to slow tagging


def script_of(character: str) -> str:
    """The script of a letter, such as `LATIN` or `CJK`."""
    words = name(character, "UNNAMED").replace("-", " ").split()
    return words[1] if words[0] in ("HALFWIDTH", "FULLWIDTH") else words[0]


def unspaced_script_in(text: str) -> str | None:
    """The name of a script without spaces, if a stretch of one is near the start of a text."""
    if text.isascii():
        return None
    run = re.search(_UNSPACED_RUN, text[:_SEARCHED_CHARACTERS])
    return script_of(run[0][0]) if run else None


def unwrapped(text: str) -> str:
    """A paragraph without its line breaks inside Chinese or Japanese, which part no words."""
    return text if text.isascii() else re.sub(_WRAPPED, "", text)
