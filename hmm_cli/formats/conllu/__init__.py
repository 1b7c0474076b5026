"""CoNLL-U, CoNLL-U Plus, which names its columns, and CoNLL-X, which shares the first six.

A sentence is some comments, a row of tab-separated cells for each word, and a blank line. Two kinds
of row hold no word: a *range* such as `2-3`, which spells a written token of several words, and an
*empty node* such as `3.1`. The last column, MISC, holds *notes* such as `SpaceAfter=No`.
"""

from hmm_cli.formats.conllu.merging import Merger
from hmm_cli.formats.conllu.reading import parse, recognise, whole_sentences
from hmm_cli.formats.conllu.rewriting import header_line, rewrite, sentence_texts
from hmm_cli.formats.conllu.writing import write
from hmm_cli.formats.interface import Chooser, Excerpts, Format, Rewriter, Table, Writer
from hmm_cli.formats.layout import CONLLU
from hmm_cli.formats.passage import from_rows
from hmm_cli.text.annotations import Wanted

FORMAT = Format(
    CONLLU,
    chooser=Chooser(form=CONLLU, rank=5, recognise=recognise, precedence=20),
    table=Table(
        parse,
        whole_sentences,
        corpus_rank=1,
        rewriter=Rewriter(
            from_rows, rewrite, has_word_rows=True, excerpts=Excerpts(sentence_texts, header_line)
        ),
    ),
    writer=Writer(write, rank=3, extension=".conllu", unasked=Wanted(lemmas=True)),
    finisher=Merger,
)
