"""Web pages, Word documents, subtitles and JSON Lines in, and corpus tools' formats out."""

import json
import os
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmm_cli import read_corpus
from hmm_cli.formats import blocks, docx
from tests.conftest import SAMPLE, failure, hmm, objects, output, pairs, spawn, write

PAGE = """<!DOCTYPE html>
<html><head><title>A tale</title><style>p { color: red }</style>
<script>if (a < b) document.write("<p>No</p>")</script></head>
<body><!-- unseen --><h1>One</h1>
<p><b>D</b>ogs &amp; cats
bark&hellip; It&rsquo;s lo&shy;ud<br>here.<p>Two<ul><li>eggs<li>milk</ul>
"""
TEI = """<?xml version="1.0"?>
<!DOCTYPE TEI [ <!ENTITY who "Ann"> <!ENTITY far SYSTEM "secret.txt"> ]>
<TEI><teiHeader><title>Hidden</title></teiHeader><text><body>
<head>One</head><p><persName>Ann</persName>'s <choice><sic>teh</sic><corr>the</corr></choice> won-
<lb/>der <title>Emma</title> rea
<lb break="no"/>ds <![CDATA[a < b]]></p><name>Ann</name><city>Paris</city></body></text></TEI>
"""
SUBRIP = """1
00:00:01,000 --> 00:00:02,000
{\\an8}I never said
that <i>she</i>

2
00:00:02,500 --> 00:00:04,000
met Mr.

3
00:00:05,000 --> 00:00:06,000
Lee in
1984

4
00:00:07,000 --> 00:00:08,000
- Who?
- Him.
"""
WEBVTT = """WEBVTT - a film
Kind: captions

NOTE this is
no speech

STYLE
::cue { color: red }

opening
00:01.000 --> 00:02.000 align:start
<v Ann>Cats &amp; <00:01.500>dogs

00:02.000 --> 00:03.000
sleep. NOTE that.
"""


def sentences(*arguments, **options):
    return [
        " ".join(each["words"]) for each in objects("tag", *arguments, "--to", "jsonl", **options)
    ]


def word_document(name, body, **other_parts):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for part, xml in {"document": body, **other_parts}.items():
            archive.writestr(f"word/{part}.xml", f'<?xml version="1.0"?>\n<w:x>{xml}</w:x>')
    return name


def run(text):
    return f"<w:r><w:rPr><w:b/></w:rPr><w:t>{text}</w:t></w:r>"


@pytest.mark.parametrize("name", ["a.html", "A.HTM", "a.txt", "-"])
def test_a_web_page_gives_its_text(name):
    if name != "-":
        write(name, PAGE)
    assert "as HTML or XML" in hmm("tag", name, stdin=PAGE).stderr
    expected = ["A tale", "One", "Dogs & cats bark …", "It ’s loud here .", "Two", "eggs", "milk"]
    assert sentences(name, stdin=PAGE) == expected


def test_a_document_has_its_own_lines_and_no_spans():
    found = objects("tag", write("a.html", PAGE), write("b.html", ""), "--to", "jsonl")
    assert [each["line"] for each in found] == [2, 4, 5, 5, 6, 6, 6]
    assert not any("spans" in each for each in found)


def test_the_format_may_be_named():
    assert sentences("--from", "html", stdin="<i>G</i>o<p>Stop") == ["Go", "Stop"]
    assert "<" in sentences(write("a.html", "<p>Go</p>"), "--from", "text")[0]
    assert sentences("--from", "subtitles", stdin="00:01.000 --> 00:02.000\nGo") == ["Go"]


def test_tei_and_other_xml():
    first, second, *rest = sentences(write("a.xml", TEI))
    assert (first, rest) == ("One", ["Ann", "Paris"])
    assert second.replace(" - ", "- ") == "Ann 's the won- der Emma reads a < b"
    write("secret.txt", "hush")
    assert "hush" not in output("tag", write("b.xml", TEI.replace("Paris", "&far;")))


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>In Rome<note><p>A note</p></note> today</p>", ["In Rome today", "A note"]),
        ("<p>She <subst><del>ran</del><add>went</add></subst></p>", ["She went"]),
        ("<item><title>News</title><link>here</link></item>", ["News", "here"]),
        ("<nav><a>Home</a><a>About</a></nav>", ["Home About"]),
        ("<p><ruby>Rome<rt>rohm</ruby> fell", ["Rome fell"]),
        ("<p>北\n  京", ["北京"]),
    ],
)
def test_where_elements_part_words_and_sentences(markup, expected):
    assert sentences("--from", "html", stdin=markup) == expected


