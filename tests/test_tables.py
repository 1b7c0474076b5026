"""`hmm tag` reads a table only on evidence, and gives back everything that it was given."""

import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmm_cli import train
from hmm_cli.formats import blocks
from hmm_cli.formats.tabbed import TabbedLines
from tests.conftest import DOGS, SAMPLE, conllu, failure, hmm, objects, output, pairs, write

PROSE = [
    "Read the first part\nSkip the second part\n",
    "Go to bed\nTalk to me\n",
    "Dogs bark .\nCats sleep .\n",
    "Dogs NOUN\nbark VERB\n",
    "I'd like a word with you.\nCome to my office at noon.\n",
    "Dear Kim,\n\nPlease fill in the form and bring your ID.\n",
    "Here is my table of words.\n\n| word | tag |\n| --- | --- |\n| dog | NOUN |\n",
    "#win I won the game\nok\n.\n",
    "<div>\n<p>The dog barks.</p>\nHello\n</div>\n",
    "apples,pears\nplums,figs\n",
    "Well, word, yes\nNo, thanks, Kim\n",
    "Kim\tHello there, how are you?\nLee\tVery well, thank you.\n",
    "eggs\nmilk\nbread\n",
]


@pytest.mark.parametrize("tagset", ["upos", "xpos"])
@pytest.mark.parametrize("text", PROSE)
def test_prose_is_text_whatever_its_words_say(text, tagset):
    expected = output("tag", "--tagset", tagset, "--from", "text", stdin=text)
    for result in (
        hmm("tag", "--tagset", tagset, stdin=text),
        hmm("tag", "--tagset", tagset, write("a.txt", text)),
    ):
        assert (result.stdout, result.stderr) == (expected, "")


PLUS = "# global.columns = ID FORM UPOS LEMMA HEAD\n1\tThe\t{}\tthe\t2\n2\tdog\t{}\tdog\t0\n\n"
CONLL_2009 = "1\tThe\t_\t_\t{}" + "\t_" * 9 + "\n2\tdog\t_\t_\t{}" + "\t_" * 9 + "\n\n"
# Each table before and after it is tagged.
TABLES = [
    ("word,checked\nThe,x\ndog,\n", "word,checked,tag\nThe,x,DET\ndog,,NOUN\n"),
    ("word,checked\nThe,X\ndog,X\n", "word,checked,tag\nThe,X,DET\ndog,X,NOUN\n"),
    ("word,notes\nThe,\ndog,\n", "word,notes,tag\nThe,,DET\ndog,,NOUN\n"),
    ("word;tag\nThe;O\ndog;B-PET\n", "word;tag;hmm_tag\nThe;O;DET\ndog;B-PET;NOUN\n"),
    ("word,pos\nThe,noun\ndog,\n", "word,pos\nThe,DET\ndog,NOUN\n"),
    (
        'word,tag,note\nThe,,"check\n\nthis"\ndog,"X", a \n',
        'word,tag,note\nThe,DET,"check\n\nthis"\ndog,"NOUN", a \n',
    ),
    ('word\ttag\n""""\t\nThe\t\ndog\t\n', 'word\ttag\n""""\tPUNCT\nThe\tDET\ndog\tNOUN\n'),
    ("\ufeffword,tag\r\nThe,\r\ndog,\r\n", "\ufeffword,tag\r\nThe,DET\r\ndog,NOUN\r\n"),
    ("sep=;\nword;tag\nThe;\ndog;\n", "sep=;\nword;tag\nThe;DET\ndog;NOUN\n"),
    ("word,tag\rThe,\rdog,\r", "word,tag\rThe,DET\rdog,NOUN\r"),
    ("The\tx\ndog\tx\n", "The\tx\tDET\ndog\tx\tNOUN\n"),
    ("The\ndog\n.\n", "The\tDET\ndog\tNOUN\n.\tPUNCT\n"),
    ("<s>\nTom\n&amp;\nKim\n</s>\n", "<s>\nTom\tPROPN\n&amp;\tCCONJ\nKim\tPROPN\n</s>\n"),
    (PLUS.format("_", "_"), PLUS.format("DET", "NOUN")),
    (
        "# global.columns = FORM NE\nThe\tO\ndog\tO\n",
        "# global.columns = FORM NE UPOS\nThe\tO\tDET\ndog\tO\tNOUN\n",
    ),
    (CONLL_2009.format("_", "_"), CONLL_2009.format("DET", "NOUN")),
    (conllu(["1 The _ Art", "2 dog _ Nc"]), conllu(["1 The DET Art", "2 dog NOUN Nc"])),
]


