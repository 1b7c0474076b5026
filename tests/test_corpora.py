"""Reading corpora as people save them."""

import csv
import gzip
import io
import json
import os
import re
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmm_cli import HmmError, Tagger, read_corpus, train
from hmm_cli.formats import blocks
from tests.conftest import SAMPLE, conllu, failure, hmm, output, pairs, write

AWKWARD = """#/SYM 7/NUM needs/VERB 3/4/NUM of/ADP a/DET crêpe/NOUN ;/PUNCT eat/VERB ./PUNCT
#lunch/NOUN is/AUX "/PUNCT _/SYM "/PUNCT ,/PUNCT or/CCONJ to_do/NOUN </SYM 5/NUM %/SYM ./PUNCT"""
CORPUS = pairs(SAMPLE)[:6] + [
    [tuple(item.rsplit("/", 1)) for item in line.split()] for line in AWKWARD.split("\n")
]


def rows(template, start="", end="\n"):
    """The corpus with a line for each word, and with `start` and `end` around each sentence.

    A template has the word {w}, its tag {t}, lemma {l} and number {i}, and its sentence's {s}.
    """
    text = ""
    for s, sentence in enumerate(CORPUS, 1):
        text += start
        for i, (word, tag) in enumerate(sentence, 1):
            text += template.format(w=word, t=tag, l=word.lower(), i=i, s=s) + "\n"
        text += end
    return text


def sheet(delimiter, *top, row=lambda s, i, word, tag: [word, tag], gap=("", ""), **style):
    """The corpus as a spreadsheet saves it, below the rows `top`, with a `gap` after each sentence.

    `row` makes a word's cells from its sentence's number, its position, the word and its tag.
    """
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, **style)
    writer.writerows(top)
    for number, sentence in enumerate(CORPUS, 1):
        for position, (word, tag) in enumerate(sentence):
            writer.writerow(row(number, position, word, tag))
        if gap:
            writer.writerow(gap)
    return text.getvalue()


def inline(separator):
    """The corpus with a line for each sentence, and a separator between each word and its tag."""
    return "".join(" ".join(map(separator.join, sentence)) + "\n" for sentence in CORPUS)


