"""Scores a model against gold tags, and cross-validates a corpus."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

from hmm_cli.errors import HmmError, listed
from hmm_cli.model.annotator import Annotator
from hmm_cli.model.base import Model
from hmm_cli.model.cache import CandidateCache
from hmm_cli.model.decoded import decode_in_blocks
from hmm_cli.model.states import States
from hmm_cli.text.annotations import Wanted
from hmm_cli.text.corpus import Corpus
from hmm_cli.text.tags import join_state, split_state

NO_PATH = "(no path)"  # what is predicted for each word of a sentence that the model rules out
LEMMAS = "lemmas"
CONFUSIONS, EXAMPLES = 10, 3

Outcome = tuple[str, str, str, bool]  # a word, its gold tag, ours, and whether the model knows it


class Columns(NamedTuple):
    """Which of a model's tag sets a corpus's columns are."""

    names: Sequence[str]
    scored: int  # how many of them, from the first, make the tag that is scored in full

    @classmethod
    def of(cls, states: States, gold: Corpus, joined: bool) -> "Columns":
        """A single column is matched by its tags, and several by their names."""
        if len(gold.tagsets) == 1:
            return cls([states.closest_tagset(gold.tag_counts())], 1)
        for name in gold.tagsets:
            states.tagset(name)
        return cls(gold.tagsets, len(gold.tagsets) if joined else 1)

    def tag(self, tags: Sequence[str]) -> str:
        """The tag that is scored in full."""
        return join_state(tags[: self.scored])


class Scores:
    """Running totals over one or more test sets."""

    def __init__(self) -> None:
        self._outcomes: Counter[Outcome] = Counter()
        self._others: Counter[tuple[str, str, str]] = Counter()  # a column, its gold value, ours
        self._lacking: Counter[str] = Counter()
        self._baseline = self._sentences = self._no_path = 0

    def add(self, cache: CandidateCache, gold: Corpus, joined: bool = True) -> float:
        """Tag a corpus and count the outcomes. Returns its accuracy."""
        states = cache.model.states
        columns = Columns.of(states, gold, joined)
        by_state = zip(*(states.tagsets[name].tolist() for name in columns.names), strict=True)
        tags = list(map(columns.tag, by_state))
        outcomes: Counter[Outcome] = Counter()
        for (word, state, known, *ours), count in Counter(
            self._compared(cache, gold, columns)
        ).items():
            theirs = split_state(state, len(columns.names))
            outcomes[word, columns.tag(theirs), columns.tag(ours), known] += count
            for other in zip(columns.names, theirs, ours, strict=True) if len(ours) > 1 else ():
                self._others[other] += count
        commonest, has = _most_frequent_tag(cache.model, tags), set(tags)
        for (word, tag, *_), count in outcomes.items():
            self._baseline += count * (commonest(word) == tag)
            self._lacking[tag] += count * (tag not in has)
        self._sentences += len(gold)
        self._outcomes += outcomes
        return _ratio(sum(n for key, n in outcomes.items() if key[1] == key[2]), outcomes.total())

    def _compared(self, cache: CandidateCache, gold: Corpus, columns: Columns) -> Iterator[Any]:
        """Each tagged word, its gold state, whether it is known, and our tag in each column."""
        annotator = Annotator(cache)
        lemmas = bool(cache.model.lemmatiser) and any(each.lemmas for each in gold.sentences)
        for sentences, decoded in decode_in_blocks(cache, gold.sentences, lambda s: s.words):
            found, dead_ends = annotator.read(decoded, Wanted(True, lemmas)), decoded.dead_ends()
            assert found.known is not None
            split = decoded.sentences.split
            ours = zip(*(found.tagsets[name].tolist() for name in columns.names), strict=True)
            rows = zip(split(found.known.tolist()), split(list(ours)), sentences, strict=False)
            our_lemmas = split(found.lemmas.tolist()) if found.lemmas else repeat(())
            for number, ((known, tags, sentence), own) in enumerate(
                zip(rows, our_lemmas, strict=False)
            ):
                if number in dead_ends:
                    self._no_path += 1
                    tags = [(NO_PATH,) * len(columns.names)] * len(tags)
                words = zip(sentence.words, sentence.tags, known, tags, strict=True)
                yield from ((word, tag, seen, *our) for word, tag, seen, our in words if tag)
                pairs = zip(sentence.lemmas, own, strict=False)
                self._others.update((LEMMAS, lemma, our) for lemma, our in pairs if lemma)

    def _accuracies(self) -> dict[str, dict[str, Any]]:
        """Of lemmas, and of each tag set that the gold file fills."""
        tokens, right = Counter[str](), Counter[str]()
        for (name, gold, ours), count in self._others.items():
            tokens[name] += count * (gold != "_" or name == "feats")
            right[name] += count * (gold == ours and (gold != "_" or name == "feats"))
        return {name: {"tokens": n, "accuracy": right[name] / n} for name, n in tokens.items() if n}

    def summary(self) -> dict[str, Any]:
        """Everything measured, as the `eval` command prints it in JSON."""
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
        others = self._accuracies()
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
            LEMMAS: others.pop(LEMMAS, None),
            "tagsets": others,
            "no_path": self._no_path,
            "lacking": dict((+self._lacking).most_common()),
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


def evaluate(cache: CandidateCache, gold: Corpus, joined: bool = True) -> dict[str, Any]:
    """Score a model on a tagged corpus. Unless `joined`, the main score is its first column's."""
    scores = Scores()
    scores.add(cache, gold, joined)
    summary = scores.summary()
    if not summary["tokens"]:
        raise HmmError("there are no tagged words to score")
    lacking = sum(summary["lacking"].values()) / summary["tokens"]
    if lacking > 0.5:
        states = cache.model.states
        raise HmmError(
            f"the gold tags are from another tag set: the model lacks {lacking:.0%} of them "
            f"({listed(summary['lacking'], 5)}), and has {listed(states.tagset().names, 5)} "
            f"({', '.join(states.tagsets)}). Use another `tag_column` or another model"
        )
    return summary


def cross_validate(
    corpus: Corpus, folds: int, fit: Callable[[Corpus], Model], progress: Callable[[str], None]
) -> dict[str, Any]:
    """Score each part of a corpus with a model trained on the rest."""
    if folds > len(corpus):
        raise HmmError(f"{folds} folds need as many sentences, not {len(corpus)}")
    scores, accuracies, numbers = Scores(), [], corpus.folds(folds)
    for fold in range(folds):
        progress(f"Fold {fold + 1} of {folds}")
        part, rest = corpus.split(numbers, fold)
        accuracies.append(scores.add(CandidateCache(fit(rest)), part))
    return scores.summary() | {"folds": accuracies}


def _most_frequent_tag(model: Model, tags: Sequence[str]) -> Callable[[str], str]:
    """The baseline: a word's commonest tag in training, or else the commonest tag of all."""

    def commonest(counts: Any) -> str:
        totals: Counter[str] = Counter()
        for state, count in sorted(counts.items()):
            totals[tags[model.states.index[state]]] += count
        return totals.most_common(1)[0][0]

    overall = commonest(
        model.counts.states.nested() if model.counts else dict.fromkeys(model.states.names, 1)
    )

    @cache
    def baseline(word: str) -> str:
        return commonest(counts) if (counts := model.entry(word)) else overall

    return baseline


def _ratio(part: int, whole: int) -> float:
    return part / whole if whole else 0.0
