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


def lemma_of(tagger, word):
    return tagger.annotate([word])[0][0].lemma


def test_rows_marked_as_typos_or_abbreviations_set_no_pattern():
    row = "1\t{}\t{}\tVERB\t_\t{}\t_\t_\t_\t_\n\n".format
    corpus = [row(stem + "ing", stem, "_") for stem in ("walk", "talk", "sing")]
    corpus += [row("wandering", "wonder", "Typo=Yes")]
    corpus += 2 * [row("recieve", "receive", "Typo=Yes"), row("decieve", "deceive", "Typo=Yes")]
    corpus += 2 * [row("appt", "appoint", "Abbr=Yes"), row("pt", "point", "Abbr=Yes")]
    hmm("train", stdin="".join(corpus))
    words = ["wandering", "recieve", "percieve", "appt", "adopt"]
    assert [lemma_of(Tagger.load(), word) for word in words] == [
        "wander",  # one typo does not make a rightly spelt word another
        "receive",
        "percieve",
        "appoint",
        "adopt",
    ]


def test_a_rule_that_one_word_shows_is_not_applied_to_others():
    rows = [("walking", "walk"), ("talking", "talk"), ("wandering", "wonder"), ("morgen", "morgan")]
    tagger = train([[(word, "X", lemma)] for word, lemma in rows])
    assert lemma_of(tagger, "meandering") == "meander"
    assert lemma_of(tagger, "jorgen") == "jorgen"


def test_a_lemma_must_be_able_to_make_the_word_again():
    rows = [("tapped", "tap"), ("shaped", "shape"), ("draped", "drape"), ("walked", "walk")]
    rows += [("talked", "talk"), ("slapped", "slap")]
    assert lemma_of(train([[(word, "V", lemma)] for word, lemma in rows]), "taped") == "tape"


def test_the_next_word_decides_between_two_lemmas():
    def clause(lemma, next_word):
        return [("it", "PRON", "it"), ("'s", "AUX", lemma), (next_word, "X", next_word)]

    corpus = 5 * [clause("be", "cold")] + 2 * [clause("have", "been")] + [clause("have", "eaten")]
    train(corpus).save("hmm-model.json")
    text = "it 's cold\nit 's Been\nit ’s been\nit 's eaten\nit 's\nbeen"
    tagged = objects("tag", "--from", "tokens", "--lemmas", "--to", "jsonl", stdin=text)
    # A pair that was seen once is not kept, and a sentence's last word has no next word.
    assert [each["lemmas"][1] for each in tagged[:5]] == ["be", "have", "have", "be", "be"]
    listed = Tagger.load(lexicon=write("lexicon", "'s\tAUX\tis\n"))
    assert listed.annotate(["it", "'s", "been"])[0][1].lemma == "is"


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("Romanov met Morgen and Becca", "Romanov meet Morgen and Becca"),
        ("She is wandering the streets", "she be wander the street"),
        ("He taped the nodes and cached the atlases", "he tape the node and cache the atlas"),
        ("They overfed the slimmest cats", "they overfeed the slim cat"),
        ("We shan't buy CDs", "we shall not buy CD"),
        ("She's been ill and he's got a car", "she have be ill and he have get a car"),
        ("It's taken the fish and it's happy", "it have take the fish and it be happy"),
    ],
)
def test_the_bundled_lemmas_are_words(english, text, lemmas):
    assert " ".join(token.lemma for token in english.annotate(text)[0]) == lemmas