CLEAN = rows("{w}\t{t}")
LAYOUTS = {
    "tabs": CLEAN,
    "spaces": rows("{w} {t}"),
    "aligned": rows("{w:12}{t}"),
    "tabs and spaces": CLEAN.replace("\t", " ", 5),
    "padded": "\n\n" + rows("{w} \t {t}\t", end=" \n\n"),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "doubled returns": CLEAN.replace("\n", "\r\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "joined by cat": rows("{w}\t{t}", start="\ufeff"),
    "comments": rows("{w}\t{t}", start="# a remark\n"),
    "comments among spaces": rows("{w} {t}", start="# remark\n# a longer remark\n"),
    "a title": "My tagged sentences\n\n" + CLEAN,
    "a foreign header": "Wort\tWortart\n" + CLEAN,
    "a slip of case": CLEAN.replace("NOUN", "noun", 2).replace("VERB", "Verb", 1),
    "tag first": rows("{t}\t{w}"),
    "numbered": rows("{i}\t{w}\t{t}"),
    "numbered, no gaps": rows("{i}\t{w}\t{t}", end=""),
    "no breaks": rows("{w}\t{t}", end=""),
    "lemma first": rows("{w} {l} {t} O"),
    "conll-2000": rows("{w} {t} B-NP"),
    "conll-2003": "-DOCSTART- -X- -X- O\n\n" + rows("{w} {t} I-NP O"),
    "conll-x": rows("{i}\t{w}\t{l}\t{t}\t{t}x\t_\t0\tROOT\t_\t_"),
    "conll-u": rows("{i}\t{w}\t{l}\t{t}\t_\t_\t0\troot\t_\t_", start="# sent_id = a\n"),
    "conll-2009": rows("{i}\t{w}\t{l}\t{l}\t{t}\tNN\t_\t_\t0\t0\tdep\tdep\t_\t_\t_"),
    "malt": rows("{w}\t{t}\t0\tROOT"),
    "tnt": "%% a comment\n" + rows("{w}\t\t\t{t}").replace("\t\t", "\t", 9),
    "vertical": '<text id="a b">\n' + rows("{w}\t{t}\t{l}", "<s>\n", "<g/>\n</s>\n") + "</text>",
    "slashes": inline("/"),
    "underscores": inline("_"),
    "equals signs": inline("="),
    "textbook": "".join(f"<s> {line} </s>\n" for line in inline("/").splitlines()),
    "with lemmas": "".join(" ".join(f"{w}/{t}/{w.lower()}" for w, t in s) + "\n" for s in CORPUS),
    "json lines": "".join(
        json.dumps({"id": 1, "tokens": [w for w, _ in s], "pos_tags": [t for _, t in s]}) + "\n"
        for s in CORPUS
    ),
    "conll-u plus": "# global.columns = ID UPOS FORM NE\n" + rows("{i}\t{t}\t{w}\tO"),
    "markup of another language": rows("{w}\t{t}", "<kalimat id=1>\n", "</kalimat>\n"),
    "notes with line breaks": sheet(
        ",", ["word", "tag", "note"], row=lambda s, i, w, t: [w, t, "a\n\nb,c" if i == 1 else ""]
    ),
    "markup in every column": rows("{t} {w}", start="<s> <s>\n", end=""),
    "ids that hold the mark of word_TAG": sheet(
        ",", ["sent_id", "word", "tag"], row=lambda s, i, w, t: [f"s_{s}", w, t], gap=None
    ),
    "such ids and no header": sheet(";", row=lambda s, i, w, t: [f"a/{s}", w, t], gap=None),
    "notes that start with the separator": sheet(
        "\t", ["word", "tag", "note"], row=lambda s, i, w, t: [w, t, "\ta\nb\t" if i == 1 else ""]
    ),
    "sep=": "sep=;\r\n" + sheet(";", ["word", "tag"]),
    "a pair a line": rows("{w}/{t}"),
    "penn": rows("[ {w}/{t} ]\n", start="==========\n").replace("3/4", r"3\/4"),
    "csv": sheet(",", ["Word", "POS"]),
    "csv, no header": sheet(","),
    "every field quoted": sheet(",", ["word", "tag"], quoting=csv.QUOTE_ALL),
    "excel tsv": sheet("\t", ["token", "tag"]),
    "titled": sheet(";", ["Field notes", ""], ["", ""], ["TOKEN", "Part of speech"]),
    "sentence ids": sheet(
        ",", ["sent_id", "word", "upos"], row=lambda s, i, w, t: [s, w, t], gap=None
    ),
    "sentence ids, and empty rows anywhere": sheet(
        ",", ["sent_id", "word", "upos"], row=lambda s, i, w, t: [f"{s}.0", w, t], gap=None
    ).replace("NOUN\r\n", "NOUN\r\n,,\r\n"),
    "unnamed ids": sheet("\t", row=lambda s, i, w, t: [s, w, t], gap=None),
    "ids on first rows": sheet(
        ",",
        ["Sentence #", "Word", "POS", "Tag"],
        row=lambda s, i, w, t: ["" if i else f"Sentence: {s}", w, t, "O"],
        gap=None,
    ),
}


@pytest.mark.parametrize("block_bytes", [7, blocks.BLOCK_BYTES])
@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_corpus(name, block_bytes, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", block_bytes)
    assert pairs(write("corpus.conll", LAYOUTS[name])) == CORPUS


def test_several_files_gzip_and_stdin():
    packed = write("a.gz", gzip.compress(CLEAN.encode()))
    summary = hmm("train", packed, "-", stdin=inline("/")).stderr
    assert "a.gz: columns separated by tabs, words in column 1, tags in column 2" in summary
    assert "standard input: word/TAG" in summary
    assert f"16 sentences, {2 * sum(map(len, CORPUS))} tokens" in summary
    assert "hmm-model.json" in summary


@pytest.mark.parametrize("word", ["San Jose", "a\u2028b", "a\x85b", "a\fb", "#", "<b>"])
def test_odd_words_stay_whole(word):
    assert pairs(write("c", f"{word}\tX\n{CLEAN}"))[0][0] == (word, "X")


def test_ranges_and_empty_nodes_are_not_words():
    text = conllu(["1-2 don't", "1 do AUX", "2 n't PART", "2.1 go VERB", "3 _ SYM"])
    assert pairs(write("c", text)) == [[("do", "AUX"), ("n't", "PART"), ("_", "SYM")]]


def test_untagged_words_are_counted_but_not_learnt():
    summary = hmm("train", stdin=CLEAN.replace("VERB", "_", 3)).stderr
    assert "3 untagged" in summary
    assert "_" not in Tagger.load().model.states.names


def test_the_summary_says_when_punctuation_ended_the_sentences():
    assert "final punctuation" in hmm("train", stdin=LAYOUTS["no breaks"]).stderr


def test_options_settle_what_cannot_be_guessed():
    two = write("two", rows("{w}\t{t}\t{t}_FINE"))
    assert "column 2 ('NOUN', ...) or 3" in failure("train", two)
    assert pairs(two, tag_column="2") == CORPUS
    assert (
        pairs(write("c", rows("{t}~O~{w}")), separator="~", word_column=3, tag_column="1") == CORPUS
    )
    assert pairs(write("c", rows("{w}  {t}")), separator=" ") == CORPUS
    assert pairs(write("c", inline("~")), separator="~") == CORPUS


def with_different_tags(count):
    """Sentences of ten words, in which 200 different words share `count` different tags."""
    words = [(f"word{n}", f"Nc{n % count}") for n in range(200)]
    return [words[start : start + 10] for start in range(0, len(words), 10)]


def two_columns(sentences):
    """Sentences with a word, a tab and a tag on each line, and no header."""
    return "\n".join("".join(f"{word}\t{tag}\n" for word, tag in words) for words in sentences)


@pytest.mark.parametrize("count", [50, 51, 120])
def test_a_large_tag_set_is_found_without_a_heading(count):
    sentences = with_different_tags(count)
    assert pairs(write("c", two_columns(sentences))) == sentences


def test_a_column_nearly_as_varied_as_the_words_is_not_taken_for_tags():
    path = write("c", two_columns(with_different_tags(145)))
    assert "seems to have no tags" in failure("train", path)


def test_two_columns_make_joined_states():
    hmm("train", "--tag-column", "upos,xpos", stdin=conllu(["1 Dogs NOUN NNS", "2 bark VERB VBP"]))
    assert Tagger.load().tag(["Dogs"]) == [("Dogs", "NOUN")]
    assert Tagger.load(tagset="xpos").tag(["Dogs"]) == [("Dogs", "NNS")]


@pytest.mark.parametrize("named", ["utf-8", "utf-16", "ascii"])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-8"])
def test_the_encoding_that_an_error_advises_works(encoding, named):
    text = CLEAN + "“\tPUNCT\n"
    path = write("c.txt", text.encode(encoding))
    if encoding != named:
        line = failure("train", path, "--encoding", named)
        assert "c.txt, line " in line
        named = line.split("--encoding ")[1]
    assert pairs(path, encoding=named) == pairs(write("clean", text))


@pytest.mark.parametrize(("word", "encoding"), [("café", "latin-1"), ("собака", "cp1251")])
def test_no_code_page_is_guessed(word, encoding):
    path = write("c", f"{word}\tNOUN\n".encode(encoding))
    assert failure("train", path).endswith("that it was saved in with --encoding")
    assert pairs(path, encoding=encoding) == [[(word, "NOUN")]]


@pytest.mark.parametrize("to", ["inline", "conll", "conllu", "jsonl", "csv"])
@pytest.mark.parametrize(
    "options", [[], ["--confidence"], ["--lemmas"], ["--lemmas", "--confidence"]]
)
def test_everything_that_tag_writes_is_read_back(english, to, options):
    sentences = [[word for word, _ in sentence] for sentence in CORPUS] + [["-", "=", "/", "'-"]]
    text = "\n".join(map(" ".join, sentences))
    path = write("tagged", output("tag", "--from", "tokens", "--to", to, *options, stdin=text))
    assert pairs(path) == english.tag_sents(sentences)
    has_lemmas = "--lemmas" in options or to in ("csv", "conllu")
    assert bool(read_corpus(path).sentences[0].lemmas) == has_lemmas


def test_a_model_remembers_its_column_whatever_its_tags_say():
    text = conllu(["1 dogs NOUN NNS", "2 and CONJ CC"])
    hmm("train", stdin=text)
    assert output("tag", stdin=text) == text
    assert "100.00%" in output("eval", stdin=text)


def test_a_hash_may_be_a_tag_in_the_first_column():
    assert pairs(write("c", "# #\nCD 5\nNNS dogs\nVBP bark\nRB now\n\n" * 9))[0][0] == ("#", "#")


def test_a_word_that_is_only_a_space_is_left_out_and_counted():
    path = write("c", CLEAN.replace("night\t", "\xa0\tSPACE\nnight\t", 1))
    assert pairs(path) == CORPUS
    assert "1 word of only white space" in hmm("train", path).stderr


def test_the_summary_names_tags_that_look_like_slips():
    summary = hmm("train", stdin=CLEAN.replace("NOUN", "NUON", 1).replace("ADP", "ADP?", 1)).stderr
    assert "line 1: the rare tag 'NUON' may be a slip for NOUN" in summary
    assert "line 3: the rare tag 'ADP?' may be a slip for ADP" in summary
    assert "slip" not in hmm("train", stdin=CLEAN).stderr


def test_only_the_first_of_joined_tags_is_taken_for_a_slip():
    text = 300 * conllu(["1 who PRON WP"]) + conllu(["1 whose PRON WP$"], ["1 what PRNO WP"])
    summary = hmm("train", "--tag-column", "upos,xpos", stdin=text).stderr
    assert re.findall("the rare tag (.*) may be", summary) == ["'PRNO|WP'"]


def test_files_of_different_tag_sets_are_refused():
    penn = write("penn", "The/DT dogs/NNS bark/VBP ./.\n")
    assert "universal and penn have different" in failure("train", write("universal", CLEAN), penn)


@pytest.mark.parametrize(
    "content",
    [
        "a/1 b/2\nb/2 a/1\n",
        conllu(["1 dogs _ NNS"]),
        rows("{w}\t{t}\t{t}_FINE").replace("_FINE", "x"),
    ],
)
def test_advice_works_when_it_is_followed(content):
    advice = re.search(r"--[\w-]+ \w+", failure("train", write("c", content)))[0]
    hmm("train", "c", *shlex.split(advice.replace(" N", " 2")))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            CLEAN.replace("night\tNOUN", "night"),
            "c, line 4: this line should have 2 columns, but it has 1",
        ),
        (
            CLEAN.replace("night\t", "late\tnight\t"),
            "c, line 4: this line should have 2 columns, but it has 3",
        ),
        (CLEAN.replace("night\t", "\t"), "c, line 4: this line has a tag, but the word is missing"),
        (
            inline("/").replace("tree/NOUN", "tree"),
            "c, line 2: 'tree' should be a word and its tag",
        ),
        (
            LAYOUTS["conll-u"].replace("\troot", "", 1),
            "c, line 2: this line should have 10 columns",
        ),
        (conllu(["1 Dogs _ NNS", "2 bark _ VBP"]), "column 5 has some: use --tag-column xpos"),
        ("The dog barks at night.\nIt is loud, and we wake up.\n", "no tags"),
        ("Dogs bark\nCats sleep\nBirds sing\n", "no tags"),
        (rows("{w}"), "no tags"),
        (rows("{w}\t{l}"), "no tags"),
        (" \n\n", "c is empty"),
        ("word,tag\n", "c has no words"),
        ("dog_N_NN barks_V_VM\n", "with a tag still on them, as in 'dog_N'"),
        ('{"tokens": ["A", "cat"], "pos_tags": [3, 7]}\n', "the tags are numbers"),
        ('[\n {"word": "A", "tag": "DT"}\n]\n', "c, line 1: this is JSON, but"),
        ("\ufefflemma,tag,count,per_million\r\ndog,NOUN,2,5.0\r\n", "frequency list"),
        ("".join(f"w{n}_t{n}\n" for n in range(30)), "30 different tags in 30 tokens"),
        (conllu(["1 _ NOUN", "2 _ VERB"]), "every word is _"),
        (b"PK\x03\x04\0\0\xff", "binary"),
    ],
    ids=lambda value: str(value[-24:]),
)
def test_bad_corpora_get_one_line(content, message):
    assert message in failure("train", write("c", content))


