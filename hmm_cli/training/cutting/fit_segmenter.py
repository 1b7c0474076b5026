"""Sees whether a corpus's words need a segmenter, and fits its weights if they do."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np

from hmm_cli.arrays import Bools, Floats, Ints, softmax
from hmm_cli.model.token_rules import TokenRules
from hmm_cli.tokenise.atoms import LINE_END
from hmm_cli.tokenise.scripts import UNSPACED_SCRIPTS, script_of
from hmm_cli.tokenise.segmenter import (
    BEGINNING,
    END,
    LABELS,
    MIDDLE,
    MOST_CLUES,
    REACH,
    Surveyor,
    clue_rows,
    padded,
    weight_table,
)
from hmm_cli.training.adagrad import AdaGrad, new_shuffler, shuffled_batches
from hmm_cli.training.cutting.writing import Writing, WrittenSentence

UNSPACED_SHARE = 0.2  # of the words that must be in scripts without spaces, to need a segmenter
SPACED_SHARE = 0.1  # of the different words that must hold a space, for new ones to be looked for
JOINED_NUMBER_RATIO = 3  # a wrong join costs more words than a wrong cut, so it must be rare
SAMPLE_SENTENCES = 300  # that show whether a corpus puts spaces between a script's words

# Chosen on the dev sets of Chinese, Japanese, Thai and Vietnamese.
EPOCHS = 4
BATCH_ATOMS = 256
FEWEST_BATCHES = 20  # in an epoch, so that a small corpus is learnt too
RATE = 0.15
CAUTION = 0.1
WEIGHT_UNIT = 0.02  # weights are whole numbers of these, and fit a byte
SLOTS_PER_ATOM = 3
TABLE_BITS = range(10, 20)  # so the table takes at most two megabytes
_IMPOSSIBLE = -1000.0  # the score of a label that a certain cut rules out

_SPACED_NUMBER = re.compile(r"\d{1,3}(?: \d{3})+(?:[.,]\d+)?")


def with_spacing(rules: TokenRules, writing: Writing) -> TokenRules:
    """The rules, saying which scripts have no spaces, and whether words or numbers hold any."""
    spaced = [word for word in writing.words if " " in word]
    return rules._replace(
        unspaced_scripts=dict.fromkeys(_unspaced_scripts(writing), True),
        spaced_words=any(word.replace(" ", "").isalpha() for word in spaced),
        spaced_numbers=_joins_numbers(writing, spaced),
    )


def _joins_numbers(writing: Writing, spaced: Sequence[str]) -> bool:
    """Whether `50 000` is far more often one word than two, given the words that hold spaces."""
    as_one = sum(writing.words[word] for word in spaced if _SPACED_NUMBER.fullmatch(word))
    if not as_one:
        return False
    neighbours = chain.from_iterable(pairwise(sentence.words) for sentence in writing.sentences)
    pairs = (f"{left} {right}" for left, right in neighbours if left.isdigit())
    as_two = sum(_SPACED_NUMBER.fullmatch(pair) is not None for pair in pairs)
    return as_one > JOINED_NUMBER_RATIO * as_two


def _unspaced_scripts(writing: Writing) -> set[str]:
    """The scripts whose words a segmenter must find, or none if too few words are in those."""
    by_letter: Counter[str] = Counter()
    for word, count in writing.words.items():
        if word[0].isalpha():
            by_letter[word[0]] += count
    words: Counter[str] = Counter()
    for letter, count in by_letter.items():
        words[script_of(letter)] += count

    touches: Counter[tuple[str, bool]] = Counter()  # a script, and whether two of its words touched
    if writing.records_spacing:
        step = len(writing.written) // SAMPLE_SENTENCES + 1
        for sentence in writing.written[::step]:
            glued = set(sentence.glued)
            for position, (left, right) in enumerate(pairwise(sentence.tokens)):
                if (left[-1] + right[0]).isalpha() and script_of(left[-1]) == script_of(right[0]):
                    touches[script_of(right[0]), position in glued] += 1
    scripts = {script for script in words if touches[script, True] > touches[script, False]}
    scripts |= UNSPACED_SCRIPTS
    is_needed = sum(words[script] for script in scripts) > UNSPACED_SHARE * words.total()
    return scripts if is_needed else set()


def with_segmenter(rules: TokenRules, writing: Writing, known: Sequence[str] = ()) -> TokenRules:
    """The rules, with the segmenter's weights fitted to the corpus, if it has enough to teach.

    When a corpus is added to a model, fitting goes on from that model's weights, and `known` has
    its words.
    """
    spaced = sum(" " in word for word in writing.words)
    has_many_spaced = rules.spaced_words and spaced >= SPACED_SHARE * len(writing.words)
    if not (rules.unspaced_scripts or rules.segmenter or has_many_spaced):
        return rules
    sentences = [
        _as_written(WrittenSentence(each.words, each.glued), rules, writing.records_spacing)
        for each in writing.sentences
    ]
    surveyor = _held_out_surveyor(rules, writing, known)
    atoms = surveyor.cutter.cut(padded(_as_paragraphs(sentences, rules)))

    # The corpus cuts wherever the letters so far add up to a whole number of its words.
    words = chain.from_iterable(sentence.words for sentence in writing.sentences)
    word_ends = np.cumsum([len(word) - word.count(" ") for word in words])
    letters_so_far = (atoms.letters.sizes * (atoms.kinds != LINE_END)).cumsum()
    word_folds = np.repeat(writing.folds, [len(each.words) for each in writing.sentences])
    survey = surveyor.survey(atoms, word_folds.take(word_ends.searchsorted(letters_so_far)))
    is_cut = survey.is_cut | np.append(True, np.isin(letters_so_far, word_ends))

    table = _new_table(rules, len(atoms.keys))
    inner = slice(REACH, len(atoms.keys) - REACH)
    rows = np.stack(
        [own.astype(np.int32) for own in clue_rows(survey, inner, len(table.weights))], 1
    )
    labels = (2 * is_cut[:-1] + is_cut[1:])[inner]
    penalties = _penalties(survey.is_cut)[inner]
    (has_choice,) = (~(survey.is_cut[:-1] & survey.is_cut[1:])[inner]).nonzero()
    _fit(table, rows[has_choice], labels[has_choice], penalties[has_choice])
    units = np.rint(table.weights / WEIGHT_UNIT).clip(-127, 127)
    return rules._replace(segmenter=units.astype(np.int8).tobytes())


def _as_written(sentence: WrittenSentence, rules: TokenRules, records_spacing: bool) -> str:
    """A sentence's text. If the corpus records no spacing, only spaced scripts are given spaces."""
    if rules.unspaced_scripts and not records_spacing:
        glued = [
            position
            for position, (left, right) in enumerate(pairwise(sentence.tokens))
            if not (_needs_spaces(left[-1], rules) and _needs_spaces(right[0], rules))
        ]
        sentence = sentence._replace(glued=glued)
    return sentence.text()


