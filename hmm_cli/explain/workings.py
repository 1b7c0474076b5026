"""Where each factor came from: the counts that were divided, written out as arithmetic."""

from collections.abc import Mapping, Sequence

from hmm_cli.explain.numbers import number
from hmm_cli.explain.story import Arc, Story
from hmm_cli.model.base import BOUNDARY
from hmm_cli.model.contexts import prior_weight, shape_key
from hmm_cli.model.forms import form, shape, word_class
from hmm_cli.model.lexicalised import LexicalisedModel
from hmm_cli.model.spelling import WEIGHT_UNIT
from hmm_cli.model.tables import TextbookModel

CLUES_SHOWN, STATES_PER_CLUE = 4, 3


class Workings:
    """For a hand-written model, whose factors have no history."""

    legend: Sequence[str] = ("Each transition and emission is as written in the model.",)

    def about(self, position: int) -> list[str]:
        """What the model knows of a word."""
        return []

    def transition(self, arc: Arc) -> str:
        """Arithmetic that gives the arc's transition factor, if there is any."""
        return ""

    def emission(self, arc: Arc) -> str:
        """Arithmetic that gives the arc's emission factor, if there is any."""
        return ""

    def why_excluded(self, position: int, states: Sequence[int]) -> str:
        """Why none of these states was a candidate for a word."""
        return "the model gives it no emission for this word"


class TextbookWorkings(Workings):
    """Count and divide."""

    def __init__(self, model: TextbookModel, story: Story) -> None:
        self._model, self._story = model, story
        self.legend = [
            "Transition: times this tag followed the previous one / times any tag did.",
            "Emission: times the word had this tag / times the tag occurred.",
        ]
        if model.add_k:
            self.legend.append(
                f"Smoothing adds {number(model.add_k)} to the count of each of the "
                f"{len(model.states)} tags and {len(model.entries)} words."
            )

    def about(self, position: int) -> list[str]:
        if self._counted(position):
            return [f"In the corpus: {_listed(self._model.entry(self._story.words[position]))}."]
        return ["The corpus has no count for it, so it favours no tag: each emission is 1."]

    def transition(self, arc: Arc) -> str:
        counts = self._model.document["transitions"][arc.previous]
        total = sum(count for state, count in counts.items() if state != BOUNDARY)
        return self._divided(counts.get(arc.state, 0), total, len(self._model.states))

    def emission(self, arc: Arc) -> str:
        model, word = self._model, self._story.words[arc.position]
        if not self._counted(arc.position):
            return ""
        count = model.entry(word).get(arc.state, 0)
        return self._divided(count, model.document["states"][arc.state], len(model.entries))

    def why_excluded(self, position: int, states: Sequence[int]) -> str:
        counts = self._model.entry(self._story.words[position])
        return f"the corpus has this word only as {_listed(counts)}"

    def _counted(self, position: int) -> bool:
        return self._model.counted(self._story.words[position], self._story.allowed(position))

    def _divided(self, count: float, total: int, outcomes: int) -> str:
        if k := self._model.add_k:
            return f"({count} + {number(k)}) / ({total} + {number(k)} × {outcomes})"
        return f"{count} / {total}"


