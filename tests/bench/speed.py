"""Times whole processes, ours and the peers' in turn, and prints medians of the ratios.

python -m tests.bench.speed [files] [training] [start] [sentences] [novel] [chinese] [scaling]
"""

import os
import platform
import subprocess
import sys
import time
from functools import partial
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from statistics import median

from hmm_cli import Tagger, read_corpus
from hmm_cli.store.file import BUNDLED
from tests.bench import workspace
from tests.bench.peers import PEERS, read_conllu
from tests.bench.workspace import HMM, WORK, cached, english_peer_model, treebank

ROUNDS = int(os.environ.get("ROUNDS", "3"))
MODEL = WORK / "en_ewt.json"
PEER = [sys.executable, Path(__file__).with_name("peers.py")]
DO_NOTHING = "import typer\ndef main():\n    import numpy\ntyper.run(main)"
JIEBA = "import sys, jieba\nfor line in sys.stdin: print(*jieba.cut(line), end='')"
ENVIRONMENT = {
    name: value for name, value in os.environ.items() if not name.startswith("PYTHON")
} | {"RAYON_NUM_THREADS": "1"}  # or rustling would use every core


def process(command, stdin=os.devnull, **variables):
    """Work that runs a command from a file to a file."""

    def work():
        with open(stdin, "rb") as source, open(WORK / "out", "wb") as out:
            streams = {"stdin": source, "stdout": out, "stderr": subprocess.DEVNULL}
            subprocess.run(command, env=ENVIRONMENT | variables, check=True, **streams)

    return work


def tag(path, *options, form="tokens", model=MODEL):
    return [*HMM, "tag", path, "-m", model, "--from", form, *options]


def peer_tag(name, path, **variables):
    return process([*PEER, name, "tag", english_peer_model(name)], path, **variables)


def compare(title, works, rounds=ROUNDS):
    """Run each piece of work in turn, and report its time as a multiple of the first's."""
    times = {name: [] for name in works}
    for _ in range(rounds):
        for name, work in works.items():
            start = time.perf_counter()
            times[name].append(work() or time.perf_counter() - start)
    first = next(iter(times.values()))
    print(f"\n| {title} | Seconds | × first row |\n| --- | --: | --: |")
    for name, seconds in times.items():
        ratio = median(ours / base for ours, base in zip(seconds, first, strict=True))
        print(f"| {name} | {median(seconds):.3g} | {ratio:.2f} |", flush=True)


def head(lines):
    def make(path):
        with workspace.tokens().open("rb") as source:
            path.write_bytes(b"".join(islice(source, lines)))

    return cached(f"head-{lines}.txt", make)


def size(path):
    return f"{len(path.read_bytes().split()):,} tokens"


def files():
    tokens, one = workspace.tokens(), ("--jobs", "1")
    cores = {"RAYON_NUM_THREADS": str(os.cpu_count())}
    works = {
        "`--from tokens --jobs 1`": process(tag(tokens, *one)),
        "CRFsuite": peer_tag("CRFsuite", tokens),
        "rustling, one core": peer_tag("rustling", tokens),
        "raw text": process(tag(workspace.raw_text(), *one, form="text")),
        "`--to conll`": process(tag(tokens, *one, "--to", "conll")),
        "`--to jsonl`": process(tag(tokens, *one, "--to", "jsonl")),
        "raw text to `jsonl`": process(
            tag(workspace.raw_text(), *one, "--to", "jsonl", form="text")
        ),
        "the bundled model": process(tag(tokens, *one, model=BUNDLED)),
        "CoNLL-U in and out": process(tag(workspace.conllu(), *one, form="conllu")),
        "`--confidence`": process(tag(tokens, *one, "--confidence")),
        "`--lemmas`": process(tag(tokens, *one, "--lemmas")),
    }
    compare(f"One core, {size(tokens)}", works)
    works = {"`--from tokens`": process(tag(tokens))}
    works["rustling, one core"] = peer_tag("rustling", tokens)
    works["rustling, all cores"] = peer_tag("rustling", tokens, **cores)
    compare("Default jobs, the same file", works)
    works = {"`--from tokens --jobs 1`": process(tag(head(36_000), *one))}
    works |= {name: peer_tag(name, head(36_000)) for name in PEERS}
    compare(f"One core, {size(head(36_000))}", works)


def training():
    corpus = treebank("en_ewt", "train")
    works = {"`hmm train`": process([*HMM, "train", corpus, "-m", MODEL])}
    works["`--thorough`"] = process([*HMM, "train", corpus, "--thorough", "-m", WORK / "big.json"])
    for name in ("CRFsuite", "TnT", "rustling"):
        works[name] = process([*PEER, name, "train", corpus, WORK / "scratch"])
    compare("Training on en_ewt", works)


def start():
    dogs = cached("dogs.txt", lambda path: path.write_text("Dogs bark\n"))
    works = {
        "a typer command that imports numpy": process([sys.executable, "-c", DO_NOTHING]),
        "`hmm tag`": process([*HMM, "tag", "-m", BUNDLED], dogs),
        "`hmm explain`": process([*HMM, "explain", "-m", BUNDLED], dogs),
        "`hmm show`": process([*HMM, "show", "-m", BUNDLED]),
        "CRFsuite": peer_tag("CRFsuite", dogs),
    }
    compare("Start-up, on `Dogs bark`", works, rounds=10 * ROUNDS)


