"""One check of what was read, whatever its format: are these really words and tags?"""

import re
from collections import Counter
from collections.abc import Sequence

from hmm_cli.errors import HmmError, listed, quote
from hmm_cli.formats.detect.recognise import CorpusOptions
from hmm_cli.formats.layout import INLINE, Layout
from hmm_cli.text.corpus import Corpus, TaggedSentence
from hmm_cli.text.tags import UNIVERSAL_TAGS

SAMPLE_SENTENCES = 200
SLIP_COUNT, SLIP_RATIO = 3, 4  # a slip is this rare, and its tag is this many times commoner
SLIPS_NAMED = 5
# Real tags repeat. A column that has this many different values for each token is something else.
MOST_TAGS_PER_TOKEN = 0.75
FEWEST_TOKENS = 20  # in fewer than these, every tag may well be different
FINE_TAGSET = 100  # with more tags than this, rare ones that differ by a letter are normal

_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_TAGGED = re.compile(r".+([/_=|])([A-Z][A-Z$\d-]*)")


def check_reading(
    sentences: Sequence[TaggedSentence], tags: Counter[str], layout: Layout, options: CorpusOptions
) -> None:
    """Stop at a file whose tags cannot be tags, or whose words cannot be words."""
    _check_words(sentences, layout, options)
    if not (options.format or layout.tagsets):  # nobody has vouched for the column of tags
        _check_tags_repeat(sentences[0], tags, layout)
    first = sentences[0]
    numbers = [tag for tag in tags if _NUMBER.fullmatch(tag)]
    if 2 * sum(map(tags.__getitem__, numbers)) > tags.total() and not (
        options.tag_column or options.format
    ):
        raise HmmError(
            f"{first.place(0)}the tags are numbers ({listed(numbers, 4)}). Give the tags their "
            f"names or, if the numbers are meant, use `format={layout.format!r}`"
        )


def _check_tags_repeat(first: TaggedSentence, tags: Counter[str], layout: Layout) -> None:
    tokens = tags.total()
    if tokens >= FEWEST_TOKENS and len(tags) > MOST_TAGS_PER_TOKEN * tokens:
        raise HmmError(
            f"{first.place(0)}read as {layout.describe()}, the file has {len(tags):,} different "
            f"tags in {tokens:,} tokens ({listed(map(quote, tags), 3)}), which usually means the "
            "wrong column or separator. Name the right one with `tag_column` or `separator` or, "
            f"if these tags are meant, use `format={layout.format!r}`"
        )


def _check_words(
    sentences: Sequence[TaggedSentence], layout: Layout, options: CorpusOptions
) -> None:
    first = sentences[0]
    if all(word == "_" for sentence in sentences for word in sentence.words):
        raise HmmError(
            f"{first.place(0)}every word is _, so there is nothing to learn from. Some treebanks "
            "are published without their words, and their README says how to put them back. If the "
            "words are in another column, name it with `word_column`"
        )
    words = [word for sentence in sentences[:SAMPLE_SENTENCES] for word in sentence.words]
    tagged = list(filter(None, map(_TAGGED.fullmatch, words)))
    if 2 * len(tagged) > len(words) > 1 and options.word_column is None:
        mark = tagged[0][1]
        advice = f"use `format='inline'` `separator={quote(mark)}`"
        if layout.format == INLINE:
            advice = f"a word can have only one tag, so take {quote(mark)} out of the tags"
        raise HmmError(
            f"{first.place(0)}most words were read with a tag still on them, as in "
            f"{quote(tagged[0][0])}: {advice}"
        )


def check_tagsets(files: Sequence[tuple[str, Counter[str]]]) -> None:
    """Stop at two files that mostly lack each other's tags."""
    largest, its_tags = max(files, key=lambda file: file[1].total())
    for source, tags in files:
        only_here, only_there = _foreign(tags, its_tags), _foreign(its_tags, tags)
        if len(only_here) > 1 and len(only_there) > 1:
            raise HmmError(
                f"{largest} and {source} have different tag sets ({listed(only_there, 4)} against "
                f"{listed(only_here, 4)}): use files of one tag set at a time"
            )


def _foreign(tags: Counter[str], others: Counter[str]) -> list[str]:
    """The tags that another file lacks, if they are on most of the words."""
    known = set(map(str.upper, others))
    if UNIVERSAL_TAGS.issuperset(known.union(map(str.upper, tags))):
        return []
    foreign = [tag for tag, _ in tags.most_common() if tag.upper() not in known]
    return foreign if 2 * sum(map(tags.__getitem__, foreign)) > tags.total() else []


def slips(tags: Counter[str]) -> dict[str, str]:
    """Rare tags that are one keystroke from a common one, each with that one."""
    rare = [tag for tag, n in tags.items() if n <= SLIP_COUNT and tag not in UNIVERSAL_TAGS]
    universal = 20 * sum(n for tag, n in tags.items() if tag not in UNIVERSAL_TAGS) < tags.total()
    return {
        tag: common
        for tag in (rare if len(tags) <= FINE_TAGSET else ())
        for common, count in reversed(tags.most_common())
        if (
            common in UNIVERSAL_TAGS
            if universal
            else count >= SLIP_RATIO * tags[tag] and len(common) > 1
        )
        and _one_keystroke(tag.upper(), common.upper())
    }


def _one_keystroke(a: str, b: str) -> bool:
    """Whether dropping a letter from either, or from each, makes two tags the same."""
    shortened = (
        {text, *(text[:i] + text[i + 1 :] for i in range(len(text)))} for text in (a[:40], b[:40])
    )
    return any(len(text) > 1 for text in set.intersection(*shortened))


def slip_notes(corpus: Corpus) -> list[str]:
    """A line for each of the first few slips."""
    suspects = slips(corpus.tag_counts())
    notes: dict[str, str] = {}
    for sentence in corpus.sentences if suspects else ():
        for position, tag in enumerate(sentence.tags):
            if tag and tag in suspects and tag not in notes:
                place = sentence.place(position)
                notes[tag] = f"{place}the rare tag {quote(tag)} may be a slip for {suspects[tag]}"
    return list(notes.values())[:SLIPS_NAMED]
