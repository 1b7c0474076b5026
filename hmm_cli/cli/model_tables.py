"""What `show` prints of a whole model: a summary, and its start, transition and emission tables.

A classroom model's tables fit on a page, and are shown in full. A large model's are cut down to
the heaviest entries of its commonest states, except in CSV, which has every entry.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypedDict

from hmm_cli.cli.probability_tables import full_grid, heaviest_entries
from hmm_cli.errors import listed, visible
from hmm_cli.figures import plural
from hmm_cli.model.base import Model, Probabilities
from hmm_cli.model.origin import Origin
from hmm_cli.render.report import Grid, Heading, Report, Table

MAX_FULL_STATES = 20  # with more states, every table shows only its heaviest entries
MAX_FULL_WORDS = 60  # with more words, the emission table does
MAX_LISTED_TAGS = 60  # of each tag set, so that a rich one does not swamp the summary
WORDS_SEARCHED = 3000  # the commonest, among which a large model's heaviest emissions lie
BATCH_WORDS = 3000  # whose emissions are worked out at once for CSV, to bound memory
_SCORE_LABELS = {"upos": "tags", "feats": "features", "lemmas": "lemmas"}


class Summary(TypedDict):
    """What a model is, as `show` writes it in JSON."""

    kind: str
    tagsets: dict[str, list[str]]  # the tags of each tag set
    states: int
    words: int
    tokens: int | None  # that it was counted from, if it was trained
    end: bool  # whether it has an end state
    lemmas: bool
    sentence_clues: bool
    origin: dict[str, object] | None  # the treebank of an installed language, and its scores


class CsvRow(NamedTuple):
    """One entry of one of a model's tables."""

    table: str  # "start", "transition", "end" or "emission"
    state: str  # empty in the start table
    outcome: str  # the next state, or the word emitted; empty in the end table
    probability: float


CSV_HEADER = CsvRow._fields


def summary(model: Model) -> Summary:
    """A model's kind, its tags, its size, and which optional parts it has."""
    return {
        "kind": model.kind,
        "tagsets": {name: list(tags.names) for name, tags in model.states.tagsets.items()},
        "states": model.states.count,
        "words": len(model.vocabulary()),
        "tokens": int(model.counts.states.counts.sum()) if model.counts else None,
        "end": model.has_end,
        "lemmas": bool(model.lemmatiser),
        "sentence_clues": bool(model.sentence_clues),
        "origin": model.origin._asdict() if model.origin.treebank else None,
    }


def model_report(model: Model) -> Report:
    """The report on a whole model: its summary, and its start, transition and emission tables."""
    facts = summary(model)
    parts: Report = [_description(facts), *origin_report(model.origin)]
    for tagset, tags in facts["tagsets"].items():
        label = f"Its {tagset} tags are" if len(facts["tagsets"]) > 1 else "Its states are"
        parts.append(f"{label}: {listed(tags, MAX_LISTED_TAGS)}")
    if model.adjusts:
        parts.append(
            "Tagging multiplies these probabilities by an adjustment for the neighbouring words."
        )
    labels = {state: visible(model.states.names[state]) for state in _states_shown(model)}
    if len(labels) < model.states.count:
        parts.append(
            f"Only the {len(labels)} commonest states have rows here. `output='csv'` has them all."
        )
    parts += _transition_sections(model, labels)
    parts += [
        Heading("Emissions: how likely the row's state is to give each word"),
        _emissions(model, labels, facts["words"]),
    ]
    return parts


def origin_report(origin: Origin) -> Report:
    """Paragraphs on the treebank that a model was made from, or none if it does not say."""
    if not origin.treebank:
        return []
    licence = f"Licence: {origin.licence}"
    if origin.is_non_commercial():
        licence += ". This is a non-commercial licence: do not use the model for commercial work."
    lines = [f"Treebank: {origin.treebank}", f"Address: {origin.address}", licence]
    scores = [
        f"{label} {origin.accuracy[name]:.2%}"
        for name, label in _SCORE_LABELS.items()
        if name in origin.accuracy
    ]
    if scores:
        lines.append(f"Accuracy on its test file: {', '.join(scores)}")
    return [visible(line) for line in lines]


