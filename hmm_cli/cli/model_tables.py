"""What `show` prints: a model's summary and tables, or what it knows of some words."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from hmm_cli.errors import listed, visible
from hmm_cli.figures import number, plural
from hmm_cli.model.base import Model, Probabilities
from hmm_cli.render.report import Grid, Heading, Report, Table, shaded

FULL_STATES, FULL_WORDS = 20, 60  # a larger table shows only its heaviest entries
HEAVIEST = 6  # of each row
WORDS_SEARCHED = 3000  # the commonest, among which a large model's heaviest emissions lie
CSV_HEADER = ("table", "state", "outcome", "probability")
WORD_HEADER = ("word", "state", "count", "emission", "lemma")


def summary(model: Model) -> dict[str, Any]:
    """What a model is."""
    return {
        "kind": model.kind,
        "tagsets": {name: list(tags.names) for name, tags in model.states.tagsets.items()},
        "states": model.states.boundary,
        "words": len(model.vocabulary()),
        "tokens": int(model.counts.states.counts.sum()) if model.counts else None,
        "end": model.has_end,
        "lemmas": bool(model.lemmatiser),
        "sentence_clues": bool(model.sentence_clues),
    }


def model_report(model: Model) -> Report:
    """The summary, and the start, transition and emission tables."""
    facts, names = summary(model), list(map(visible, model.states.names))
    size = f"{plural(facts['states'], 'state')} and {plural(facts['words'], 'word')}"
    counted = f", counted from {plural(facts['tokens'], 'token')}" if facts["tokens"] else ""
    extras = {
        "an end state": facts["end"],
        "lemmas": facts["lemmas"],
        "sentence clues": facts["sentence_clues"],
    }
    has = ", ".join(name for name, present in extras.items() if present)
    parts: Report = [f"A {model.kind} model of {size}{counted}." + f" It has {has}." * bool(has)]
    parts += [f"Tags ({name}): {listed(tags, 60)}" for name, tags in facts["tagsets"].items()]
    if model.emission_looks_back:
        parts.append(
            "These are its tables for states alone. Tagging also looks at the words on each step."
        )

    states = _states_shown(model)
    if len(states) < len(names):
        parts.append(
            f"Only the {len(states)} commonest states have rows here. `output='csv'` has them all."
        )
    steps, outcomes = model.transition_table(), [*names, *["end"] * model.has_end]
    in_full = len(names) <= FULL_STATES
    parts += [Heading("Start"), *_table(steps, {len(names): "start"}, names, in_full)]
    parts += [
        Heading("Transitions"),
        *_table(steps, {s: names[s] for s in states}, outcomes, in_full),
    ]

    in_full &= facts["words"] <= FULL_WORDS
    words = model.vocabulary(None if in_full or not model.counts else WORDS_SEARCHED)
    by_word = model.emission_table(words)
    by_state = Probabilities(by_word.values.T, lambda state, word: by_word.working(word, state))
    is_whole = len(words) == facts["words"]
    rows = {state: names[state] for state in states}
    return [
        *parts,
        Heading("Emissions"),
        *_table(by_state, rows, list(map(visible, words)), in_full, is_whole),
    ]


def model_rows(model: Model) -> Iterator[tuple[str, str, str, float]]:
    """Every entry of the tables that is not 0, under `CSV_HEADER`."""
    names, steps = model.states.names, model.transition_table().values
    for state, name in [(len(names), ""), *enumerate(names)]:
        for outcome, value in zip(names, steps[state].tolist(), strict=False):
            yield from [("transition" if name else "start", name, outcome, value)] * bool(value)
    for name, value in zip(names, steps[:, -1].tolist(), strict=False):
        yield from [("end", name, "", value)] * bool(value and model.has_end)
    words = model.vocabulary()
    for start in range(0, len(words), WORDS_SEARCHED):
        values = model.emission_table(words[start : start + WORDS_SEARCHED]).values
        for word, state in zip(*values.nonzero(), strict=True):
            yield "emission", names[state], words[start + word], float(values[word, state])


def word_rows(model: Model, word: str) -> list[dict[str, Any]]:
    """A word's states, commonest first, under `WORD_HEADER`."""
    rows = []
    for name, value in sorted(model.entry(word).items(), key=lambda item: -item[1]):
        state = model.states.index[name]
        count, emission = (
            value if model.counts else None,
            float(model.emission_table([word]).values[0, state]),
        )
        lemma = model.lemmatiser.lemma(word, state) if model.lemmatiser else None
        rows.append(dict(zip(WORD_HEADER, (word, name, count, emission, lemma), strict=True)))
    return rows


def word_report(model: Model, words: Sequence[str]) -> Report:
    """The same for several words, with a note on any that the model lacks."""
    kept = [
        key
        for key, has in zip(WORD_HEADER, (1, 1, model.counts, 1, model.lemmatiser), strict=True)
        if has
    ]
    rows = [
        [visible(row[key]) if isinstance(row[key], str) else number(row[key]) for key in kept]
        for word in words
        for row in word_rows(model, word)
    ]
    kinds = "".join("n" if key in ("count", "emission") else "t" for key in kept)
    parts: Report = [Table(kept, rows, kinds)] if rows else []
    for word in words:
        if not model.knows(word):
            others = [
                other
                for other in dict.fromkeys((word.lower(), word.capitalize()))
                if model.knows(other)
            ]
            parts.append(
                f"The model does not know {word}"
                + "".join(f", but it knows {other}" for other in others[:1])
                + "."
            )
    return parts


def _states_shown(model: Model) -> list[int]:
    if not model.counts or model.states.boundary <= FULL_STATES:
        return list(range(model.states.boundary))
    commonest = (-model.counts.occurrences(model.states)).argsort(kind="stable")
    return sorted(commonest[:FULL_STATES].tolist())


def _table(
    table: Probabilities,
    rows: dict[int, str],
    outcomes: Sequence[str],
    in_full: bool,
    is_whole: bool = True,
) -> Report:
    values = table.values[:, : len(outcomes)]

    def cell(row: int, column: int) -> str:
        value, working = float(values[row, column]), table.working(row, column).replace(" ", "")
        return shaded(f"{value:.4g}" + f" ({working})" * bool(working and value), value)

    totals = [f"{values[row].sum():.4g}" for row in rows]
    if in_full:
        columns = [
            {i: cell(row, column) for i, row in enumerate(rows)} for column in range(len(outcomes))
        ]
        return [
            Grid("", list(rows.values()), [*outcomes, "sum"], [*columns, dict(enumerate(totals))])
        ]
    lines = []
    for (row, name), total in zip(rows.items(), totals, strict=True):
        heaviest = (-values[row]).argsort(kind="stable")[
            : min(HEAVIEST, np.count_nonzero(values[row]))
        ]
        lines.append(
            [
                name,
                *[total] * is_whole,
                ", ".join(f"{outcomes[c]} {cell(row, c)}" for c in heaviest),
            ]
        )
    headers = ["", *["sum"] * is_whole, f"the heaviest entries, up to {HEAVIEST}"]
    return [Table(headers, lines, "t" + "n" * is_whole + "a")]
