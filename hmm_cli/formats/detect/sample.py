"""Works out what each column of a table holds, from the table's first rows.

    sent_id  n  word  lemma  tag
    s1       1  Dogs  dog    NOUN
    s1       2  bark  bark   VERB
    s2       1  Go    go     VERB

Headings are believed where there are any. Most corpora have none, so each role also has a rule that
goes by the cells: word numbers count up, sentence ids repeat from row to row, lemmas start as their
words do, and tags are few or in capitals. The roles are settled in this order: the word numbers,
the words, the sentence ids. The caller then chooses the tags and lemmas among the other columns.
"""

import re
from itertools import pairwise

from hmm_cli.formats.cells import WordColumn
from hmm_cli.formats.detect import markup
from hmm_cli.formats.detect.grid import Grid
from hmm_cli.formats.detect.headers import (
    DOCUMENT_NAMES,
    WORD_NAMES,
    is_sentence_name,
)
from hmm_cli.formats.detect.shares import share
from hmm_cli.formats.layout import COLUMNS, Layout

# Shares of a column's cells. None is 1, so that a few odd cells do not change what a column is.
NUMERIC_SHARE = 0.9  # more than this are numbers, in a column of numbers
COUNTING_SHARE = 0.5  # at least this many are one more than the last, in a column of word numbers
REPEATING_SHARE = 0.5  # at least this many repeat the cell above, in a column of sentence ids
CAPITALS_SHARE = 0.6  # more than this are in capitals, in a tag set that also has `.` and `,`
LEMMA_SHARE = 0.5  # more than this start as their words do: `dogs` and `dog`, not `was` and `be`
WORDY_SHARE = 0.5  # more than this hold a space or `=`, in a column of notes or of features
# A column is running text if it passes either of these. `San Jose` here and there passes neither.
THREE_WORD_SHARE = 0.3  # more than this have three words or more
TWO_WORD_SHARE = 0.7  # more than this have two words or more

NUMBERING_COLUMNS = 3  # word numbers are this near the left: after a document's id and a sentence's
LONGEST_WORD_NUMBER = 8  # digits: a longer number is an id of some other kind
FEW_STEPS = 50  # in no more steps than this, numbers that jump about may often count up by chance
LEMMA_PREFIX = 2  # letters that a lemma usually shares with its word, as `ba` in `barks` and `bark`
SMALL_TAGSET = 50  # a column with more different values than this is judged against the words
MOST_TAGS_PER_SPELLING = 0.7  # even a large tag set has fewer tags than the sample has spellings
LEAST_USES_PER_TAG = 2  # on average, since tags repeat
FEW_ROWS = 20  # in fewer rows than this, tags have had little chance to repeat
ROWS_TO_SHOW_CASE = 10  # the tags of fewer rows do not show what letter case a tag set has

_NUMBER = re.compile(r"\d{1,9}(?:[-.]\d+)?")  # as CoNLL-U numbers its rows: `3`, `3-4` or `3.1`
_SPAN_LABEL = re.compile(r"O|[BIESLU](?:-.+)?")  # of a phrase or a name: `B-NP`, `I-LOC` or `O`


