"""Builds the bundled English model: a transformer labels a great deal of text, and hmm counts it.

The *teacher* is that transformer, fine-tuned on the treebank. The *student* is the model that is
bundled, trained on the treebank and on the teacher's labels together.

Run it with `make model`. The teacher and its labels are cached, so a stopped run goes on.
"""

import argparse
import re
import sys
import unicodedata
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import sources
from lemmas import with_lemmas
from rewriting import made_from
from sources import Source
from wordnet import WordNet

# These are slow to import, and are not needed once every label is cached.
lazy import torch
lazy from teacher import Teacher

from hmm_cli import Tagger, read_corpus, train
from hmm_cli.model.lexicalised.model import LexicalisedModel, Settings
from hmm_cli.model.tally import Tally
from hmm_cli.model.token_rules import TokenRules
from hmm_cli.store import file
from hmm_cli.text.corpus import Corpus, TaggedSentence
from hmm_cli.text.forms import EMOJI
from hmm_cli.training import fit_sentence, supervised
from hmm_cli.training.cutting.fit_ends import starters
from hmm_cli.training.pruning import Limits

# Chosen on en_ewt's dev set, to fit 12 MB and start quickly.
LIMITS = Limits(context_cells=1_200_000, pairs=80_000, words=70_000, spelling_weights=80_000)
TREEBANK_WEIGHT = 3  # people's labels count for more than the teacher's
# The teacher agrees with itself more than people do, so its counts alone are overconfident.
SETTINGS = Settings(state_backoff=8, max_candidates=8, confidence_power=0.7, stand_ins=True)
STRETCHES = 5  # of each source, so that every fold of `fit_sentence` has some of the treebank
LONGEST_SENTENCE = 80  # words: the teacher is not given longer ones
LABELLED_AT_ONCE = 5000  # sentences: the most work that a stopped run loses

Words = tuple[str, ...]


def main() -> None:
    """Build the model from the folders named on the command line, and replace the bundled one."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=Path, help="the folder of en_ewt's three files")
    parser.add_argument("nltk_data", type=Path)
    parser.add_argument("clones", type=Path, help="the folder of based.cooking and tldr")
    parser.add_argument("cache", type=Path)
    parser.add_argument("held_out", type=Path, nargs="*", help="more tagged files to keep out")
    given = parser.parse_args()
    given.cache.mkdir(parents=True, exist_ok=True)
    treebank = read_corpus(given.treebanks / "en_ewt-ud-train.conllu", tag_column="upos,xpos")
    test_files = [given.treebanks / f"en_ewt-ud-{split}.conllu" for split in ("dev", "test")]
    held_out = []
    for path in [*test_files, *given.held_out]:
        held_out += [sentence.words for sentence in read_corpus(path).sentences]

    # A model of the treebank alone is needed only to cut text into words as the treebank does.
    seed = train(treebank).model
    seed.rules = with_contractions(with_abbreviations(seed.rules))
    print("Cutting the text into sentences", flush=True)
    every_source = sources.every_source(given.nltk_data / "corpora", given.clones)
    text = gather(Tagger(seed), every_source, held_out)
    labelled = label(text, treebank, given.cache)
    wordnet = WordNet(given.nltk_data / "corpora" / "wordnet")
    file.save(student(treebank, labelled, seed.rules, wordnet), file.BUNDLED, escaped=True)


def with_abbreviations(rules: TokenRules) -> TokenRules:
    """Add the abbreviations in `abbreviations.txt` to the rules that were learnt from a corpus."""
    listed: dict[str, dict[str, bool]] = {"always": {}, "before-number": {}}
    for when, *words in _lines_of("abbreviations.txt"):
        listed[when] |= dict.fromkeys(words, True)
    before_number = listed["before-number"]
    whole = {word: is_whole for word, is_whole in rules.whole.items() if word not in before_number}
    return rules._replace(whole=whole | listed["always"], before_number=before_number)


def with_contractions(rules: TokenRules) -> TokenRules:
    """Have the rules cut a word that has no apostrophe only if `contractions.txt` lists it.

    The treebank has too few to learn them all from, and it cuts `friends` where that is a typo.
    """
    multiwords = {text: words for text, words in rules.multiwords.items() if not text.isalpha()}
    for line in _lines_of("contractions.txt"):
        multiwords |= {entry.replace("+", ""): entry.replace("+", "\t") for entry in line}
    return rules._replace(
        multiwords=multiwords, ambiguous={}, beginnings={}, endings={}, splitting={}
    )


def _lines_of(name: str) -> list[list[str]]:
    """The words of each line of a list that lies beside this file, apart from its comments."""
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


def gather(seed: Tagger, every_source: list[Source], held_out: list[Words]) -> list[Words]:
    """Each source's share of sentences, cut by `seed` and repeated as often as its weight says.

    No two have the same letters, and none has those of a sentence that is `held_out`.
    """
    used = set(map(letters_of, held_out))
    text = []
    for source in every_source:
        sentences = []
        for words in seed.tokenise("\n".join(source.read(source.folder))):
            if len(words) <= LONGEST_SENTENCE and letters_of(words) not in used:
                used.add(letters_of(words))
                sentences.append(tuple(words))
        if len(sentences) < source.share:
            sys.exit(
                f"The model needs {source.share:,} sentences of {source.read.__name__}, but "
                f"{source.folder} gave {len(sentences):,}. corpora/README.md lists the sources."
            )
        text += sample(sentences, source.share) * source.weight
    return text


def sample(sentences: list[Words], size: int) -> list[Words]:
    """Choose some sentences as if at random, and keep them in their order.

    The choice goes by a hash of each one, so a small change to a source leaves most labels cached.
    """
    by_hash = sorted(sentences, key=lambda words: zlib.crc32(" ".join(words).encode()))
    chosen = set(by_hash[:size])
    return [words for words in sentences if words in chosen]


def letters_of(words: Sequence[str]) -> str:
    """A sentence's letters and digits in lower case, which are the same however it was cut."""
    return re.sub(r"[\W_]", "", "".join(words).lower())