def test_xml_with_a_token_on_each_line_is_a_table():
    table = '<?xml version="1.0"?>\n<text>\n<s>\nDogs\nbark\n</s>\n</text>\n'
    tagged = table.replace("Dogs", "Dogs\tNOUN").replace("bark", "bark\tVERB")
    assert output("tag", write("a.xml", table)) == tagged


@pytest.mark.parametrize(
    "damage", ["<!-- Stop", "<a <a <a " * 50_000, "<![ odd", "<svg><p>Stop"], ids=len
)
def test_damaged_markup_is_named(damage):
    assert "a.html, line 2" in failure("tag", write("a.html", f"<p>Go</p>\n{damage} "))


def test_a_document_does_not_depend_on_its_blocks(monkeypatch):
    names = write("a.html", PAGE * 3), write("b.srt", SUBRIP * 3), write("c.xml", TEI)
    whole = output("tag", *names, "--to", "conllu")
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 7)
    assert output("tag", *names, "--to", "conllu") == whole


def test_a_word_document_gives_its_text():
    deleted = "<w:del><w:r><w:delText>not </w:delText></w:r></w:del>"
    field = "<w:r><w:instrText>PAGE</w:instrText></w:r>"
    body = f"<w:p>{run('Do')}\n {run('gs')}<w:r><w:tab/></w:r>{deleted}{field}{run('bark')}</w:p>"
    body += f"<w:p/><w:tbl><w:tc><w:p>{run('R&amp;D')}</w:p></w:tc></w:tbl>"
    os.mkdir("texts")
    word_document("texts/a.docx", body, footnotes=f"<w:p>{run('A note')}</w:p>")
    assert sentences("texts") == ["Dogs bark", "R&D", "A note"]
    write("texts/b.xml", TEI)
    hmm("tag", "texts", "-o", "tagged")
    assert sorted(os.listdir("tagged")) == ["a.docx.txt", "b.xml.txt"]
    assert Path("tagged/a.docx.txt").read_text().startswith("Dogs/NOUN bark/VERB\n")


def test_a_word_document_that_cannot_be_read(monkeypatch):
    assert "not a Word document" in failure("tag", write("a.docx", "Dogs bark"))
    monkeypatch.setattr(docx, "MAX_UNPACKED_BYTES", 1000)
    assert "the limit is 1,000" in failure("tag", word_document("b.docx", " " * 2000))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_subtitles_give_sentences_that_run_over_cues(line_end):
    spoken = ["I never said that she met Mr. Lee in 1984", "- Who ?", "- Him ."]
    text = "\ufeff" + SUBRIP.replace("\n", line_end)
    assert sentences(write("a.srt", text)) == sentences(stdin=text) == spoken
    text = WEBVTT.replace("\n", line_end)
    spoken = ["Cats & dogs sleep .", "NOTE that ."]
    assert sentences(write("a.vtt", text)) == sentences(stdin=text) == spoken


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("a.html", PAGE, []),
        ("a.html", PAGE, ["--from", "text"]),
        ("a.xml", "<a><b/></a>", []),
        ("a.txt", SUBRIP, []),
    ],
)
def test_a_document_is_never_replaced_by_its_tags(name, text, options):
    assert "would lose" in failure("tag", write(name, text), "-o", name, *options)
    assert Path(name).read_text() == text


@pytest.mark.parametrize(
    ("name", "advice"), [("a.PDF", ".txt"), ("a.rtf", ".txt"), ("a.xlsx", "CSV")]
)
def test_other_documents_are_refused_by_name(name, advice):
    write(name, "{\\rtf1 Dogs bark}")
    for command in (["tag"], ["tag", "--text-column", "text"], ["train"]):
        assert advice in failure(*command, name)


def test_training_reads_the_text_of_documents():
    notes = hmm("train", SAMPLE, "--untagged", write("a.vtt", WEBVTT)).stderr
    assert "as subtitles" in notes and "8 untagged words" in notes
    records = write("a.jsonl", '{"body": "Dogs bark"}\n')
    notes = hmm("train", SAMPLE, "--untagged", records, "--text-column", "body").stderr
    assert "2 untagged words" in notes


RECORDS = st.lists(
    st.fixed_dictionaries(
        {"id": st.integers() | st.text()},
        optional={"body": st.none() | st.text('ab .}"\n\r\u2028é😀'), "tagged": st.just("mine")},
    ),
    max_size=4,
)


@given(RECORDS, st.booleans())
def test_every_record_comes_back_with_the_spans_of_its_text(records, is_ascii):
    records = [{"body": "Go"}, *records]
    text = "".join(json.dumps(record, ensure_ascii=is_ascii) + "\n" for record in records)
    tagged = objects("tag", write("a.jsonl", text), "-m", "english", "--text-column", "body")
    for record, result in zip(records, tagged, strict=True):
        added = result.pop("tagged_2" if "tagged" in record else "tagged")
        assert result == record
        body = record.get("body") or ""
        found = [body[start:end] for each in added for start, end in each["spans"]]
        assert "".join(found) == "".join(body.split())


