"""`hmm get` lists the languages, or installs some."""

from typing import Annotated

import typer

from hmm_cli.cli.progress import progress
from hmm_cli.cli.streams import FAILED, clean_exit, print_report, say
from hmm_cli.errors import HmmError, UsageError, quote
lazy from hmm_cli.cli.model_tables import origin_report
lazy from hmm_cli.installer import install
lazy from hmm_cli.languages import catalogue, names
lazy from hmm_cli.languages.catalogue import Language
lazy from hmm_cli.render.report import Table

EXAMPLES = """\b
Examples:
  hmm get
  hmm get german
  hmm tag -m german brief.txt --lemmas
"""


@clean_exit()
def get(
    wanted: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="LANGUAGE",
            help="Install these languages, given by name or by code, as in german or de. Without "
            "any, all the languages are listed.",
        ),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Install a language again, even if it is there.")
    ] = False,
) -> None:
    """Install a model for another language.

    This downloads a treebank, which is a collection of sentences that people have tagged, and
    trains a model on it. Afterwards, name the language with -m.
    """
    if not wanted:
        _list_languages()
        return
    languages = [_language(name) for name in wanted if not names.is_english(name)]
    if len(languages) < len(wanted):
        say("English comes with hmm, so there is nothing to install for it")
    has_failed = False
    for language in {language.name: language for language in languages}.values():
        if names.installed_path(language).exists() and not force:
            say(f"{language.name} is installed already. To install it again, use --force")
            continue
        try:
            _install(language)
        except HmmError as error:  # the other languages may still be fetched
            say(f"hmm: {error}")
            has_failed = True
    if has_failed:
        raise typer.Exit(FAILED)


def _language(name: str) -> Language:
    """The language that a user has named. Any other name is an error."""
    language = catalogue.find(name)
    if not language:
        raise UsageError(f"there is no language {quote(name)}. {names.suggestion(name)}")
    return language


def _install(language: Language) -> None:
    """Install a language, and report what its model was made from and how to use it."""
    with progress() as status:
        origin = install(language, status)
    print_report(
        [
            f"Installed {language.name} in {names.home()}",
            *origin_report(origin),
            f"To use it: hmm tag -m {language.name} FILE",
        ]
    )


def _list_languages() -> None:
    """Print a table of the catalogue."""
    rows = [
        [
            language.name,
            language.code,
            f"{language.words:,}",
            language.licence,
            "yes" if names.installed_path(language).exists() else "",
        ]
        for language in catalogue.languages()
    ]
    print_report(
        [
            Table(["language", "code", "training words", "licence", "installed"], rows, "ttntt"),
            "English comes with hmm. A licence with NC in its name forbids commercial use.",
            "To install a language, give its name or its code, as in: hmm get german",
        ]
    )
