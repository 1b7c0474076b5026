"""What to say when a file's bytes are not text in the encoding that was expected.

An encoding is advised only if the bytes themselves show it. It is never guessed and used, since a
wrong guess would spoil words without any error.
"""

import codecs

# UTF-32's little-endian mark starts with UTF-16's, so it must be tried first.
_ENCODINGS_BY_MARK = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
LONGEST_MARK = max(map(len, _ENCODINGS_BY_MARK))  # in bytes
# In UTF-16, every space and line end has a zero byte, so more than 1 byte in this many is zero.
_BYTES_PER_ZERO = 50


def encoding_advice(encoding: str | None, first_bytes: bytes, data: bytes) -> str:
    """A message which says that a file is not in an `encoding`, and what to do about it.

    `first_bytes` is the start of the file, and `data` is the bytes that could not be read. With no
    `encoding`, the file had to be UTF-8, and there is no option by which to name another.
    """
    if not encoding:
        return "this is not UTF-8 text: save it as UTF-8"
    shown = _encoding_shown(first_bytes, data)
    if shown is None and b"\0" not in data:
        # Any bytes at all are valid in most code pages, so none can be told from another.
        return (
            f"this is not {encoding} text: save it as UTF-8, or name the encoding that it was "
            "saved in with `encoding`"
        )
    if shown is None or codecs.lookup(shown) == codecs.lookup(encoding):
        return f"this is not {encoding} text, but a binary or damaged file"
    return f"this is not {encoding} text: name its encoding, such as with `encoding={shown!r}`"


def _encoding_shown(first_bytes: bytes, data: bytes) -> str | None:
    """The encoding that a file's byte-order mark or some of its `data` shows, or None."""
    for mark, encoding in _ENCODINGS_BY_MARK.items():
        if first_bytes.startswith(mark):
            return encoding
    if b"\0" in data:
        return _utf_16_shown(data)
    # The data may stop in the middle of a character, so the decoder is told that more may follow.
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(data, final=False)
    return None if "\N{REPLACEMENT CHARACTER}" in text else "utf-8"


def _utf_16_shown(data: bytes) -> str | None:
    """The kind of UTF-16 that some bytes' zeros show, or None if they are a binary file's."""
    if b"\0\0" in data or data.count(0) <= max(1, len(data) / _BYTES_PER_ZERO):
        return None
    # The letter A is 41 00 in little-endian order, and 00 41 in big-endian order.
    zeros_first = data[0::2].count(0)
    zeros_second = data[1::2].count(0)
    return "utf-16-le" if zeros_second > zeros_first else "utf-16-be"
