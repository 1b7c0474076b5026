"""Lemmas, and states that join several tag sets."""

import json

import pytest

from hmm_cli import Tagger, train
from tests.conftest import DOGS, conllu, failure, hmm, objects, output, write

ROWS = [
    ("Ponies", "N", "pony"), ("babies", "N", "baby"), ("ladies", "N", "lady"), ("cats", "N", "cat"),
    ("dogs", "N", "dog"), ("mice", "N", "mouse"), ("saw", "N", "saw"), ("saw", "V", "see"),
    ("hoped", "V", "hope"), ("walked", "V", "walk"), ("talked", "V", "talk"), ("bake", "V", "bake"),
]  # fmt: skip


@pytest.mark.parametrize(
    ("word", "tag", "lemma"),
    [
        ("mice", "N", "mouse"),
        ("MICE", "N", "mouse"),
        ("saw", "N", "saw"),
        ("saw", "V", "see"),
        ("rubies", "N", "ruby"),
        ("bats", "N", "bat"),
        ("stalked", "V", "stalk"),
        ("baked", "V", "bake"),  # the ending says `bak`, but the corpus has the lemma `bake`
    ],
)
def test_lemmas_are_looked_up_or_made_by_the_rule_of_like_words(word, tag, lemma):
    train([ROWS]).save("model.json")
    assert Tagger.load("model.json", lexicon={word: tag}).annotate([word])[0][0].lemma == lemma


@pytest.mark.parametrize(
    ("top", "row", "options"),
    [
        ("", "1\t{0}\t{2}\t{1}\t_\t_\t_\t_\t_\t_\n", []),
        ("Lemma,Word,POS\n", "{2},{0},{1}\n", []),
        ("", "{0}\t{1}\t{2}\n", []),
        ("", "{0}\t{1}\tx\t{2}\n", ["--tag-column", 2, "--lemma-column", 4]),
        ("", "{0}/{1}/{2} ", []),
    ],
)
def test_train_learns_them_wherever_the_corpus_has_them(top, row, options):
    hmm("train", *options, stdin=top + "".join(row.format(*each) for each in ROWS * 2))
    assert output("tag", "--lemmas", stdin="mice") == "mice/N/mouse\n"


def test_the_bundled_model_has_irregular_forms(english):
    (tokens,) = english.annotate("The mice wept, and the geese were flying over better houses.")
    assert (
        " ".join(token.lemma for token in tokens)
        == "the mouse weep , and the goose be fly over good house ."
    )


def test_lemmas_in_every_format():
    def tagged(*options, text="Mice wept"):
        return output("tag", "--lemmas", *options, stdin=text)

    assert tagged() == "Mice/NOUN/mouse wept/VERB/weep\n"
    assert tagged("--to", "conll") == "Mice\tNOUN\tmouse\nwept\tVERB\tweep\n\n"
    assert json.loads(tagged("--to", "jsonl"))["lemmas"] == ["mouse", "weep"]
    assert "1\tMice\tmouse\tNOUN" in output("tag", "--to", "conllu", stdin="Mice wept")
    assert "1\tmice\tmouse\tNOUN" in tagged(text=conllu(["1 mice _"]))
    assert "1\tmice\t_\tNOUN" in output("tag", stdin=conllu(["1 mice _"]))
    assert tagged(text="word,lemma\nmice,\n") == "word,lemma,tag\nmice,mouse,NOUN\n"
    assert (
        tagged(text="word,lemma\nmice,rat\n") == "word,lemma,tag,hmm_lemma\nmice,rat,NOUN,mouse\n"
    )
    assert "no lemmas" in failure("tag", "-m", DOGS, "--lemmas", stdin="Dogs", status=2)


@pytest.mark.parametrize(
    "entry", ["kine\tNOUN\tcow\n", "kine NOUN cow", "word,lemma,tag\nkine,cow,NOUN\n"]
)
def test_a_lexicon_may_give_a_lemma(entry):
    tagged = output("tag", "--lemmas", "--lexicon", write("lexicon", entry), stdin="Kine eat kine")
    assert tagged.count("ine/NOUN/cow") == 2


THREE = (
    "1\tDogs\tdog\tNOUN\tN|pl\tCase=Nom|Number=Plur\t_\t_\t_\t_\n"
    "2\tbark\tbark\tVERB\tV\t_\t_\t_\t_\t_\n\n"
)


def test_three_tag_sets_are_learnt_written_and_scored():
    hmm("train", "--tag-column", "upos,xpos,feats", stdin=THREE)
    assert output("tag", "--lemmas", stdin=conllu(["1 Dogs _", "2 bark _"])) == THREE
    assert objects("tag", "--to", "jsonl", "--tagset", "xpos", stdin="Dogs")[0]["tags"] == ["N|pl"]
    gold = THREE.replace("Nom", "Acc").replace("bark\tVERB", "woof\tVERB")
    scores = json.loads(output("eval", "--json", stdin=gold))
    assert (scores["accuracy"], scores["lemmas"]["accuracy"]) == (1, 0.5)
    assert {name: each["accuracy"] for name, each in scores["tagsets"].items()} == {
        "upos": 1,
        "xpos": 1,
        "feats": 0.5,
    }


def test_spelling_weights_are_shared_between_the_parts_of_states():
    """No `-ta` word is plural and no `ku-` word is dative, but the two clues combine."""
    forms = {
        "{}ta": "Case=Dat|Number=Sing",
        "ku{}": "Case=Nom|Number=Plur",
        "{}": "Case=Nom|Number=Sing",
    }
    stems = [a + "omi" + b + "e" for a in "bdfglmnprs" for b in "bdfglmnprs"]
    rows = [(form.format(stem), feats) for stem in stems for form, feats in forms.items()]
    rows += [(f"z{letter}z", "Case=Dat|Number=Plur") for letter in "abcdefghi"]
    corpus = "".join(f"1\t{word}\t_\tNOUN\t_\t{feats}\t_\t_\t_\t_\n\n" for word, feats in rows)
    hmm("train", "--tag-column", "upos,feats", stdin=corpus)

    def posterior(word, state):
        return (
            Tagger.load(lexicon={word: "NOUN"})
            .explain(word)
            .to_dict()["trellis"][0]
            .get(state, {"posterior": 0})["posterior"]
        )

    both = "NOUN|Case=Dat|Number=Plur"
    assert posterior("kuvomiveta", both) > 1.5 * max(
        posterior(w, both) for w in ("vomiveta", "kuvomive")
    )


def test_an_abbreviation_is_no_rule_for_other_words():
    months = [("Nov", "November"), ("Dec", "December"), ("Kim", "Kim")]
    tagger = train([[(word, "PROPN", lemma)] for word, lemma in months])
    assert [token.lemma for token in tagger.annotate(["Romanov", "Nov"])[0]] == [
        "Romanov",
        "November",
    ]
