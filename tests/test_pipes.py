"""Real processes: pipes, signals and workers."""

import multiprocessing
import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from hmm_cli import parallel
from hmm_cli.formats import blocks
from hmm_cli.model import cache
from hmm_cli.tokenise import tokeniser
from tests.conftest import DOGS, SAMPLE, conllu, output, pairs, spawn, write

TEXT = "".join(" ".join(word for word, _ in sentence) + "\n" for sentence in pairs(SAMPLE))
LARGE = "".join(TEXT.replace("the ", f"the z{n}ing ") for n in range(200))
PATIENCE = 60  # seconds: only a hang takes this long
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's /proc and /dev")


def answer(process):
    assert select.select([process.stdout], [], [], PATIENCE)[0], "no answer came"
    return os.read(process.stdout.fileno(), 1 << 20).decode()


def workers_of(process):
    tasks = Path(f"/proc/{process.pid}/task").iterdir()
    return [int(pid) for task in tasks for pid in (task / "children").read_text().split()]


@linux_only
@pytest.mark.parametrize(
    ("options", "question"),
    [
        ([], "Dogs bark\n"),
        (["--jobs", "2"], "Dogs bark\n"),
        (["--from", "vertical"], "Dogs\nbark\n\n"),
        ([], conllu(["1 Dogs _", "2 bark _"])),
    ],
)
def test_answers_arrive_while_stdin_is_open(options, question):
    with spawn("tag", "-m", DOGS, *options, bufsize=0) as process:
        for _ in range(2):
            process.stdin.write(question.encode())
            assert "Verb" in answer(process)
        assert not workers_of(process)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130
        assert all(line.startswith(b"Read ") for line in process.stderr)


@pytest.mark.parametrize("jobs", "12")
def test_a_reader_may_leave_early(jobs):
    with spawn("tag", write("large", LARGE), "--jobs", jobs) as process:
        process.stdout.read(1_500_000)
        process.stdout.close()
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")


@linux_only
@pytest.mark.parametrize("command", [["tag", SAMPLE], ["explain", "Dogs"], ["eval", SAMPLE]])
def test_a_full_disk_gets_one_line(command):
    with open("/dev/full", "wb") as full, spawn(*command, stdout=full) as process:
        last = process.stderr.read().decode().splitlines()[-1]
    assert (process.returncode, last) == (
        1,
        "hmm: cannot write the output: No space left on device",
    )


@pytest.mark.parametrize("to", ["inline", "conllu", "jsonl"])
def test_workers_give_the_same_bytes(to):
    command = "tag", write("large", LARGE[:900_000]), "--to", to, "--confidence", "--jobs"
    one, three = (spawn(*command, jobs).communicate() for jobs in "13")
    assert one == three
    assert len(one[0]) > 900_000


def test_workers_can_start_as_they_do_on_windows_and_macos(monkeypatch):
    monkeypatch.setattr(parallel, "CONTEXT", multiprocessing.get_context("spawn"))
    command = "tag", write("large", LARGE), "--jobs"
    assert output(*command, 2) == output(*command, 1)


def test_a_workers_error_ends_the_output_in_order():
    text = "Dogs bark\n" * 100_000 + "Dogs meow\n" + "bark\n" * 100_000
    with spawn("tag", "-m", DOGS, write("large", text), "--jobs", "2") as process:
        out, error = process.communicate()
    assert process.returncode == 1
    assert b"large, line 100001" in error
    assert set(out.splitlines()) == {b"Dogs/Noun bark/Verb"}


@linux_only
def test_a_dead_worker_is_an_error():
    with spawn("tag", write("large", LARGE * 5), "--jobs", "2") as process:
        process.stdout.read(1_500_000)
        os.kill(workers_of(process)[-1], signal.SIGKILL)
        _, error = process.communicate(timeout=PATIENCE)
    assert (process.returncode, error) == (
        1,
        b"hmm: a worker process died, so the output is incomplete\n",
    )


@linux_only
def test_workers_do_not_outlive_a_killed_parent():
    with spawn("tag", write("large", LARGE * 5), "--jobs", "3") as process:
        process.stdout.read(1_500_000)
        assert len(workers_of(process)) == 3
        process.kill()
        assert process.communicate(timeout=PATIENCE)[1] == b""  # ends once all have closed it


def test_results_do_not_depend_on_blocks_or_caches(monkeypatch):
    command = "tag", write("text", LARGE[:12_000]), "--to", "jsonl", "--confidence", "--jobs", "1"
    whole = output(*command)
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 50)
    monkeypatch.setattr(cache, "CACHE_BYTES", 5000)
    monkeypatch.setattr(tokeniser, "CACHE_BYTES", 5000)
    assert output(*command) == whole


def test_an_ascii_terminal_gets_ascii_tables_and_utf8_data():
    ascii_only = {"env": os.environ | {"PYTHONIOENCODING": "ascii"}}
    assert spawn("tag", **ascii_only).communicate("a café".encode()) == (
        "a/DET café/NOUN\n".encode(),
        b"",
    )
    table, error = spawn("explain", "--steps", **ascii_only).communicate("the café".encode())
    assert not error
    assert "caf\\xe9" in table.decode("ascii")
    assert "end -> NOUN|NN -> DET|DT -> start" in table.decode("ascii")


@linux_only
def test_a_model_may_come_through_a_pipe():
    process = spawn("tag", "-m", "/dev/stdin", write("text", "Dogs bark"))
    assert process.communicate(DOGS.read_bytes()) == (b"Dogs/Noun bark/Verb\n", b"")


def test_help_does_not_wait_for_numpy():
    code = "import sys, hmm_cli.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_explain_asks_for_a_sentence_on_a_terminal():
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"Dogs bark\n")
    table, prompt = spawn("explain", stdin=terminal).communicate(timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert prompt == b"Sentence: "
    assert b"Result: Dogs/NOUN bark/VERB" in table
