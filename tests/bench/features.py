"""Times each feature as a whole process, at its usual size and at ten times that.

python -m tests.bench.features
"""

import csv
import json
import os
import random
import subprocess
import sys
import time
import zipfile
from html import escape
from itertools import cycle, islice
from statistics import median

from hmm_cli import read_corpus
from tests.bench.speed import ROUNDS, compare, head, process
from tests.bench.workspace import HMM, WORK, cached, treebank

ICE_CREAM = "ice-cream"
HMMLEARN = """
import sys, numpy
from hmmlearn.hmm import CategoricalHMM
lines = [line.split() for line in open(sys.argv[1])]
model = CategoricalHMM(2, n_iter=10, tol=0, init_params="")
model.startprob_, model.transmat_ = numpy.array([0.8, 0.2]), numpy.array([[0.6, 0.4], [0.5, 0.5]])
model.emissionprob_ = numpy.array([[0.2, 0.4, 0.4], [0.5, 0.4, 0.1]])
model.fit(numpy.array([[int(n) - 1] for line in lines for n in line]), list(map(len, lines)))
"""
ANNOTATE_TEXTS = """
import csv, sys, hmm_cli
texts = (row[1] for row in csv.reader(open(sys.argv[1], encoding="utf-8")))
for sentences in hmm_cli.Tagger.load("english").annotate_texts(texts):
    pass
"""
# How each kind of document wraps one line of text.
DOCUMENTS = {
    "html": lambda text: f"<p><span>{escape(text)}</span></p>\n",
    "docx": lambda text: f"<w:p><w:r><w:rPr/><w:t>{escape(text)}</w:t></w:r></w:p>",
    "srt": lambda text: f"1\n00:00:01,000 --> 00:00:02,000\n{text}\n\n",
    "jsonl": lambda text: json.dumps({"text": text}) + "\n",
}


def lines(count):
    return head(count).read_text(encoding="utf-8").splitlines(keepends=True)


def small_files(count):
    def make(folder):
        folder.mkdir()
        text = lines(5 * count)
        for i in range(count):
            (folder / f"{i:05}.txt").write_text("".join(text[5 * i : 5 * i + 5]), encoding="utf-8")

    return cached(f"files-{count}", make)


def reviews(count):
    def make(path):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "review"), *enumerate(map(str.strip, lines(count)))])

    return cached(f"reviews-{count}.csv", make)


def document(extension, count):
    def make(path):
        content = "".join(DOCUMENTS[extension](line.strip()) for line in lines(count))
        if extension == "docx":
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.writestr("word/document.xml", content)
        else:
            path.write_text(content, encoding="utf-8")

    return cached(f"document-{count}.{extension}", make)


def tagged(count):
    def make(path):
        corpus = read_corpus(treebank("en_ewt", "train"))[:count]
        objects = (
            json.dumps({"words": each.words, "tags": each.tags}) for each in corpus.sentences
        )
        path.write_text("\n".join(objects), encoding="utf-8")

    return cached(f"tagged-{count}.jsonl", make)


def diary(count, days):
    chance = random.Random(0)
    text = "".join(" ".join(chance.choices("123", k=days)) + "\n" for _ in range(count))
    return cached(f"diary-{count}-{days}.txt", lambda path: path.write_text(text))


def finnish(*splits, options=()):
    """A model with a state for each Finnish tag and set of features."""
    path = WORK / "fi.json"
    corpora = [treebank("fi_tdt", split) for split in splits]
    process([*HMM, "train", *corpora, "--tag-column", "upos,feats", *options, "-m", path])()
    return path


def finnish_text(sentences):
    """The first sentences of the Finnish test file, which are repeated if there are too few."""
    corpus = read_corpus(treebank("fi_tdt", "test")).sentences
    text = "".join(" ".join(each.words) + "\n" for each in islice(cycle(corpus), sentences))
    return cached(f"finnish-{sentences}.txt", lambda path: path.write_text(text, "utf-8"))


