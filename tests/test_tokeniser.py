"""Cutting raw text."""

import textwrap
from itertools import accumulate, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmm_cli import Tagger, train
from hmm_cli.formats import blocks
from hmm_cli.tokenise.spaces import GAPS, split_at_spaces
from tests.conftest import DOGS, SAMPLE, conllu, hmm, objects, output, pairs, write


def cut(tagger, text):
    return " // ".join(" ".join(words) for words in tagger.tokenise(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I don’t know.", "I do n’t know ."),
        ("Zorblat's dog shouldn't've", "Zorblat 's dog should n't 've"),
        (
            "Mr. Lee left the U.S. in May. He paid $3.50.",
            "Mr. Lee left the U.S. in May . // He paid $ 3.50 .",
        ),
        ("We left the U.S. The end.", "We left the U.S. // The end ."),
        ("J. Smith sat. It was I. So?", "J. Smith sat . // It was I . // So ?"),
        ('"Stop!" he said. (Why?) Go.', '" Stop ! " he said . // ( Why ? ) // Go .'),
        ("See http://example.org/a?b=1.", "See http://example.org/a?b=1 ."),
        (
            "(www.example.org/a_(b)), <a.b@example.org>",
            "( www.example.org/a_(b) ) , < a.b@example.org >",
        ),
        ("a well-known e-mail", "a well - known e-mail"),
        ("1,000.50 at 10:30... #win @kim", "1,000.50 at 10:30 ... #win @kim"),
        ("ok👍🏽👩\u200d👧🇬🇧🇫🇷", "ok 👍🏽 👩\u200d👧 🇬🇧 🇫🇷"),
        ("cafe\u0301!", "cafe\u0301 !"),
        ("नमस्ते। ठीक", "नमस्ते । // ठीक"),
        ("a\u2028b\xa0c\ufeffd\ne\ff\x85g", "a // b c d // e // f // g"),
        ("Prof. Marsh met Capt. Reed on Mt. Blanc.", "Prof. Marsh met Capt. Reed on Mt. Blanc ."),
        (
            "Lee et al. (2019), pp. 12-14, has approx. 40.",
            "Lee et al. ( 2019 ) , pp. 12-14 , has approx. 40 .",
        ),
        ("See Fig. 2 and No. 12. No. We can't.", "See Fig. 2 and No. 12 . // No . // We ca n't ."),
        ("She left at 5 p.m. Nobody saw her.", "She left at 5 p.m. // Nobody saw her ."),
        ("It was late.We went to example.com.", "It was late . // We went to example.com ."),
        ("in 1820.[4] It is old.² It grew.", "in 1820 . [ 4 ] // It is old . ² // It grew ."),
        ("1. Open the lid. 2. Pour 3. Stop.", "1 . Open the lid . // 2 . Pour 3 . // Stop ."),
        ("Well . . . maybe not.", "Well . . . maybe not ."),
        ("a\u200bb \u200e c \u200ed", "a b c d"),
        ("don´t donʼt 🙂\u200d↔\ufe0f", "do n´t do nʼt 🙂\u200d↔\ufe0f"),
        ("@969bob @_bob B204K 5pm", "@969bob @_bob B204K 5 pm"),
        ("C++, C# or item#3: 9x13 9f8e7d6g", "C++ , C# or item # 3 : 9x13 9f8e7d6g"),
        ("shes sure travelers and bakers isnt", "she s sure travelers and bakers is nt"),
    ],
)
def test_english(english, text, expected):
    assert cut(english, text) == expected


NOVEL = (
    "It was a long time since anyone had come up the road, and the dog had given up barking at "
    "the carts that went by on their way to market. Mr. Lee did not mind. He had his books, and "
    "he read them in the garden until it was too dark to see the page."
)


