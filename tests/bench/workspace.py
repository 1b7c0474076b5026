"""The benchmarks' inputs and models. Text and the peers' models are kept in .bench between runs."""

import os
import subprocess
import sys
from pathlib import Path

from hmm_cli import Tagger
from hmm_cli.store.file import BUNDLED
from tests.bench.peers import PEERS, read_conllu

WORK = Path(".bench")
HMM = [str(Path(sys.executable).with_name("hmm"))]


def folder(variable, holding):
    if not os.environ.get(variable):
        sys.exit(f"Set {variable} to a folder that holds {holding}.")
    return Path(os.environ[variable])


def treebank(name, split):
    return folder("HMM_TREEBANKS", "the treebanks") / f"{name}-ud-{split}.conllu"


def chinese(split):
    """An older release of Chinese GSD, as `word/TAG` lines."""
    return folder("HMM_TREEBANKS", "the treebanks") / f"zh_gsd-{split}.txt"


def cached(name, make):
    """A file in the workspace, made by `make(path)` if it is not there."""
    WORK.mkdir(exist_ok=True)
    if not (path := WORK / name).exists():
        make(path)
    return path


def peer_model(name, sentences, label):
    return cached(f"{label}.{name}", lambda path: PEERS[name].train(sentences, path))


def english_peer_model(name):
    return peer_model(name, read_conllu(treebank("en_ewt", "train")), "en_ewt")


def raw_text():
    """Novels, newswire and film reviews, a paragraph a line. Nothing is repeated."""

    def make(path):
        corpora = folder("NLTK_DATA", "NLTK's corpora") / "corpora"
        paragraphs = []
        for pattern in ("gutenberg/*.txt", "reuters/t*/*", "movie_reviews/*/*.txt"):
            for source in sorted(corpora.glob(pattern)):
                paragraphs += source.read_text(encoding="latin-1").split("\n\n")
        lines = dict.fromkeys(" ".join(paragraph.split()) for paragraph in paragraphs)
        path.write_text("\n".join(filter(None, lines)) + "\n", encoding="utf-8")

    return cached("raw.txt", make)


def tokens():
    """The same text, tokenised, a sentence a line."""

    def make(path):
        sentences = Tagger.load(BUNDLED).tokenise(raw_text().read_text(encoding="utf-8"))
        path.write_text("".join(" ".join(words) + "\n" for words in sentences), encoding="utf-8")

    return cached("tokens.txt", make)


def conllu():
    def make(path):
        command = [*HMM, "tag", tokens(), "-m", BUNDLED, "--from", "tokens", "--to", "conllu"]
        with path.open("wb") as out:
            subprocess.run(command, stdout=out, check=True)

    return cached("tokens.conllu", make)


def novel():
    """Emma, as its transcribers wrapped it."""
    return folder("NLTK_DATA", "NLTK's corpora") / "corpora" / "gutenberg" / "austen-emma.txt"


def spacy_command(*arguments):
    """spaCy's model is not among the project's extras, so it has a Python of its own, if any."""
    python = os.environ.get("SPACY_PYTHON")
    return python and [python, Path(__file__).with_name("spacy_peer.py"), *arguments]
