"""English words and their lemmas, from WordNet's lists of words and of irregular forms."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

# For each state that is inflected: its part of speech as WordNet's files name it, and its ending.
INFLECTED = {
    "NOUN|NNS": ("noun", "s"),
    "VERB|VBZ": ("verb", "s"),
    "VERB|VBD": ("verb", "ed"),
    "VERB|VBN": ("verb", "ed"),
    "VERB|VBG": ("verb", "ing"),
    "ADJ|JJR": ("adj", "er"),
    "ADJ|JJS": ("adj", "est"),
}
UNINFLECTED = {
    "NOUN|NN": "noun",
    "VERB|VB": "verb",
    "VERB|VBP": "verb",
    "ADJ|JJ": "adj",
    "ADV|RB": "adv",
}
PREFIXES = ("mis", "out", "over", "re", "un", "under")  # `overfeed` goes as `feed` does
LONGEST_COMPARED = 7  # letters: a longer adjective takes `more` and `most`

_PLAIN_WORD = re.compile(r"[a-z]+(?:-[a-z]+)*")
_MAY_DOUBLE = re.compile(r"(?:^|[^aeiou]|qu)[aeiou][^aeiouwxy]$")  # as `travel` may
_MUST_DOUBLE = re.compile(r"(?:[^aeiouy]*|s?qu)[aeiou][^aeiouwxy]")  # one syllable, as in `tap`


class WordNet:
    """The lemma of each lower-case word that WordNet can vouch for, in each state."""

    def __init__(self, folder: Path) -> None:
        """Read the `index.*` and `*.exc` files in a folder."""
        senses = {part: _common_senses(folder, part) for part in UNINFLECTED.values()}
        self.lemmas: dict[str, dict[str, str]] = {}  # by state, and then by word
        for state, part in UNINFLECTED.items():
            self.lemmas[state] = {word: word for word in senses[part]}
        for state, (part, ending) in INFLECTED.items():
            irregular = _records(folder / f"{part}.exc")
            self.lemmas[state] = _inflected(part, ending, senses[part], irregular)


def _inflected(
    part: str, ending: str, senses: dict[str, int], irregular: Iterable[list[str]]
) -> dict[str, str]:
    """The lemma of each word that some ending makes, or that is made irregularly in its place.

    `senses` is from `_common_senses`, and each of `irregular` is a word and then its lemmas.
    """
    # Later entries overwrite earlier ones. So a word is its own lemma, as `sheep` and `cut` are,
    # only if nothing else makes it. Of `bath` and `bathe`, one in common use gets `bathed`,
    # and failing that the longer.
    lemmas = {word: word for word in senses}
    for lemma in sorted(senses, key=lambda lemma: (senses[lemma] > 0, len(lemma))):
        if part != "adj" or len(lemma) <= LONGEST_COMPARED:
            lemmas |= dict.fromkeys(spellings(lemma, ending), lemma)
    for word, *listed in irregular:
        known = [lemma for lemma in listed if lemma in senses]
        if known and _ending_of(word, part) == ending and _PLAIN_WORD.fullmatch(word):
            lemmas[word] = known[0]
            for prefix in PREFIXES:
                if part == "verb" and prefix + known[0] in senses:
                    lemmas.setdefault(prefix + word, prefix + known[0])
    return lemmas


def spellings(lemma: str, ending: str) -> list[str]:
    """The regular ways to add an ending to a lemma, the likeliest first.

    With `ed`, `tape` gives `taped`, `tap` gives `tapped`, and `travel` has two spellings.
    """
    if re.search("[^aeiou]y$", lemma) and ending != "ing":
        return [lemma[:-1] + ("ies" if ending == "s" else "i" + ending)]
    if ending == "s":
        if re.search("(?:[sxz]|[cs]h|[^aeiou]o)$", lemma):
            return [lemma + "es", lemma + "s"]
        return [lemma + "s"]
    if lemma.endswith("e"):
        if ending != "ing":
            return [lemma[:-1] + ending]
        if lemma.endswith("ie"):
            return [lemma[:-2] + "ying"]
        keeps_e = lemma.endswith(("ee", "oe", "ye", "inge"))
        return [lemma + ending] if keeps_e else [lemma[:-1] + ending, lemma + ending]
    doubled = lemma + lemma[-1] + ending
    if _MUST_DOUBLE.fullmatch(lemma):
        return [doubled]
    return [lemma + ending, doubled] if _MAY_DOUBLE.search(lemma) else [lemma + ending]


def _ending_of(irregular: str, part: str) -> str:
    """The regular ending whose work an irregular form does: for the verb `swam`, that is `ed`."""
    if part == "adj":
        return "est" if irregular.endswith("st") else "er"
    if part == "noun" or irregular.endswith("s"):
        return "s"
    return "ing" if irregular.endswith("ing") else "ed"


def _common_senses(folder: Path, part: str) -> dict[str, int]:
    """For each single word of a part of speech, how many of its senses are in common use."""
    common_senses = {}
    for lemma, _part, sense_count, *fields in _records(folder / f"index.{part}"):
        if _PLAIN_WORD.fullmatch(lemma):
            # A record ends with that number, and then a field for each sense.
            common_senses[lemma] = int(fields[-int(sense_count) - 1])
    return common_senses


def _records(path: Path) -> Iterator[list[str]]:
    """The fields of each line of a WordNet file, apart from its licence, which is indented."""
    for line in path.read_text("latin-1").splitlines():
        if not line.startswith(" "):
            yield line.split()
