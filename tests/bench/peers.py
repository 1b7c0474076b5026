"""Other taggers behind one interface, and a command that runs each as its own process.

python peers.py NAME train CORPUS MODEL
python peers.py NAME tag|pipe MODEL < TOKENS
"""

import pickle
import re
import sys
from functools import cache
from itertools import islice
from pathlib import Path


def read_conllu(path, column=3):
    sentences = []
    for block in Path(path).read_text(encoding="utf-8").split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n")]
        sentences.append([(row[1], row[column]) for row in rows if row[0].isdigit()])
    return list(filter(None, sentences))


@cache
def crf_features(word):
    """A word's own features, then those it gives as the word at -2, -1, +1 and +2."""
    lower = word.lower()
    kinds = "".join(
        "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word
    )
    shape = re.sub(r"(.)\1+", r"\1", kinds)
    own = ["bias", f"w={word}", f"l={lower}", f"shape={shape}"]
    own += [f"s{n}={lower[-n:]}" for n in (1, 2, 3, 4)] + [f"p{n}={lower[:n]}" for n in (1, 2, 3)]
    near = [[f"{at}l={lower}", f"{at}s={lower[-3:]}", f"{at}shape={shape}"] for at in ("-1", "+1")]
    groups = own, [f"-2l={lower}"], *near, [f"+2l={lower}"]
    return [[feature.encode() for feature in group] for group in groups]


def crf_items(words):
    padded = list(map(crf_features, ["", "", *words, "", ""]))
    windows = zip(*(padded[i:] for i in range(5)), strict=False)
    return [c[0] + a[1] + b[2] + d[3] + e[4] for a, b, c, d, e in windows]


class CRFsuite:
    def train(self, sentences, path):
        import pycrfsuite

        trainer = pycrfsuite.Trainer(params={"c1": 0.05, "c2": 0.05}, verbose=False)
        trainer.set("max_iterations", 100)
        for sentence in sentences:
            words, tags = zip(*sentence, strict=True)
            trainer.append(crf_items(words), tags)
        trainer.train(str(path))

    def load(self, path):
        import pycrfsuite

        tagger = pycrfsuite.Tagger()
        tagger.open(str(path))
        return lambda sentences: [tagger.tag(crf_items(words)) for words in sentences]


class Rustling:
    def train(self, sentences, path):
        from rustling.hmm import HiddenMarkovModel

        tags = [[tag for _, tag in sentence] for sentence in sentences]
        names = sorted({tag for row in tags for tag in row})
        model = HiddenMarkovModel(n_states=len(names), gamma=0.1)
        model.fit([[word for word, _ in sentence] for sentence in sentences], tags)
        model.save(f"{path}.fb.zst")
        Path(path).write_text("\n".join(names), encoding="utf-8")

    def load(self, path):
        from rustling.hmm import HiddenMarkovModel

        names = Path(path).read_text(encoding="utf-8").split("\n")
        model = HiddenMarkovModel(n_states=len(names), gamma=0.1)
        model.load(f"{path}.fb.zst")
        return lambda sentences: [[names[i] for i in row] for row in model.predict(sentences)]


class TnT:
    def fit(self, sentences):
        from nltk.tag.tnt import TnT

        tagger = TnT(C=True)
        tagger.train(sentences)
        return tagger

    def train(self, sentences, path):
        Path(path).write_bytes(pickle.dumps(self.fit(sentences)))

    def load(self, path):
        tagger = pickle.loads(Path(path).read_bytes())
        return lambda sentences: [[tag for _, tag in tagger.tag(words)] for words in sentences]


class Perceptron(TnT):
    def fit(self, sentences):
        import random

        from nltk.tag.perceptron import PerceptronTagger

        random.seed(0)
        tagger = PerceptronTagger(load=False)
        tagger.train(sentences)
        return tagger


PEERS = {"CRFsuite": CRFsuite(), "rustling": Rustling(), "TnT": TnT(), "perceptron": Perceptron()}


def main(name, action, *paths):
    if action == "train":
        PEERS[name].train(read_conllu(paths[0]), paths[1])
        return
    tag = PEERS[name].load(paths[0])
    while lines := list(islice(sys.stdin, 1 if action == "pipe" else 2000)):
        sentences = [line.split() for line in lines]
        pairs = map(zip, sentences, tag(sentences), strict=True)
        sys.stdout.write("".join(" ".join(map("/".join, row)) + "\n" for row in pairs))
        sys.stdout.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
