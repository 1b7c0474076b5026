"""The classroom models, which have one transition table and one emission table.

`base.py` decodes with the two tables. `hand_written.py` takes them as a person wrote them, in the
form that `tables.py` defines, and `textbook.py` works them out from a corpus's counts.
"""

from hmm_cli.model.classroom.base import ClassroomModel
from hmm_cli.model.classroom.hand_written import HandWrittenModel
from hmm_cli.model.classroom.tables import Ratio, Row, Tables, tables_of
from hmm_cli.model.classroom.textbook import TextbookModel

__all__ = [
    "ClassroomModel",
    "HandWrittenModel",
    "Ratio",
    "Row",
    "Tables",
    "TextbookModel",
    "tables_of",
]
