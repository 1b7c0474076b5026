"""Files, folders and models that a command must not harm, and output for spreadsheets."""

import csv
import errno
import gzip
import io
import os
import shutil
from pathlib import Path

import pytest

from hmm_cli import read_corpus
from hmm_cli.cli import tag as tag_command
from hmm_cli.formats import blocks
from tests.conftest import DOGS, SAMPLE, conllu, failure, hmm, objects, output, pairs, spawn, write

TAGGED = "Dogs/Noun bark/Verb\n"


def tree(folder):
    """The text of every file under a folder, by its path within the folder."""
    paths = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}


def rows(text):
    """The rows of a CSV file, which must start with a byte-order mark."""
    assert text.startswith("\ufeff")
    return list(csv.reader(io.StringIO(text[1:], newline="")))


@pytest.fixture
def texts():
    """Make the folder `texts`, with five text files and some things that must be skipped."""
    os.makedirs("texts/sub/.git")
    for name in ("b.txt", "a.txt", "sub/c", ".hidden", "sub/.git/config"):
        write(f"texts/{name}", "Dogs bark\n")
    write("texts/empty.txt", "")
    write("texts/z.txt.gz", gzip.compress(b"\nDogs bark"))
    write("texts/picture.png", b"\x89PNG")
    write("texts/data.xyz9", b"\0\1")


def test_output_in_place_is_safe():
    path = write("a.conllu", conllu(["1 Dogs _", "2 bark _"]))
    hmm("tag", "-m", DOGS, path, "-o", path)
    assert Path(path).read_text() == conllu(["1 Dogs _ Noun", "2 bark _ Verb"])
    bad = write("b.txt", "Dogs bark\n" * 100_000 + "Cats\n")
    assert "line 100001" in failure("tag", "-m", DOGS, bad, "-o", bad, "--jobs", 1)
    assert Path(bad).read_text().endswith("bark\nCats\n")
    assert sorted(os.listdir()) == [path, bad]


@pytest.mark.parametrize(("mode", "named"), [("ab", True), ("wb", True), ("ab", False)])
def test_output_redirected_onto_an_input_is_refused(mode, named):
    write("a", "Dogs bark\n")
    with open("a", mode) as out, open("a", "rb") as source:
        files = ["a"] if named else []
        process = spawn("tag", *files, stdout=out, stdin=source)
        _, error = process.communicate(timeout=60)
    assert (process.returncode, b"Use -o" in error) == (1, True)
    assert Path("a").read_text() == ("Dogs bark\n" if mode == "ab" else "")


def test_output_never_replaces_the_model():
    shutil.copy(DOGS, "model.json")
    assert "overwrite the model" in failure(
        "tag", "-m", "model.json", "-o", "model.json", stdin="Dogs"
    )
    assert Path("model.json").read_bytes() == DOGS.read_bytes()


def test_train_replaces_the_model_in_the_variable_only_if_it_is_named():
    assert "replacing" not in hmm("train", SAMPLE, HMM_MODEL="kept.json").stderr
    before = Path("kept.json").read_bytes()
    assert "-m" in failure("train", SAMPLE, "--textbook", HMM_MODEL="kept.json")
    assert Path("kept.json").read_bytes() == before
    assert "replacing" in hmm("train", SAMPLE, "-m", "kept.json", HMM_MODEL="kept.json").stderr


def test_tag_says_which_model_it_picked_up():
    assert hmm("tag", stdin="Dogs bark").stderr == ""
    shutil.copy(DOGS, "hmm-model.json")
    shutil.copy(DOGS, "english")
    assert "hmm-model.json" in hmm("tag", stdin="Dogs bark").stderr
    assert "$HMM_MODEL" in hmm("tag", stdin="Dogs bark", HMM_MODEL=str(DOGS)).stderr
    assert output("tag", "-m", "english", stdin="Dogs bark") == "Dogs/NOUN bark/VERB\n"
    assert output("tag", "-m", "./english", stdin="Dogs bark") == TAGGED