@pytest.mark.parametrize("block_bytes", [1, blocks.BLOCK_BYTES])
@pytest.mark.parametrize(("before", "after"), TABLES)
def test_tables_come_back_whole_however_their_bytes_arrive(before, after, block_bytes, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", block_bytes)
    for result in (hmm("tag", stdin=before), hmm("tag", write("table", before))):
        assert result.stdout_bytes.decode() == after
        (note,) = result.stderr.splitlines()
        assert "--from text" in note
    assert output("tag", stdin=after) == after


def test_a_title_and_spaces_need_a_tables_name_or_from():
    titled = write("a.csv", "My words\n\nword,tag\nThe,\n")
    assert output("tag", titled) == "My words\n\nword,tag\nThe,DET\n"
    rows = "The DT B-NP O\ndog NN I-NP O\n"
    assert (
        output("tag", "--from", "vertical", stdin=rows) == "The DT B-NP O DET\ndog NN I-NP O NOUN\n"
    )
    assert output("tag", "--tagset", "xpos", write("a.conll", rows.replace("NN", "VB"))) == rows


def test_a_value_met_too_late_stops_the_run():
    result = hmm("tag", "-m", DOGS, stdin="Dogs\t_\n\n" * 1000 + "Dogs\tB-LOC\n", status=1)
    assert "line 2001" in result.stderr
    assert "'B-LOC', which would be lost" in result.stderr


def test_a_stray_tag_in_conllu_is_kept_and_ours_goes_beside_it():
    rows = [f"{i} the _ DT" for i in range(1, 5)]
    assert "\tdog\t_\tNOUN\tNN?\t_\t_\t_\t_\tHmmXpos=NN\n" in output(
        "tag", stdin=conllu([*rows, "5 dog _ NN?"])
    )
    assert "would be lost" in failure("tag", "--tagset", "xpos", stdin=conllu(["1 dog _ Nc"]))


@pytest.mark.parametrize("text", ["The\t_\ndog\t_\n", "word,tag\nThe,\ndog,\n"])
def test_confidence_has_one_column_however_often_it_is_asked_for(text):
    once = output("tag", "--confidence", stdin=text)
    assert len(re.findall(r"\d\.\d{4}", once)) == 2
    assert output("tag", "--confidence", stdin=once) == once


def test_glue_in_markup_reaches_conllu():
    result = output("tag", "--to", "conllu", stdin="<s>\nTom\n&amp;\nKim\n<g/>\n.\n</s>\n")
    assert "# text = Tom & Kim.\n" in result
    assert result.count("SpaceAfter=No") == 1


REVIEWS = 'id;Review\r\n1;"Dogs bark\r\nDogs"\r\n;\r\n3;\r\n4;Dogs bark\r\n'


@pytest.mark.parametrize("block_bytes", [3, blocks.BLOCK_BYTES])
def test_a_column_of_running_text(block_bytes, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", block_bytes)
    command = "tag", "-m", DOGS, "--text-column", "review"
    assert output(*command, stdin=REVIEWS) == (
        'id;Review;tagged\r\n1;"Dogs bark\r\nDogs";Dogs/Noun bark/Verb Dogs/Noun\r\n'
        ";\r\n3;;\r\n4;Dogs bark;Dogs/Noun bark/Verb\r\n"
    )
    sentences = objects(*command, "--to", "jsonl", stdin=REVIEWS)
    starts = [(sentence["row"], sentence["spans"][0]) for sentence in sentences]
    assert starts == [(2, [0, 4]), (2, [11, 15]), (5, [0, 4])]


@pytest.mark.parametrize("separator", ",\t")
def test_running_text_in_a_table_gets_advice_that_works(separator):
    text = "id,text\n1,The dog barks loudly.\n".replace(",", separator)
    assert "--text-column 'text'" in failure("tag", stdin=text)
    assert "The/DET dog/NOUN" in output("tag", "--text-column", "text", stdin=text)
    assert "'id' 'text'" in failure("tag", "--text-column", "body", stdin=text)


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """A model that loads faster than the bundled one."""
    path = tmp_path_factory.mktemp("models") / "small.json"
    train(pairs(SAMPLE)).save(path)
    return path


def saved_sheet(rows, delimiter, quoting):
    """The text that the `csv` module writes for some rows."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    return text.getvalue()


def opened_sheet(text, delimiter):
    """The rows that the `csv` module reads from a text."""
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


CELL = st.lists(
    st.sampled_from([*',;\t\n\r" x#é', "NOUN", "\r\n", "_", "=1", "<s>"]), max_size=5
).map("".join)
WORD = st.sampled_from(["dog", "the", '"', ",", ";", ".", "New York", "NOUN", "=", "#win"])


@given(
    st.lists(st.tuples(WORD, CELL, CELL), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from([5, 1000]),
)
def test_no_cell_is_ever_changed(small, rows, delimiter, quoting, block_bytes):
    rows = [("word", "note", "more"), *rows]
    path = write("a.csv", saved_sheet(rows, delimiter, quoting))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "BLOCK_BYTES", block_bytes)
        tagged = output("tag", "-m", small, path)
    back = opened_sheet(tagged, delimiter)
    assert [tuple(row[:3]) for row in back] == rows
    assert all(len(row) == 4 and row[3] for row in back)


@given(
    st.lists(st.tuples(CELL, CELL, CELL), max_size=6),
    st.tuples(CELL, CELL),
    st.integers(0, 2),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from([5, 1000]),
)
def test_any_sheet_of_running_text_comes_back_whole(
    small, rows, headings, column, delimiter, quoting, block_bytes
):
    header = (*headings[:column], "review", *headings[column:])
    path = write("a", saved_sheet([header, *rows], delimiter, quoting))
    command = "tag", "-m", small, path, "--text-column", "review"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "BLOCK_BYTES", block_bytes)
        tagged = output(*command)
        sentences = objects(*command, "--to", "jsonl")
    back = opened_sheet(tagged, delimiter)
    assert [tuple(row[:3]) for row in back] == [header, *rows]
    assert back[0][3] == "tagged"
    assert all(row[3] for row in back if row[column].strip())
    for sentence in sentences:
        cell = rows[sentence["row"] - 2][column]  # rows count from 1, and the header is the first
        assert [cell[start:end] for start, end in sentence["spans"]] == sentence["words"]


def test_a_header_may_be_long_and_may_hold_a_line_break():
    header = f'review,"{"x" * 3000}\ny",notes'
    tagged = output("tag", "-m", DOGS, "--text-column", "review", stdin=f"{header}\nDogs,,\n")
    assert tagged == f"{header},tagged\nDogs,,,Dogs/Noun\n"


def test_tabs_need_no_quoting_but_an_unclosed_cell_between_commas_is_an_error():
    text = 'review\tstars\n"Good" value\t5\n"Fine\t4\nBad\t1\n'
    tagged = output("tag", "--text-column", "review", stdin=text)
    assert [line.rsplit("\t", 1)[0] for line in tagged.splitlines()] == text.splitlines()
    assert "line 3: a quotation mark opens" in failure(
        "tag", "--text-column", "review", stdin=text.replace("\t", ",")
    )


def test_train_reads_back_a_column_of_tagged_text():
    tagged = output("tag", "-m", DOGS, "--text-column", "review", stdin=REVIEWS)
    dogs = ("Dogs", "Noun")
    bark = ("bark", "Verb")
    assert pairs(write("a.csv", tagged)) == [[dogs, bark, dogs], [dogs, bark]]


@pytest.mark.parametrize("lemmas", [[], ["--lemmas"], ["--lemmas", "--confidence"]])
def test_train_reads_back_inline_words_that_hold_spaces(lemmas):
    corpus = [[("học sinh", "N"), ("đi", "V"), ("đại học", "N"), ("rồi", "R"), (".", "P")]] * 2
    train([[(word, tag, word) for word, tag in corpus[0]]]).save("hmm-model.json")
    words = write("a.conll", ("".join(f"{word}\t_\n" for word, _ in corpus[0]) + "\n") * 2)
    assert pairs(write("tagged", output("tag", words, "--to", "inline", *lemmas))) == corpus


def test_merged_conllu_has_no_id_twice():
    first = write("a.conllu", output("tag", "--to", "conllu", stdin="Dogs bark.\nCats sleep."))
    named = write("b.conllu", Path(first).read_text().replace("sent_id = ", "sent_id = b"))
    text = write("c.txt", "Go.")
    for files in ([first, first, named, text], [text, first, named, first]):
        merged = output("tag", *files, "--to", "conllu")
        ids = re.findall(r"# sent_id = (.*)", merged)
        assert len(set(ids)) == 7
        assert {"1", "b1", "b2"} <= set(ids)
        validator = Path(sys.executable).with_name("udvalidate")
        subprocess.run([validator, "--lang", "ud", "--level", "1", write("m", merged)], check=True)


def test_merged_conllu_plus_has_one_header():
    path = write("a", PLUS.format("_", "_"))
    merged = output("tag", path, path, "--confidence")
    assert merged.startswith("# global.columns = ID FORM UPOS LEMMA HEAD HMM:CONFIDENCE\n")
    assert merged.count("global.columns") == 1
    assert output("tag", "--confidence", stdin=merged) == merged
    assert "cannot share one" in failure("tag", path, write("b", conllu(["1 Dogs _"])))


def words_written(tagged, to):
    """The words in what `tag` wrote in the format `to`, read without the project's own readers."""
    if to == "inline":
        return [item.rpartition("/")[0] for item in tagged.split()]
    if to == "conll":
        return re.findall(r"(?m)^(.+)\t", tagged)
    if to == "conllu":
        return re.findall(r"(?m)^\d+\t([^\t]+)", tagged)
    if to == "jsonl":
        return [word for line in tagged.splitlines() for word in json.loads(line)["words"]]
    return [row["word"] for row in csv.DictReader(io.StringIO(tagged))]


SCRAP = st.sampled_from(["dog", "NOUN", "word", "tag", "#win", "<b>", "é", "1", *' ,;."\n\n\t'])


@given(
    st.lists(SCRAP, max_size=14).map(" ".join),
    st.sampled_from(["inline", "conll", "conllu", "jsonl", "csv"]),
)
def test_every_word_of_text_is_in_every_format(small, text, to):
    text = f"It says {text}".replace("\t", "\t a b ")
    tagged = output("tag", "-m", small, "--to", to, stdin=text)
    assert "".join(words_written(tagged, to)) == "".join(text.split())


@given(
    table=st.lists(
        st.lists(st.text("a é語", max_size=20), min_size=2, max_size=4), min_size=1, max_size=9
    ),
    end=st.sampled_from(["", "\r", "\r\r"]),
)
def test_tabbed_lines_agree_with_splitting(table, end):
    tabbed = TabbedLines("".join("\t".join(cells) + end + "\n" for cells in table))
    lines = np.arange(len(table))
    assert tabbed.widths.tolist() == list(map(len, table))
    assert tabbed.column(lines, 1).tolist() == [cells[1] for cells in table]
    assert tabbed.is_filled(lines, 0).tolist() == [cells[0] != "" for cells in table]
    new = {1: [f"ü{line}" for line in lines], 0: [""] * len(table)}
    expected = ["\t".join(["", f"ü{line}", *cells[2:]]) + end for line, cells in enumerate(table)]
    assert tabbed.replaced(lines, new) == expected


def test_a_columns_number_is_not_taken_for_a_heading():
    sheet = write("a.csv", "id,stars,review\n1,5,Fine\n3,4,Good soup\n4,1,Cold\n")
    assert "not the column's number" in failure("tag", sheet, "--text-column", "3")
    years = write("b.csv", "Answers\nid,2024\n1,Good soup\n")
    assert "soup/NOUN" in output("tag", years, "--text-column", "2024")