def peak_megabytes(arguments):
    """Needs Linux, which reports a finished process's peak in kilobytes."""
    child = subprocess.Popen([*HMM, *arguments], stdout=subprocess.DEVNULL)
    *_, usage = os.wait4(child.pid, 0)
    return usage.ru_maxrss / 1024


def many_states():
    """Under add-k smoothing every word may take every state, which is the worst case."""
    model = finnish("dev", options=["--textbook", "--add-k", "0.1"])
    words = cached(
        "finnish-182.txt",
        lambda path: path.write_bytes(b" ".join(finnish_text(100).read_bytes().split()[:182])),
    )
    command = ["tag", words, "-m", model, "--from", "tokens"]
    print(f"\n876 states and add-k, on 182 words: {peak_megabytes(command):.0f} MB")


def seconds(arguments):
    work, times = process([*HMM, *arguments]), []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return f"{median(times):.3g}"


def main():
    tag, save = ("tag", "-m", "english", "--jobs", "1"), ("-m", WORK / "big.json")
    sentence = "The old man the boat and time flies like an arrow but fruit flies like a banana"
    finnish_tag = ("tag", "-m", finnish("dev", "test"), "--jobs", "1")
    features = {
        "5,000 lines in one file": lambda n: [*tag, head(5000 * n)],
        "the same in 1,000 files": lambda n: [*tag, small_files(1000 * n)],
        "the same to a folder": lambda n: [*tag, small_files(1000 * n), "-o", WORK / "folder"],
        "`--lemmas`": lambda n: [*tag, head(5000 * n), "--lemmas"],
        "`--to csv`": lambda n: [*tag, head(5000 * n), "--to", "csv"],
        "`--to counts`": lambda n: [*tag, head(5000 * n), "--to", "counts"],
        "`--to vrt`": lambda n: [*tag, head(5000 * n), "--to", "vrt"],
        "as HTML": lambda n: [*tag, document("html", 5000 * n)],
        "as a Word document": lambda n: [*tag, document("docx", 5000 * n)],
        "as subtitles": lambda n: [*tag, document("srt", 5000 * n)],
        "as JSON Lines": lambda n: [*tag, document("jsonl", 5000 * n), "--text-column", "text"],
        "`--text-column`": lambda n: [*tag, reviews(5000 * n), "--text-column", "review"],
        "over 1,000 states, 1,500 lines": lambda n: [*finnish_tag, finnish_text(1500 * n)],
        "`--least-sure 50`": lambda n: [*tag, head(5000 * n), "--least-sure", "50"],
        "`--untagged`, 17,000 lines": lambda n: [
            "train",
            tagged(100),
            *save,
            "--untagged",
            head(17_000 * n),
        ],
        "`--base english`, 50 sentences": lambda n: [
            "train",
            tagged(50 * n),
            *save,
            "--base",
            "english",
        ],
        "`check`, 1,200 sentences": lambda n: ["check", tagged(1200 * n)],
        "`--paths 100`": lambda n: ["explain", "-m", "english", sentence, "--paths", str(100 * n)],
    }
    print("\n| Seconds, one core | As stated | Ten times that |\n| --- | --: | --: |")
    for name, command in features.items():
        print(f"| {name} | {seconds(command(1))} | {seconds(command(10))} |", flush=True)

    many_states()
    for count in (10_000, 100_000):
        command = [*HMM, *tag, reviews(count), "--text-column", "review"]
        library = [sys.executable, "-c", ANNOTATE_TEXTS, reviews(count)]
        works = {"`--text-column`": process(command), "`annotate_texts`": process(library)}
        compare(f"{count:,} texts", works)

    for name, path in {
        "10,000 sequences of 10": diary(10_000, 10),
        "one of 100,000": diary(1, 100_000),
    }.items():
        ours = [*HMM, "train", "--base", ICE_CREAM, "--untagged", path, "--iterations", "10", *save]
        works = {"hmm": process(ours), "hmmlearn": process([sys.executable, "-c", HMMLEARN, path])}
        compare(f"Ten iterations of Baum-Welch, {name}", works)


if __name__ == "__main__":
    main()
