"""Prints accuracy on the treebanks, ours beside the peers'.

python -m tests.bench.accuracy [test|dev] [section...]
"""

import random
import re
import subprocess
import sys
from statistics import mean

from hmm_cli import Tagger, read_corpus, train
from tests import measures
from tests.bench import workspace
from tests.bench.peers import PEERS, read_conllu
from tests.bench.workspace import HMM, WORK, peer_model, treebank
from tests.measures import first_tokens, plain_text, words_of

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


def percent(fraction):
    return f"{100 * fraction:.2f}"


def corpora(name, split, columns="upos"):
    return [read_corpus(treebank(name, part), tag_column=columns) for part in ("train", split)]


def scratch(name, text):
    WORK.mkdir(exist_ok=True)
    (WORK / name).write_text(text, encoding="utf-8")
    return WORK / name


def header(*names):
    print()
    row(*names)
    row("---", *["--:"] * (len(names) - 1))


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def peers(split):
    def data(name, column=UPOS):
        return (read_conllu(treebank(name, part), column) for part in ("train", split))

    def contestants(training, label):
        plain, *others = taggers(training, label)
        return [plain, ours(train(training, thorough=True)), *others]

    header("Treebank", "hmm", "`--thorough`", *PEERS)
    for name in TREEBANKS:
        training, gold = data(name)
        tagging = contestants(training, name)
        row(name, *(accuracy(tag, gold) for tag in tagging))
        if name == "en_ewt":
            seen = {word for sentence in training for word, _ in sentence}
            row("en_ewt, unknown words", *(accuracy(tag, gold, seen) for tag in tagging))
            training, gold = data(name, XPOS)
            row("en_ewt, XPOS", *(accuracy(t, gold) for t in contestants(training, "en_ewt-xpos")))


def english(split):
    training, gold = corpora("en_ewt", split)
    models, gold, penn = (
        [train(training), Tagger.load("english")],
        list(gold),
        read_conllu(treebank("en_ewt", split), XPOS),
    )

    def spacy(field):
        def tag(sentences):
            text = "\n".join(map(" ".join, sentences))
            lines = subprocess.check_output(
                workspace.spacy_command("tokens"), input=text, text=True
            )
            return [
                [item.rsplit("/", 2)[field] for item in line.split()] for line in lines.splitlines()
            ]

        return lambda sentences: accuracy(tag, sentences) if workspace.spacy_command() else ""

    header("en_ewt", "trained on en_ewt", "bundled", "spaCy")
    for name, recase in {
        "UPOS": str,
        "in capitals": str.upper,
        "in lower case": str.lower,
        "in Title Case": str.capitalize,
    }.items():
        recased = [[(recase(word), tag) for word, tag in sentence] for sentence in gold]
        row(name, *(accuracy(ours(tagger), recased) for tagger in models), spacy(1)(recased))
    row("XPOS", "", accuracy(ours(Tagger.load("english", tagset="xpos")), penn), spacy(2)(penn))
    lemmas = (
        tagger.evaluate(corpora("en_ewt", split)[1])["lemmas"]["accuracy"] for tagger in models
    )
    row("Lemmas", *map(percent, lemmas), "")
    raw = (
        measures.raw_text_scores(tagger, treebank("en_ewt", split))["UPOS"].f1 for tagger in models
    )
    row("UPOS F1 from raw text", *map(percent, raw), "")
    errors, shares = zip(*(measures.calibration(tagger, gold) for tagger in models), strict=True)
    row("Expected calibration error", *(f"{error:.4f}" for error in errors), "")
    row("Errors in the least confident tenth", *map(percent, shares), "")
    row("Tags unmoved by nonsense", *(percent(measures.stability(t, gold)) for t in models), "")


def languages(split):
    header("Treebank", "Lemmas", "UPOS from `upos,feats`", "Features")
    for name in TREEBANKS:
        training, gold = corpora(name, split)
        lemmas = train(training).evaluate(gold)["lemmas"]
        training, gold = corpora(name, split, "upos,feats")
        joined = train(training).evaluate(gold)["tagsets"].values()
        row(name, *(percent(each["accuracy"]) for each in (lemmas, *joined)))


