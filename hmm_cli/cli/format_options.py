"""Options whose value is the name of a format, such as the `--from` and `--to` of `tag`.

The names come from `formats/registry.py`, and asking for them imports numpy. Typer wants an
option's choices as soon as the option is declared, which would slow down `hmm --help`. So these
are declared as plain strings, and the registry is asked only when a value is checked, when the
shell completes one, or when the help of their command is shown.
"""

import re
from enum import Enum
from typing import Any

import typer
from typer.core import TyperArgument, TyperCommand
from typer.models import OptionInfo

lazy from hmm_cli.formats import registry

# What typer adds to the help of a number that has a range, such as `[x>=1]`.
_RANGE = re.compile(r"\s+\[[\d<=]*x[\d<>=]+\]")


class Formats(Enum):
    """One of the registry's lists of formats."""

    INPUT = "input"
    OUTPUT = "output"
    CORPUS = "corpus"

    def names(self) -> list[str]:
        """Ask the registry for the names in this list."""
        if self is Formats.INPUT:
            return registry.input_names()
        if self is Formats.OUTPUT:
            return registry.output_names()
        return registry.corpus_names()


def format_option(flag: str, formats: Formats, help: str) -> OptionInfo:
    """Declare an option that takes one of some formats' names, in upper or lower case."""

    def check(typed: str | None) -> str | None:
        """Return the name that was typed as the registry spells it, or refuse it."""
        if typed is None:
            return None
        names = formats.names()
        if typed.casefold() not in names:
            raise typer.BadParameter(f"{typed!r} is not one of {', '.join(map(repr, names))}.")
        return typed.casefold()

    def complete(incomplete: str) -> list[str]:
        """List the ways to finish a name. Typer drops any that changes the case of its start."""
        start = incomplete.casefold()
        names = [name for name in formats.names() if name.startswith(start)]
        return [incomplete + name.removeprefix(start) for name in names]

    option: OptionInfo = typer.Option(
        flag, metavar=_placeholder(formats), callback=check, autocompletion=complete, help=help
    )
    return option


class CommandWithFormats(TyperCommand):
    """A command whose help lists the choices of its format options, and shows no Python types."""

    def get_help(self, ctx: Any) -> str:  # the type of `ctx` is private to typer
        for formats in Formats:
            for option in self.params:
                if option.metavar == _placeholder(formats):
                    option.metavar = f"<{'|'.join(formats.names())}>"
        return _RANGE.sub("", super().get_help(ctx))

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                name, help = record
                title = "Arguments" if isinstance(parameter, TyperArgument) else "Options"
                sections[title].append((name.removesuffix(" <list[str]>"), help))
        for title, records in sections.items():
            if records:
                with formatter.section(title):
                    formatter.write_dl(records)


def _placeholder(formats: Formats) -> str:
    """Return what stands for an option's value until its choices are known: `INPUT_FORMAT`."""
    return f"{formats.name}_FORMAT"
