"""Lemmas for words that the treebank lacks, from WordNet's lists of words and irregular forms."""

from collections.abc import Iterator
from pathlib import Path

from hmm_cli.model.lemmas import Lemmatiser, rule_for
from hmm_cli.model.states import States
from hmm_cli.model.tally import Tally
from hmm_cli.text.labels import Labels

_PLURAL = ("ies y", "s ", "es ", "men man")
_PAST = ("ied y", "ed e", "ed ")
# For each state, WordNet's part of speech, and the endings that may be cut and added.
INFLECTIONS = {
    "NOUN|NNS": ("noun", _PLURAL),
    "VERB|VBZ": ("verb", _PLURAL[:3]),
    "VERB|VBD": ("verb", _PAST),
    "VERB|VBN": ("verb", _PAST),
    "VERB|VBG": ("verb", ("ing e", "ing ")),
    "ADJ|JJR": ("adj", ("er e", "er ")),
    "ADJ|JJS": ("adj", ("est e", "est ")),
    "NOUN|NN": ("noun", ()),
    "VERB|VB": ("verb", ()),
    "VERB|VBP": ("verb", ()),
    "ADJ|JJ": ("adj", ()),
    "ADV|RB": ("adv", ()),
}


class WordNet:
    def __init__(self, folder: Path) -> None:
        def lines(name: str) -> Iterator[list[str]]:
            text = (folder / name).read_text("latin-1")
            return (line.split() for line in text.splitlines() if not line.startswith(" "))

        parts = {part for part, _ in INFLECTIONS.values()}
        # A word's last number before its senses says how many of them are in common use.
        self._uses = {p: {r[0]: int(r[-int(r[2]) - 1]) for r in lines(f"index.{p}")} for p in parts}
        self._irregular = {p: {row[0]: row[1:] for row in lines(f"{p}.exc")} for p in parts}

    def lemma(self, word: str, state: str) -> str | None:
        """The lemma of a lower-case word, if WordNet can vouch for one."""
        part, endings = INFLECTIONS[state]
        uses = self._uses[part]
        if not endings:
            return word if word in uses else None
        changes = (ending.split(" ") for ending in endings)
        regular = [word.removesuffix(cut) + add for cut, add in changes if word.endswith(cut)]
        found = [lemma for lemma in self._irregular[part].get(word, ()) if lemma in uses]
        found += [lemma for lemma in regular if lemma in uses]
        if state in ("VERB|VBD", "VERB|VBN", "NOUN|NNS") and word in uses and not found:
            return word  # as with `cut` and `sheep`
        # WordNet lists `singing` under `sing` and `singe`: the commoner wins, or else the first.
        return max(found, key=lambda lemma: min(uses[lemma], 1), default=None)

    def irregular_forms(self) -> Iterator[tuple[str, str]]:
        """Irregular plurals and pasts of words in common use, with the states they may have."""
        for part, states in {"noun": ["NOUN|NNS"], "verb": ["VERB|VBD", "VERB|VBN"]}.items():
            for word, lemmas in self._irregular[part].items():
                is_wanted = part == "noun" or not word.endswith(("s", "ing", "ed"))
                if is_wanted and word.isalpha() and lemmas[0] in self._uses[part]:
                    yield from ((word, state) for state in states)


def with_wordnet(lemmas: Tally, words: Tally, states: States, wordnet: WordNet) -> Tally:
    """The treebank's lemmas, and WordNet's wherever they add something."""
    has = {(word, state) for word, state, *_ in lemmas.rows()}
    pairs = {(word.lower(), state) for word, state, _ in words.rows() if state in INFLECTIONS}
    pairs = sorted((pairs | set(wordnet.irregular_forms())) - has)
    found = [(*pair, lemma) for pair in pairs if (lemma := wordnet.lemma(*pair))]
    lemmas += _tally([row for row in found if INFLECTIONS[row[1]][1]])
    # A word that is its own lemma needs an entry only if the guess would be wrong.
    guess = Lemmatiser(lemmas, states, set(words.columns[0].names)).lemma
    return lemmas + _tally([(w, s, own) for w, s, own in found if guess(w, states.index[s]) != own])


def _tally(rows: list[tuple[str, str, str]]) -> Tally:
    ruled = [(word, state, rule_for(word, lemma)) for word, state, lemma in rows]
    return Tally.of(*(Labels.of([row[i] for row in ruled]) for i in range(3)))
