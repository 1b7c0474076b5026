"""Measures of quality, shared by the treebank tests and the accuracy benchmark."""

import io
import random
import re
from string import ascii_lowercase

import numpy as np
from udtools import udeval

from hmm_cli import Tagger
from hmm_cli.formats.blocks import Block
from hmm_cli.formats.corpus import read_corpus
from hmm_cli.formats.recognise import CorpusOptions
from hmm_cli.model.sentences import Sentences
from hmm_cli.pipeline import Pipeline, Task
from hmm_cli.training import fit


def words_of(gold):
    return [[word for word, _ in sentence] for sentence in gold]


def calibration(tagger, gold):
    """Expected calibration error in ten bins, and the least confident tenth's share of errors."""
    trellis = tagger.decode(Sentences.of(words_of(gold)))
    tags = np.array(tagger.model.tags())
    confidence = trellis.confidence(np.unique(tags, return_inverse=True)[1])
    wrong = tags[trellis.states] != [tag for sentence in gold for _, tag in sentence]
    bins = np.minimum(confidence * 10, 9).astype(int)
    error = np.abs(np.bincount(bins, confidence - ~wrong)).sum() / len(wrong)
    return error, wrong[confidence.argsort(kind="stable")[: len(wrong) // 10]].sum() / wrong.sum()


def stability(tagger, gold):
    """Replace three adjacent words with nonsense: how many tags beyond their neighbours stay?"""
    chance = random.Random(0)
    same = []
    for words in words_of(gold):
        if len(words) >= 10:
            start = chance.randrange(len(words) - 2)
            nonsense = ["".join(chance.choices(ascii_lowercase, k=7)) for _ in range(3)]
            before, after = tagger.tag_sents([words, words[:start] + nonsense + words[start + 3 :]])
            far = (i for i in range(len(words)) if not start - 1 <= i <= start + 3)
            same += [before[i] == after[i] for i in far]
    return sum(same) / len(same)


def official_scores(gold_path, conllu):
    """Score by the UD scorer. It wants a tree, so each word is hung on the one before."""
    rows = [line.split("\t") for line in conllu.split("\n")]
    for row in rows:
        if row[0].isdigit():
            row[6:8] = str(int(row[0]) - 1), "dep"
    system = udeval.load_conllu(io.StringIO("\n".join(map("\t".join, rows))), "system", {})
    return udeval.evaluate(udeval.load_conllu_file(str(gold_path)), system)


def raw_text_scores(training_path, gold_path):
    """Tag a treebank's paragraphs or, if it marks none, its sentences, each on a line."""
    gold = gold_path.read_text(encoding="utf-8")
    paragraphs = re.split(r"(?m)^# new(?:par|doc)" if "# newpar" in gold else "\n\n", gold)
    text = "\n".join(" ".join(re.findall(r"(?m)^# text = ?(.*)", each)) for each in paragraphs)
    tagger = Tagger(fit(read_corpus([str(training_path)], CorpusOptions())))
    output = Pipeline(tagger, "conllu", False, False).run(Task(Block(text, "text"), "text"))
    return official_scores(gold_path, output.decode())
