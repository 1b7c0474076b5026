"""Scores a model against gold tags, and cross-validates a corpus."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

from hmm_cli.errors import HmmError
from hmm_cli.model.base import Model
from hmm_cli.model.sentences import Sentences
from hmm_cli.model.vocabulary import Vocabulary
from hmm_cli.tagger import in_blocks
from hmm_cli.text.corpus import Corpus
from hmm_cli.text.detect import CorpusOptions
from hmm_cli.training import fit

NO_PATH = "(no path)"  # what is predicted for each word of a sentence that the model rules out
CONFUSIONS, EXAMPLES = 10, 3

Outcome = tuple[str, str, str, bool]  # a word, its gold tag, ours, and whether the model knows it


class Scores:
    """Running totals over one or more test sets."""

    def __init__(self) -> None:
        self._outcomes: Counter[Outcome] = Counter()
        self._baseline = self._sentences = self._no_path = 0

    def add(self, model: Model, gold: Corpus) -> float:
        """Tag a corpus and count the outcomes. Returns its accuracy."""
        tags = _comparable_tags(model, gold)
        commonest = _most_frequent_tag(model, tags)
        outcomes: Counter[Outcome] = Counter()
        for sentence, (states, known) in zip(gold.sentences, _decoded(model, gold), strict=True):
            ours = [tags[state] for state in states] or [NO_PATH] * len(known)
            found = zip(sentence.words, sentence.tags, ours, known, strict=True)
            outcomes.update((word, tag, our, seen) for word, tag, our, seen in found if tag)
            self._no_path += not states
        self._sentences += len(gold.sentences)
        self._baseline += sum(
            n for (word, tag, *_), n in outcomes.items() if commonest(word) == tag
        )
        self._outcomes += outcomes
        return _ratio(sum(n for key, n in outcomes.items() if key[1] == key[2]), outcomes.total())

    def summary(self) -> dict[str, Any]:
        """Everything measured, as `eval --json` prints it."""
        gold, predicted, right = Counter[str](), Counter[str](), Counter[str]()
        seen, seen_right = Counter[bool](), Counter[bool]()
        confused: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for (word, tag, ours, known), count in self._outcomes.items():
            gold[tag] += count
            predicted[ours] += count
            seen[known] += count
            if tag == ours:
                right[tag] += count
                seen_right[known] += count
            else:
                confused[tag, ours][word] += count
        worst = sorted(confused.items(), key=lambda item: (-item[1].total(), item[0]))
        return {
            "sentences": self._sentences,
            "tokens": gold.total(),
            "accuracy": _ratio(right.total(), gold.total()),
            **{
                name: {
                    "tokens": seen[known],
                    "accuracy": seen_right[known] / seen[known] if seen[known] else None,
                }
                for name, known in (("known", True), ("unknown", False))
            },
            "baseline": _ratio(self._baseline, gold.total()),
            "no_path": self._no_path,
            "tags": {
                tag: {
                    "tokens": gold[tag],
                    "precision": _ratio(right[tag], predicted[tag]),
                    "recall": _ratio(right[tag], gold[tag]),
                    "f1": _ratio(2 * right[tag], gold[tag] + predicted[tag]),
                }
                for tag in sorted({*gold, *predicted} - {NO_PATH}, key=lambda t: (-gold[t], t))
            },
            "confusions": [
                {
                    "gold": tag,
                    "predicted": ours,
                    "count": words.total(),
                    "examples": [word for word, _ in words.most_common(EXAMPLES)],
                }
                for (tag, ours), words in worst[:CONFUSIONS]
            ],
        }


def evaluate(model: Model, gold: Corpus) -> dict[str, Any]:
    """Score a model on a tagged corpus."""
    _check_tagset(model, gold)
    scores = Scores()
    scores.add(model, gold)
    return scores.summary()


def cross_validate(
    corpus: Corpus, folds: int, textbook: bool, add_k: float, progress: Callable[[str], None]
) -> dict[str, Any]:
    """Score each part of a corpus with a model trained on the rest."""
    if folds > len(corpus.sentences):
        raise HmmError(f"{folds} folds need as many sentences, not {len(corpus.sentences)}")
    scores, accuracies = Scores(), []
    for fold, (part, rest) in enumerate(_split(corpus, folds), 1):
        progress(f"Fold {fold} of {folds}")
        accuracies.append(scores.add(fit(rest, textbook, add_k), part))
    return scores.summary() | {"folds": accuracies}


def column_for(model: Model, options: CorpusOptions) -> CorpusOptions:
    """In CoNLL-U, the gold tags are by default in the column that the model was trained on."""
    return options._replace(usual_column=next(iter(model.tagsets)))


def _decoded(model: Model, corpus: Corpus) -> Iterator[tuple[list[int], list[bool]]]:
    """Each sentence's states, or none if it has no path, and which of its words are known."""
    vocabulary = Vocabulary(model, {})
    for block in in_blocks(sentence.words for sentence in corpus.sentences):
        trellis = vocabulary.decode(Sentences.of(block))
        dead_ends, split = trellis.dead_ends(), trellis.sentences.split
        found = zip(split(trellis.states.tolist()), split(trellis.known.tolist()), strict=True)
        for number, (states, known) in enumerate(found):
            yield [] if number in dead_ends else states, known


def _split(corpus: Corpus, folds: int) -> Iterator[tuple[Corpus, Corpus]]:
    """Unbroken stretches: shuffling would put a document's names on both sides, and flatter."""
    sentences = corpus.sentences
    for fold in range(folds):
        start, end = len(sentences) * fold // folds, len(sentences) * (fold + 1) // folds
        rest = sentences[:start] + sentences[end:]
        yield corpus._replace(sentences=sentences[start:end]), corpus._replace(sentences=rest)


def _comparable_tags(model: Model, gold: Corpus) -> Sequence[str]:
    """Each state's tag, in whichever of the model's tag sets the gold tags belong to."""
    if len(gold.tagsets) > 1:
        return model.states
    counts = Counter(tag for sentence in gold.sentences for tag in sentence.tags)
    return max(model.tagsets.values(), key=lambda tags: sum(counts[tag] for tag in set(tags)))


def _check_tagset(model: Model, gold: Corpus) -> None:
    ours = set(_comparable_tags(model, gold))
    counts = Counter(tag for sentence in gold.sentences for tag in sentence.tags if tag)
    foreign = Counter({tag: count for tag, count in counts.items() if tag not in ours})
    if foreign.total() > counts.total() / 2:
        theirs = " ".join(tag for tag, _ in foreign.most_common(5))
        raise HmmError(
            f"the gold tags are from another tag set: the model lacks "
            f"{foreign.total() / counts.total():.0%} of them ({theirs}), and has "
            f"{' '.join(sorted(ours)[:5])} ({', '.join(model.tagsets)}). "
            "Use another --tag-column or --model"
        )


def _most_frequent_tag(model: Model, tags: Sequence[str]) -> Callable[[str], str]:
    """The baseline: a word's commonest tag in training, or else the commonest tag of all."""

    def commonest(counts: Any) -> str:
        totals: Counter[str] = Counter()
        for state, count in sorted(counts.items()):
            totals[tags[model.state_index[state]]] += count
        return totals.most_common(1)[0][0]

    overall = commonest(model.document.get("states") or dict.fromkeys(model.states, 1))

    @cache
    def baseline(word: str) -> str:
        return commonest(counts) if (counts := model.entry(word)) else overall

    return baseline


def _ratio(part: int, whole: int) -> float:
    return part / whole if whole else 0.0
