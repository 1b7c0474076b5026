"""From tagged sentences to a model."""

from collections.abc import Sequence

from hmm_cli.model.classroom import TextbookModel
from hmm_cli.model.counts import Counts, TokenRules, WordCounts
from hmm_cli.model.lexicalised.model import LexicalisedModel, Parameters, Settings
from hmm_cli.model.states import States
from hmm_cli.text.corpus import Corpus
from hmm_cli.training.counting import Limits, TokenStream, count, count_textbook, prune
from hmm_cli.training.fit_spelling import fit_spelling, schedule_for

# A coarse tag set does not split a word's odds so finely, and is as accurate with fewer candidates.
COARSE_STATES, COARSE_SETTINGS = 20, Settings(candidate_ratio=150, max_candidates=6)
JOINED_SETTINGS = Settings(backoff=12, state_backoff=12)  # joined states' counts are sparser


def textbook(corpus: Corpus, rules: TokenRules, add_k: float, end: bool) -> TextbookModel:
    """Count and divide."""
    counts = count_textbook(TokenStream.of(corpus.sentences))
    return TextbookModel(counts, rules, corpus.tagsets, float(add_k), end)


def lexicalised(
    corpus: Corpus, rules: TokenRules | None = None, limits: Limits | None = None
) -> LexicalisedModel:
    """The default model."""
    counts = count(TokenStream.of(corpus.sentences))
    return LexicalisedModel(
        fitted(counts, rules or TokenRules(), corpus.tagsets, limits or Limits())
    )


def fitted(counts: Counts, rules: TokenRules, tagsets: Sequence[str], limits: Limits) -> Parameters:
    """Prune counts, and fit the spelling guess to their words."""
    states = States(counts.states.columns[0].names, tagsets)
    counts = prune(counts, limits)
    schedule = schedule_for(states)
    schedule = schedule._replace(most_weights=min(schedule.most_weights, limits.spelling_weights))
    spelling, _ = fit_spelling(WordCounts(counts.words, states), states, schedule=schedule)
    settings = COARSE_SETTINGS if states.boundary <= COARSE_STATES else Settings()
    settings = JOINED_SETTINGS if len(tagsets) > 1 else settings
    return Parameters(counts, rules, tagsets, settings, spelling)
