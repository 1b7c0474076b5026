"""Scores a model against gold tags, and cross-validates a corpus.

The *gold* tags are those that a corpus gives, and the *predicted* tags are the model's. Scoring
counts how often each outcome occurs: this word, with this gold tag, was given that tag. The
accuracy, each tag's precision and recall, and the confusions are all sums of those counts.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, NotRequired, TypedDict

from hmm_cli.errors import HmmError, listed
from hmm_cli.model.annotator import Annotator
from hmm_cli.model.base import Model
from hmm_cli.model.cache import CandidateCache
from hmm_cli.model.decoded import decode_in_blocks
from hmm_cli.model.states import States
from hmm_cli.text.annotations import Wanted
from hmm_cli.text.corpus import Corpus, TaggedSentence
from hmm_cli.text.tags import join_state, split_state

NO_PATH = "(no path)"  # what is predicted for each word of a sentence that the model rules out
UNFILLED = "_"  # what CoNLL-U writes in a column that has no value
CONFUSIONS = 10  # how many of the commonest confusions a summary lists
EXAMPLES = 3  # how many words illustrate each confusion
# A corpus is taken to use another tag set if the model lacks more than this share of its tags.
MAX_LACKING = 0.5
TAGS_IN_MESSAGE = 5  # how many tags of the corpus, and of the model, the error about that names


class GroupScore(TypedDict):
    """The accuracy on a group of words, such as the unknown ones."""

    tokens: int
    accuracy: float | None  # None if the group is empty


class TagScore(TypedDict):
    """How well one tag is predicted."""

    tokens: int  # how many words have it as their gold tag
    precision: float
    recall: float
    f1: float


class Confusion(TypedDict):
    """One kind of mistake: a gold tag, and the tag that was predicted in its place."""

    gold: str
    predicted: str
    count: int
    examples: list[str]  # the words that it happened to most often


class Summary(TypedDict):
    """Everything that was measured, as the `eval` command prints it in JSON."""

    sentences: int
    tokens: int
    accuracy: float
    known: GroupScore  # on the words that the model has an entry for
    unknown: GroupScore
    baseline: float  # the accuracy of giving each word its most frequent tag
    lemmas: GroupScore | None  # None unless both the model and the corpus have lemmas
    tagsets: dict[str, GroupScore]  # each tag set on its own, if the corpus has several
    no_path: int  # how many sentences the model rules out
    lacking: dict[str, int]  # the gold tags that the model does not have, with their counts
    tags: dict[str, TagScore]
    confusions: list[Confusion]
    folds: NotRequired[list[float]]  # each fold's accuracy, in cross-validation


def evaluate(cache: CandidateCache, gold: Corpus, joined: bool = True) -> Summary:
    """Score the cache's model on a tagged corpus.

    If the corpus has several tag sets, `joined` says that a word is right only when all of its
    tags are. Otherwise the main scores are those of the first tag set.
    """
    scores = Scores()
    scores.add(cache, gold, joined)
    summary = scores.summary()
    if not summary["tokens"]:
        raise HmmError("there are no tagged words to score")
    _refuse_another_tagset(summary, cache.model.states)
    return summary


def cross_validate(
    corpus: Corpus, folds: int, fit: Callable[[Corpus], Model], progress: Callable[[str], None]
) -> Summary:
    """Cut a corpus into folds, and score each fold with a model that `fit` trains on the rest."""
    if folds > len(corpus):
        raise HmmError(
            f"{folds} folds need at least as many sentences, and the corpus has only {len(corpus)}"
        )
    scores = Scores()
    accuracies = []
    for held_out, rest in hold_out_folds(corpus, folds, progress):
        accuracies.append(scores.add(CandidateCache(fit(rest)), held_out))
    summary = scores.summary()
    summary["folds"] = accuracies
    return summary


def hold_out_folds(
    corpus: Corpus, folds: int, progress: Callable[[str], None]
) -> Iterator[tuple[Corpus, Corpus]]:
    """Give each fold of a corpus in turn, with the rest of it, and name the fold to `progress`."""
    sentence_folds = corpus.folds(folds)
    for fold in range(folds):
        progress(f"Fold {fold + 1} of {folds}")
        yield corpus.split(sentence_folds, fold)


def _refuse_another_tagset(summary: Summary, states: States) -> None:
    """Raise an error if a model with these states lacks most of a summary's gold tags."""
    lacking = summary["lacking"]
    share = sum(lacking.values()) / summary["tokens"]
    if share > MAX_LACKING:
        gold_tags = listed(lacking, TAGS_IN_MESSAGE)
        model_tags = listed(states.tagset().names, TAGS_IN_MESSAGE)
        raise HmmError(
            f"the corpus's tags are from another tag set: the model lacks {share:.0%} of them "
            f"({gold_tags}), and has {model_tags} ({', '.join(states.tagsets)}). Use another "
            "`tag_column` or another model"
        )


