"""Chooses a file's format and the roles of its columns, going by its first lines.

There are two ways in. `recognise.py` finds the layout of a corpus, which must have tags, and
`sanity.py` then checks what was read. For input to `tag`, `evidence.py` says whether it is a table
at all, and `placing.py` chooses the columns to write in.

Both read a table in the same steps: `separators.py` finds what lies between its cells, `grid.py`
sets its title and header apart from its rows, and `sample.py` says what each column holds.
"""
