"""From tagged sentences to a model."""

from hmm_cli.errors import UsageError
from hmm_cli.model.base import Model
from hmm_cli.model.counts import CountedCorpus
from hmm_cli.model.file import build
from hmm_cli.model.schema import FORMAT, MAX_NUMBER, VERSION
from hmm_cli.text.corpus import Corpus
from hmm_cli.text.habits import learn_habits


def fit(corpus: Corpus, textbook: bool = False, add_k: float = 0.0) -> Model:
    """Count a corpus, and learn how it cuts text into words."""
    check_options(textbook, add_k)
    sentences = corpus.sentences
    counted = CountedCorpus((s.words for s in sentences), (s.tags for s in sentences))
    tables = counted.textbook(float(add_k)) if textbook else counted.lexicalised()
    header = {"format": FORMAT, "version": VERSION, "tagsets": corpus.tagsets}
    return build(header | tables | learn_habits(sentences))


def check_options(textbook: bool, add_k: float) -> None:
    """Refuse settings that make no sense, before any work is done."""
    if not 0 <= add_k <= MAX_NUMBER:
        raise UsageError(f"--add-k must be a number from 0 up, not {add_k}")
    if add_k and not textbook:
        raise UsageError("--add-k smooths the textbook model, so it needs --textbook")
