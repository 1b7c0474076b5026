"""Makes headlines, questions and commands, which the sources are short of, out of plain clauses.

    The court blocked the merger.   a clause that the teacher has labelled
    Court blocks merger             a headline
    Why did the court block the merger ?
    Block the merger .

Each word keeps its label, and those of the few new words are known, so the teacher is not needed.
"""

import random
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wordnet import WordNet, spellings

from hmm_cli.text.corpus import TaggedSentence

HEADLINES = 12_000
QUESTIONS = 8_000
COMMANDS = 6_000
LONGEST_CLAUSE = 12  # words
ARTICLES = ("a", "an", "the")
QUESTION_WORDS = ("When", "Where", "Why", "How")
IRREGULAR_VERBS = ("be", "have", "do")

# A clause is matched on its Penn tags. It has a subject, a verb, and then no other finite verb. It
# must open its sentence, and end at a punctuation mark.
_CLAUSE = re.compile(
    r"(?P<subject>PRP |(?:DT |PRP\$ )?(?:(?:JJ|CD|NNP|NN) )*(?:NN|NNS|NNP) )VB[DPZ] "
    r"(?:(?:DT|PRP\$?|JJ[RS]?|CD|NNP?S?|IN|RP|RB|POS|TO VB) )*(?=[.,:] )"
)

Word = tuple[str, str]  # with its state


class Clause(NamedTuple):
    """A subject, the lemma of its verb, and whatever follows the verb."""

    subject: list[Word]
    verb: str
    rest: list[Word]

    def is_singular(self) -> bool:
        """Whether the verb would end in `s` in the present tense."""
        head, state = self.subject[-1]
        return head in ("he", "she", "it") or state in ("NOUN|NN", "PROPN|NNP")


def made_from(labelled: Iterable[TaggedSentence], wordnet: WordNet) -> list[TaggedSentence]:
    """Headlines, questions and commands made from the clauses of some sentences, shuffled."""
    clauses = list(_clauses(labelled, wordnet))
    chance = random.Random(0)
    about_things = [each for each in clauses if not each.subject[-1][1].startswith("PRON")]
    with_objects = [each for each in clauses if each.rest and each.rest[0][1].startswith("DET")]
    made = [_headline(clause, chance) for clause in chance.sample(about_things, HEADLINES)]
    made += [_question(clause, chance) for clause in chance.sample(about_things, QUESTIONS)]
    made += [_command(clause) for clause in chance.sample(with_objects, COMMANDS)]
    chance.shuffle(made)
    return list(map(_as_sentence, made))


def _clauses(labelled: Iterable[TaggedSentence], wordnet: WordNet) -> Iterator[Clause]:
    """The plain clause that opens each sentence, where there is one."""
    for sentence in labelled:
        match = _CLAUSE.match("".join(state.partition("|")[2] + " " for state in sentence.tags))
        if not match or match[0].count(" ") > LONGEST_CLAUSE:
            continue
        words = list(zip(sentence.words, sentence.tags, strict=True))[: match[0].count(" ")]
        first, first_state = words[0]
        if first != "I" and not first_state.startswith("PROPN"):
            words[0] = (first.lower(), first_state)
        position = match["subject"].count(" ")
        verb, state = words[position]
        lemma = wordnet.lemmas.get(state, {}).get(verb)
        if lemma and lemma not in IRREGULAR_VERBS:
            yield Clause(words[:position], lemma, words[position + 1 :])


def _headline(clause: Clause, chance: random.Random) -> list[Word]:
    """A clause in the present tense, with no articles. Some end in a full stop."""
    verb = (clause.verb, "VERB|VBP")
    if clause.is_singular():
        verb = (spellings(clause.verb, "s")[0], "VERB|VBZ")
    words = [word for word in [*clause.subject, verb, *clause.rest] if word[0] not in ARTICLES]
    return words + chance.choice([[], [(".", "PUNCT|.")]])


def _question(clause: Clause, chance: random.Random) -> list[Word]:
    """A clause as a question that opens with a form of `do`, or with a word such as `Why`."""
    present = ("does", "AUX|VBZ") if clause.is_singular() else ("do", "AUX|VBP")
    opening = [chance.choice([present, present, ("did", "AUX|VBD"), ("will", "AUX|MD")])]
    if chance.choice([True, False]):
        opening.insert(0, (chance.choice(QUESTION_WORDS), "ADV|WRB"))
    return [*opening, *clause.subject, (clause.verb, "VERB|VB"), *clause.rest, ("?", "PUNCT|.")]


def _command(clause: Clause) -> list[Word]:
    """A clause without its subject."""
    return [(clause.verb, "VERB|VB"), *clause.rest, (".", "PUNCT|.")]


def _as_sentence(tagged: list[Word]) -> TaggedSentence:
    """Some words and their states as a sentence that starts with a capital."""
    (first, *words), states = zip(*tagged, strict=True)
    return TaggedSentence([first[0].upper() + first[1:], *words], states)