def test_a_closed_pipe_on_windows_is_no_error(monkeypatch):
    def closed(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(tag_command, "write", closed)
    assert hmm("tag", "-m", DOGS, stdin="Dogs").stderr == ""


def test_a_folder_is_read_in_order_and_says_what_it_skipped(texts):
    result = hmm("tag", "-m", DOGS, "texts")
    assert result.stdout == TAGGED * 3 + "\n" + TAGGED
    assert all(name in result.stderr for name in (".hidden", ".git", "picture.png", "data.xyz9"))
    found = objects("tag", "-m", DOGS, "texts", "--to", "jsonl")
    names = [
        os.path.join("texts", *name.split("/")) for name in ("a.txt", "b.txt", "sub/c", "z.txt.gz")
    ]
    assert [(each["file"], each["line"]) for each in found] == list(
        zip(names, [1, 1, 1, 2], strict=True)
    )
    assert [each["spans"][0] for each in found] == [[0, 4]] * 3 + [[1, 5]]
    lines = output("tag", "-m", DOGS, "texts", "--to", "conllu").splitlines()
    assert [line for line in lines if "newdoc" in line] == [
        f"# newdoc id = {name}" for name in names
    ]


@pytest.mark.parametrize("to", ["inline", "conll", "conllu", "jsonl", "csv", "counts"])
def test_each_file_in_an_output_folder_is_what_it_would_be_alone(texts, to):
    write("texts/b.txt", "\nDogs\n\nbark Dogs")
    hmm("tag", "-m", DOGS, "texts", "-o", "out", "--to", to)
    (name,) = Path("out").glob("b.*")
    alone = output("tag", "-m", DOGS, os.path.join("texts", "b.txt"), "--to", to)
    assert name.read_bytes().decode().replace("f2-", "") == alone
    assert len(tree("out")) == 5


def test_an_output_folder_is_never_read_and_never_holds_an_input(texts):
    for _ in range(2):
        hmm("tag", "-m", DOGS, "texts", "-o", "texts/out")
    assert tree("texts/out") == {
        "a.txt": TAGGED,
        "b.txt": TAGGED,
        "empty.txt": "",
        "sub/c": TAGGED,
        "z.txt": "\n" + TAGGED,
    }
    assert "folder being read" in failure("tag", "-m", DOGS, "texts", "-o", "texts")
    assert "is an input" in failure("tag", "-m", DOGS, "texts/a.txt", "-o", "texts")
    assert Path("texts/a.txt").read_text() == "Dogs bark\n"


@pytest.mark.parametrize("bad", ["Cats\n", b"\xff\n"])
def test_a_bad_file_is_named_and_the_rest_are_done(texts, bad):
    write("texts/b.txt", bad)
    assert "b.txt, line 1" in failure("tag", "-m", DOGS, "texts", "-o", "out/")
    assert list(tree("out")) == ["a.txt", "empty.txt", "sub/c", "z.txt"]
    assert hmm("tag", "-m", DOGS, "texts", status=1).stdout.count(TAGGED) == 3


def test_csv_has_a_row_for_each_word_and_no_formulas(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 9)
    path = write("=a.txt", 'Mice wept. Go!\n\n=1+1 "café", @kim -5\n')
    header, *body = rows(output("tag", path, "--to", "csv", "--confidence"))
    assert header == ["file", "line", "sentence", "word", "lemma", "tag", "confidence"]
    assert body[0][:6] == ["'=a.txt", "1", "1", "Mice", "mouse", "NOUN"]
    assert sorted({(row[1], row[2]) for row in body}) == [("1", "1"), ("1", "2"), ("3", "3")]
    assert {"'=", "'@kim", '"', "café"} <= {row[3] for row in body}
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in body for cell in row)


