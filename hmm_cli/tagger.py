"""The library's face: a model, ready to tag.

A `Tagger` takes what a Python caller has, which is text or lists of words, checks its shape, and
hands it to the decoder in blocks. The `tag` methods give plain (word, tag) pairs. The `annotate`
methods give a `Token` for each word, which costs more because it has a lemma and a confidence.
"""

import os
import re
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import groupby, islice, pairwise
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple, cast, overload

from hmm_cli.arrays import Ints
from hmm_cli.errors import HmmError, quote
from hmm_cli.formats.blocks import Block
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.text import from_text
from hmm_cli.languages import names
from hmm_cli.model.annotator import Annotator
from hmm_cli.model.base import Model
from hmm_cli.model.cache import CandidateCache
from hmm_cli.model.decoded import DecodedBlock, decode_in_blocks
from hmm_cli.model.lexicon import Lexicon
from hmm_cli.saving import StrPath
from hmm_cli.store import file, schema
from hmm_cli.text.annotations import Wanted
from hmm_cli.text.sentences import Sentences
from hmm_cli.tokenise.tokeniser import Tokeniser
lazy from hmm_cli.evaluation import Summary, evaluate
lazy from hmm_cli.explain import Explanation, View
lazy from hmm_cli.formats.lexicon import lexicon_of, read_lexicon
lazy from hmm_cli.text.corpus import TaggedInput, as_corpus

type TaggedWords = list[tuple[str, str]]  # one sentence, as (word, tag) pairs
# A lexicon, as a dictionary from each word to its tag, its tags, or a lemma for each of its tags.
type Entries = Mapping[str, str | Iterable[str] | Mapping[str, str]]

STREAM_ITEMS = 2048  # the most texts or sentences that `annotate` reads ahead
PICKLE_COMPRESSION = 1  # zlib's fastest level

# What tells a list of texts from a list of words, some of which may have spaces, as `New York` has.
MAX_PHRASE_SHARE = 0.5  # of a sentence's words may be phrases that the model does not know
MAX_SPACES_IN_WORD = 2  # as in `New York City`
_SENTENCE_MARKS = ("!", "?")  # a full stop is not enough, because abbreviations end in one too
_ENDS_IN_A_WORD_AND_STOP = re.compile(r"\s[^\W\d]{4,}\.\s*$")  # `Cats sleep.`, but not `et al.`

# How a data frame's missing values print. Comparing these saves importing pandas.
_MISSING_VALUES = ("None", "nan", "<NA>", "NaT")


class _TokenFields(NamedTuple):
    word: str
    tag: str
    lemma: str | None  # if the model has lemmas
    span: tuple[int, int] | None  # its start and end, if it came from text
    confidence: float


class Token(_TokenFields):
    """A word, and what the model says of it. It unpacks as its five fields, without `tags`."""

    _tags: Mapping[str, str] = MappingProxyType({})  # shared by all the tokens of one state

    @property
    def tags(self) -> dict[str, str]:
        """The word's tag in each of the model's tag sets."""
        return dict(self._tags)


