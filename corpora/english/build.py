"""Builds the bundled English model: a transformer labels a great deal of text, and hmm counts it.

Run it with `make model`. The teacher and its labels are cached, so a stopped run goes on.
"""

import argparse
import re
import unicodedata
from collections import Counter
from dataclasses import replace
from itertools import chain
from pathlib import Path

import sources
from wordnet_lemmas import WordNet, with_wordnet

from hmm_cli import Tagger, read_corpus, train
from hmm_cli.model.counts import TokenRules
from hmm_cli.model.lexicalised.model import LexicalisedModel, Settings
from hmm_cli.model.tally import Tally
from hmm_cli.store import file
from hmm_cli.text.corpus import Corpus, TaggedSentence
from hmm_cli.text.forms import EMOJI
from hmm_cli.tokenise.learn import starters
from hmm_cli.training import fit_sentence, supervised
from hmm_cli.training.counting import Limits

# Chosen on en_ewt's dev set, to fit 12 MB and start quickly.
LIMITS = Limits(context_cells=1_200_000, pairs=80_000, words=70_000, spelling_weights=80_000)
TREEBANK_WEIGHT = 3  # people's labels count for more than the teacher's
# The teacher agrees with itself more than people do, so its counts alone are overconfident.
SETTINGS = Settings(state_backoff=8, max_candidates=8, confidence_power=0.7)
STRETCHES = 5
MOST_SENTENCES, LONGEST_SENTENCE = 225_000, 80  # about four million words
LABELLED_AT_ONCE = 5000

Words = tuple[str, ...]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=Path, help="the folder of en_ewt's three files")
    parser.add_argument("nltk_data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("held_out", type=Path, nargs="*", help="more tagged files to keep out")
    given = parser.parse_args()
    given.cache.mkdir(parents=True, exist_ok=True)
    training, *tests = (given.treebanks / f"en_ewt-ud-{s}.conllu" for s in ("train", "dev", "test"))
    treebank = read_corpus(training, tag_column="upos,xpos")
    held_out = [s.words for path in [*tests, *given.held_out] for s in read_corpus(path).sentences]

    seed = train(treebank).model
    seed.rules = with_abbreviations(seed.rules)
    print("Cutting the text into sentences", flush=True)
    text = gather(Tagger(seed), given.nltk_data / "corpora", held_out)
    labelled = label(text, treebank, given.cache)
    wordnet = WordNet(given.nltk_data / "corpora" / "wordnet")
    file.save(student(treebank, labelled, seed.rules, wordnet), file.BUNDLED, escaped=True)


def with_abbreviations(rules: TokenRules) -> TokenRules:
    listed: dict[str, dict[str, bool]] = {"always": {}, "before-number": {}, "#": {}}
    for line in Path(__file__).with_name("abbreviations.txt").read_text("utf-8").splitlines():
        when, *words = line.split()
        listed[when] |= dict.fromkeys(words, True)
    whole = {w: kept for w, kept in rules.whole.items() if w not in listed["before-number"]}
    return rules._replace(whole=whole | listed["always"], before_number=listed["before-number"])


def gather(seed: Tagger, corpora: Path, held_out: list[Words]) -> list[Words]:
    """Each sentence once, unless it has the same letters as one that is held out."""

    def letters(words: Words) -> str:
        return re.sub(r"[\W_]", "", "".join(words).lower())

    banned = set(map(letters, held_out))
    sentences = dict.fromkeys(map(tuple, seed.tokenise("\n".join(sources.passages(corpora)))))
    kept = [s for s in sentences if len(s) <= LONGEST_SENTENCE and letters(s) not in banned]
    return kept[:MOST_SENTENCES]


def label(text: list[Words], treebank: Corpus, cache: Path) -> list[TaggedSentence]:
    """The teacher's states for each sentence."""
    path, saved = cache / "labels.tsv", cache / "teacher.pt"
    path.touch()
    rows = (line.split("\t") for line in path.read_text("utf-8").split("\n")[:-1])
    labels = {tuple(words.split(" ")): states.split(" ") for words, states in rows}
    if missing := [sentence for sentence in text if sentence not in labels]:
        import torch
        from teacher import Teacher

        if not saved.exists():
            torch.manual_seed(0)
            teacher = Teacher(sorted(treebank.tag_counts()))
            teacher.learn(*zip(*(sentence[:2] for sentence in treebank.sentences), strict=True))
            teacher.save(saved)
        teacher = Teacher.load(saved)
        for start in range(0, len(missing), LABELLED_AT_ONCE):
            print(f"Labelling sentence {start:,} of {len(missing):,}", flush=True)
            new = dict(teacher.label(missing[start : start + LABELLED_AT_ONCE]))
            with path.open("a", encoding="utf-8") as out:
                out.write("".join(f"{' '.join(w)}\t{' '.join(s)}\n" for w, s in new.items()))
            labels |= new
    return [TaggedSentence(s, list(map(mended, s, labels[s]))) for s in text if s in labels]


def mended(word: str, state: str) -> str:
    """The treebank has too few signs such as © to teach that they are symbols."""
    return (
        "SYM|SYM" if unicodedata.category(word[0]) == "So" and state.startswith("PUNCT") else state
    )


def mixed(treebank: Corpus, labelled: list[TaggedSentence]) -> Corpus:
    """Stretches of each in turn, so that every fold has some of the treebank."""
    sentences = []
    for i in range(STRETCHES):
        for source, weight in ((treebank.sentences, TREEBANK_WEIGHT), (labelled, 1)):
            start, end = (len(source) * n // STRETCHES for n in (i, i + 1))
            sentences += source[start:end] * weight
    return Corpus(sentences, treebank.tagsets)


def student(
    treebank: Corpus, labelled: list[TaggedSentence], rules: TokenRules, wordnet: WordNet
) -> LexicalisedModel:
    """What `hmm train --thorough` does, within tighter limits."""
    corpus = mixed(treebank, labelled)
    words = Counter(chain.from_iterable(sentence.words for sentence in corpus.sentences))
    print(f"Counting {words.total():,} words", flush=True)
    rules = rules._replace(starters=starters(corpus.sentences, words))
    model = supervised.lexicalised(corpus, rules, LIMITS)
    lemmas = with_wordnet(model.counts.lemmas, model.counts.words, model.states, wordnet)
    # The text is older than emoji, which are used as its smileys are.
    emoji = Tally.from_nested({EMOJI: model.entry(":)")}, 2)
    counts = replace(model.counts, words=model.counts.words + emoji, lemmas=lemmas)
    model = LexicalisedModel(model.parameters._replace(counts=counts, settings=SETTINGS))
    return fit_sentence.thorough(corpus, model, LIMITS, print)


if __name__ == "__main__":
    main()