class Sample(Grid):
    """The first rows of a table, with the roles of its columns."""

    def __init__(self, lines: list[str], separator: str, word: int | None = None) -> None:
        """Find the roles of the columns. `word` is the column of words, if the user gave it."""
        super().__init__(lines, separator, _bare_quotes_column(lines, separator, word))
        self.numbers = _numbering_column(self)  # the column that numbers a sentence's words
        self.word = _word_column(self, self.numbers) if word is None else word

        columns = range(self.most)
        self._headed_as_sentences = [c for c in columns if is_sentence_name(self.name(c))]
        self.sentence_ids = tuple(c for c in columns if self._holds_sentence_ids(c))
        with_roles = {self.word, self.numbers, *self.sentence_ids}
        self.others = [c for c in range(self.widest) if c not in with_roles]

    def is_prose(self, column: int) -> bool:
        """Whether a column holds running text, such as reviews, and not words or short names."""
        cells = self.values(column)
        three_words = share(cells, lambda cell: cell.count(" ") > 1)
        two_words = share(cells, lambda cell: " " in cell)
        return three_words > THREE_WORD_SHARE or two_words > TWO_WORD_SHARE

    def holds_lemmas(self, column: int) -> bool:
        """Whether a column's cells mostly start as their words do, as TreeTagger's lemmas do.

        In `Dogs NNS dog` that is the last column. Numbers and punctuation are not counted.
        """
        starts_alike = [
            word[:LEMMA_PREFIX].lower() == cell[:LEMMA_PREFIX].lower()
            for word, cell in zip(self.column(self.word), self.column(column), strict=True)
            if word.isalpha()
        ]
        return share(starts_alike, bool) > LEMMA_SHARE

    def tag_columns(self) -> list[int]:
        """The columns that could hold the tags, going by their cells alone, from left to right."""
        possible: list[int] = []
        for column in self.others:
            # In Malt's `Dogs NOUN 2 nsubj`, a number after the tag is the word's head. What follows
            # it looks like a tag, but is a dependency label.
            if possible and column > self.word and _is_numeric(self, column):
                break
            # CoNLL-X has a coarse tag and a fine one, and many treebanks put the same tag in both.
            is_copy = any(self.column(column) == self.column(earlier) for earlier in possible)
            if column < self.most and not is_copy and self._may_hold_tags(column):
                possible.append(column)
        # In CoNLL-2003's `EU NNP B-NP B-ORG`, NNP is the tag. Span labels do if there is no other.
        preferred = [column for column in possible if not self._holds_span_labels(column)]
        return preferred or possible

    def skip_foreign_header(self, tag_column: int) -> None:
        """Take the first row for a header if it is one in another language, as `Wort Wortart` is.

        It is if its "tag" never comes again, and the other tags share a letter case that it lacks.
        """
        if self.header or len(self.rows) <= ROWS_TO_SHOW_CASE:
            return
        first, *tags = self.column(tag_column)
        if not _has_case(first) or first.upper() in map(str.upper, tags):
            return
        cases = {_letter_case(tag) for tag in tags if _has_case(tag)}
        if len(cases) == 1 and _letter_case(first) not in cases:
            self.take_as_header(self.rows[0])

    def layout(self, tag_column: int) -> Layout:
        """The table's layout, given the column that has been chosen for its tags."""
        breaks = markup.breaking_elements(self)
        name = self.name(tag_column)
        return Layout(
            format=COLUMNS,
            separator=self.separator,
            word=self.word,
            tags=(tag_column,),
            tagsets=(name,) if name in ("upos", "xpos") else (),
            least=self.least,
            most=self.most,
            header=self.header,
            preamble=self.preamble,
            numbers=self.numbers,
            ids=self.sentence_ids,
            named_sentences=bool(self._headed_as_sentences),
            seen_tags=frozenset(self.values(tag_column)),
            breaks=breaks,
            unbroken=not self._shows_sentence_ends(breaks),
        )

    def _shows_sentence_ends(self, breaks: frozenset[str]) -> bool:
        """Whether anything but punctuation ends sentences. `breaks` names the elements that do."""
        if self.has_blank_record():  # as in every CoNLL format
            return True
        if markup.element_names(self) & (breaks - markup.LARGER_ELEMENTS):  # `<s>` in vertical text
            return True
        for column in self.sentence_ids:  # a spreadsheet's `s1`, `s1`, `s2`
            if column in self._headed_as_sentences or len(set(self.values(column))) > 1:
                return True
        # The word numbers start again: 1, 2, 3, 1, 2.
        return self.numbers is not None and self.column(self.numbers).count("1") > 1

    def _holds_sentence_ids(self, column: int) -> bool:
        """Whether a change of value in a column starts a new sentence."""
        if column == self.word:
            return False
        if self._headed_as_sentences:
            # In `file,sentence,word,tag`, each file may number its sentences from 1.
            if column in self._headed_as_sentences or self.name(column) in DOCUMENT_NAMES:
                return True
            # Other numbers, such as a page's or a line's, may change in mid-sentence.
            if _is_numeric(self, column):
                return False
        # With no heading to go by, ids come before the word and repeat, as in `s1 Dogs NOUN`.
        # So may tags that come first, as in `NOUN Dogs`, but those are in capitals.
        return column < self.word and _repeats(self, column) and not _in_capitals(self, column)

    def _may_hold_tags(self, column: int) -> bool:
        """Whether a column's cells look like tags, and not numbers, lemmas, features or notes."""
        cells = self.values(column)
        if not cells or _is_numeric(self, column) or self.holds_lemmas(column):
            return False
        # Notes such as `check this` have spaces, and features such as `Number=Plur` have `=`.
        if share(cells, lambda cell: " " in cell or "=" in cell) > WORDY_SHARE:
            return False
        different = len(set(cells))
        if different > SMALL_TAGSET:
            # Tags that spell out morphology, such as MULTEXT's `Ncmsn`, run to hundreds. But a
            # column of translations or transliterations has about one value for each spelling.
            spellings = len(set(self.column(self.word)))
            return different < MOST_TAGS_PER_SPELLING * spellings
        if len(cells) >= LEAST_USES_PER_TAG * different or _in_capitals(self, column):
            return True
        # A few typed rows such as `dogs<tab>noun` show neither sign, but the tab is no accident.
        return self.most == 2 and self.separator == "\t" and len(cells) < FEW_ROWS

    def _holds_span_labels(self, column: int) -> bool:
        """Whether every value in a column is a label such as `B-NP`, `I-LOC` or `O`."""
        return all(map(_SPAN_LABEL.fullmatch, self.values(column)))


