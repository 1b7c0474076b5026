"""Reads tagged corpora, for `train`, `eval` and `check`.

Each file is read in its own layout by `corpus_file.py`. Here the files become one corpus, with
notes that tell the user how each was read and what looked odd.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from hmm_cli.errors import HmmError, listed, quote
from hmm_cli.figures import plural
from hmm_cli.formats.corpus_file import CorpusFile, NoWordsError, read_corpus_file
from hmm_cli.formats.detect import sanity
from hmm_cli.formats.detect.recognise import CorpusOptions
from hmm_cli.formats.folders import PATHS_NAMED, InputFile, find_files
from hmm_cli.text.corpus import Corpus, TaggedSentence
from hmm_cli.text.tags import UNIVERSAL_TAGS, tagset_name

FILES_NAMED = 3  # if more files than this share a layout, its note counts them instead


def read_corpus(
    paths: Iterable[str],
    options: CorpusOptions,
    progress: Callable[[str], None] = lambda _: None,
) -> Corpus:
    """Read files and folders in any supported layout as one corpus. "-" is standard input.

    `progress` is called before each block, with a line that says how far the reading has got.
    """
    inputs, folder_notes = find_files(paths)
    files, empty_paths = _read_files(inputs, options.checked(), progress)
    sanity.check_tagsets([(file.source, file.tags) for file in files])

    sentences = [sentence for file in files for sentence in file.sentences]
    tag_counts: Counter[str] = Counter()
    for file in files:
        tag_counts.update(file.tags)
    corrections = _case_corrections(tag_counts)
    if corrections:
        sentences = [_corrected(sentence, corrections) for sentence in sentences]
    tags = tag_counts.keys() - corrections
    corpus = Corpus(sentences, _tagset_names(files, tags))

    notes = [*folder_notes, *_layout_notes(files)]
    if empty_paths:
        names = listed(empty_paths, PATHS_NAMED)
        notes.append(f"Skipped {plural(len(empty_paths), 'file')} with no words: {names}")
    notes.append(_summary(files, different_tags=len(tags)))
    notes += sanity.slip_notes(corpus)
    return replace(corpus, notes=notes)


def _read_files(
    inputs: Sequence[InputFile], options: CorpusOptions, progress: Callable[[str], None]
) -> tuple[list[CorpusFile], list[str]]:
    """Read every input. Returns the files that have words, and the paths of those that have none.

    A file may lack words only if it was found in a folder, and some other file has words.
    """
    files: list[CorpusFile] = []
    empty_paths = []
    for file in inputs:
        try:
            files.append(read_corpus_file(file.path, options, progress))
        except HmmError as error:
            if not file.in_folder:
                raise
            is_last_hope = not files and file is inputs[-1]
            if isinstance(error, NoWordsError) and not is_last_hope:
                empty_paths.append(file.path)
                continue
            # A treebank's repository also has files such as README.md and LICENSE.txt.
            treebank_file = _treebank_file(inputs)
            if treebank_file and "-ud-" not in file.name:
                raise HmmError(
                    f"{file.path} is not a corpus. The folder is a treebank's repository, so name "
                    f"the one file to read, such as {treebank_file}"
                ) from None
            raise
    return files, empty_paths


def _treebank_file(inputs: Sequence[InputFile]) -> str | None:
    """The path of the Universal Dependencies file that is best to train on, or None if none is."""
    for part in ("train", "dev", "test"):
        for file in inputs:
            if f"-ud-{part}" in file.name and ".conllu" in file.name:
                return file.path
    return None


def _case_corrections(tags: Counter[str]) -> dict[str, str]:
    """The tags that were typed in the wrong letter case, each with its right form.

    `noun` or `Noun` beside `NOUN` is a slip. `Nc` beside `NC` may be meant, so it stays.
    """
    corrections = {}
    for tag in tags:
        upper = tag.upper()
        if tag != upper and upper in tags and (tag.islower() or upper in UNIVERSAL_TAGS):
            corrections[tag] = upper
    return corrections


def _corrected(sentence: TaggedSentence, corrections: Mapping[str, str]) -> TaggedSentence:
    """A sentence in which each tag that has a correction is replaced by it."""
    tags = [corrections.get(tag, tag) if tag else tag for tag in sentence.tags]
    return sentence._replace(tags=tags)


def _tagset_names(files: Sequence[CorpusFile], tags: Iterable[str]) -> Sequence[str]:
    """The names of a corpus's tag sets: the first that a file gives, or one that suits the tags."""
    for file in files:
        if file.layout.tagsets:
            return file.layout.tagsets
    return [tagset_name(tags)]


def _layout_notes(files: Sequence[CorpusFile]) -> list[str]:
    """A note for each layout that some files have, such as `Read a.txt, b.txt: word/TAG`."""
    sources_by_layout: dict[str, list[str]] = {}
    for file in files:
        description = file.layout.describe()
        if file.heading:
            description += f", in the column headed {quote(file.heading)}"
        sources_by_layout.setdefault(description, []).append(file.source)
    notes = []
    for description, sources in sources_by_layout.items():
        names = ", ".join(sources) if len(sources) <= FILES_NAMED else f"{len(sources)} files"
        notes.append(f"Read {names}: {description}")
    return notes


def _summary(files: Sequence[CorpusFile], different_tags: int) -> str:
    """A note of how much some files hold, such as `2 sentences, 9 tokens, 4 tags`."""
    sentences = sum(len(file.sentences) for file in files)
    words = sum(len(sentence.words) for file in files for sentence in file.sentences)
    untagged = words - sum(file.tags.total() for file in files)
    spaces = sum(file.spaces for file in files)
    summary = ", ".join(
        [plural(sentences, "sentence"), plural(words, "token"), plural(different_tags, "tag")]
    )
    if untagged:
        summary += f"; {untagged:,} untagged, and left out"
    if spaces:
        summary += f"; {plural(spaces, 'word')} of only white space, left out"
    return summary
