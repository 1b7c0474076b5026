"""The library's face: a model, ready to tag."""

import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby, islice, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar, overload

from hmm_cli.arrays import Ints
from hmm_cli.errors import HmmError, quote
from hmm_cli.formats.blocks import Block
from hmm_cli.formats.text import from_text
from hmm_cli.model.annotator import Annotator
from hmm_cli.model.base import Model
from hmm_cli.model.cache import CandidateCache, Lexicon
from hmm_cli.model.decoded import decode_in_blocks
from hmm_cli.store import file, schema
from hmm_cli.store.file import StrPath
from hmm_cli.text.annotations import Wanted
from hmm_cli.text.sentences import Sentences
from hmm_cli.tokenise.tokeniser import Tokeniser

if TYPE_CHECKING:
    from hmm_cli.explain import Explanation
    from hmm_cli.text.corpus import TaggedInput

Tagged: TypeAlias = list[tuple[str, str]]
Entries: TypeAlias = Mapping[str, str | Iterable[str] | Mapping[str, str]]

STREAM_ITEMS = 2048  # the most that `annotate` reads ahead
_ENDS_IN_A_WORD_AND_STOP = re.compile(r"\s[^\W\d]{4,}\.\s*$")  # `Cats sleep.`, but not `et al.`

Item = TypeVar("Item")


class Token(NamedTuple):
    """A word, and what the model says of it."""

    word: str
    tag: str
    lemma: str | None  # if the model has lemmas
    span: tuple[int, int] | None  # its start and end, if it came from text
    confidence: float