class LexicalisedWorkings(Workings):
    """Count and divide, with each sparse count backed off to a denser one."""

    legend = (
        "A smoothed share is (count + d × backoff) / (total + d): as if d more cases had been "
        "seen, shared out as they are for the tags alone. Rare words use their shape's counts.",
        "Transition: the smoothed share of this state after the previous word in its state.",
        "Emission: (times the word had this state + its spelling's guess) / times the state "
        "occurred, × the smoothed share of the previous state before this word / its backoff, "
        "× (seen + prior) / (expected + prior) if the corpus has these two words together twice.",
    )

    def __init__(self, model: LexicalisedModel, story: Story) -> None:
        self._model, self._story, self._document = model, story, model.document
        self._forms = list(map(form, story.words))
        self._shapes = list(map(shape, self._forms))
        self._guesses = model.speller.guess(self._forms, self._shapes)

    def about(self, position: int) -> list[str]:
        model, row, word_form = self._model, self._story.rows[position], self._forms[position]
        counts = self._counts(position)
        label = f"Counted as {word_form}" if word_class(row.word) else "In the corpus"
        if counts != model.entries.get(word_form, {}):
            label += ", pooled with its lower-case form as it starts the sentence"
        lines = [f"{label}: {_listed(counts) or 'never seen'}."]
        if row.familiarity != "known":
            lines += self._clues(word_form, [cell.state for cell in row.cells])
        return lines

    def transition(self, arc: Arc) -> str:
        index = self._model.state_index
        backoff = self._model.contexts.next_state[index[arc.previous], index[arc.state]]
        if key := self._context(arc.position - 1, arc.previous):
            counts = self._document["after"][key][arc.previous]
            return self._smoothed(counts, arc.state, backoff, self._model.settings["backoff"])
        counts = self._document["transitions"][arc.previous]
        return self._smoothed(counts, arc.state, self._model.contexts.overall[index[arc.state]], 1)

    def emission(self, arc: Arc) -> str:
        model, state = self._model, arc.state
        index, settings = model.state_index, model.settings
        count = self._counts(arc.position).get(state, 0)
        guess = self._guesses[arc.position, index[state]]
        text = f"({count} + {number(guess)}) / {self._document['states'][state]}"
        key = self._context(arc.position, state)
        if counts := self._document["before"].get(key, {}).get(state):
            backoff = model.contexts.previous_state[index[state], index[arc.previous]]
            share = self._smoothed(counts, arc.previous, backoff, settings["backoff"])
            text += f" × {share} / {number(backoff)}"
        previous = self._context(arc.position - 1, arc.previous)
        pairs = self._document["pairs"].get(previous, {}).get(arc.previous, {})
        if seen := pairs.get(state, {}).get(key):
            expected = model.contexts.expected(previous, arc.previous, key, state)
            prior = number(settings["pair_prior"])
            text += f" × ({seen} + {prior}) / ({number(expected)} + {prior})"
        return text

    def why_excluded(self, position: int, states: Sequence[int]) -> str:
        model, word_form = self._model, self._forms[position]
        counts = model.state_given_word([word_form], [shape(word_form)], not position)[0]
        ratio, limit = counts.max() / counts[list(states)].max(), model.settings["candidate_ratio"]
        seen = _listed(self._counts(position)) or "never seen"
        cut = f"{model.settings['max_candidates']} likeliest states"
        return (
            f"from the word's counts ({seen}) and spelling it is {number(round(ratio, 1))} times "
            f"less likely than {model.states[counts.argmax()]}, and only the "
            f"{f'states within {limit} times' if ratio > limit else cut} enter the trellis"
        )

    def _counts(self, position: int) -> Mapping[str, float]:
        return self._model.counts([self._forms[position]], first=not position)[0]

    def _context(self, position: int, state: str) -> str:
        """The word or shape whose counts the model uses here. Empty: the bare state's."""
        if not state:
            return ""
        keys = (self._forms[position].lower(), shape_key(self._shapes[position]))
        return next((key for key in keys if state in self._document["after"].get(key, ())), "")

    def _smoothed(self, counts: Mapping[str, int], state: str, backoff: float, d: float) -> str:
        weight = number(prior_weight(self._model.matrix([counts]), d).item())
        count, total = counts.get(state, 0), sum(counts.values())
        return f"({count} + {weight} × {number(backoff)}) / ({total} + {weight})"

    def _clues(self, word_form: str, states: Sequence[str]) -> list[str]:
        weighed = []
        for kind, (value,) in self._model.speller.clues([word_form], [shape(word_form)]):
            weights = self._document["spelling"].get(kind, {}).get(value, {})
            live = sorted((-abs(weights[s]), s, weights[s]) for s in states if s in weights)
            if live:
                shown = (f"{s} {w * WEIGHT_UNIT:+.2f}" for _, s, w in live[:STATES_PER_CLUE])
                weighed.append(
                    (live[0][0], f"Spelling clue ({kind}: {value}): {', '.join(shown)}.")
                )
        return [line for _, line in sorted(set(weighed))[:CLUES_SHOWN]]


def workings(story: Story) -> Workings:
    """The workings that suit a story's kind of model."""
    if isinstance(story.model, LexicalisedModel):
        return LexicalisedWorkings(story.model, story)
    if isinstance(story.model, TextbookModel):
        return TextbookWorkings(story.model, story)
    return Workings()


def _listed(counts: Mapping[str, float]) -> str:
    return ", ".join(f"{s} {n}" for s, n in sorted(counts.items(), key=lambda item: -item[1]))
