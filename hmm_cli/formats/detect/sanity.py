"""Checks what was read from a corpus, whatever its format: are these really words and tags?

A wrong guess at a layout seldom fails to parse. It gives "tags" that never repeat, or "words" with
their tags still on them, and those are errors. A *slip*, such as NUON for NOUN, only gets a note.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from hmm_cli.errors import HmmError, listed, quote
from hmm_cli.formats.detect.recognise import CorpusOptions
from hmm_cli.formats.layout import INLINE, Layout
from hmm_cli.text.corpus import Corpus, TaggedSentence
from hmm_cli.text.tags import JOINER, UNIVERSAL_TAGS

SAMPLE_SENTENCES = 200  # enough to show whether most words still have their tags on them
# Real tags repeat. A column that has this many different values for each word is something else.
MOST_TAGS_PER_WORD = 0.75
FEWEST_WORDS = 20  # in fewer than these, every tag may well be different

SLIP_COUNT = 3  # a tag that occurs more often than this is meant
SLIP_RATIO = 4  # the tag that was meant is at least this many times commoner than the slip
FINE_TAGSET = 100  # with more tags than this, rare ones that differ by a letter are normal
WORDS_PER_STRAY_TAG = 20  # a corpus uses the universal tags if under 1 word in this many lacks one
LONGEST_TAG = 40  # characters that are compared, since the work grows as the square of the length

# How much a message lists, so that it stays short.
SLIPS_NAMED = 5
TAGS_NAMED = 4
TAGS_QUOTED = 3

_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_WORD_WITH_TAG = re.compile(r".+(?P<mark>[/_=|])[A-Z][A-Z$\d-]*")  # such as `dog_NN`


def check_reading(
    sentences: Sequence[TaggedSentence], tags: Counter[str], layout: Layout, options: CorpusOptions
) -> None:
    """Raise an error if one file's words cannot be words, or its counted tags cannot be tags.

    Most checks give way to an option by which the user has vouched for what was read.
    """
    start = sentences[0].place(0)
    _check_words_are_present(sentences, start)
    if options.word_column is None:
        _check_words_are_bare(sentences, layout, start)
    if not (options.format or layout.tagsets):
        _check_tags_repeat(tags, layout, start)
    if not (options.format or options.tag_column):
        _check_tags_have_names(tags, layout, start)


def _check_words_are_present(sentences: Sequence[TaggedSentence], start: str) -> None:
    """Refuse sentences in which every word is `_`. The message begins with `start`."""
    if all(word == "_" for sentence in sentences for word in sentence.words):
        raise HmmError(
            f"{start}every word is _, so there is nothing to learn from. Some treebanks "
            "are published without their words, and their README says how to put them back. If the "
            "words are in another column, name it with `word_column`"
        )


def _check_words_are_bare(sentences: Sequence[TaggedSentence], layout: Layout, start: str) -> None:
    """Refuse sentences whose words are mostly like `dog_NN`. The message begins with `start`."""
    words = [word for sentence in sentences[:SAMPLE_SENTENCES] for word in sentence.words]
    matches = [match for match in map(_WORD_WITH_TAG.fullmatch, words) if match]
    if len(words) <= 1 or len(matches) <= len(words) / 2:
        return
    example = matches[0]
    mark = quote(example["mark"])
    if layout.format == INLINE:
        advice = f"a word can have only one tag, so take {mark} out of the tags"
    else:
        advice = f"use `format='inline'` `separator={mark}`"
    raise HmmError(
        f"{start}most words were read with a tag still on them, as in "
        f"{quote(example.group())}: {advice}"
    )


def _check_tags_repeat(tags: Counter[str], layout: Layout, start: str) -> None:
    """Refuse counted tags that are nearly all different. The message begins with `start`."""
    words = tags.total()
    if words >= FEWEST_WORDS and len(tags) > MOST_TAGS_PER_WORD * words:
        examples = listed(map(quote, tags), TAGS_QUOTED)
        raise HmmError(
            f"{start}when the file is read as {layout.describe()}, it has {len(tags):,} different "
            f"tags in {words:,} tokens ({examples}). Real tags repeat, so the column or the "
            "separator is probably wrong. Name the right one with `tag_column` or `separator` or, "
            f"if these tags are meant, use `format={layout.format!r}`"
        )


def _check_tags_have_names(tags: Counter[str], layout: Layout, start: str) -> None:
    """Refuse counted tags that are mostly numbers. The message begins with `start`."""
    numbers = [tag for tag in tags if _NUMBER.fullmatch(tag)]
    if _are_on_most_words(numbers, tags):
        raise HmmError(
            f"{start}the tags are numbers ({listed(numbers, TAGS_NAMED)}). Give the tags their "
            f"names or, if the numbers are meant, use `format={layout.format!r}`"
        )


def _are_on_most_words(some_tags: Iterable[str], counts: Counter[str]) -> bool:
    """Whether some tags account for more than half of a file's counts of tags."""
    return sum(counts[tag] for tag in some_tags) > counts.total() / 2


