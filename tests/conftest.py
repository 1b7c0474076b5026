import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from hmm_cli import Tagger, read_corpus
from hmm_cli.cli import app
from hmm_cli.store.file import BUNDLED, dumps
from hmm_cli.store.schema import to_json

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("EXAMPLES", "100")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]
CORPORA = ROOT / "corpora"
SAMPLE, DOGS = CORPORA / "sample.conll", CORPORA / "dogs-bark.json"
COMMAND = [sys.executable, "-m", "hmm_cli"]
TREEBANKS = os.environ.get("HMM_TREEBANKS") and Path(os.environ["HMM_TREEBANKS"]).resolve()


@pytest.fixture(autouse=True)
def isolated(tmp_path, tmp_path_factory, monkeypatch):
    """An empty folder, and none of the settings that would hide a fault or choose a model."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HMM_HOME", str(tmp_path_factory.mktemp("languages")))
    for name in ("HMM_MODEL", "PYTHONUNBUFFERED", "COLUMNS", "FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def english():
    return Tagger.load(BUNDLED)


def hmm(*arguments, stdin="", status=0, **variables):
    """Run a command in this process. A crash is raised, not passed off as exit status 1."""
    result = CliRunner().invoke(
        app, list(map(str, arguments)), input=stdin, env=variables, catch_exceptions=False
    )
    assert result.exit_code == status, result.output
    return result


def output(*arguments, **options):
    return hmm(*arguments, **options).stdout_bytes.decode()


def objects(*arguments, **options):
    return list(map(json.loads, output(*arguments, **options).split("\n")[:-1]))


def failure(*arguments, status=1, **options):
    """The one error that a failing command prints, after any notes on what it chose."""
    lines = hmm(*arguments, status=status, **options).stderr.splitlines()
    (line,) = [line for line in lines if not line.startswith(("Read ", "Using ", "Skipped "))]
    return line


def spawn(*arguments, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes | options)


def write(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def pairs(*paths, **options):
    """A corpus as lists of (word, tag)."""
    return list(read_corpus(paths, **options))


def saved(tagger):
    """A model's JSON."""
    return json.loads(dumps(to_json(tagger.model)))


def counts(tagger, name):
    """One of a model's tallies, as nested dictionaries."""
    return getattr(tagger.model.counts, name).nested()


def conllu(*sentences):
    """CoNLL-U from sentences of "id form upos [xpos [misc]]" rows."""
    lines = []
    for rows in sentences:
        for row in rows:
            number, form, upos, xpos, misc = [*row.split(), "_", "_", "_"][:5]
            lines.append(f"{number}\t{form}\t_\t{upos}\t{xpos}\t_\t_\t_\t_\t{misc}\n")
        lines.append("\n")
    return "".join(lines)