def test_too_many_tags_suggests_the_wrong_column():
    path = write("c", "".join(f"w\tt{n}\n" for n in range(3001)))
    assert "separator is probably wrong" in failure("train", path, "--tag-column", "2")


def test_a_treebanks_repository_gets_the_name_of_its_training_file():
    os.mkdir("UD")
    write("UD/CONTRIBUTING.md", "# Contributing\n\nPlease open a pull request.\n")
    for part in ("dev", "train"):
        write(f"UD/xx-ud-{part}.conllu", conllu(["1 dogs NOUN"]))
    assert failure("train", "UD").endswith("xx-ud-train.conllu")


def test_unreadable_files_get_one_line():
    assert failure("train", "gone") == "hmm: gone: No such file or directory"
    assert failure("train", ".").startswith("hmm: .: ")
    assert "cut.gz" in failure("train", write("cut.gz", gzip.compress(CLEAN.encode())[:-20]))


SCRAPS = [*'\t\t\n\n\r ,;/_"#12.[', "1-2", "\t_" * 8, "dog", "NOUN", "<s>", "word", "pos", "²"]


@given(st.binary() | st.lists(st.sampled_from(SCRAPS), max_size=40).map("".join))
def test_no_bytes_crash_training(content):
    try:
        train(read_corpus(write("c", content))).save("model.json")
    except HmmError as error:
        assert str(error).startswith("c")
    else:
        assert Tagger.load("model.json").tag_text("dog")