def _as_paragraphs(sentences: Sequence[str], rules: TokenRules) -> str:
    """Sentences as one text, in which some start a line and some follow another's final mark."""
    pieces = []
    for number, sentence in enumerate(sentences):
        runs_on = number % 2 == 0 and not (sentence[-1].isalnum() or sentence[-1].isspace())
        pieces.append(sentence if runs_on and rules.unspaced_scripts else sentence + "\n")
    return "".join(pieces)


def _needs_spaces(character: str, rules: TokenRules) -> bool:
    """Whether a character is a digit, or a letter of a script that has spaces."""
    return character.isalnum() and script_of(character) not in rules.unspaced_scripts


def _held_out_surveyor(rules: TokenRules, writing: Writing, known: Sequence[str]) -> Surveyor:
    """A surveyor to which a word is new, unless another fold has it or it is `known`."""
    groups = [*map(sorted, writing.fold_words), known]
    folds = np.arange(len(groups)).repeat(list(map(len, groups)))
    return Surveyor(rules, list(chain.from_iterable(groups)), folds)


def _new_table(rules: TokenRules, atom_count: int) -> AdaGrad:
    """A table with any weights that the rules have, or else an empty one that suits a corpus."""
    saved = weight_table(rules.segmenter)
    bits = min(max((atom_count * SLOTS_PER_ATOM).bit_length(), TABLE_BITS[0]), TABLE_BITS[-1])
    has_weights = len(saved) > MOST_CLUES + 1
    rows = len(saved) if has_weights else (1 << bits) + MOST_CLUES
    table = AdaGrad((rows, len(LABELS)), rate=RATE, caution=CAUTION, dtype=np.float32)
    if has_weights:
        table.weights += saved * WEIGHT_UNIT
    return table


def _penalties(is_cut: Bools) -> Floats:
    """(atoms, labels) scores that rule out the labels that would cross a gap which must be cut."""
    penalties = np.zeros((len(is_cut) - 1, len(LABELS)), np.float32)
    penalties[is_cut[:-1], END] = _IMPOSSIBLE
    penalties[is_cut[1:], BEGINNING] = _IMPOSSIBLE
    penalties[is_cut[:-1] | is_cut[1:], MIDDLE] = _IMPOSSIBLE
    return penalties


def _fit(table: AdaGrad, rows: Ints, labels: Ints, penalties: Floats) -> None:
    """Fit a table to atoms' (atoms, clues) rows, right labels and (atoms, labels) penalties."""
    shuffler = new_shuffler()
    size = min(BATCH_ATOMS, len(rows) // FEWEST_BATCHES + 2)
    for _ in range(EPOCHS):
        for batch in shuffled_batches(len(rows), size, shuffler):
            errors = softmax(table.scores(rows[batch]) + penalties[batch])
            errors[np.arange(len(batch)), labels[batch]] -= 1
            table.step(rows[batch], errors)
