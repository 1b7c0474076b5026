"""Lemmas for words that the treebank lacks, from WordNet's lists of words and irregular forms.

The teacher gives only states, so most of the bundled model's words have no lemma. For each of them,
the endings that its state may have are undone, and a result is kept only if WordNet lists it.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hmm_cli.model.lemmas import Lemmatiser, rule_for
from hmm_cli.model.states import States
from hmm_cli.model.tally import Tally
from hmm_cli.text.labels import Labels


class Inflection(NamedTuple):
    """How the words of one state are made from their lemmas."""

    part_of_speech: str  # as WordNet's files name it
    # Each is an ending to cut and one to add. With none, the word is its own lemma.
    endings: Sequence[tuple[str, str]] = ()


class Entry(NamedTuple):
    """The lemma of a lower-case word in one state."""

    word: str
    state: str
    lemma: str


_S_ENDINGS = (("ies", "y"), ("s", ""), ("es", ""))
_PAST_ENDINGS = (("ied", "y"), ("ed", "e"), ("ed", ""))
INFLECTIONS = {
    "NOUN|NNS": Inflection("noun", (*_S_ENDINGS, ("men", "man"))),
    "VERB|VBZ": Inflection("verb", _S_ENDINGS),
    "VERB|VBD": Inflection("verb", _PAST_ENDINGS),
    "VERB|VBN": Inflection("verb", _PAST_ENDINGS),
    "VERB|VBG": Inflection("verb", (("ing", "e"), ("ing", ""))),
    "ADJ|JJR": Inflection("adj", (("er", "e"), ("er", ""))),
    "ADJ|JJS": Inflection("adj", (("est", "e"), ("est", ""))),
    "NOUN|NN": Inflection("noun"),
    "VERB|VB": Inflection("verb"),
    "VERB|VBP": Inflection("verb"),
    "ADJ|JJ": Inflection("adj"),
    "ADV|RB": Inflection("adv"),
}
# The states of irregular plurals and pasts, which may even be spelt as their lemmas are.
IRREGULAR_STATES = ("NOUN|NNS", "VERB|VBD", "VERB|VBN")


class WordNet:
    """WordNet's lemmas and irregular forms, for each part of speech."""

    def __init__(self, folder: Path) -> None:
        """Read the `index.*` and `*.exc` files in a folder."""
        self._common_senses: dict[str, dict[str, int]] = {}  # by part of speech, and then by lemma
        self._irregular: dict[str, dict[str, list[str]]] = {}  # the lemmas of each irregular form
        for part in {inflection.part_of_speech for inflection in INFLECTIONS.values()}:
            self._common_senses[part] = _read_index(folder / f"index.{part}")
            exceptions = _records(folder / f"{part}.exc")
            self._irregular[part] = {word: lemmas for word, *lemmas in exceptions}

    def lemma(self, word: str, state: str) -> str | None:
        """The lemma of a lower-case word in one of the `INFLECTIONS`, if WordNet vouches for it."""
        part, endings = INFLECTIONS[state]
        common_senses = self._common_senses[part]
        if not endings:
            return word if word in common_senses else None
        guesses = list(self._irregular[part].get(word, ()))
        guesses += [word.removesuffix(cut) + add for cut, add in endings if word.endswith(cut)]
        lemmas = [guess for guess in guesses if guess in common_senses]
        if lemmas:
            # `singing` may be from `sing` or `singe`. The first that is in common use wins.
            return max(lemmas, key=lambda lemma: common_senses[lemma] > 0)
        if state in IRREGULAR_STATES and word in common_senses:
            return word  # as with `cut` and `sheep`
        return None

    def irregular_forms(self) -> Iterator[tuple[str, str]]:
        """Each irregular plural and past of a word that WordNet lists, with a state it may have."""
        for state in IRREGULAR_STATES:
            part = INFLECTIONS[state].part_of_speech
            for word, lemmas in self._irregular[part].items():
                # The list of verbs also has forms such as `has`, `running` and `stopped`.
                if part == "verb" and word.endswith(("s", "ing", "ed")):
                    continue
                if word.isalpha() and lemmas[0] in self._common_senses[part]:
                    yield word, state


def with_wordnet(lemmas: Tally, words: Tally, states: States, wordnet: WordNet) -> Tally:
    """Add WordNet's lemmas to a model's tally of `lemmas`, wherever they tell it something new.

    They are sought for the model's tally of `words`, and for every irregular form.
    """
    wanted = {(word.lower(), state) for word, state, _ in words.rows() if state in INFLECTIONS}
    wanted |= set(wordnet.irregular_forms())
    wanted -= {(word, state) for word, state, _rule, _count in lemmas.rows()}
    entries = []
    for word, state in sorted(wanted):
        lemma = wordnet.lemma(word, state)
        if lemma:
            entries.append(Entry(word, state, lemma))
    lemmas += _tally([entry for entry in entries if INFLECTIONS[entry.state].endings])

    # A word that is its own lemma needs an entry only if the model would guess it wrongly.
    vocabulary, _ = words.columns
    lemmatiser = Lemmatiser(lemmas, states, set(vocabulary.names))
    misjudged = [
        entry
        for entry in entries
        if lemmatiser.lemma(entry.word, states.index[entry.state]) != entry.lemma
    ]
    return lemmas + _tally(misjudged)


def _tally(entries: Sequence[Entry]) -> Tally:
    """Count each entry once, as a row of (word, state, the rule that gives its lemma)."""
    return Tally.of(
        Labels.of([entry.word for entry in entries]),
        Labels.of([entry.state for entry in entries]),
        Labels.of([rule_for(entry.word, entry.lemma) for entry in entries]),
    )


def _read_index(path: Path) -> dict[str, int]:
    """For each lemma in one of WordNet's index files, how many of its senses are in common use."""
    common_senses = {}
    for lemma, _part, sense_count, *fields in _records(path):
        # A record ends with that number, and then a field for each sense.
        common_senses[lemma] = int(fields[-int(sense_count) - 1])
    return common_senses


def _records(path: Path) -> Iterator[list[str]]:
    """The fields of each line of a WordNet file, apart from its licence, which is indented."""
    for line in path.read_text("latin-1").splitlines():
        if not line.startswith(" "):
            yield line.split()
