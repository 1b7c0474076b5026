"""Known words that stand in for new ones which differ from them only in how they are marked.

A corpus may never have the quotation mark `«`, and its spelling says nothing of its tag, so it is
read as a quotation mark that the corpus does have. And a textbook may print `кни́га` with a stress
mark that ordinary text leaves out, so it is read as `книга`.
"""

from functools import cached_property
from unicodedata import category

from hmm_cli.model.counts import WordCounts

# Where this share of the words have combining marks, as in Hindi or Thai, they are part of the
# spelling, and leaving them out would make another word.
SPELT_WITH_MARKS = 0.2
SAMPLE_WORDS = 2000  # that are looked at to find that share
# For each Unicode category of punctuation, the marks that may stand for it, best first.
_QUOTATION_MARKS = '"“”«»'
_LIKE_MARKS = {"Pi": _QUOTATION_MARKS, "Pf": _QUOTATION_MARKS, "Ps": "([", "Pe": ")]", "Pd": "–—-"}
_LOW_QUOTATION_MARKS = "„‚"  # Unicode files these with the opening brackets


class StandIns:
    """Finds the stand-ins among one model's words."""

    def __init__(self, words: WordCounts) -> None:
        self._words = words

    def reading(self, form: str) -> str:
        """The form under which to read a word: its own if that is known or has no stand-in."""
        if form.isalnum() or form in self._words.index:
            return form
        if all(category(character)[0] == "P" for character in form):
            return self._like_mark(form)
        return self.unmarked(form)

    def unmarked(self, form: str) -> str:
        """A form, without its combining marks if it is known only without them."""
        if form.isascii() or form in self._words.index:
            return form
        plain = _without_marks(form)
        is_known = plain in self._words.index or plain.lower() in self._words.index
        return plain if is_known and not self._spells_with_marks else form

    def _like_mark(self, marks: str) -> str:
        """The known mark that is most like some new punctuation."""
        first = marks[0]
        if first in self._words.index:
            return marks  # such as `?!?`, whose first mark is already a good clue
        is_quotation = first in _LOW_QUOTATION_MARKS + _QUOTATION_MARKS
        like = _QUOTATION_MARKS if is_quotation else _LIKE_MARKS.get(category(first), "")
        known = [mark for mark in like if mark in self._words.index]
        return known[0] if known else self._commonest_mark or marks

    @cached_property
    def _commonest_mark(self) -> str:
        """The commonest punctuation mark, which is usually the comma, or else an empty string."""
        common = self._words.commonest(SAMPLE_WORDS)
        marks = [word for word in common if len(word) == 1 and category(word)[0] == "P"]
        inside_sentences = [mark for mark in marks if mark in ",、،"]
        return next(iter(inside_sentences + marks), "")

    @cached_property
    def _spells_with_marks(self) -> bool:
        """Whether combining marks are part of the corpus's usual spelling."""
        sample = self._words.commonest(SAMPLE_WORDS)
        marked = sum(_without_marks(word) != word for word in sample)
        return marked >= SPELT_WITH_MARKS * len(sample)


def _without_marks(form: str) -> str:
    """A form without its combining marks. Accents that compose with their letters stay."""
    return "".join([character for character in form if category(character) != "Mn"])
