"""The library's face: `Tagger` and `train`."""

import os
import pickle
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from hmm_cli.errors import HmmError, quote
from hmm_cli.model import file
from hmm_cli.model.base import Model, Restriction, tagset_name
from hmm_cli.model.schema import is_printable
from hmm_cli.model.sentences import Sentences
from hmm_cli.model.trellis import Trellis
from hmm_cli.model.vocabulary import Pins, Vocabulary
from hmm_cli.text.blocks import Block
from hmm_cli.text.passage import from_text
from hmm_cli.text.tokeniser import Tokeniser

if TYPE_CHECKING:
    from hmm_cli.explain import Explanation

StrPath: TypeAlias = str | os.PathLike[str]
Tagged: TypeAlias = list[tuple[str, str]]

BLOCK_WORDS = 25_000  # decoded at once, however many sentences a caller passes


class Tagger:
    """A model, ready to tag. One tagger may be shared between threads."""

    def __init__(
        self,
        model: Model,
        tagset: str | None = None,
        lexicon: Mapping[str, Restriction] | None = None,
    ) -> None:
        """Wrap a model. Use `Tagger.load` or `train` rather than this."""
        self.model, self.tagset = model, tagset
        self._tags = model.tags(tagset)
        self._lexicon = lexicon or {}
        self.vocabulary = Vocabulary(model, self._lexicon)

    @classmethod
    def load(
        cls,
        path: StrPath | None = None,
        *,
        tagset: str | None = None,
        lexicon: StrPath | None = None,
    ) -> "Tagger":
        """Open a model: by default $HMM_MODEL, else ./hmm-model.json, else the English one."""
        model = file.load(file.default_source() if path is None else Path(path))
        if lexicon is None:
            return cls(model, tagset)
        from hmm_cli.text.lexicon import TagIndex, read_lexicon

        return cls(model, tagset, read_lexicon(os.fspath(lexicon), TagIndex(model.tags(tagset))))

    def save(self, path: StrPath, *, force: bool = False) -> None:
        """Write the model. Without `force`, only another trained model is overwritten."""
        file.check_target(Path(path), force)
        file.save(self.model.document, Path(path))

    @cached_property
    def tokeniser(self) -> Tokeniser:
        """Cuts raw text as the model's corpus does."""
        return Tokeniser(self.model)

    def tag(self, words: Iterable[str]) -> Tagged:
        """Tag the words of one sentence."""
        return self.tag_sents([words])[0]

    def tag_sents(self, sentences: Iterable[Iterable[str]]) -> list[Tagged]:
        """Tag many sentences, much faster than one at a time."""
        tagged = []
        for block in in_blocks(map(_word_list, sentences)):
            tags = map(self._tags.__getitem__, self.decode(Sentences.of(block)).states.tolist())
            tagged += [list(zip(words, tags, strict=False)) for words in block]
        return tagged

    def tag_text(self, text: str) -> list[Tagged]:
        """Split raw text into sentences and words, and tag them. A line break ends a sentence."""
        return self.tag_sents(self.tokenise(text))

    def tokenise(self, text: str) -> list[list[str]]:
        """Split raw text into sentences and words."""
        return from_text(Block(text.replace("\r", "\n"), "text"), self.tokeniser).word_lists()

    def explain(
        self,
        sentence: str | Iterable[str],
        *,
        why_not: str | None = None,
        steps: bool = False,
        log: bool = False,
    ) -> "Explanation":
        """Show the working for one sentence, given as raw text or as words."""
        from hmm_cli.explain import Explanation
        from hmm_cli.explain.story import Story

        words = chain(*self.tokenise(sentence)) if isinstance(sentence, str) else sentence
        story = Story(self.model, self.vocabulary, _word_list(words), self.tagset)
        return Explanation(story, why_not, steps, log)

    def decode(self, sentences: Sentences, pins: Pins | None = None) -> Trellis:
        """Run Viterbi over a block. A sentence with no possible path is an error."""
        return self.vocabulary.decode(sentences, pins).require_paths(self.model)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the counts, compressed, and none of what is worked out from them."""
        return _unpickle, (self._packed, self.tagset, self._lexicon)

    @cached_property
    def _packed(self) -> bytes:
        return zlib.compress(pickle.dumps(self.model.document), 1)


def train(
    sentences: Iterable[Iterable[tuple[str, str | None]]],
    *,
    textbook: bool = False,
    add_k: float = 0.0,
) -> Tagger:
    """Train on sentences of (word, tag) pairs. A tag of None leaves its word out of the counts."""
    from hmm_cli.text.corpus import Corpus, Sentence
    from hmm_cli.training import fit

    corpus = []
    for pairs in filter(None, map(list, sentences)):
        if any(isinstance(pair, str) or len(pair) != 2 for pair in pairs):
            raise TypeError("train takes sentences, each a list of (word, tag) pairs")
        corpus.append(Sentence(*zip(*pairs, strict=True)))
    tags = {tag for sentence in corpus for tag in sentence.tags if tag is not None}
    for text in tags.union(*(sentence.words for sentence in corpus)):
        if not is_printable(text):
            raise HmmError(f"a word or tag cannot be empty or hold tabs or newlines: {quote(text)}")
    return Tagger(fit(Corpus(corpus, [tagset_name(tags)]), textbook, add_k))


def in_blocks(sentences: Iterable[Sequence[str]]) -> Iterator[list[Sequence[str]]]:
    """Group sentences into blocks of a size that decodes fast and fits in memory."""
    block, size = [], 0
    for words in sentences:
        block.append(words)
        size += len(words) + 1
        if size >= BLOCK_WORDS:
            yield block
            block, size = [], 0
    if block:
        yield block


def _word_list(words: Iterable[str]) -> list[str]:
    if isinstance(words, str):
        raise TypeError("a sentence is a list of words; use tag_text for a string")
    listed = list(words)
    if not all(listed):
        raise HmmError(f"word {list(map(bool, listed)).index(False) + 1} is empty")
    return listed


def _unpickle(packed: bytes, tagset: str | None, lexicon: Mapping[str, Restriction]) -> Tagger:
    return Tagger(file.build(pickle.loads(zlib.decompress(packed))), tagset, lexicon)
