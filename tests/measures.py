"""Measures of quality, shared by the treebank tests and the accuracy benchmark."""

import io
import random
import re
from itertools import accumulate, pairwise
from string import ascii_lowercase

import numpy as np
from udtools import udeval

from hmm_cli import check
from hmm_cli.formats.blocks import Block
from hmm_cli.formats.interface import Reading
from hmm_cli.tagging.pipeline import Pipeline, TagOptions
from hmm_cli.tagging.tasks import Task

SENTENCE_TEXT = re.compile(r"(?m)^# text = ?(.*)")


def words_of(gold):
    """The words of each sentence of (word, tag) pairs."""
    return [[word for word, _ in sentence] for sentence in gold]


def calibration(tagger, gold):
    """Expected calibration error in ten bins, and the least confident tenth's share of errors."""
    tokens = [token for sentence in tagger.annotate(words_of(gold)) for token in sentence]
    confidence = np.array([token.confidence for token in tokens])
    gold_tags = [tag for sentence in gold for _, tag in sentence]
    wrong = np.array([token.tag for token in tokens]) != gold_tags
    bins = np.minimum(confidence * 10, 9).astype(int)
    error = np.abs(np.bincount(bins, confidence - ~wrong)).sum() / len(wrong)
    least_confident = confidence.argsort(kind="stable")[: len(wrong) // 10]
    return error, wrong[least_confident].sum() / wrong.sum()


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


def raw_text(gold_path):
    """A treebank's text with a paragraph on each line: its own, or else ten sentences."""
    gold = gold_path.read_text(encoding="utf-8")
    has_paragraphs = "# newpar" in gold
    pieces = []
    for number, sentence in enumerate(gold.strip().split("\n\n")):
        is_marked = re.search(r"(?m)^# new(par|doc)", sentence)
        if number and (is_marked if has_paragraphs else number % 10 == 0):
            pieces.append("\n")
        text = re.search(r"(?m)^# text = ?(.*)", sentence)[1]
        touches_next = "SpaceAfter=No" in sentence.rpartition("\n")[2] and not text[-1].isascii()
        pieces.append(text if touches_next else text + " ")
    return "".join(pieces)


def raw_text_scores(tagger, gold_path):
    """The official scores for a treebank's text, tagged raw."""
    text = raw_text(gold_path)
    task = Task([Block(text, "text")], [Reading("text")], "conllu")
    (result,) = Pipeline(tagger, TagOptions(output="conllu")).run(task)
    return official_scores(gold_path, result.part.decode())


def word_f1(tagger, gold):
    """How well sentences of words are found again, once their spaces are taken out."""

    def spans(sentences):
        ends = list(accumulate(len(word) for words in sentences for word in words))
        return set(pairwise([0, *ends]))

    right, found = spans(gold), spans(tagger.tokenise("\n".join(map("".join, gold))))
    return 2 * len(right & found) / (len(right) + len(found))


def first_tokens(corpus, limit):
    """The sentences that hold a corpus's first tokens, and the rest."""
    ends = np.cumsum([len(sentence.words) for sentence in corpus.sentences])
    count = int(ends.searchsorted(limit)) + 1
    return corpus[:count], corpus[count:]


def plain_text(treebank, skip):
    """A treebank's sentences as they were written, without the first few."""
    return "\n".join(SENTENCE_TEXT.findall(treebank.read_text("utf-8"))[skip:])


def planted_mistakes_found(corpus):
    """Replace 1% of the tags at random: how many does `check` put in the top 2% of the words?"""
    chance = random.Random(0)
    tags = sorted(corpus.tag_counts())
    words = [(sentence, i) for sentence in corpus.sentences for i in range(len(sentence.words))]
    planted = set()
    for sentence, i in chance.sample(words, len(words) // 100):
        sentence.tags[i] = chance.choice([tag for tag in tags if tag != sentence.tags[i]])
        planted.add(sentence.lines[i])
    listed = {suspect["line"] for suspect in check(corpus, limit=len(words) // 50)}
    return len(planted & listed) / len(planted)