class Tagger:
    """A model, ready to tag. One tagger may be shared between threads."""

    def __init__(self, model: Model, tagset: str | None = None, lexicon: Lexicon | None = None):
        """Wrap a model. Use `Tagger.load` or `train` rather than this."""
        self.model = model
        self.tagset = tagset
        self.annotator = Annotator(CandidateCache(model, lexicon), tagset)
        self._state_tags = self.annotator.tagset.tolist()

    @classmethod
    def load(
        cls,
        path: StrPath | Mapping[str, object] | None = None,
        *,
        tagset: str | None = None,
        lexicon: StrPath | Entries | None = None,
    ) -> Tagger:
        """Open a model's file or an installed language, or take a hand-written dictionary.

        The default is $HMM_MODEL, else ./hmm-model.json, else the bundled English model. `tagset`
        chooses among a model's tag sets, and `lexicon` holds some words to the tags that it lists.
        """
        if isinstance(path, Mapping):
            model = schema.from_json(dict(path))
        else:
            model = file.load(names.source(path))
        if lexicon is None:
            return cls(model, tagset)
        tags = model.states.tagset(tagset)
        if isinstance(lexicon, Mapping):
            return cls(model, tagset, lexicon_of(lexicon, tags))
        return cls(model, tagset, read_lexicon(os.fspath(lexicon), tags))

    def save(self, path: StrPath, *, force: bool = False) -> None:
        """Write the model. Without `force`, only another trained model is overwritten."""
        if path == names.BUNDLED_NAME:
            raise HmmError(
                f"the name {path!r} always opens the bundled model, so a model saved under it "
                f"could not be loaded by it. Use '{path}.json'"
            )
        file.check_target(Path(path), force)
        file.save(self.model, Path(path))

    @cached_property
    def tokeniser(self) -> Tokeniser:
        """The tokeniser that cuts raw text as the model's corpus does."""
        return Tokeniser(self.model)

    def tag(self, words: Iterable[str]) -> TaggedWords:
        """Tag the words of one sentence, and return (word, tag) pairs."""
        return self.tag_sents([words])[0]

    def tag_sents(self, sentences: Iterable[Iterable[str]]) -> list[TaggedWords]:
        """Tag many sentences, each a list of words. This is much faster than one at a time."""
        cache = self.annotator.cache
        state_tags = self._state_tags
        word_lists = map(_checked_words, sentences)
        tagged = []
        for block, decoded in decode_in_blocks(cache, word_lists, lambda words: words):
            states = decoded.require_paths().states().tolist()
            # The sentences share one iterator. `zip` stops at the end of the words, which come
            # first, so it takes no tag of the next sentence's.
            tags = iter([state_tags[state] for state in states])
            tagged += [list(zip(words, tags, strict=False)) for words in block]
        return tagged

    def tag_text(self, text: str) -> list[TaggedWords]:
        """Split raw text into sentences and words, and tag them. A line break ends a sentence."""
        return self.tag_sents(self.tokenise(text))

    def tokenise(self, text: str) -> list[list[str]]:
        """Split raw text into sentences and words."""
        if not isinstance(text, str):
            raise TypeError("the text must be one string. For a list of words, use tag")
        return self._passage([text]).word_lists()

    @overload
    def annotate(
        self, source: str | Sequence[str] | Sequence[Sequence[str]]
    ) -> list[list[Token]]: ...
    @overload
    def annotate(
        self, source: Iterator[str] | Iterator[Sequence[str]]
    ) -> Iterator[list[Token]]: ...
    def annotate(self, source: Iterable[str | Sequence[str]]) -> Iterable[list[Token]]:
        """Return sentences of tokens for a text, a list of words, or a list of such lists.

        Any other iterable, such as a file, is a stream of texts or sentences, and is read lazily.
        """
        if hasattr(source, "tolist"):  # an array, or a column of a data frame
            source = source.tolist()
        if isinstance(source, str):
            return list(self._tokens_of_texts([source]))
        if not isinstance(source, Sequence):
            return self._tokens_of_stream(iter(source))
        if all(isinstance(word, str) for word in source):
            words = cast(Sequence[str], source)
            _refuse_texts(words, self.model)
            return list(self._tokens_of_word_lists([words]))
        return list(self._tokens_of_stream(iter(source)))

    def annotate_texts(self, texts: Iterable[str | float | None]) -> Iterator[list[list[Token]]]:
        """Give a list of sentences of tokens for each text. Texts are read as they are needed.

        An empty text gives an empty list, and so does a missing one: None, NaN or pandas' NA.
        """
        if isinstance(texts, str):
            raise TypeError("annotate_texts takes many texts. For a single text, use annotate")
        return self._tokens_by_text(map(_text_of, texts))

    def explain(
        self,
        sentence: str | Iterable[str],
        *,
        why_not: str | Sequence[str] | None = None,
        steps: bool = False,
        log: bool = False,
        algorithm: str = "viterbi",
        paths: int = 0,
        states: int | None = None,
        path: str | Sequence[str] = (),
    ) -> Explanation:
        """Show the working for a sentence or a few, given as raw text, or for a list of words.

        `why_not` asks why a word did not get a tag, as in "like=VERB". `steps` shows every
        product, `log` shows logarithms, and `algorithm` says which table to fill. `paths` lists
        that many of the best paths, and `states` shows that many states for each word. `path`
        has a tag or a state for each word, and is scored beside the best path.
        """
        if isinstance(sentence, str):
            sentences = self.tokenise(sentence)
        else:
            sentences = [_checked_words(sentence)]
        if isinstance(why_not, str):
            why_not = [why_not]
        if isinstance(path, str):
            path = path.split()
        view = View(
            algorithm=algorithm, steps=steps, log=log, paths=paths, states=states, path=path
        )
        explanation = Explanation(self.annotator, sentences, view, why_not or ())
        explanation.require_paths()
        return explanation

    def evaluate(self, gold: TaggedInput) -> Summary:
        """Score the model on a corpus or on tagged sentences, as the `eval` command does."""
        return evaluate(self.annotator.cache, as_corpus(gold))

    def _passage(self, texts: Iterable[str]) -> Passage:
        """Cut some raw texts into sentences and words. Each text is one block of the passage."""
        blocks = [Block(text.replace("\r", "\n"), "text") for text in texts]
        if blocks and (warning := self.tokeniser.warning(blocks[0].text)):
            warnings.warn(warning, stacklevel=3)
        return from_text(blocks, self.tokeniser)

    def _tokens_of_stream(self, items: Iterator[str | Sequence[str]]) -> Iterator[list[Token]]:
        """Lazily give the sentences of tokens in a stream that may mix texts and lists of words."""
        for batch in _growing_batches(items):
            for is_text, group in groupby(batch, lambda item: isinstance(item, str)):
                if is_text:
                    yield from self._tokens_of_texts(cast(Iterator[str], group))
                else:
                    yield from self._tokens_of_word_lists(group)

    def _tokens_by_text(self, texts: Iterator[str]) -> Iterator[list[list[Token]]]:
        """Lazily give a list of sentences of tokens for each of a stream of texts."""
        for batch in _growing_batches(texts):
            passage = self._passage(batch)
            sentences = self._tokens(passage.sentences, passage.spans)
            for start, end in pairwise(passage.sentence_bounds()):
                yield list(islice(sentences, end - start))

    def _tokens_of_texts(self, texts: Iterable[str]) -> Iterator[list[Token]]:
        """Give the sentences of tokens in some raw texts, which are decoded together."""
        passage = self._passage(texts)
        return self._tokens(passage.sentences, passage.spans)

    def _tokens_of_word_lists(self, word_lists: Iterable[Sequence[str]]) -> Iterator[list[Token]]:
        """Give a sentence of tokens for each list of words that is not empty."""
        checked = map(_checked_words, word_lists)
        return self._tokens(Sentences.of(words for words in checked if words), find_spans=None)

    def _tokens(
        self, sentences: Sentences, find_spans: Callable[[], Ints] | None
    ) -> Iterator[list[Token]]:
        """Decode a block of sentences, and give a list of tokens for each.

        If the words came from text, `find_spans` gives their starts and ends in it, as (words, 2).
        """
        words = sentences.words()
        absent = [None] * len(words)
        spans = zip(*find_spans().T.tolist(), strict=True) if find_spans else absent
        wanted = Wanted(lemmas=bool(self.model.lemmatiser), confidence=True)
        block = DecodedBlock(self.annotator.cache, sentences).require_paths()
        annotations = self.annotator.read(block, wanted)
        assert annotations.confidence is not None
        tags = annotations.tags.tolist()
        lemmas = absent if annotations.lemmas is None else annotations.lemmas.tolist()
        confidences = annotations.confidence.tolist()
        fields = zip(words, tags, lemmas, spans, confidences, strict=True)
        tokens = map(partial(tuple.__new__, Token), fields)  # `Token._make` is twice as slow
        states = iter(block.states().tolist())
        tags_by_state = self._tags_by_state
        # Tokens are made only as they are asked for. If a whole block's were alive at once, the
        # garbage collector would spend as long on them as all the rest takes.
        for start, end in pairwise(sentences.bounds.tolist()):
            sentence = list(islice(tokens, end - start))
            for token in sentence:
                token._tags = tags_by_state[next(states)]
            yield sentence

    @cached_property
    def _tags_by_state(self) -> list[dict[str, str]]:
        """For each state, its tag in each of the model's tag sets."""
        tagsets = self.model.states.tagsets
        by_state = zip(*(tagset.tolist() for tagset in tagsets.values()), strict=True)
        return [dict(zip(tagsets, tags, strict=True)) for tags in by_state]

    def __reduce__(self) -> tuple[Callable[..., Tagger], tuple[object, ...]]:
        """Pickle the model's file, compressed, and none of what is worked out from it."""
        return _unpickle, (self._packed_model, self.tagset, self.annotator.cache.lexicon)

    @cached_property
    def _packed_model(self) -> bytes:
        """The contents of the model's file, compressed."""
        return zlib.compress(file.dumps(schema.to_json(self.model)), PICKLE_COMPRESSION)


