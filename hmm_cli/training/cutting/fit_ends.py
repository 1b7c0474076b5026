"""Learns where a corpus ends its sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, islice
from unicodedata import category

from hmm_cli.model.token_rules import TokenRules
from hmm_cli.text.corpus import TaggedSentence
from hmm_cli.tokenise.chunks import HELD_SPACE, NO_SPACE
from hmm_cli.tokenise.pieces import SENTENCE_FINAL
from hmm_cli.tokenise.sentence_ends import DEFAULT_WEIGHTS, SentenceEnds
from hmm_cli.tokenise.words import outline
from hmm_cli.training.cutting.writing import Writing, WrittenSentence
from hmm_cli.training.cutting.yes_or_no import Example, fit_yes_or_no

FEWEST_STARTS = 3  # sentences that a word must start, to signal a new one
STARTER_SHARE = 0.7  # of its capitalised uses that those must be
WORDS_TO_FIRST = 3  # a sentence's first word may come after a quotation mark or a bracket
END_MARK_SHARE = 0.1  # of a mark's uses that must end a sentence, for it to be worth asking about
SENTENCES_PER_FOLD = 400  # more would slow training, and add little


def starters(sentences: Sequence[TaggedSentence], words: Counter[str]) -> dict[str, bool]:
    """The words whose capital mostly comes from starting a sentence, given all words' counts."""
    firsts = Counter(
        next(filter(str.isalnum, sentence.words[:WORDS_TO_FIRST]), "") for sentence in sentences
    )
    return {
        word: True
        for word, count in firsts.items()
        if word.istitle() and word.isalpha() and words[word.lower()] > count / 2
        if count >= max(FEWEST_STARTS, STARTER_SHARE * words[word])
    }


def with_sentence_ends(rules: TokenRules, writing: Writing) -> TokenRules:
    """The rules, with the corpus's own end marks, and weights that are fitted to its sentences."""
    rules = rules._replace(end_marks=_end_marks(writing))
    examples: list[Example] = []
    in_folds = zip(writing.folds, writing.written, strict=True)
    for fold, pairs in groupby(in_folds, lambda pair: pair[0]):
        vocabulary = writing.vocabularies[fold]
        dotted = (word for word in writing.fold_words[fold] if word[-1] == ".")
        # An abbreviation that no other fold has would be a new one to a model without this fold.
        unseen = {
            outline(word) for word in dotted if not vocabulary.knows(word) and word[0].isalpha()
        }
        whole = {text: kept for text, kept in rules.whole.items() if text not in unseen}
        ends = SentenceEnds(rules._replace(whole=whole), vocabulary)
        sentences = [_chunks(sentence, rules) for _, sentence in islice(pairs, SENTENCES_PER_FOLD)]
        examples += _examples(ends, sentences)
    if not examples:
        return rules
    return rules._replace(sentence_ends=fit_yes_or_no(examples, DEFAULT_WEIGHTS))


def _end_marks(writing: Writing) -> dict[str, bool]:
    """The unusual marks that end the corpus's sentences, and whether each mostly does."""
    lasts = Counter(sentence.words[-1] for sentence in writing.sentences)
    return {
        mark: 2 * count > writing.words[mark]
        for mark, count in lasts.items()
        if len(mark) == 1 and category(mark) == "Po" and mark not in SENTENCE_FINAL + "\"',"
        if count >= END_MARK_SHARE * writing.words[mark]
    }


def _chunks(sentence: WrittenSentence, rules: TokenRules) -> list[str]:
    """A sentence's chunks, as the tokeniser would have them if it made no mistake."""
    if not rules.unspaced_scripts:
        return sentence.text().split()
    return [token.replace(" ", HELD_SPACE) + NO_SPACE for token in sentence.tokens]


def _examples(ends: SentenceEnds, sentences: Sequence[list[str]]) -> Iterator[Example]:
    """An example for each gap that would be asked about, if these sentences were one paragraph."""
    chunks = [chunk for sentence in sentences for chunk in sentence]
    starts = set(accumulate(map(len, sentences)))
    first = 0
    for number, chunk in enumerate(chunks[:-1]):
        is_end = number + 1 in starts
        may_end = not chunk[-1].isalpha() and ends.may_end(chunk)
        gap = ends.gap(chunks, number, first) if may_end else None
        if gap:
            ending, opening, is_first = gap
            clues = ends.ending_clues(ending, opening.kind, is_first)
            yield Example(clues + ends.opening_clues(ending.marks, opening), is_end)
        if is_end:
            first = number + 1