class Columns(NamedTuple):
    """Which of a model's tag sets a corpus's columns of tags are."""

    tagsets: Sequence[str]  # the model's name for each column
    scored: int  # how many columns, from the first, make up the tag that the main scores judge

    @classmethod
    def of(cls, states: States, gold: Corpus, joined: bool) -> Columns:
        """Match a corpus's columns to a model: a single one by its tags, and several by name."""
        if len(gold.tagsets) == 1:
            return cls([states.closest_tagset(gold.tag_counts())], scored=1)
        for name in gold.tagsets:
            states.tagset(name)  # which refuses a tag set that the model does not have
        return cls(gold.tagsets, scored=len(gold.tagsets) if joined else 1)

    def scored_tag(self, tags: Sequence[str]) -> str:
        """Turn a word's tag in each column into the tag to score, such as NOUN or NOUN|NNS."""
        return join_state(tags[: self.scored])

    def state_tags(self, states: States) -> list[str]:
        """Return the tag to score for each of a model's states."""
        columns = [states.tagsets[name].tolist() for name in self.tagsets]
        return [self.scored_tag(tags) for tags in zip(*columns, strict=True)]


class Prediction(NamedTuple):
    """What a model says of each word of one gold sentence."""

    sentence: TaggedSentence
    has_path: bool
    tags: list[tuple[str, ...]]  # each word's tag in each column
    known: list[bool]
    lemmas: list[str]  # empty unless both the model and the corpus have lemmas


class Outcome(NamedTuple):
    """How one word was tagged."""

    word: str
    gold: str
    predicted: str
    known: bool


@dataclass
class Accuracy:
    """A running count of some words, and of how many of them were right."""

    tokens: int = 0
    right: int = 0

    def add(self, count: int, is_right: bool) -> None:
        """Count some more words, which were all right or all wrong."""
        self.tokens += count
        if is_right:
            self.right += count

    def score(self) -> GroupScore:
        """Return the figures for a summary."""
        accuracy = self.right / self.tokens if self.tokens else None
        return GroupScore(tokens=self.tokens, accuracy=accuracy)