class Tagger:
    """A model, ready to tag. One tagger may be shared between threads."""

    def __init__(self, model: Model, tagset: str | None = None, lexicon: Lexicon | None = None):
        """Wrap a model. Use `Tagger.load` or `train` rather than this."""
        self.model, self.tagset = model, tagset
        self.annotator = Annotator(CandidateCache(model, lexicon), tagset)
        self._tags = self.annotator.tagset.tolist()

    @classmethod
    def load(
        cls,
        path: StrPath | Mapping[str, Any] | None = None,
        *,
        tagset: str | None = None,
        lexicon: StrPath | Entries | None = None,
    ) -> "Tagger":
        """Open a model: by default $HMM_MODEL, else ./hmm-model.json, else the English one."""
        model = (
            schema.from_json(dict(path))
            if isinstance(path, Mapping)
            else file.load(file.source(path))
        )
        if lexicon is None:
            return cls(model, tagset)
        from hmm_cli.formats.lexicon import lexicon_of, read_lexicon

        tags = model.states.tagset(tagset)
        if isinstance(lexicon, Mapping):
            return cls(model, tagset, lexicon_of(lexicon, tags))
        return cls(model, tagset, read_lexicon(os.fspath(lexicon), tags))

    def save(self, path: StrPath, *, force: bool = False) -> None:
        """Write the model. Without `force`, only another trained model is overwritten."""
        if path == file.BUNDLED_NAME:
            raise HmmError(
                f"the name {path!r} always opens the bundled model, so a model saved under it "
                f"could not be loaded by it. Use '{path}.json'"
            )
        file.check_target(Path(path), force)
        file.save(self.model, Path(path))

    @cached_property
    def tokeniser(self) -> Tokeniser:
        """Cuts raw text as the model's corpus does."""
        return Tokeniser.of(self.model)

    def tag(self, words: Iterable[str]) -> Tagged:
        """Tag the words of one sentence."""
        return self.tag_sents([words])[0]

    def tag_sents(self, sentences: Iterable[Iterable[str]]) -> list[Tagged]:
        """Tag many sentences, much faster than one at a time."""
        tagged = []
        word_lists = map(_word_list, sentences)
        for block, decoded in decode_in_blocks(
            self.annotator.cache, word_lists, lambda words: words
        ):
            tags = map(self._tags.__getitem__, decoded.require_paths().states().tolist())
            tagged += [list(zip(words, tags, strict=False)) for words in block]
        return tagged

    def tag_text(self, text: str) -> list[Tagged]:
        """Split raw text into sentences and words, and tag them. A line break ends a sentence."""
        return self.tag_sents(self.tokenise(text))

    def tokenise(self, text: str) -> list[list[str]]:
        """Split raw text into sentences and words."""
        if not isinstance(text, str):
            raise TypeError("text is one string; use tag for a list of words")
        return from_text([_block(text)], self.tokeniser).word_lists()

    @overload
    def annotate(
        self, source: str | Sequence[str] | Sequence[Sequence[str]]
    ) -> list[list[Token]]: ...
    @overload
    def annotate(
        self, source: Iterator[str] | Iterator[Sequence[str]]
    ) -> Iterator[list[Token]]: ...
    def annotate(self, source: Iterable[Any]) -> Iterable[list[Token]]:
        """Sentences of tokens, from text, a list of words, or a list of such lists.

        Any other iterable, such as a file, is a stream of texts or sentences, and is read lazily.
        """
        if hasattr(source, "tolist"):  # an array, or a column of a data frame
            source = source.tolist()
        if isinstance(source, str):
            return list(self._tokens([source], is_text=True))
        if not isinstance(source, Sequence):
            return self._streamed(iter(source))
        if all(isinstance(word, str) for word in source):
            self._refuse_texts(source)
            source = [source]
        return list(self._streamed(iter(source)))

    def annotate_texts(self, texts: Iterable[str | float | None]) -> Iterator[list[list[Token]]]:
        """For each text in turn, a list of its sentences. The texts are read as they are needed.

        An empty text gives an empty list, and so does a missing one: None, NaN or pandas' NA.
        """
        if isinstance(texts, str):
            raise TypeError("annotate_texts takes many texts; use annotate for one")
        return self._by_text(map(_text_of, texts))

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
    ) -> "Explanation":
        """Show the working for a sentence or a few, given as raw text, or for a list of words."""
        from hmm_cli.explain import Explanation, View

        sentences = self.tokenise(sentence) if isinstance(sentence, str) else [_word_list(sentence)]
        questions = [why_not] if isinstance(why_not, str) else why_not or ()
        view = View(algorithm, steps, log, paths, states)
        explanation = Explanation(self.annotator, sentences, view, questions)
        explanation.require_paths()
        return explanation

    def evaluate(self, gold: "TaggedInput") -> dict[str, Any]:
        """Score the model on a corpus or on tagged sentences, as the `eval` command does."""
        from hmm_cli.evaluation import evaluate
        from hmm_cli.text.corpus import as_corpus

        return evaluate(self.annotator.cache, as_corpus(gold))

    def _refuse_texts(self, words: Sequence[str]) -> None:
        """Stop at a list of texts, which would be tagged as a sentence of very long words."""
        phrases = [word for word in words if len(word.split()) > 1 and not self.model.knows(word)]
        has_sentence = any(
            phrase.rstrip()[-1] in "!?" or phrase.count(" ") > 2 for phrase in phrases
        )
        has_sentence |= any(_ENDS_IN_A_WORD_AND_STOP.search(phrase) for phrase in phrases)
        if has_sentence or 2 * len(phrases) > len(words):
            raise TypeError(
                f"annotate takes a list of strings as the words of one sentence, but "
                f"{quote(phrases[0])} looks like a text: use annotate_texts for a list of texts. "
                "If these really are words, put their list inside another list"
            )

    def _streamed(self, items: Iterator[Any]) -> Iterator[list[Token]]:
        for batch in _growing_batches(items):
            for is_text, group in groupby(batch, lambda item: isinstance(item, str)):
                yield from self._tokens(list(group), is_text)

    def _by_text(self, texts: Iterator[str]) -> Iterator[list[list[Token]]]:
        for batch in _growing_batches(texts):
            passage = from_text(list(map(_block, batch)), self.tokeniser)
            sentences = list(self._annotated(passage.sentences, passage.spans))
            for start, end in pairwise(passage.sentence_bounds()):
                yield sentences[start:end]

    def _tokens(self, items: list[Any], is_text: bool) -> Iterator[list[Token]]:
        if is_text:
            passage = from_text(list(map(_block, items)), self.tokeniser)
            return self._annotated(passage.sentences, passage.spans)
        return self._annotated(Sentences.of(filter(None, map(_word_list, items))), None)

    def _annotated(
        self, sentences: Sentences, find_spans: Callable[[], Ints] | None
    ) -> Iterator[list[Token]]:
        spans = list(map(tuple, find_spans().tolist())) if find_spans else []
        wanted = Wanted(lemmas=bool(self.model.lemmatiser), confidence=True)
        found = self.annotator.annotate(sentences, wanted)
        assert found.confidence is not None
        nothing = [None] * len(sentences.spelling_ids)
        lemmas = found.lemmas.tolist() if found.lemmas else nothing
        columns = sentences.words(), found.tags.tolist(), lemmas, spans or nothing
        return sentences.split(
            list(map(Token._make, zip(*columns, found.confidence.tolist(), strict=True)))
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the model's file, compressed, and none of what is worked out from it."""
        return _unpickle, (self._packed, self.tagset, self.annotator.cache.lexicon)

    @cached_property
    def _packed(self) -> bytes:
        return zlib.compress(file.dumps(schema.to_json(self.model)), 1)


def _growing_batches(items: Iterator[Item]) -> Iterator[list[Item]]:
    """Batches that double in size, so that the first answers come at once and later ones fast."""
    size = 1
    while batch := list(islice(items, size)):
        yield batch
        size = min(2 * size, STREAM_ITEMS)


def _text_of(text: object) -> str:
    """A text, or an empty one in place of a data frame's missing value."""
    if isinstance(text, str):
        return text
    if str(text) in ("None", "nan", "<NA>", "NaT"):
        return ""
    raise TypeError(f"each text is a string or None, not {type(text).__name__}")


def _block(text: str) -> Block:
    return Block(text.replace("\r", "\n"), "text")


def _word_list(words: Iterable[str]) -> list[str]:
    if isinstance(words, str):
        raise TypeError("a sentence is a list of words; use tag_text for a string")
    listed = list(words)
    try:
        "".join(listed)
    except TypeError:
        raise TypeError("a sentence is a list of words, each of them a string") from None
    if not all(listed):
        raise HmmError(f"word {listed.index('') + 1} is empty")
    return listed


def _unpickle(packed: bytes, tagset: str | None, lexicon: Lexicon) -> Tagger:
    return Tagger(file.loads(zlib.decompress(packed)), tagset, lexicon)