def _unpickle(packed_model: bytes, tagset: str | None, lexicon: Lexicon) -> Tagger:
    """Rebuild a tagger from the values that `Tagger.__reduce__` gave to pickle."""
    return Tagger(file.loads(zlib.decompress(packed_model)), tagset, lexicon)


def _growing_batches[Item](items: Iterator[Item]) -> Iterator[list[Item]]:
    """Group items in batches of 1, 2, 4 and so on: early answers come at once, later ones fast."""
    size = 1
    while batch := list(islice(items, size)):
        yield batch
        size = min(2 * size, STREAM_ITEMS)


def _text_of(value: object) -> str:
    """Return a text as it is, or an empty one in place of a data frame's missing value."""
    if isinstance(value, str):
        return value
    if str(value) in _MISSING_VALUES:
        return ""
    raise TypeError(f"each text must be a string or None, not {type(value).__name__}")


def _checked_words(sentence: Iterable[str]) -> list[str]:
    """Return a caller's sentence as a list, having checked that each word is a non-empty string."""
    if isinstance(sentence, str):
        raise TypeError("a sentence must be a list of words. For a string, use tag_text")
    words = list(sentence)
    try:
        "".join(words)  # which checks the type of every word without a loop in Python
    except TypeError:
        raise TypeError("a sentence must be a list of words, each of them a string") from None
    if not all(words):
        raise HmmError(f"word {words.index('') + 1} is empty")
    return words


def _refuse_texts(words: Sequence[str], model: Model) -> None:
    """Raise an error if what should be the words of one sentence looks like a list of texts.

    Call a string a *phrase* if it has a space inside and the model does not know it as a word.
    The list is one of texts if most of it is phrases, or if any phrase reads as a sentence.
    """
    phrases = [word for word in words if len(word.split()) > 1 and not model.knows(word)]
    is_mostly_phrases = len(phrases) > MAX_PHRASE_SHARE * len(words)
    if is_mostly_phrases or any(map(_reads_as_sentence, phrases)):
        raise TypeError(
            f"annotate takes a list of strings as the words of one sentence, but "
            f"{quote(phrases[0])} looks like a text: use annotate_texts for a list of texts. "
            "If these really are words, put their list inside another list"
        )


def _reads_as_sentence(phrase: str) -> bool:
    """Say whether a phrase is too long to be one word, or ends as a sentence does."""
    return (
        phrase.count(" ") > MAX_SPACES_IN_WORD
        or phrase.rstrip().endswith(_SENTENCE_MARKS)
        or _ENDS_IN_A_WORD_AND_STOP.search(phrase) is not None
    )