def _bare_quotes_column(lines: list[str], separator: str, word: int | None) -> WordColumn:
    """The column in which a `"` may be a word, for `read_records`. `word` is the user's choice.

    In `",PUNCT,"a note"` the first mark is a word, and the second opens a quoted cell. To tell them
    apart, a file with quotation marks is read once beforehand, just to find its words.
    """
    if word is not None:
        return word
    if not any('"' in line for line in lines):
        return "any"
    grid = Grid(lines, separator, "any")
    return _word_column(grid, _numbering_column(grid))


def _numbering_column(grid: Grid) -> int | None:
    """The column that numbers each sentence's words, as in CoNLL-X's `1 Dogs NOUN`, or None."""
    # It cannot be the last column, since the words come after their numbers.
    for column in range(min(NUMBERING_COLUMNS, grid.most - 1)):
        # A spreadsheet's `sentence` or `line` may count up too, but does not count words.
        if grid.name(column).startswith(("sent", "line")):
            continue
        if _is_numeric(grid, column) and _counts_up(grid.values(column)):
            return column
    return None


def _counts_up(cells: list[str]) -> bool:
    """Whether cells count as word numbers do: 1, 2, 3, 1, 2. Ranges such as `3-4` are skipped."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) <= LONGEST_WORD_NUMBER]
    if numbers == [1]:  # a file of one word
        return True
    steps = list(pairwise(numbers))
    if len(steps) <= FEW_STEPS:
        # Past the first step, each must then go up by one, or start again from 0 or 1.
        for before, after in steps[1:]:
            if after != before + 1 and after > 1:
                return False
    goes_up = [after == before + 1 for before, after in steps]
    return share(goes_up, bool) >= COUNTING_SHARE


def _word_column(grid: Grid, numbers: int | None) -> int:
    """The column of words: the one headed as such, or else the first that could be, or else 0.

    `numbers` is the column that numbers the words, if there is one.
    """
    headed = grid.named(WORD_NAMES)
    if headed is not None:
        return headed
    for column in range(grid.most):
        if column != numbers and _may_hold_words(grid, column):
            return column
    return 0


def _may_hold_words(grid: Grid, column: int) -> bool:
    """Whether a column could be the words, and not ids or tags that come before them."""
    # In `s1 Dogs NOUN` or `17 Dogs NOUN`, the first is an id. Two columns leave no room for one.
    if grid.most > 2 and (_repeats(grid, column) or _is_numeric(grid, column)):
        return False
    later_columns = range(column + 1, grid.most)
    if not later_columns or not _in_capitals(grid, column):
        return True
    # In `NOUN Dogs` the capitals are the tag. In `DOGS NOUN` they are a word, since a tag follows.
    return any(_in_capitals(grid, later) for later in later_columns)


def _is_numeric(grid: Grid, column: int) -> bool:
    """Whether nearly all of a column's values are numbers, as word numbers and heads are."""
    return share(grid.values(column), _NUMBER.fullmatch) > NUMERIC_SHARE


def _repeats(grid: Grid, column: int) -> bool:
    """Whether a column's cells mostly repeat the one above, as sentence ids do: `s1`, `s1`, `s2`.

    An empty cell counts as a repeat, since a spreadsheet may name a sentence on its first row only.
    """
    repeats = [cell in ("", above) for above, cell in pairwise(grid.column(column))]
    return share(repeats, bool) >= REPEATING_SHARE


def _in_capitals(grid: Grid, column: int) -> bool:
    """Whether a column has the capitals of a tag set, a sign that works however few rows there are.

    Some tags end in a digit, as CLAWS's `NN1` does. If every value does, they are ids such as `S1`.
    """
    cells = grid.values(column)
    if all(cell[-1].isdigit() for cell in cells):
        return False
    return share(cells, str.isupper) > CAPITALS_SHARE


def _has_case(text: str) -> bool:
    """Whether a text has a letter that can be a capital, which the tag `.` has not."""
    return text.upper() != text.lower()


def _letter_case(text: str) -> str:
    """The name of a text's letter case: "upper" for `NOUN`, "lower" for `noun`, or else "mixed"."""
    if text.isupper():
        return "upper"
    return "lower" if text.islower() else "mixed"