class Scores:
    """Running totals over one or more test sets, each of which may have a different model."""

    def __init__(self) -> None:
        self._sentences = 0
        self._no_path = 0
        self._outcomes: Counter[Outcome] = Counter()
        self._lacking: Counter[str] = Counter()
        self._baseline = Accuracy()
        self._lemmas = Accuracy()
        self._tagsets: defaultdict[str, Accuracy] = defaultdict(Accuracy)

    def add(self, cache: CandidateCache, gold: Corpus, joined: bool = True) -> float:
        """Tag a corpus with the cache's model, add it to the totals, and return its accuracy."""
        columns = Columns.of(cache.model.states, gold, joined)
        # Plain tuples are counted first, so that only the distinct ones need any more work.
        comparisons: Counter[tuple[str, str | None, tuple[str, ...], bool]] = Counter()
        for prediction in _predictions(cache, gold, columns):
            sentence = prediction.sentence
            comparisons.update(
                zip(sentence.words, sentence.tags, prediction.tags, prediction.known, strict=True)
            )
            self._add_sentence(prediction)

        outcomes: Counter[Outcome] = Counter()
        for (word, gold_state, predicted_tags, known), count in comparisons.items():
            if not gold_state:  # the corpus leaves this word untagged
                continue
            gold_tags = split_state(gold_state, len(columns.tagsets))
            gold_tag = columns.scored_tag(gold_tags)
            predicted_tag = columns.scored_tag(predicted_tags)
            outcomes[Outcome(word, gold_tag, predicted_tag, known)] += count
            if len(columns.tagsets) > 1:
                self._add_to_tagsets(columns.tagsets, gold_tags, predicted_tags, count)
        self._add_outcomes(outcomes, cache.model, columns)
        return _accuracy(outcomes)

    def summary(self) -> Summary:
        """Work out every figure from the totals so far."""
        known = Accuracy()
        unknown = Accuracy()
        for outcome, count in self._outcomes.items():
            group = known if outcome.known else unknown
            group.add(count, outcome.gold == outcome.predicted)
        return Summary(
            sentences=self._sentences,
            tokens=self._outcomes.total(),
            accuracy=_accuracy(self._outcomes),
            known=known.score(),
            unknown=unknown.score(),
            baseline=_ratio(self._baseline.right, self._baseline.tokens),
            lemmas=self._lemmas.score() if self._lemmas.tokens else None,
            tagsets={name: group.score() for name, group in self._tagsets.items() if group.tokens},
            no_path=self._no_path,
            lacking=self._lacking_tags(),
            tags=_tag_scores(self._outcomes),
            confusions=_confusions(self._outcomes),
        )

    def _add_sentence(self, prediction: Prediction) -> None:
        """Count a sentence, and score its predicted lemmas wherever the corpus gives one."""
        self._sentences += 1
        if not prediction.has_path:
            self._no_path += 1
        for gold, predicted in zip(prediction.sentence.lemmas, prediction.lemmas, strict=False):
            if gold and gold != UNFILLED:
                self._lemmas.add(1, gold == predicted)

    def _add_to_tagsets(
        self,
        tagsets: Sequence[str],
        gold_tags: Sequence[str],
        predicted_tags: Sequence[str],
        count: int,
    ) -> None:
        """Score `count` words in each tag set on its own, given their tags in each."""
        for name, gold, predicted in zip(tagsets, gold_tags, predicted_tags, strict=True):
            accuracy = self._tagsets[name]  # made even if unfilled, to keep the columns' order
            if gold != UNFILLED or name == "feats":  # to have no features is an answer too
                accuracy.add(count, gold == predicted)

    def _add_outcomes(self, outcomes: Counter[Outcome], model: Model, columns: Columns) -> None:
        """Count a model's outcomes, the gold tags that it lacks, and how its baseline fares."""
        self._outcomes.update(outcomes)
        state_tags = columns.state_tags(model.states)
        model_tags = set(state_tags)
        baseline_tags = _baseline_tags(model, state_tags, {outcome.word for outcome in outcomes})
        for outcome, count in outcomes.items():
            self._baseline.add(count, baseline_tags[outcome.word] == outcome.gold)
            if outcome.gold not in model_tags:
                self._lacking[outcome.gold] += count

    def _lacking_tags(self) -> dict[str, int]:
        """Return the gold tags that a model lacked, commonest first and then in corpus order."""
        gold_tags = dict.fromkeys(outcome.gold for outcome in self._outcomes)
        lacking = Counter({tag: self._lacking[tag] for tag in gold_tags if tag in self._lacking})
        return dict(lacking.most_common())


