"""The options that commands share, and those whose choices come from the registry of formats."""

import os
import subprocess
import sys

import pytest

from hmm_cli.formats import registry
from tests.conftest import DOGS, hmm, output

FORMAT_OPTIONS = [
    ("tag", "--from", "input_names"),
    ("tag", "--to", "output_names"),
    ("train", "--format", "corpus_names"),
    ("eval", "--format", "corpus_names"),
    ("check", "--format", "corpus_names"),
]


def completions(line):
    words = {"COMP_WORDS": line, "COMP_CWORD": str(len(line.split()) - 1)}
    script = "from hmm_cli.cli import main; main()"
    variables = os.environ | words | {"_HMM_COMPLETE": "complete_bash"}
    return subprocess.check_output([sys.executable, "-c", script], env=variables, text=True).split()


@pytest.mark.parametrize(("command", "option", "names"), FORMAT_OPTIONS)
def test_help_and_errors_list_what_the_registry_has(command, option, names, monkeypatch):
    monkeypatch.setattr(registry, names, lambda: ["runes", "knots"])
    assert f"{option} <runes|knots>" in output(command, "--help")
    error = hmm(command, option, "conllu", status=2).stderr
    assert f"'{option}': 'conllu' is not one of 'runes', 'knots'." in error


def test_a_format_may_be_named_in_any_case():
    tagged = output("tag", "-m", DOGS, "--from", "Tokens", "--to", "CONLL", stdin="Dogs bark")
    assert tagged.split() == ["Dogs", "Noun", "bark", "Verb"]
    assert "100.00%" in output("eval", "-m", DOGS, "--format", "INLINE", stdin="Dogs/Noun")


def test_the_shell_completes_a_format_in_any_case():
    assert completions("hmm tag --to conl") == ["conll", "conllu"]
    assert completions("hmm check --format J") == ["Jsonl"]


def test_the_list_of_commands_does_not_wait_for_numpy():
    script = (
        "import sys; from hmm_cli.cli import app\n"
        "app(['--help'], standalone_mode=False); sys.exit('numpy' in sys.modules)"
    )
    assert b"Commands" in subprocess.check_output([sys.executable, "-c", script])