def test_counts_are_by_lemma_if_the_model_has_them():
    text = "The dogs saw a dog\n"
    assert rows(output("tag", "--to", "counts", stdin=text))[:2] == [
        ["lemma", "tag", "count", "per_million"],
        ["dog", "NOUN", "2", "400000.00"],
    ]
    assert rows(output("tag", "-m", DOGS, "--to", "counts", stdin="Dogs bark\nDogs\nDogs")) == [
        ["word", "tag", "count", "per_million"],
        ["Dogs", "Noun", "3", "750000.00"],
        ["bark", "Verb", "1", "250000.00"],
    ]
    assert "--confidence" in failure("tag", "--to", "counts", "--confidence", stdin=text, status=2)


@pytest.mark.parametrize("target", ["texts/a.txt", "texts/.hidden", "texts/sub", "texts/z.txt.gz"])
def test_nothing_in_the_folder_being_read_is_replaced(texts, target):
    write("texts/sub/a.txt", "bark\n")
    before = {path: path.read_bytes() for path in Path("texts").rglob("*") if path.is_file()}
    assert "may be one of your texts" in failure("tag", "-m", DOGS, "texts", "-o", target)
    assert {path: path.read_bytes() for path in before} == before


def test_a_read_only_file_is_not_replaced():
    hmm("train", SAMPLE, "-m", "model.json")
    for command, path in (("tag", write("kept", "kept")), ("train", "model.json")):
        before = Path(path).read_bytes()
        os.chmod(path, 0o444)
        assert "read-only" in failure(command, "-o", path, stdin="Dogs/N bark/V")
        assert Path(path).read_bytes() == before


def test_least_sure_does_not_replace_corrections():
    command = "tag", write("text", "Dogs bark\n"), "--least-sure", 1, "-o", "corrected.conll"
    hmm(*command)
    write("corrected.conll", "Dogs\tPROPN\n")
    assert "may hold your corrections" in failure(*command)
    assert Path("corrected.conll").read_text() == "Dogs\tPROPN\n"


@pytest.mark.parametrize("to", ["conll", "conllu", "jsonl", "csv"])
def test_the_extension_chooses_the_format_for_text(to):
    expected = output("tag", "-m", DOGS, "--to", to, stdin="Dogs bark").encode()
    for name in (f"out.{to}", f"OUT.{to.upper()}.gz"):
        hmm("tag", "-m", DOGS, "-o", name, stdin="Dogs bark")
    assert Path(f"out.{to}").read_bytes() == expected
    assert gzip.decompress(Path(name).read_bytes()) == expected
    hmm("tag", "-m", DOGS, "-o", f"out.{to}", "--to", "inline", stdin="Dogs bark")
    assert Path(f"out.{to}").read_text() == TAGGED
    hmm("tag", "-m", DOGS, "-o", f"out.{to}", stdin="word,tag\nDogs,\n")
    assert Path(f"out.{to}").read_text() == "word,tag\nDogs,Noun\n"


def test_a_table_among_texts_is_written_in_their_format():
    inputs = write("a.csv", "word,tag\nDogs,\n"), write("b.txt", "bark")
    hmm("tag", "-m", DOGS, *inputs, "-o", "out.jsonl")
    assert Path("out.jsonl").read_text() == output("tag", "-m", DOGS, *inputs, "--to", "jsonl")


def test_a_model_may_be_compressed():
    hmm("train", SAMPLE, "-m", "model.json.gz")
    hmm("train", SAMPLE, "-m", "model.json.gz")
    assert gzip.decompress(Path("model.json.gz").read_bytes()).startswith(b"{")
    assert output("tag", "-m", "model.json.gz", stdin="Dogs") == "Dogs/NOUN\n"


def test_two_names_that_the_file_system_takes_for_one_are_refused():
    os.mkdir("out")
    os.symlink("A.conll", "out/a.conll")  # as if letter case were ignored
    inputs = write("A.txt", "Dogs"), write("a.md", "bark")
    assert "same file" in failure("tag", "-m", DOGS, *inputs, "--to", "conll", "-o", "out")
    assert Path("out/A.conll").read_text() == "Dogs\tNoun\n\n"


