"""`hmm explain`."""

import json
import sys
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from hmm_cli.cli import options
from hmm_cli.cli.streams import clean_exit, model_name, show, write

if TYPE_CHECKING:
    from hmm_cli.tagger import Tagger

EXAMPLES = """\b
Examples:
  hmm explain -m corpora/dogs-bark.json "Dogs bark" --steps
  hmm explain "Time flies like an arrow" --why-not like=VERB
  hmm explain "Dogs bark" --to svg > trellis.svg
"""


@clean_exit()
def explain(
    text: Annotated[
        list[str] | None,
        typer.Argument(metavar="TEXT", help="A sentence or a few. Default: stdin."),
    ] = None,
    model: options.Model = None,
    form: Annotated[
        Literal["text", "tokens"],
        typer.Option("--from", case_sensitive=False, help="Raw text, or tokens between spaces."),
    ] = "text",
    steps: Annotated[
        bool, typer.Option("--steps", help="Show every product, and the counts behind it.")
    ] = False,
    log: Annotated[bool, typer.Option("--log", help="Show natural logarithms.")] = False,
    why_not: Annotated[
        str | None,
        typer.Option(metavar="WORD=TAG", help="Show why a word, or a position, lost this tag."),
    ] = None,
    output: Annotated[
        Literal["table", "json", "markdown", "latex", "svg"],
        typer.Option("--to", case_sensitive=False, help="The format to write."),
    ] = "table",
    tagset: options.Tagset = None,
    lexicon: options.Lexicon = None,
) -> None:
    """Show the Viterbi trellis of a sentence."""
    from hmm_cli.explain import render
    from hmm_cli.explain.rival import find_word
    from hmm_cli.model.file import default_source
    from hmm_cli.tagger import Tagger

    path = model or default_source()
    tagger = Tagger.load(path, tagset=tagset, lexicon=lexicon)
    sentences = _sentences(tagger, text, form)
    # The question goes to the sentences that have its word; if none has, the first will say so.
    asked = [words for words in sentences if why_not and find_word(words, why_not)] or sentences
    explanations = [
        tagger.explain(words, why_not=why_not if words in asked else None, steps=steps, log=log)
        for words in sentences
    ]
    caption = f"Model: {model_name(path)}"
    if output == "table":
        show([caption, *(part for each in explanations for part in each.report())])
    elif output == "json":
        objects = (each.to_dict() | {"model": model_name(path)} for each in explanations)
        lines = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in objects)
        write(lines.encode("utf-8", "backslashreplace"))
    else:
        write(render(explanations, output, caption).encode())


def _sentences(tagger: "Tagger", text: list[str] | None, form: str) -> list[list[str]]:
    from hmm_cli.explain.story import check_length
    from hmm_cli.text.blocks import STDIN, Block, read_blocks
    from hmm_cli.text.passage import from_text, from_tokens

    if not text and sys.stdin.isatty():
        print("Sentence: ", end="", file=sys.stderr, flush=True)
        text = [sys.stdin.readline()]
    typed = text and text != [STDIN]
    sentences: list[list[str]] = []
    for block in [Block(" ".join(text or ()), "the text")] if typed else read_blocks(STDIN):
        passage = from_tokens(block) if form == "tokens" else from_text(block, tagger.tokeniser)
        sentences += passage.word_lists()
        if sentences:  # stop an endless pipe early
            check_length(sum(map(len, sentences)))
    return sentences or [[]]
