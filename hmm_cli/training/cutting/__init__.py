"""Learns how a corpus cuts its text into sentences and words, for `tokenise/` to do the same."""

from hmm_cli.model.base import Model
from hmm_cli.model.token_rules import TokenRules
from hmm_cli.text.corpus import Corpus
from hmm_cli.training.cutting.clitics import with_clitics, with_splitting
from hmm_cli.training.cutting.fit_ends import starters, with_sentence_ends
from hmm_cli.training.cutting.fit_segmenter import with_segmenter, with_spacing
from hmm_cli.training.cutting.punctuation import with_punctuation
from hmm_cli.training.cutting.writing import Writing

__all__ = ["adapt_rules", "learn_rules"]

DOTLESS_SHARE = 0.05  # of the different words have `ı` or `İ`, in a language that uses both kinds


def learn_rules(corpus: Corpus) -> TokenRules:
    """The tokeniser's part of a model of this corpus."""
    writing = Writing(corpus)
    dotless = sum("ı" in word or "İ" in word for word in writing.words)
    rules = TokenRules(
        starters=starters(corpus.sentences, writing.words),
        dotless_i=dotless > DOTLESS_SHARE * len(writing.words),
    )
    rules = with_spacing(rules, writing)
    if not rules.unspaced_scripts:  # or else the segmenter makes every cut
        rules = with_punctuation(rules, writing)
        rules = with_splitting(with_clitics(rules, writing), writing)
    return with_sentence_ends(with_segmenter(rules, writing), writing)


def adapt_rules(base: Model, corpus: Corpus) -> TokenRules:
    """A model's rules, with its segmenter taught the words of a corpus that is added to it.

    The other rules stay as they are, since a few sentences are too few to judge them by.
    """
    writing = Writing(corpus)
    shown = with_spacing(TokenRules(), writing)
    rules = base.rules._replace(spaced_words=base.rules.spaced_words or shown.spaced_words)
    if rules.segmenter or rules.unspaced_scripts:
        return with_segmenter(rules, writing, base.vocabulary())
    return rules