def sentences():
    """Each from a fresh tagger, so that the cost of meeting new words is counted."""
    texts = {
        "en_ewt test": [[w for w, _ in s] for s in read_conllu(treebank("en_ewt", "test"))],
        "a novel": [line.split() for line in head(5000).read_text(encoding="utf-8").splitlines()],
    }
    perceptron = english_peer_model("perceptron")
    for name, text in texts.items():

        def calls(tag_one, text=text):
            start = time.perf_counter()
            for words in text:
                tag_one(words)
            return time.perf_counter() - start

        def conversation(command):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 1}
            with subprocess.Popen(command, env=ENVIRONMENT, encoding="utf-8", **pipes) as child:

                def ask(words):
                    print(*words, file=child.stdin)
                    child.stdout.readline()

                ask(["Ready"])
                return calls(ask)

        def nltk_calls():
            tag_all = PEERS["perceptron"].load(perceptron)
            return calls(lambda words: tag_all([words]))

        used = Tagger.load(MODEL)
        used.tag_sents(text)
        works = {"`Tagger.tag`": lambda: calls(Tagger.load(MODEL).tag), "perceptron": nltk_calls}
        works["`Tagger.tag`, words met before"] = partial(calls, used.tag)
        compare(f"A sentence a call: {name}, {len(text):,} sentences", works)
        works = {
            "`hmm tag`": lambda: conversation(tag("-")),
            "perceptron": lambda: conversation([*PEER, "perceptron", "pipe", perceptron]),
        }
        compare(f"A line at a time through a pipe: {name}", works)


def novel():
    """With the bundled model, as a newcomer would run it."""
    command = [*HMM, "tag", workspace.novel(), "-m", BUNDLED, "--jobs", "1"]
    works = {"`hmm tag`": process(command), "`--lemmas`": process([*command, "--lemmas"])}
    if spacy := workspace.spacy_command("text"):
        works["spaCy"] = process(spacy, workspace.novel(), OMP_NUM_THREADS="1")
    compare(f"A novel, {size(workspace.novel())}", works)


def chinese():
    """hmm cuts and tags, and jieba only cuts. The sentences repeat, but neither remembers them."""
    model = WORK / "zh.json"
    process([*HMM, "train", workspace.chinese("train"), "-m", model])()
    unseen = read_corpus(workspace.chinese("dev")).sentences
    text = "".join("".join(sentence.words) + "\n" for sentence in unseen)
    million = text * (1_000_000 // len(text) + 1)
    texts = {
        "a million characters": million[:1_000_000],
        "a million on one line": million.replace("\n", "")[:1_000_000],
        "ten million": million[:1_000_000] * 10,
    }
    for number, (name, text) in enumerate(texts.items()):
        path = WORK / f"zh-{number}.txt"
        path.write_text(text, encoding="utf-8")
        works = {
            "`hmm tag`": process(tag(path, "--jobs", "1", form="text", model=model)),
            "`jieba.cut`": process([sys.executable, "-X", "utf8", "-c", JIEBA], path),
        }
        compare(f"Chinese, {name}", works)


def scaling():
    def repeated(name, text, times):
        return cached(f"{name}-{times}", lambda path: path.write_text(text * times, "utf-8"))

    corpus = treebank("en_ewt", "train").read_text(encoding="utf-8")
    pairs = {
        "Corpus": lambda n: [*HMM, "train", repeated("ewt", corpus, n), "-m", WORK / "big.json"],
        "Text": lambda n: tag(head(20_000 * n), "--jobs", "1"),
        # To the bundled model both words are ambiguous, so the sentence is one long run.
        "Sentence": lambda n: tag(repeated("dogs", "dogs bark ", 50_000 * n), model=BUNDLED),
        "Token": lambda n: tag(repeated("token", "a.@a-'s/www.1,", 10_000 * n), form="text"),
    }
    for name, command in pairs.items():
        compare(f"{name} size", {f"× {n}": process(command(n)) for n in (1, 10)})

    print("\n| Peak memory, one word in ten new | MB |\n| --- | --: |")
    for form in ("tokens", "text"):
        for millions in (5, 50):
            print(f"| {millions} million, as {form} | {peak_megabytes(millions, form):.0f} |")


def peak_megabytes(millions, form):
    """Needs Linux, which reports a process's peak under /proc."""
    line = "the dog said that it will be in zor{}s and then a man can see all of Blat{}, too\n"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(tag("-", "--jobs", "1", form=form, model=BUNDLED), **pipes) as child:
        letters = str.maketrans("0123456789", "aeioulnrst")
        for number in range(millions * 50_000):
            child.stdin.write(line.format(number, number).translate(letters))
        status = Path(f"/proc/{child.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def main(*names):
    packages = ("numpy", "typer", "python-crfsuite", "rustling", "nltk", "jieba")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    print(", ".join(f"{name} {version(name)}" for name in packages))
    WORK.mkdir(exist_ok=True)
    process([*HMM, "train", treebank("en_ewt", "train"), "-m", MODEL])()
    for section in (files, training, start, sentences, novel, chinese, scaling):
        if not names or section.__name__ in names:
            section()


if __name__ == "__main__":
    main(*sys.argv[1:])