def model_rows(model: Model) -> Iterator[CsvRow]:
    """Every entry of a model's tables that is not 0, as rows to write under `CSV_HEADER`."""
    for row in _transition_rows(model):
        if row.probability:
            yield row
    vocabulary = model.vocabulary()
    for start in range(0, len(vocabulary), BATCH_WORDS):
        words = vocabulary[start : start + BATCH_WORDS]
        emissions = model.emission_table(words).values  # (words, states)
        for word, state in zip(*emissions.nonzero(), strict=True):
            probability = float(emissions[word, state])
            yield CsvRow("emission", model.states.names[state], words[word], probability)


def _transition_rows(model: Model) -> Iterator[CsvRow]:
    """Every entry of a model's start, transition and end tables, including those that are 0."""
    states = model.states
    transitions = model.transition_table().values  # (states + 1, states + 1), boundary last
    from_start = transitions[states.boundary, : states.count].tolist()
    for next_name, probability in zip(states.names, from_start, strict=True):
        yield CsvRow("start", "", next_name, probability)
    for state, name in enumerate(states.names):
        from_state = transitions[state, : states.count].tolist()
        for next_name, probability in zip(states.names, from_state, strict=True):
            yield CsvRow("transition", name, next_name, probability)
    if model.has_end:
        to_end = transitions[: states.count, states.boundary].tolist()
        for name, probability in zip(states.names, to_end, strict=True):
            yield CsvRow("end", name, "", probability)


def _description(facts: Summary) -> str:
    """The paragraph that puts a model's summary into words."""
    size = f"{plural(facts['states'], 'state')} and {plural(facts['words'], 'word')}"
    if facts["tokens"]:
        size += f", counted from {plural(facts['tokens'], 'token')}"
    description = f"A {facts['kind']} model of {size}."
    is_present = {
        "an end state": facts["end"],
        "lemmas": facts["lemmas"],
        "sentence clues": facts["sentence_clues"],
    }
    extras = [extra for extra, present in is_present.items() if present]
    if extras:
        description += f" It has {' and '.join(extras)}."
    return description


def _states_shown(model: Model) -> list[int]:
    """The states that get a row: all of them, or only the commonest of a large trained model."""
    if not model.counts or model.states.count <= MAX_FULL_STATES:
        return list(range(model.states.count))
    commonest = (-model.counts.occurrences(model.states)).argsort(kind="stable")
    return sorted(commonest[:MAX_FULL_STATES].tolist())


def _transition_sections(model: Model, labels: Mapping[int, str]) -> Report:
    """The start and transition tables, with headings. `labels` names the states that get a row."""
    transitions = model.transition_table()
    names = [visible(name) for name in model.states.names]
    outcomes = [*names, "end"] if model.has_end else names
    lay_out = full_grid if model.states.count <= MAX_FULL_STATES else heaviest_entries
    return [
        Heading("Start: how likely each state is to come first"),
        lay_out(transitions, {model.states.boundary: "start"}, names),
        Heading("Transitions: how likely each state is to follow the row's state"),
        lay_out(transitions, labels, outcomes),
    ]


def _emissions(model: Model, labels: Mapping[int, str], word_count: int) -> Grid | Table:
    """The emission table of a model with `word_count` words, for the states in `labels`."""
    in_full = model.states.count <= MAX_FULL_STATES and word_count <= MAX_FULL_WORDS
    # Only a trained model can say which of its words are the commonest.
    limit = WORDS_SEARCHED if model.counts and not in_full else None
    words = model.vocabulary(limit)
    by_word = model.emission_table(words)
    by_state = Probabilities(by_word.values.T, lambda state, word: by_word.working(word, state))
    outcomes = [visible(word) for word in words]
    if in_full:
        return full_grid(by_state, labels, outcomes)
    # A sum over only some of the words would mislead.
    return heaviest_entries(by_state, labels, outcomes, with_sums=len(words) == word_count)
