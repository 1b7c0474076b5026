"""Prints accuracy on the treebanks, ours beside the peers'.

python -m tests.bench.accuracy [test|dev]
"""

import sys

from hmm_cli import Tagger, train
from hmm_cli.model.file import BUNDLED
from tests.bench.peers import PEERS, read_conllu
from tests.bench.workspace import peer_model, treebank
from tests.measures import calibration, raw_text_scores, stability

TREEBANKS = ("en_ewt", "af_afribooms", "fr_sequoia", "tr_imst", "vi_vtb", "wo_wtb")
UPOS, XPOS = 3, 4


def ours(tagger):
    return lambda sentences: [[tag for _, tag in row] for row in tagger.tag_sents(sentences)]


def taggers(training, label, peers=PEERS):
    return [ours(train(training))] + [PEERS[p].load(peer_model(p, training, label)) for p in peers]


def accuracy(tag, gold, skip=()):
    predicted = tag([[word for word, _ in sentence] for sentence in gold])
    right = [
        tag == expected
        for sentence, tags in zip(gold, predicted, strict=True)
        for (word, expected), tag in zip(sentence, tags, strict=True)
        if word not in skip
    ]
    return f"{100 * sum(right) / len(right):.2f}"


def first_tokens(sentences, limit):
    for sentence in sentences:
        if limit > 0:
            yield sentence
        limit -= len(sentence)


def header(*names):
    print()
    row(*names)
    row("---", *["--:"] * (len(names) - 1))


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def main(split="test"):
    def data(name, column=UPOS):
        return (read_conllu(treebank(name, part), column) for part in ("train", split))

    header("Treebank", "hmm", *PEERS)
    for name in TREEBANKS:
        training, gold = data(name)
        contestants = taggers(training, name)
        row(name, *(accuracy(tag, gold) for tag in contestants))
        if name == "en_ewt":
            seen = {word for sentence in training for word, _ in sentence}
            row("en_ewt, unknown words", *(accuracy(tag, gold, seen) for tag in contestants))
            training, gold = data(name, XPOS)
            row("en_ewt, XPOS", *(accuracy(tag, gold) for tag in taggers(training, "en_ewt-xpos")))

    header("Training tokens", "2,000: hmm", "CRFsuite", "5,000: hmm", "CRFsuite")
    for name in TREEBANKS:
        training, gold = data(name)
        small = [
            taggers(list(first_tokens(training, n)), f"{name}-{n}", ["CRFsuite"])
            for n in (2000, 5000)
        ]
        row(name, *(accuracy(tag, gold) for pair in small for tag in pair))

    training, gold = data("en_ewt")
    models = train(training), Tagger.load(BUNDLED)
    header("en_ewt", "UPOS model", "bundled model")
    row("UPOS", *(accuracy(ours(tagger), gold) for tagger in models))
    row("XPOS", "", accuracy(ours(Tagger.load(BUNDLED, tagset="xpos")), [*data("en_ewt", XPOS)][1]))
    errors, shares = zip(*(calibration(tagger, gold) for tagger in models), strict=True)
    row("Expected calibration error", *(f"{error:.4f}" for error in errors))
    row("Errors in the least confident tenth", *(f"{share:.1%}" for share in shares))
    row("Tags unmoved by nonsense", *(f"{stability(tagger, gold):.2%}" for tagger in models))

    header("From raw text", "Words F1", "UPOS F1")
    for name in TREEBANKS:
        scores = raw_text_scores(treebank(name, "train"), treebank(name, split))
        row(name, *(f"{100 * scores[measure].f1:.2f}" for measure in ("Words", "UPOS")))


if __name__ == "__main__":
    main(*sys.argv[1:])