def label(text: list[Words], treebank: Corpus, cache: Path) -> list[TaggedSentence]:
    """Give sentences the teacher's states, asking it only about those that the `cache` lacks.

    A sentence that is too long for the teacher is left out.
    """
    path = cache / "labels.tsv"
    labels = read_labels(path)
    missing = [words for words in dict.fromkeys(text) if words not in labels]
    if missing:
        teacher = trained_teacher(treebank, cache / "teacher.pt")
        for start in range(0, len(missing), LABELLED_AT_ONCE):
            print(f"Labelling sentence {start:,} of {len(missing):,}", flush=True)
            new_labels = dict(teacher.label(missing[start : start + LABELLED_AT_ONCE]))
            append_labels(path, new_labels)
            labels |= new_labels
    return [
        TaggedSentence(words, list(map(mended, words, labels[words], strict=True)))
        for words in text
        if words in labels
    ]


def read_labels(path: Path) -> dict[Words, list[str]]:
    """Each sentence's states, from a file that `append_labels` wrote. A missing file is made."""
    path.touch()
    *lines, _unfinished = path.read_text("utf-8").split("\n")
    labels = {}
    for line in lines:
        words, states = line.split("\t")
        labels[tuple(words.split(" "))] = states.split(" ")
    return labels


def append_labels(path: Path, labels: dict[Words, list[str]]) -> None:
    """Add a line to a file for each sentence: its words, a tab, and its states."""
    lines = [f"{' '.join(words)}\t{' '.join(states)}\n" for words, states in labels.items()]
    with path.open("a", encoding="utf-8") as out:
        out.write("".join(lines))


def trained_teacher(treebank: Corpus, path: Path) -> Teacher:
    """Load the teacher from a file, after fine-tuning it on the treebank if there is none yet."""
    if not path.exists():
        torch.manual_seed(0)
        teacher = Teacher(sorted(treebank.tag_counts()))
        teacher.learn(
            [sentence.words for sentence in treebank.sentences],
            [sentence.tags for sentence in treebank.sentences],
        )
        teacher.save(path)
    return Teacher.load(path)


def mended(word: str, state: str) -> str:
    """The teacher's state for a word, unless it has taken a sign such as © for punctuation.

    The treebank has too few such signs to teach that they are symbols.
    """
    if unicodedata.category(word[0]) == "So" and state.startswith("PUNCT"):
        return "SYM|SYM"
    return state


def mixed(treebank: Corpus, labelled: list[TaggedSentence], made: list[TaggedSentence]) -> Corpus:
    """One corpus that takes a stretch of the treebank, repeated, and of the other two in turn."""
    sentences = []
    for stretch in range(STRETCHES):
        for source, copies in ((treebank.sentences, TREEBANK_WEIGHT), (labelled, 1), (made, 1)):
            start = len(source) * stretch // STRETCHES
            end = len(source) * (stretch + 1) // STRETCHES
            sentences += source[start:end] * copies
    return Corpus(sentences, treebank.tagsets)


def student(
    treebank: Corpus, labelled: list[TaggedSentence], rules: TokenRules, wordnet: WordNet
) -> LexicalisedModel:
    """Train on the treebank and the teacher's labels, and add WordNet's lemmas.

    This is what `hmm train --thorough` does, but within tighter limits.
    """
    corpus = mixed(treebank, labelled, made_from(labelled, wordnet))
    words = corpus.word_counts()
    print(f"Counting {words.total():,} words", flush=True)
    rules = rules._replace(starters=starters(corpus.sentences, words))
    model = supervised.lexicalised(corpus, rules, LIMITS)
    counts = with_lemmas(model.counts, model.states, treebank, labelled, wordnet)
    # The text is older than emoji, which are used as its smileys are.
    emoji = Tally.from_nested({EMOJI: model.entry(":)")}, width=2)
    counts = replace(counts, words=counts.words + emoji)
    model = LexicalisedModel(model.parameters._replace(counts=counts, settings=SETTINGS))
    return fit_sentence.thorough(corpus, model, LIMITS, print)


if __name__ == "__main__":
    main()
