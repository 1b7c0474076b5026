import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from hmm_cli import Tagger
from hmm_cli.cli import app
from hmm_cli.model.file import BUNDLED
from hmm_cli.text.corpus import read_corpus
from hmm_cli.text.detect import CorpusOptions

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
def isolated(tmp_path, monkeypatch):
    """An empty folder, and none of the settings that would hide a fault or choose a model."""
    monkeypatch.chdir(tmp_path)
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
    """The one line that a failing command prints."""
    (line,) = hmm(*arguments, status=status, **options).stderr.splitlines()
    return line


def spawn(*arguments, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes | options)


def write(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def pairs(*paths, **options):
    """A corpus as lists of (word, tag)."""
    corpus = read_corpus(list(map(str, paths)), CorpusOptions(**options))
    return [list(zip(s.words, s.tags, strict=True)) for s in corpus.sentences]


def conllu(*sentences):
    """CoNLL-U from sentences of "id form upos [xpos [misc]]" rows."""
    lines = []
    for rows in sentences:
        for row in rows:
            number, form, upos, xpos, misc = [*row.split(), "_", "_", "_"][:5]
            lines.append(f"{number}\t{form}\t_\t{upos}\t{xpos}\t_\t_\t_\t_\t{misc}\n")
        lines.append("\n")
    return "".join(lines)