def test_a_text_file_is_read_whatever_its_extension():
    os.mkdir("texts")
    for name in ("a.tr", "a.ms", "a.json", "a.pdf"):
        write(f"texts/{name}", "Dogs bark\n")
    assert output("tag", "-m", DOGS, "texts") == TAGGED * 3


def test_a_folder_that_cannot_be_read_is_named_and_the_rest_are_done(texts, monkeypatch):
    def scandir(path, real=os.scandir):
        if path.endswith("sub"):
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    result = hmm("tag", "-m", DOGS, "texts", status=1)
    assert result.stdout.count(TAGGED) == 3
    assert f"hmm: {os.path.join('texts', 'sub')}: " in result.stderr


@pytest.mark.parametrize("bad", [b"\xff\n", b"Cats\n"])
def test_a_file_that_goes_bad_says_how_much_of_it_was_counted(bad, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 50)
    monkeypatch.setattr(blocks, "SAMPLE_LINES", 5)
    first = write("a", b"Dogs\n" * 20 + bad + b"Dogs\n" * 10)
    result = hmm("tag", "-m", DOGS, first, write("b", "bark\n"), "--to", "counts", status=1)
    assert "as far as line 20" in result.stderr
    assert [row[2] for row in rows(result.stdout_bytes.decode())[1:]] == ["20", "1"]


ODD_NAMES = ["#1.txt", "A B.TXT", "a_b_c.txt", 'say "hi", go.txt', "=x;y.txt", "é.txt", "12"]


@pytest.mark.parametrize("lemmas", [[], ["--lemmas"]])
@pytest.mark.parametrize("target", ["all", "all.gz", "each/"])
@pytest.mark.parametrize("to", ["inline", "conll", "conllu", "jsonl", "csv"])
def test_train_reads_back_a_tagged_folder(english, to, target, lemmas, monkeypatch):
    os.mkdir("my_texts")
    monkeypatch.chdir("my_texts")
    for name in ODD_NAMES:
        write(name, 'The mice said "no", and wept.\n')
    write("empty.txt", "")
    inputs = ["."] if target == "each/" else [*ODD_NAMES, "empty.txt"]
    hmm("tag", *inputs, "--to", to, "-o", f"../{target}", *lemmas)
    assert pairs(f"../{target}") == english.tag_text(Path("12").read_text()) * len(ODD_NAMES)
    if lemmas:
        assert read_corpus(f"../{target}").sentences[0].lemmas[1] == "mouse"


def test_an_old_frequency_list_in_a_folder_is_not_counted():
    os.mkdir("texts")
    write("texts/a.txt", "The dog barks.")
    hmm("tag", "texts", "--to", "counts", "-o", "texts/old.csv")
    again = hmm("tag", "texts", "--to", "counts", "-o", "new.csv")
    assert "a frequency list" in again.stderr
    assert Path("new.csv").read_bytes() == Path("texts/old.csv").read_bytes()


def test_an_output_is_never_given_a_name_that_misleads():
    os.mkdir("texts")
    write("texts/a.txt", "The dog barks.")
    assert "Name the file list.csv" in failure("tag", "texts", "--to", "counts", "-o", "list.xlsx")
    assert not os.path.exists("list.xlsx")
    assert "a new folder called list" in hmm("tag", "texts", "--to", "counts", "-o", "list").stderr


def test_a_model_that_is_nearly_named_gets_advice():
    hmm("train", SAMPLE, "-m", "german.json")
    assert "Did you mean the file german.json?" in failure("tag", "-m", "german")
    assert "is a corpus, and not a model" in failure("tag", "-m", SAMPLE)
    assert "comma" in failure("tag", "-m", write("a.json", '{"start": {"A": 1,\n}}'))
