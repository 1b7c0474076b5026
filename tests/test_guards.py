"""Every way in which `tag` refuses an output that would destroy something."""

import os
import shutil
from pathlib import Path

import pytest

from tests.conftest import DOGS, failure, write


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("one/a.txt two/a.txt -o out/", "two inputs would both be written to"),
        ("- -o out/", "standard input has no name"),
        ("one/a.txt -o one", "is an input"),
        ("one -o one", "the folder being read"),
        ("two/model.json -o one", "is an input"),
        ("one/a.txt --lexicon lexicon -o lexicon", "overwrite the model or the lexicon"),
        ("one/a.txt -o one/model.json", "overwrite the model or the lexicon"),
        ("one/a.txt bad -o one/a.txt", "bad, line 1"),
    ],
)
def test_a_refused_output_changes_no_file(arguments, message):
    for folder in ("one", "two"):
        os.mkdir(folder)
        write(f"{folder}/a.txt", "Dogs bark\n")
    shutil.copy(DOGS, "one/model.json")
    write("two/model.json", "Dogs\n")
    write("lexicon", "Dogs\tNoun\n")
    write("bad", b"\xff")

    def files():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    before = files()
    assert message in failure("tag", "-m", "one/model.json", *arguments.split(), stdin="Dogs")
    assert files() == before


@pytest.mark.parametrize("target", ["a.txt", "out/"])
def test_least_sure_writes_only_a_new_file(target):
    path = write("a.txt", "Dogs bark\n")
    assert "one new file" in failure("tag", path, "--least-sure", 1, "-o", target, status=2)
    assert Path(path).read_text() == "Dogs bark\n"
