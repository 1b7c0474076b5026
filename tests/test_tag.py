"""`hmm tag`: inputs, outputs and the user's own knowledge."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmm_cli import HmmError
from hmm_cli.formats import blocks
from hmm_cli.formats.folders import InputFile
from hmm_cli.formats.interface import InputOptions
from hmm_cli.tagging.pipeline import Pipeline, TagOptions
from hmm_cli.text.annotations import Wanted
from tests.conftest import DOGS, SAMPLE, conllu, failure, hmm, objects, output, write
from tests.test_corpora import SCRAPS


def dogs(text, *options):
    """What `tag` prints for a text, with the model that knows only `Dogs` and `bark`."""
    return output("tag", "-m", DOGS, *options, stdin=text)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("", "", ""),
        ("\n \n", "", "\n\n"),
        ("\nDogs bark\r\n\n\nDogs", "", "\nDogs/Noun bark/Verb\n\n\nDogs/Noun\n"),
        (" Dogs \t bark\r\n\nDogs\n", "--from tokens", "Dogs/Noun bark/Verb\n\nDogs/Noun\n"),
        ("Dogs\nbark\n\nDogs\n", "--from paragraphs", "Dogs/Noun bark/Verb\n\nDogs/Noun\n"),
        ("Dogs\nbark\n\nDogs\n", "--from vertical", "Dogs\tNoun\nbark\tVerb\n\nDogs\tNoun\n"),
        ("Dogs\nbark\n", "--from vertical --to inline", "Dogs/Noun bark/Verb\n"),
        ("Dogs bark\nDogs", "--to conll", "Dogs\tNoun\nbark\tVerb\n\nDogs\tNoun\n\n"),
        ("Dogs bark", "--confidence", "Dogs/Noun/0.9523 bark/Verb/0.9647\n"),
        ("Dogs bark", "--confidence --to conll", "Dogs\tNoun\t0.9523\nbark\tVerb\t0.9647\n\n"),
        ("<s>\nDogs\n<g/>\nbark\n</s>\n", "", "<s>\nDogs\tNoun\n<g/>\nbark\tVerb\n</s>\n"),
        ("Dogs\tVerb\tdog\nbark\t_\tbark\n", "", "Dogs\tNoun\tdog\nbark\tVerb\tbark\n"),
        ("Dogs\tdog\nbark\tbark\n", "", "Dogs\tdog\tNoun\nbark\tbark\tVerb\n"),
        ("Dogs Verb\nbark Verb\n", "--from vertical", "Dogs Noun\nbark Verb\n"),
        ("word,tag\r\nDogs,\r\nbark,\r\n", "", "word,tag\r\nDogs,Noun\r\nbark,Verb\r\n"),
        ("\tDogs bark\n\tDogs bark\n", "", "Dogs/Noun bark/Verb\n" * 2),
        ("Dogs\tVerb\nbark\n", "--keep-tags", "Dogs\tVerb\nbark\tVerb\n"),
    ],
)
def test_formats(text, options, expected):
    assert dogs(text, *options.split()) == expected


def test_tokens_are_never_cut_again():
    (sentence,) = objects(
        "tag", "--from", "tokens", "--to", "jsonl", stdin="don't 10\xa0000 go. Zx"
    )
    assert sentence["words"] == ["don't", "10\xa0000", "go.", "Zx"]
    assert sentence["known"][-1] is False


def test_jsonl_ranks_alternatives():
    assert objects("tag", "-m", DOGS, "--to", "jsonl", "--confidence", stdin="Dogs bark") == [
        {
            "words": ["Dogs", "bark"],
            "tags": ["Noun", "Verb"],
            "known": [True, True],
            "confidence": [0.9523, 0.9647],
            "alternatives": [
                [["Noun", 0.9523], ["Verb", 0.0477]],
                [["Verb", 0.9647], ["Noun", 0.0353]],
            ],
            "spans": [[0, 4], [5, 9]],
        }
    ]


def test_joined_states_that_print_alike_are_summed(english):
    cells = english.explain("They put it").to_dict()["trellis"][1]
    verbs = [cell["posterior"] for state, cell in cells.items() if state.startswith("VERB|")]
    (sentence,) = objects("tag", "--to", "jsonl", "--confidence", stdin="They put it")
    assert max(verbs) < 0.95
    assert sentence["confidence"][1] == pytest.approx(sum(verbs), abs=1e-4)
    assert sentence["alternatives"][1][0] == ["VERB", sentence["confidence"][1]]


@pytest.mark.parametrize("form", ["text", "paragraphs"])
def test_spans_index_the_input(form, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 16)
    text = "I don’t  know 👍🏽.\r\nKnow what?\n\n\ufeff  Mr. Lee's cafe\u0301. So\n"
    sentences = objects("tag", "--from", form, "--to", "jsonl", stdin=text)
    assert len(sentences) == 4
    for sentence in sentences:
        assert [text[start:end] for start, end in sentence["spans"]] == sentence["words"]


def test_new_conllu_passes_the_official_validator():
    text = write("a.txt", "I don't know, Mr. Lee. (Really!)\n\nIt's 5pm. Cafe\u0301.\n")
    result = output("tag", text, text, "--to", "conllu", "--confidence")
    assert "# sent_id = 1\n# text = I don't know, Mr. Lee.\n" in result
    assert "\n2-3\tdon't\t" in result
    assert result.count("SpaceAfter=No") == 16
    names = [line for line in result.split("\n") if line.startswith("# sent_id")]
    assert len(set(names)) == 8
    spaced = {"start": {"A b": 1}, "transitions": {}, "emissions": {"A b": {"x": 1}}}
    other = output(
        "tag", "-m", write("m", json.dumps(spaced)), "--to", "conllu", stdin="\n" * 9 + "x"
    )
    assert "\tx\t_\t_\tA_b\t" in other
    result += other
    validator = Path(sys.executable).with_name("udvalidate")
    subprocess.run([validator, "--lang", "ud", "--level", "1", write("out", result)], check=True)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_conllu_comes_back_unchanged_but_for_its_tags(newline):
    def text(*tags):
        rows = ["1 I {}", "2-3 don't", "2 do {}", "3 n't {} Note=x", "3.1 go VERB VB"]
        return "# text = I don't\n" + conllu(
            [r.replace("{}", t) for r, t in zip(rows, tags, strict=True)]
        )

    before = text("X NN", "", "_ _", "_ _", "").replace("\n", newline)
    after = text("PRON PRP", "", "AUX VBP", "PART RB", "").replace("\n", newline)
    assert output("tag", stdin=before) == after
    assert "\tI\t_\tX\tPRP\t" in output("tag", "--tagset", "xpos", stdin=before)
    twice = output("tag", "--confidence", stdin=output("tag", "--confidence", stdin=before))
    assert twice.count("Confidence=") == 3
    assert f"|Note=x{newline}" in twice


def test_files_that_end_without_a_blank_line_do_not_run_together():
    path = write("a", "Dogs\t_\nbark\t_")
    assert dogs("", path, path) == "Dogs\tNoun\nbark\tVerb\n\nDogs\tNoun\nbark\tVerb\n"


def test_kept_tags_are_context_for_the_gaps():
    def tags(first):
        text = conllu([f"1 that {first}", "2 works _"])
        return objects("tag", "--keep-tags", "--to", "jsonl", stdin=text)[0]["tags"]

    assert tags("PRON") == ["PRON", "VERB"]
    assert tags("ADJ") == ["ADJ", "NOUN"]  # a tag that the corpus never gave the word
    assert "line 1: the model has no tag 'NOPE'" in failure(
        "tag", "--keep-tags", stdin=conllu(["1 that NOPE"])
    )
    assert "--keep-tags needs" in failure("tag", "--keep-tags", stdin="Dogs bark", status=2)


@pytest.mark.parametrize(
    "entry",
    [
        "bark\tNOUN\n",
        "\ufeff# mine\r\n\r\nbark\tnoun\t\r\n",
        "bark NOUN",
        "word;tags\nbark;NOUN;\n;;\n",
        "Field notes, spring\n\nWord\tPOS\nbark\tNOUN\n",
        "bark,NOUN,SYM",
        "tag,word,remark\nNOUN,bark,of a tree\n",
        "bark\tSYM\nbark\tNOUN",
    ],
)
def test_a_lexicon_restricts_words_in_tag_and_explain(entry):
    hmm("train", SAMPLE)
    options = "--lexicon", write("lexicon", entry)
    assert output("tag", stdin="Dogs bark") == "Dogs/NOUN bark/VERB\n"
    assert output("tag", *options, stdin="Dogs bark") == "Dogs/NOUN bark/NOUN\n"
    assert objects("explain", "Dogs bark", "--to", "json", *options)[0]["path"] == ["NOUN"] * 2


def test_a_lexicon_overrules_the_textbook_counts():
    hmm("train", SAMPLE, "--textbook")
    lexicon = write("lexicon", "dogs\tPROPN\n")
    assert output("tag", "--lexicon", lexicon, stdin="Dogs bark") == "Dogs/PROPN bark/VERB\n"


def test_errors():
    lexicon = write("lexicon", "Dogs\tNoun\nbark\tAdverb\n")
    assert "lexicon, line 2: the model has no tag 'Adverb'" in failure(
        "tag", "-m", DOGS, "--lexicon", lexicon
    )
    assert failure("tag", "-m", DOGS, stdin="Dogs bark\n\nDogs meow\n") == (
        "hmm: standard input, line 3: the model has no emission for 'meow' (word 2)"
    )
    assert "no tag set 'upos'" in failure("tag", "-m", DOGS, "--tagset", "upos", status=2)
    for line in (
        failure("tag", "--lexicon", write("latin", b"caf\xe9\tNOUN")),
        failure("explain", stdin=b"caf\xe9"),
    ):
        assert line.endswith("save it as UTF-8")  # neither has an --encoding to give
    assert "not the name of a text encoding" in hmm("tag", "--encoding", "hex", status=2).stderr


def test_endless_lines_and_paragraphs_are_refused(monkeypatch):
    monkeypatch.setattr(blocks, "MAX_CHARACTERS", 100)
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 20)
    assert "line 2: a line is limited" in failure("tag", "-m", DOGS, stdin="\n" + "Dogs " * 50)
    assert "paragraph is limited" in failure(
        "tag", "-m", DOGS, "--from", "paragraphs", stdin="Dogs\n" * 50
    )


@given(
    st.binary() | st.lists(st.sampled_from(SCRAPS), max_size=40).map("".join),
    st.sampled_from([None, None, "text", "paragraphs", "tokens", "vertical", "conllu"]),
    st.sampled_from([None, "inline", "conll", "conllu", "jsonl"]),
    st.booleans(),
    st.booleans(),
)
def test_no_bytes_crash_tagging(english, content, form, to, confidence, keep_tags):
    options = TagOptions(InputOptions(form), to, Wanted(confidence=confidence), keep_tags)
    pipeline = Pipeline(english, options)
    try:
        tasks = pipeline.tasks([InputFile(write("c", content), "c")], lambda _: None)
        results = [result for task in tasks for result in pipeline.run(task)]
    except HmmError as error:
        assert str(error).startswith("`keep_tags`")
    else:
        assert all(
            str(result.error).startswith(("c, line", "c: ")) for result in results if result.error
        )
        assert all(result.part.endswith((b"\n", b"\r")) for result in results if result.part)