def raw_text(split):
    header("Treebank", "Learnt from", "Sentences", "Words", "UPOS")
    for path in sorted(treebank("", "").parent.glob(f"*-ud-{split}.conllu")):
        name = path.name.partition("-")[0]
        source = "train" if treebank(name, "train").exists() else "dev"
        if source != split:
            scores = measures.raw_text_scores(train(read_corpus(treebank(name, source))), path)
            row(
                name, source, *(percent(scores[each].f1) for each in ("Sentences", "Words", "UPOS"))
            )
    training, gold = (read_corpus(workspace.chinese(part)) for part in ("train", "dev"))
    print(
        "\nWords of zh_gsd's dev file:", percent(measures.word_f1(train(training), words_of(gold)))
    )


def untagged(split):
    header(
        "Tagged words",
        *(f"{n:,}{c}" for n in (2000, 10_000) for c in (": CRFsuite", ": hmm", ": `--untagged`")),
    )
    table = []
    for name in TREEBANKS:
        (training, gold), scores = corpora(name, split), []
        for size in (2000, 10_000):
            little, _ = first_tokens(training, size)
            text = scratch("untagged.txt", plain_text(treebank(name, "train"), len(little)))
            crf = PEERS["CRFsuite"].load(peer_model("CRFsuite", list(little), f"{name}-{size}"))
            tagging = crf, ours(train(little)), ours(train(little, untagged=text))
            scores += [accuracy(tag, list(gold)) for tag in tagging]
        row(name, *scores)
        table.append(scores)
    row("mean", *(f"{mean(map(float, column)):.2f}" for column in zip(*table, strict=True)))
    training, gold = corpora("en_ewt", split)
    novels = scratch("novels.txt", workspace.raw_text().read_text("utf-8")[:10_000_000])
    both = (accuracy(ours(train(training, untagged=text)), list(gold)) for text in ((), novels))
    print("\nAll of en_ewt, alone and with ten times as much of other genres:", *both)


def correcting(split):
    english, (training, gold) = Tagger.load("english"), corpora("en_ewt", split)
    dev = [s for s in corpora("en_ewt", "dev")[1] if len(s) > 4]
    wrong = [
        s for s, tagged in zip(dev, english.tag_sents(words_of(dev)), strict=True) if s != tagged
    ]
    corrections = random.Random(0).sample(wrong, 50)
    header("50 corrected sentences of en_ewt's dev file", "Their tags", f"en_ewt {split}")
    for name, tagger in {
        "bundled": english,
        "`--base english`": train(corrections, base=english),
    }.items():
        row(name, accuracy(ours(tagger), corrections), accuracy(ours(tagger), list(gold)))

    header(
        "2,000 tagged words, and then",
        "100 `--least-sure` sentences",
        "as many words at random",
        "`check`",
    )
    for name in TREEBANKS:
        training, gold = corpora(name, split)
        little, rest = first_tokens(training, 2000)
        train(little).save(WORK / "little.json")
        pool = {tuple(word for word, _ in sentence): sentence for sentence in rest}
        path = scratch("pool.conll", "".join("\n".join(words) + "\n\n" for words in pool))
        command = [*HMM, "tag", path, "-m", WORK / "little.json", "--least-sure", "100"]
        found = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
        chosen = [
            pool[tuple(re.findall(r"(?m)^(.+)\t", each))] for each in found.split("\n\n")[:-1]
        ]
        samples = []
        for seed in range(5):
            shuffled = random.Random(seed).sample(rest.sentences, len(rest))
            samples.append(
                list(first_tokens(type(rest)(shuffled, rest.tagsets), sum(map(len, chosen)))[0])
            )
        scores = [
            train([*little, *added]).evaluate(gold)["accuracy"] for added in (chosen, *samples)
        ]
        row(
            name,
            percent(scores[0]),
            percent(mean(scores[1:])),
            percent(measures.planted_mistakes_found(training)),
        )


def main(split="test", *names):
    for section in (peers, english, languages, raw_text, untagged, correcting):
        if not names or section.__name__ in names:
            section(split)


if __name__ == "__main__":
    main(*sys.argv[1:])