def test_json_lines_keep_their_bytes_and_train_again():
    text = '{ "n":1.50, "Body":"Dogs bark" } \r\n\r\n{}\r\n'
    hmm("tag", write("a.jsonl", text), "--text-column", "body", "--lemmas", "-o", "a.jsonl")
    tagged = Path("a.jsonl").read_bytes()
    assert tagged.startswith(b'{ "n":1.50, "Body":"Dogs bark" , "tagged": [{"words": ["Dogs", ')
    assert tagged.endswith(b']} \r\n\r\n{"tagged": []}\r\n')
    assert pairs("a.jsonl") == [[("Dogs", "NOUN"), ("bark", "VERB")]]


def test_json_lines_that_cannot_be_tagged():
    assert "Save it as JSON Lines" in failure("tag", write("a.json", '[\n {\n  "body": "Go"}]'))
    write("a.jsonl", '{"id": 1, "body": "Go"}\n{"body": 7}\nGo\n')
    assert failure("tag", "a.jsonl").endswith("--text-column: 'id' 'body'")
    assert "The keys are 'id' 'body'" in failure("tag", "a.jsonl", "--text-column", "text")
    assert "line 2: the value of 'body'" in failure("tag", "a.jsonl", "--text-column", "body")
    write("a.jsonl", '{"body": "Go"}\nGo\n')
    assert "line 2: each line should be one JSON" in failure(
        "tag", "a.jsonl", "--text-column", "body"
    )


def test_a_pipe_of_json_lines_is_answered_a_line_at_a_time():
    with spawn("tag", "--text-column", "body") as child:
        child.stdin.write(b'{"body": "Go"}\n')
        child.stdin.flush()
        assert json.loads(child.stdout.readline())["tagged"][0]["words"] == ["Go"]


def test_jsonl_keeps_a_sheets_other_cells():
    sheet = write("a.csv", 'ID,text,,ID\n7,Go. Stop.,x,"a,b"\n8,,,\n9,Run,,\n')
    found = objects("tag", sheet, "--text-column", "text", "--to", "jsonl")
    assert found[1]["cells"] == {"ID": "7", "column 3": "x", "column 4": "a,b"}
    assert [each["cells"]["ID"] for each in found] == ["7", "7", "9"]


def test_vertical_text_is_well_formed_and_trains_again():
    os.mkdir("texts")
    write("texts/a 'b'.txt", "Cats & <dogs> bark. Go\x1b!\n")
    write("texts/a 'b'.md", "Mice wept\n")
    hmm("tag", "texts", "-o", "all.vrt")
    texts = ElementTree.parse("all.vrt").getroot().findall("text")
    assert [text.get("id") for text in texts] == ["a_b_", "a_b__2"]
    assert texts[0].find("s").text == "\nMice\tNOUN\tmouse\nwept\tVERB\tweep\n"
    corpus = read_corpus("all.vrt")
    assert list(corpus.sentences[1].words) == ["Cats", "&", "<", "dogs", ">", "bark", "."]
    assert list(corpus.sentences[0].lemmas) == ["mouse", "weep"]
    for text, root in (("Go", "text"), ("", "corpus")):
        assert ElementTree.fromstring(output("tag", "--to", "vrt", stdin=text)).tag == root


@pytest.mark.parametrize("options", [[], ["--lemmas", "--confidence"]])
def test_another_separator_trains_again(options):
    text = "The dogs bark at my_file and/or 1/2 of the cats.\nMice wept.\n"
    hmm("tag", "--separator", "_", "-o", "a.txt", *options, stdin=text)
    assert Path("a.txt").read_text().startswith("The_DET")
    hmm("tag", "-o", "b.conll", stdin=text)
    assert pairs("a.txt") == pairs("b.conll")


def test_a_separator_that_cannot_be_used():
    assert "inline" in failure("tag", "--separator", "_", "--to", "csv", stdin="Go", status=2)
    assert "a single mark" in hmm("tag", "--separator", " ", status=2).stderr


@pytest.mark.parametrize("mark", "/_")
def test_a_sheet_whose_column_is_headed_text_trains_again(mark):
    sheet = write("a.csv", "id,text\n1,Dogs bark\n2,\n")
    hmm("tag", sheet, "--text-column", "text", "--separator", mark, "-o", "b.csv")
    assert pairs("b.csv") == [[("Dogs", "NOUN"), ("bark", "VERB")]]
