"""Writes new CoNLL-U, whatever format the words were read from."""

import re
from collections.abc import Iterator, Sequence
from unicodedata import normalize

from hmm_cli.formats.conllu.reading import CONFIDENCE_NOTE, NO_SPACE_NOTE
from hmm_cli.formats.interface import WriteOptions
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.strings import decimals, formatted, prefixed
from hmm_cli.text.annotations import Annotations
from hmm_cli.tokenise.chunks import Written

_SPACE = re.compile(r"\s+")


def write(passage: Passage, annotations: Annotations, options: WriteOptions) -> list[str]:
    """Write a text of new CoNLL-U for each block."""
    sentences = annotations.sentences
    spellings = list(map(standard, sentences.spellings))
    tokens = _written_tokens(passage, spellings)
    word_tokens = [tokens[spelling] for spelling in sentences.spelling_ids.tolist()]
    middles = _middle_cells(sentences._replace(spellings=spellings).words(), annotations)
    notes = [""] * len(word_tokens)
    if annotations.confidence is not None:
        notes = prefixed(decimals(annotations.confidence), f"{CONFIDENCE_NOTE}=")
    words = list(zip(word_tokens, middles, notes, strict=True))
    texts = map(_sentence, _sentence_ids(passage), sentences.split(words), strict=True)
    return passage.by_block(list(texts))


def standard(text: str) -> str:
    """Spell a text as CoNLL-U wants it: with composed accents, and only single spaces inside."""
    if text.isascii() and text.isalpha():
        return text
    return _SPACE.sub(" ", normalize("NFC", text)).strip() or "_"


def _written_tokens(passage: Passage, spellings: Sequence[str]) -> list[Written]:
    """How each of a passage's spellings was written. If that is not known, it stood by itself."""
    if passage.written:
        tokens = passage.written()
    else:
        tokens = [Written(spelling, 1, False) for spelling in spellings]
    return [
        written
        if written.token.isascii() and written.token.isprintable()
        else written._replace(token=standard(written.token))
        for written in tokens
    ]


def _middle_cells(words: list[str], annotations: Annotations) -> Iterator[str]:
    """Each word's five cells from FORM to FEATS, joined by tabs, with `_` for any not known."""
    blank = ["_"] * len(words)
    lemmas = formatted(annotations.lemmas, standard) if annotations.lemmas else blank
    columns = [words, lemmas]
    for name in ("upos", "xpos", "feats"):
        if name in annotations.tagsets:
            columns.append(formatted(annotations.tagsets[name], lambda tag: _SPACE.sub("_", tag)))
        else:
            columns.append(blank)
    return map("\t".join, zip(*columns, strict=True))


def _sentence(sentence_id: str, words: Sequence[tuple[Written, str, str]]) -> str:
    """Write one sentence, given how each word was written, its middle cells and its note or ""."""
    text = []
    lines = []
    for number, ((token, size, glued), middle, note) in enumerate(words, 1):
        spacing = NO_SPACE_NOTE if glued else ""
        if token:
            text.append(token if glued else token + " ")
        if size > 1:  # the token's first word brings a range, which takes the note on spacing
            if token:
                span = f"{number}-{number + size - 1}"
                lines.append(f"{span}\t{token}\t_\t_\t_\t_\t_\t_\t_\t{spacing or '_'}\n")
            spacing = ""
        misc = note or spacing or "_"
        if note and spacing:
            misc = f"{note}|{spacing}"
        lines.append(f"{number}\t{middle}\t_\t_\t_\t{misc}\n")
    return f"# sent_id = {sentence_id}\n# text = {''.join(text).rstrip()}\n{''.join(lines)}\n"


def _sentence_ids(passage: Passage) -> Iterator[str]:
    """Name each sentence after its line, which a block knows without counting the ones before.

    Line 7's sentences are `7`, `7-2` and so on. In the third input they are `f3-7` and `f3-7-2`.
    """
    previous = None
    number_in_line = 0
    for block, line in passage.origins():
        number_in_line = number_in_line + 1 if (block.file, line) == previous else 1
        previous = (block.file, line)
        sentence_id = str(line)
        if block.file > 1:
            sentence_id = f"f{block.file}-{sentence_id}"
        if number_in_line > 1:
            sentence_id = f"{sentence_id}-{number_in_line}"
        yield sentence_id
