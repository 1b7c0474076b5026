"""`hmm explain`: reads a sentence or a few, and prints the working behind their tags."""

import sys
from collections.abc import Iterable
from typing import Annotated, Literal

import typer

from hmm_cli.cli import options
from hmm_cli.cli.streams import clean_exit, print_report, say, write_json, write_text
from hmm_cli.cli.wording import with_options, worded_json
lazy from hmm_cli.explain import Explanation, View
lazy from hmm_cli.explain.trace import check_length
lazy from hmm_cli.formats.blocks import STDIN, Block, read_blocks
lazy from hmm_cli.formats.text import from_text, from_tokens
lazy from hmm_cli.languages import names
lazy from hmm_cli.tagger import Tagger

EXAMPLES = """\b
Examples:
  hmm explain -m dogs-bark "Dogs bark" --steps
  hmm explain "Time flies like an arrow" --why-not like=VERB
  hmm explain -m ice-cream "3 1 3" --algorithm forward --paths 3
  hmm explain -m ice-cream 313 --from characters --path "Hot Hot Cold"
  hmm explain "Dogs bark" --to svg > trellis.svg
"""
_MORE_STEPS = "To see every product that fills the trellis, add --steps."
_SMALLER_MODEL = 'Next, add --steps, or try a simple model: hmm explain -m dogs-bark "Dogs bark"'


@clean_exit()
def explain(
    text: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="TEXT",
            help="Explain this sentence, or these few sentences. Without any, standard input is "
            "read.",
        ),
    ] = None,
    model: options.Model = None,
    form: Annotated[
        Literal["text", "tokens", "characters"],
        typer.Option(
            "--from",
            case_sensitive=False,
            help="Say how the input is cut into words: as ordinary text, only at its spaces "
            "(tokens), or into single characters such as dice rolls.",
        ),
    ] = "text",
    steps: Annotated[
        bool, typer.Option("--steps", help="Show every product, and the counts behind it.")
    ] = False,
    log: Annotated[
        bool, typer.Option("--log", help="Show each probability as its natural logarithm.")
    ] = False,
    why_not: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WORD=TAG",
            help="Show why a word did not get this tag, as in like=VERB. A number stands for the "
            "word at that position.",
        ),
    ] = None,
    algorithm: Annotated[
        Literal["viterbi", "forward", "backward", "posterior"],
        typer.Option(
            case_sensitive=False,
            help="Fill the table by this algorithm. Viterbi finds the best path, and the others "
            "add up all the paths.",
        ),
    ] = "viterbi",
    paths: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help="List the N best paths. A path is one choice of tag for each word, and N may be "
            "up to 1,000.",
        ),
    ] = None,
    path: Annotated[
        str | None,
        typer.Option(
            metavar='"TAG TAG ..."',
            help="Score your own path beside the best one. Give a tag for each word.",
        ),
    ] = None,
    states: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help="Show each word's N likeliest states. A large model divides each tag into "
            "several states.",
        ),
    ] = None,
    output: Annotated[
        Literal["table", "json", "markdown", "latex", "svg"],
        typer.Option("--to", case_sensitive=False, help="Write the explanation in this format."),
    ] = "table",
    tagset: options.Tagset = None,
    lexicon: options.Lexicon = None,
) -> None:
    """Show how the tags of a sentence were chosen.

    This prints the trellis, which is a table with a column for each word and a row for each tag.
    Each cell holds the score of the best way to get there, and names the tag that it came from.
    """
    view = View(algorithm=algorithm, steps=steps, log=log, paths=paths or 0, states=states)
    if path is not None:
        view = view._replace(path=path.split())
    view.check(output)
    model_path = names.source(model)
    model_name = names.describe(model_path)
    tagger = Tagger.load(model_path, tagset=tagset, lexicon=lexicon)
    if not text and sys.stdin.isatty():
        text = [_ask_for_sentence(names.sentence_to_try(model_path))]
    sentences = _read_sentences(tagger, text, form)
    explanation = Explanation(tagger.annotator, sentences, view, why_not or ())

    caption = f"Model: {model_name}"
    if output == "table":
        print_report([caption, *explanation.report()])
        if view == View() and not why_not and explanation.tags:
            print_report(["", _SMALLER_MODEL if tagger.model.adjusts else _MORE_STEPS])
    elif output == "json":
        for sentence in explanation.to_dicts():
            write_json(worded_json(dict(sentence)) | {"model": model_name}, indent=None)
    else:
        write_text(explanation.render(output, caption, with_options))
    # This comes last, because the trellis of a sentence with no path shows where it went wrong.
    explanation.require_paths()


def _read_sentences(tagger: Tagger, arguments: list[str] | None, form: str) -> list[list[str]]:
    """The words of each sentence to explain, from the TEXT arguments or from standard input.

    Only if `form` is "text" does the tagger cut them.
    """
    sentences: list[list[str]] = []
    for block in _input_blocks(arguments):
        if form == "text":
            warning = tagger.tokeniser.warning(block.text)
            if warning and not sentences:
                say(warning)
            passage = from_text([block], tagger.tokeniser)
        else:
            passage = from_tokens([block], as_characters=form == "characters")
        sentences += passage.word_lists()
        if sentences:  # stop an endless pipe early
            check_length(sum(map(len, sentences)))
    return sentences


def _ask_for_sentence(example: str | None) -> str:
    """Ask the person at the terminal for a sentence. An empty answer takes any `example`."""
    offer = f', or press Enter to try "{example}"' if example else ""
    print(f"Type a sentence{offer}: ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip() or example or ""


def _input_blocks(arguments: list[str] | None) -> Iterable[Block]:
    """The text to explain: the TEXT arguments, or else a pipe."""
    if not arguments or arguments == [STDIN]:
        return read_blocks(STDIN)
    return [Block(" ".join(arguments), "the text")]
