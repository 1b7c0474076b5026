"""Real processes: pipes, signals and workers."""

import multiprocessing
import os
import select
import shlex
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from hmm_cli import train
from hmm_cli.formats import blocks
from hmm_cli.model import cache
from hmm_cli.tagging import parallel
from hmm_cli.tokenise import tokeniser
from tests.conftest import COMMAND, DOGS, SAMPLE, conllu, output, pairs, spawn, write

TEXT = "".join(" ".join(word for word, _ in sentence) + "\n" for sentence in pairs(SAMPLE))
LARGE = "".join(TEXT.replace("the ", f"the z{n}ing ") for n in range(200))
PATIENCE = 60  # seconds: only a hang takes this long
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's /proc and /dev")


def answer(process):
    """Wait for a running command to print something, and return what it has printed."""
    assert select.select([process.stdout], [], [], PATIENCE)[0], "no answer came"
    return os.read(process.stdout.fileno(), 1 << 20).decode()


def workers_of(process):
    """The ids of a running command's child processes."""
    tasks = Path(f"/proc/{process.pid}/task").iterdir()
    return [int(pid) for task in tasks for pid in (task / "children").read_text().split()]


@linux_only
@pytest.mark.parametrize(
    ("options", "question"),
    [
        ([], "Dogs bark\n"),
        ([], "Dogs\tbark Dogs bark\n"),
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


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_redirected_output_is_utf8_whatever_the_system_prefers(encoding):
    narrow = {"env": os.environ | {"PYTHONIOENCODING": encoding}}
    tagged = spawn("tag", **narrow).communicate("a café".encode())
    assert tagged == ("a/DET café/NOUN\n".encode(), b"")
    table, error = spawn("explain", **narrow).communicate("the Τάσος".encode())
    assert not error
    assert "Τάσος" in table.decode()


def on_a_terminal(*arguments, **variables):
    """What a command shows when its standard output is a terminal."""
    screen, terminal = os.openpty()
    spawn(*arguments, stdout=terminal, env=os.environ | variables).communicate(timeout=PATIENCE)
    os.close(terminal)
    shown = b""
    with suppress(OSError), open(screen, "rb", buffering=0) as file:
        while data := file.read(1 << 16):
            shown += data
    return shown


@linux_only
def test_an_ascii_terminal_gets_ascii_tables():
    shown = on_a_terminal("explain", "-m", DOGS, "Dogs", PYTHONIOENCODING="ascii")
    assert "0.54 <- start" in shown.decode("ascii")


@linux_only
def test_control_codes_in_a_word_do_not_reach_a_terminal():
    train([[("a\x1b[2J", "X")]], textbook=True).save("hmm-model.json")
    shown = on_a_terminal("show", "--to", "csv")
    assert rb"a\x1b[2J" in shown
    assert b"\x1b" not in shown
    assert "a\x1b[2J" in output("show", "--to", "csv")


@linux_only
@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("tag <&-", "hmm: standard input: Bad file descriptor"),
        ("train <&-", "hmm: standard input: Bad file descriptor"),
        ("tag text >&-", "hmm: cannot write the output: Bad file descriptor"),
        ("explain Dogs >&-", "hmm: cannot write the output: Bad file descriptor"),
        ("tag text -o out <&- >&-", ""),
    ],
)
def test_a_closed_stream_gets_one_line(command, message):
    write("text", "Dogs bark")
    ended = subprocess.run(f"{shlex.join(COMMAND)} {command}", shell=True, capture_output=True)
    assert (ended.returncode, ended.stderr.decode().strip()) == (int(bool(message)), message)


@linux_only
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/stderr"])
def test_a_stream_that_the_shell_appends_to_is_appended_to(name):
    with open(write("log", "before\n"), "ab") as log:
        process = spawn("tag", "-m", DOGS, "-o", name, **{Path(name).name: log})
        process.communicate(b"Dogs bark")
    assert Path("log").read_text() == "before\nDogs/Noun bark/Verb\n"


@linux_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_signal_stops_busy_workers_and_leaves_no_draft(name):
    """The workers never finish, so only stopping them can end the command."""
    write("out", "old")
    code = (
        "import os, time; from hmm_cli import cli; from hmm_cli.tagging import pipeline\n"
        "parent = os.getpid()\n"
        "run = pipeline.Pipeline.run\n"
        "def slow(*given):\n"
        "    if os.getpid() != parent: print(flush=True); time.sleep(600)\n"
        "    return run(*given)\n"
        "pipeline.Pipeline.run = slow; cli.main()"
    )
    command = [sys.executable, "-c", code, "tag", write("large", LARGE), "-j", "2", "-o", "out"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        answer(process)
        assert len(os.listdir()) == 3
        process.send_signal(number := getattr(signal, name))
        assert process.communicate(timeout=PATIENCE)[1] == b""  # ends once all have closed it
    assert process.returncode == (130 if name == "SIGINT" else -number)
    assert (sorted(os.listdir()), Path("out").read_text()) == (["large", "out"], "old")


@pytest.mark.parametrize(("command", "expanded"), [("show", False), ("tag", True)])
def test_windows_expands_a_star_only_where_it_means_files(command, expanded):
    code = "from hmm_cli import cli; cli.app = lambda **given: print(given); cli.main()"
    shown = subprocess.check_output([sys.executable, "-c", code, command, "*"], text=True)
    assert f"'windows_expand_args': {expanded}" in shown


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
    assert prompt == b'Type a sentence, or press Enter to try "Time flies like an arrow": '
    assert b"\nDogs/NOUN bark/VERB" in table