def check_tagsets(files: Sequence[tuple[str, Counter[str]]]) -> None:
    """Raise an error if some file and the largest one mostly lack each other's tags.

    Each file is given as its name and the counts of its tags.
    """
    largest, largest_tags = max(files, key=lambda file: file[1].total())
    for source, tags in files:
        only_here = _foreign_tags(tags, largest_tags)
        only_there = _foreign_tags(largest_tags, tags)
        if len(only_here) > 1 and len(only_there) > 1:
            raise HmmError(
                f"{largest} and {source} have different tag sets "
                f"({listed(only_there, TAGS_NAMED)} against {listed(only_here, TAGS_NAMED)}). Use "
                "the files of one tag set at a time"
            )


def _foreign_tags(tags: Counter[str], other_tags: Counter[str]) -> list[str]:
    """The tags of one file that another lacks, commonest first, or none if they are on few words.

    Letter case is ignored. Two files of universal tags agree, even if they have no tag in common.
    """
    known = {tag.upper() for tag in other_tags}
    if UNIVERSAL_TAGS.issuperset(known) and UNIVERSAL_TAGS.issuperset(map(str.upper, tags)):
        return []
    foreign = [tag for tag, _ in tags.most_common() if tag.upper() not in known]
    return foreign if _are_on_most_words(foreign, tags) else []


def slips(tags: Counter[str]) -> dict[str, str]:
    """The likely slips among counted tags, each with the tag that was meant: {"NUON": "NOUN"}.

    A slip is rare, and one keystroke from a likelier tag. Of several, the commonest was meant.
    """
    if len(tags) > FINE_TAGSET:
        return {}
    not_universal = {tag: count for tag, count in tags.items() if not _is_universal(tag)}
    uses_universal_tags = WORDS_PER_STRAY_TAG * sum(not_universal.values()) < tags.total()
    meant = {}
    for tag, count in not_universal.items():
        if count > SLIP_COUNT:
            continue
        for other, other_count in tags.most_common():
            if uses_universal_tags:
                is_likelier = _is_universal(other)
            else:
                is_likelier = other_count >= SLIP_RATIO * count and len(other) > 1
            if is_likelier and _one_keystroke_apart(tag.upper(), other.upper()):
                meant[tag] = other
                break
    return meant


def _is_universal(tag: str) -> bool:
    """Whether a tag is a Universal one, or is joined from one and others, as `PRON|WP$` is."""
    return tag.partition(JOINER)[0] in UNIVERSAL_TAGS


def _one_keystroke_apart(tag: str, other: str) -> bool:
    """Whether dropping a letter from either tag, or from each, leaves the same two letters or more.

    That covers a letter added, lost or changed, and a swap: NUON and NOUN both give NON.
    """
    return any(len(text) > 1 for text in _shortenings(tag) & _shortenings(other))


def _shortenings(tag: str) -> set[str]:
    """A tag, and whatever dropping one letter makes of it: ADP gives ADP, DP, AP and AD."""
    tag = tag[:LONGEST_TAG]
    return {tag} | {tag[:i] + tag[i + 1 :] for i in range(len(tag))}


def slip_notes(corpus: Corpus) -> list[str]:
    """A note for each of a corpus's first few slips, which says where it first occurs."""
    meant = slips(corpus.tag_counts())
    if not meant:
        return []
    notes: dict[str, str] = {}
    for sentence in corpus.sentences:
        for position, tag in enumerate(sentence.tags):
            if tag and tag in meant and tag not in notes:
                start = sentence.place(position)
                notes[tag] = f"{start}the rare tag {quote(tag)} may be a slip for {meant[tag]}"
    return list(notes.values())[:SLIPS_NAMED]