def _predictions(cache: CandidateCache, gold: Corpus, columns: Columns) -> Iterator[Prediction]:
    """Tag each sentence of a corpus with the cache's model, in the tag sets of its columns."""
    annotator = Annotator(cache)
    gold_has_lemmas = any(sentence.lemmas for sentence in gold.sentences)
    wanted = Wanted(known=True, lemmas=gold_has_lemmas and bool(cache.model.lemmatiser))
    no_path_tags = (NO_PATH,) * len(columns.tagsets)
    for block, decoded in decode_in_blocks(cache, gold.sentences, lambda sentence: sentence.words):
        annotations = annotator.read(decoded, wanted)
        assert annotations.known is not None
        tag_columns = [annotations.tagsets[name].tolist() for name in columns.tagsets]
        lemma_column = [] if annotations.lemmas is None else annotations.lemmas.tolist()
        by_sentence = zip(
            block,
            decoded.sentences.split(list(zip(*tag_columns, strict=True))),
            decoded.sentences.split(annotations.known.tolist()),
            decoded.sentences.split(lemma_column),
            strict=False,
        )
        dead_ends = decoded.dead_ends()
        for number, (sentence, tags, known, lemmas) in enumerate(by_sentence):
            has_path = number not in dead_ends
            if not has_path:
                tags = [no_path_tags] * len(tags)
            yield Prediction(sentence, has_path=has_path, tags=tags, known=known, lemmas=lemmas)


def _baseline_tags(model: Model, state_tags: Sequence[str], words: set[str]) -> dict[str, str]:
    """Give each word its commonest tag in the model's training, or else the commonest of all.

    `state_tags` has the tag of each of the model's states.
    """

    def commonest_tag(state_counts: Mapping[str, float]) -> str:
        totals: defaultdict[str, float] = defaultdict(float)
        for state, count in sorted(state_counts.items()):  # sorted, so that ties go by name
            totals[state_tags[model.states.index[state]]] += count
        return max(totals, key=lambda tag: totals[tag])

    if model.counts:
        overall = commonest_tag(model.counts.states.nested())
    else:  # a hand-written model has no counts, so its states weigh the same
        overall = commonest_tag(dict.fromkeys(model.states.names, 1))
    tags = {}
    for word in words:
        entry = model.entry(word)
        tags[word] = commonest_tag(entry) if entry else overall
    return tags


def _accuracy(outcomes: Counter[Outcome]) -> float:
    """Return the share of some counted outcomes in which the predicted tag is the gold one."""
    right = sum(count for outcome, count in outcomes.items() if outcome.gold == outcome.predicted)
    return _ratio(right, outcomes.total())


def _tag_scores(outcomes: Counter[Outcome]) -> dict[str, TagScore]:
    """Score each tag that some counted outcomes have, starting with the commonest gold tag."""
    gold: Counter[str] = Counter()
    predicted: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for outcome, count in outcomes.items():
        gold[outcome.gold] += count
        predicted[outcome.predicted] += count
        if outcome.gold == outcome.predicted:
            right[outcome.gold] += count
    tags = {*gold, *predicted} - {NO_PATH}
    return {
        tag: TagScore(
            tokens=gold[tag],
            precision=_ratio(right[tag], predicted[tag]),
            recall=_ratio(right[tag], gold[tag]),
            f1=_ratio(2 * right[tag], gold[tag] + predicted[tag]),
        )
        for tag in sorted(tags, key=lambda tag: (-gold[tag], tag))
    }


def _confusions(outcomes: Counter[Outcome]) -> list[Confusion]:
    """List the commonest kinds of mistake among some counted outcomes."""
    mistagged: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for outcome, count in outcomes.items():
        if outcome.gold != outcome.predicted:
            mistagged[outcome.gold, outcome.predicted][outcome.word] += count
    commonest = sorted(mistagged, key=lambda tags: (-mistagged[tags].total(), tags))
    confusions = []
    for gold, predicted in commonest[:CONFUSIONS]:
        words = mistagged[gold, predicted]
        examples = [word for word, _ in words.most_common(EXAMPLES)]
        confusions.append(
            Confusion(gold=gold, predicted=predicted, count=words.total(), examples=examples)
        )
    return confusions


def _ratio(part: int, whole: int) -> float:
    """Divide, but give 0 where there is nothing to divide by."""
    return part / whole if whole else 0.0