@pytest.mark.parametrize("block_bytes", [40, blocks.BLOCK_BYTES])
def test_a_hard_wrapped_file_has_its_sentences_joined(block_bytes, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", block_bytes)
    text = f"Chapter One\n{textwrap.fill(NOVEL, 50)}\n\n" * 3
    result = hmm("tag", write("novel.txt", text))
    assert "hard-wrapped" in result.stderr
    assert result.stdout.split() == output("tag", stdin=f"Chapter One\n{NOVEL}\n" * 3).split()
    assert [bool(line) for line in result.stdout.split("\n")] == [
        bool(line) for line in text.split("\n")
    ]
    assert len(objects("tag", "novel.txt", "--to", "jsonl")) == 12
    assert len(objects("tag", "novel.txt", "--to", "jsonl", "--from", "text")) > 20


def test_a_file_with_a_sentence_on_each_line_is_not_wrapped():
    lines = [" ".join(word for word, _ in sentence) for sentence in pairs(SAMPLE)]
    for text in (lines, [line.lower().rstrip(" .?!") for line in lines]):
        assert hmm("tag", write("lines.txt", "\n".join(text))).stderr == ""


def test_contractions_come_from_the_corpus():
    french = conllu(
        ["1 l' DET _ SpaceAfter=No", "2 eau NOUN", "3-4 du", "3 de ADP", "4 le DET", "5 lac NOUN"]
    )
    hmm("train", stdin=french)
    assert cut(Tagger.load(), "Du vin, l’île don't") == "De le vin , l’ île don't"
    (sentence,) = objects("tag", "--to", "jsonl", stdin="l'eau du lac")
    assert sentence["spans"] == [[0, 2], [2, 5], [6, 8], [6, 8], [9, 12]]
    assert "\n3-4\tdu\t" in output("tag", "--to", "conllu", stdin="l'eau du lac")


def test_a_corpus_without_spacing_marks_still_teaches_clitics_and_abbreviations():
    tagger = train(pairs(SAMPLE))
    assert cut(tagger, "Mr. Zorblat's dog didn't.") == "Mr. Zorblat 's dog did n't ."


def test_words_with_spaces_are_found_if_the_corpus_has_them():
    tagger = train([[("học sinh", "NOUN"), ("học", "VERB")]])
    assert tagger.tokenise("(Học sinh) học") == [["(", "Học sinh", ")", "học"]]


def test_a_hand_written_model_gets_the_general_rules():
    assert cut(Tagger.load(DOGS), "It's well-known, no?") == "It's well-known , no ?"


PIECES = [*"aA1 .'’-/@#:İßé\u0301\u200d👍()\n", "n't", "'s", "cannot", "http://", "www.", "Mr."]


@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_no_character_is_lost_or_invented(english, text):
    words = [word for sentence in english.tokenise(text) for word in sentence]
    assert all(words)
    assert "".join(words) == "".join(c for c in text if c not in GAPS)


@pytest.mark.parametrize("unit", ["a", "a.", "a-", "'s", "@", "a@", "1,", "/", "www.", "\u0301"])
def test_a_very_long_token_loses_nothing(english, unit):
    text = unit * 5000 + "/@"
    (tagged,) = english.tag_text(text)
    assert "".join(word for word, _ in tagged) == text


@given(st.lists(st.sampled_from(["a", "é", " ", "\n", "\ud800", "abcdefg", "h" * 8, "\t"])))
def test_spotting_repeats_changes_no_word(pieces):
    text = "".join(pieces)
    lines = [list(filter(None, line.split(" "))) for line in text.split("\n")]
    sentences, line_bounds = split_at_spaces(text)
    assert list(sentences.split(sentences.words())) == list(filter(None, lines))
    assert line_bounds.tolist() == [0, *accumulate(map(len, lines))]


def test_words_that_share_their_first_eight_bytes_are_not_taken_for_repeats():
    """In a short text the hash table is small, so some of these pairs must share a slot."""
    for ending in map("".join, product("abcdefgh", repeat=2)):
        words = ["interest", "interest" + ending]
        assert split_at_spaces(" ".join(words))[0].words() == words
