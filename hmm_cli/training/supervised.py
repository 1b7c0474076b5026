"""Makes a model from a tagged corpus.

The textbook model is just the corpus's counts. For the default model, the counts are then pruned,
and the guess at unknown words is fitted to them.
"""

from collections.abc import Sequence

from hmm_cli.model.classroom import TextbookModel
from hmm_cli.model.counts import Counts, WordCounts
from hmm_cli.model.lexicalised.model import LexicalisedModel, Parameters, Settings
from hmm_cli.model.states import States
from hmm_cli.model.token_rules import TokenRules
from hmm_cli.text.corpus import Corpus
from hmm_cli.training.counting import count, count_textbook, form_for
from hmm_cli.training.fit_spelling import fit_spelling, schedule_for
from hmm_cli.training.pruning import Limits, prune
from hmm_cli.training.token_stream import TokenStream

COARSE_STATES = 20  # a tag set is coarse if it has at most this many tags, as `upos` does
# A coarse tag set does not split a word's odds so finely, and is as accurate with fewer candidates.
COARSE_SETTINGS = Settings(candidate_ratio=150, max_candidates=6)
JOINED_SETTINGS = Settings(backoff=12, state_backoff=12)  # joined states' counts are sparser


def textbook(corpus: Corpus, rules: TokenRules, add_k: float, end: bool) -> TextbookModel:
    """Train the textbook model on a corpus. It will cut raw text into words by `rules`.

    `add_k` is added to every count, and `end` gives the end of a sentence a probability.
    """
    counts = count_textbook(TokenStream.of(corpus.sentences))
    return TextbookModel(counts, rules, corpus.tagsets, float(add_k), end)


def lexicalised(
    corpus: Corpus, rules: TokenRules | None = None, limits: Limits | None = None
) -> LexicalisedModel:
    """Train the default model on a corpus. It will cut raw text into words by `rules`."""
    stream = TokenStream.of(corpus.sentences)
    counts = count(stream, form_for(stream))
    parameters = parameters_from(counts, rules or TokenRules(), corpus.tagsets, limits or Limits())
    return LexicalisedModel(parameters)


def parameters_from(
    counts: Counts, rules: TokenRules, tagsets: Sequence[str], limits: Limits
) -> Parameters:
    """Make the default model's parameters: prune the counts, and fit the spelling guess to them."""
    (state_column,) = counts.states.columns
    states = States(state_column.names, tagsets)
    counts = prune(counts, limits)
    schedule = schedule_for(states)
    schedule = schedule._replace(most_weights=min(schedule.most_weights, limits.spelling_weights))
    spelling, _ = fit_spelling(WordCounts(counts.words, states), states, schedule=schedule)
    settings = _settings_for(states.count, len(tagsets))._replace(stand_ins=True)
    return Parameters(
        counts=counts, rules=rules, tagsets=tagsets, settings=settings, spelling=spelling
    )


def _settings_for(state_count: int, tagset_count: int) -> Settings:
    """The smoothing and the limits on candidates that suit this many states and tag sets."""
    if tagset_count > 1:
        return JOINED_SETTINGS
    if state_count <= COARSE_STATES:
        return COARSE_SETTINGS
    return Settings()
