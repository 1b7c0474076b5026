"""Saving, finding and validating models."""

import copy
import json
import os
import shutil
from functools import cache
from pathlib import Path
from typing import Annotated, NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmm_cli import HmmError, Tagger, train
from hmm_cli.model.field_rules import COUNT, POSITIVE, required
from hmm_cli.store.fields import Fields
from hmm_cli.store.file import BUNDLED, dumps
from hmm_cli.store.migration import STEPS
from hmm_cli.store.records import read_record, record_json
from hmm_cli.store.schema import VERSION
from tests.conftest import DOGS, SAMPLE, counts, failure, hmm, output, pairs, saved, spawn, write

RELEASED = Path(__file__).with_name("released")


@cache
def documents():
    corpus = pairs(SAMPLE)[:6]
    corpus = [[(word, tag, word.lower()) for word, tag in sentence] for sentence in corpus]
    trained = map(saved, [train(corpus, thorough=True), train(corpus, textbook=True)])
    old = (json.loads(path.read_bytes()) for path in sorted(RELEASED.glob("1-*.json")))
    return [json.loads(DOGS.read_text()), *trained, *old]


def edited(document, path, value):
    document = place = copy.deepcopy(document)
    for key in path[:-1]:
        place = place[key]
    if value is ...:
        del place[path[-1]]
    else:
        place[path[-1]] = value
    return write("model.json", json.dumps(document))


def test_the_same_corpus_gives_the_same_bytes():
    for seed in "12":
        spawn("train", SAMPLE, "-m", seed, env=os.environ | {"PYTHONHASHSEED": seed}).communicate()
    assert Path("1").read_bytes() == Path("2").read_bytes()
    assert '\n"bark":"NOUN 2 VERB 3",\n' in Path("1").read_text(encoding="utf-8")


def test_a_saved_model_scores_as_it_did_before_saving():
    tagger = train(pairs(SAMPLE))
    tagger.save("model.json")
    text = "Zorblat can't book the light flights."
    assert Tagger.load("model.json").explain(text).to_dict() == tagger.explain(text).to_dict()


@pytest.mark.parametrize("path", sorted(RELEASED.glob("?-*.json")), ids=lambda path: path.stem)
def test_models_of_released_formats_open_whole(path):
    tagger = Tagger.load(path)
    old, new = json.loads(path.read_bytes()), saved(tagger)
    if old["version"] >= 2:
        old["version"] = VERSION
        assert old.pop("settings").items() <= new.pop("settings").items()
        assert new == old
    else:
        assert (new["states"], counts(tagger, "words")) == (old["states"], old["words"])
        rules = old["habits"] | {"multiwords": old["multiwords"]}
        assert new["tokenising"] == {name: rule for name, rule in rules.items() if rule}
        assert counts(tagger, "after") == old.get("after", {})
        assert counts(tagger, "before") == old.get("before", {})
    shown = tagger.explain("Zorblat's dogs don't bark.")
    assert shown.words == ["Zorblat", "'s", "dogs", "do", "n't", "bark", "."]
    assert shown.tags == ["PROPN", "PART", "NOUN", "AUX", "PART", "VERB", "PUNCT"]
    expected = {"1-lexicalised": -3.9264, "1-textbook": -13.9890}
    expected |= {"2-lexicalised": -1.9104, "2-textbook": -8.003}
    expected |= {"3-lexicalised": -4.2237, "3-textbook": -8.003}
    assert shown.log_prob == pytest.approx(expected[path.stem], abs=1e-4)


def test_a_released_segmenter_cuts_as_it_did():
    tagger = Tagger.load(RELEASED / "segmenter-3.json")
    assert saved(tagger) == json.loads((RELEASED / "segmenter-3.json").read_bytes()) | {
        "version": VERSION
    }
    assert tagger.tokenise("你们在上海学习历史。学生喜欢老师") == [
        ["你们", "在", "上海", "学习", "历史", "。"],
        ["学生", "喜欢", "老师"],
    ]


def test_which_model_is_used():
    def used(*options, **variables):
        return output("explain", "Dogs", *options, **variables).split("\n")[0]

    assert used() == "Model: the bundled English model"
    hmm("train", SAMPLE)
    assert used() == "Model: hmm-model.json"
    hmm("train", SAMPLE, HMM_MODEL="named.json")
    assert used(HMM_MODEL="named.json") == "Model: named.json"
    shutil.copy(DOGS, "dogs.json")
    assert used("-m", "dogs.json", HMM_MODEL="named.json") == "Model: dogs.json"
    assert "gone.json" in failure("tag", HMM_MODEL="gone.json")


@pytest.mark.parametrize("precious", [SAMPLE, DOGS])
def test_train_replaces_only_trained_models(precious):
    shutil.copy(precious, "target")
    assert "--force" in failure("train", SAMPLE, "-o", "target")
    assert Path("target").read_bytes() == precious.read_bytes()
    hmm("train", SAMPLE, "-o", "target", "--force")
    hmm("train", SAMPLE, "-o", "target", "--textbook")
    assert Tagger.load("target").model.kind == "textbook"


def test_train_refuses_places_where_a_model_cannot_go():
    assert "bundled" in failure("train", SAMPLE, "-m", BUNDLED, "--force")
    assert "no folder" in failure("train", SAMPLE, "-m", "nowhere/model.json")
    assert "not an ordinary file" in failure("train", SAMPLE, "-m", ".", "--force")


@pytest.mark.parametrize(
    ("fault", "status"), [(KeyboardInterrupt(), 130), (OSError(28, "No space left"), 1)]
)
def test_a_failed_save_leaves_the_old_model_whole(monkeypatch, fault, status):
    hmm("train", SAMPLE, "--textbook")
    before = Path("hmm-model.json").read_bytes()

    def fail(_):
        raise fault

    monkeypatch.setattr(os, "fsync", fail)
    hmm("train", SAMPLE, status=status)
    assert os.listdir() == ["hmm-model.json"]
    assert Path("hmm-model.json").read_bytes() == before


@pytest.mark.parametrize(
    ("which", "path", "value", "message"),
    [
        (0, ["start", "Noun"], -0.1, "start.Noun must be a probability"),
        (0, ["emissions", "Verb", "bark"], 1.5, "emissions.Verb.bark must be a probability"),
        (0, ["transitions", "Noun", "Verb"], float("nan"), "transitions.Noun.Verb must be"),
        (0, ["start", "Noun"], "0.6", 'not "0.6"'),
        (0, ["start", "Noun"], True, "not true"),
        (0, ["transitions", "Noun", "verb"], 0.1, "transitions.Noun names 'verb'"),
        (0, ["transitions", "Noun"], [0.1, 0.9], "transitions.Noun must be an object"),
        (0, ["ends"], {"Noun": 1}, "has no field called 'ends'"),
        (0, ["start"], ..., "no field 'start'"),
        (1, ["version"], 4, "format version 4"),
        (1, ["tokenising", "segmenter"], "i2:AAE=", "tokenising.segmenter is damaged"),
        (1, ["tokenising", "sentence_ends"], {"x": "1"}, "sentence_ends.x must be a weight"),
        (1, ["words", "bark"], "VERB -1", "words.bark must be states and their counts"),
        (1, ["words", "bark"], "VERB 1 GERUND 1", 'not "VERB 1 GERUND 1"'),
        (1, ["words", "bark"], "VERB", "words.bark must be"),
        (3, ["words", "bark", "NOUN|NN"], -1, "words.bark.'NOUN|NN' must be a count"),
        (3, ["words", "bark", "NOUN|NN"], True, "words.bark.'NOUN|NN' must be a count"),
        (3, ["after", "bark", "GERUND"], {}, "after.bark names 'GERUND'"),
        (1, ["after", "names 2"], "GERUND\t", "after.names 2 names 'GERUND'"),
        (1, ["after", "counts"], "u1:AQ==", "after.ids 1 is damaged"),
        (1, ["before", "counts"], "u1:AQ=", "before.counts is damaged"),
        (1, ["spelling", "parts"], "NOUN\t", "spelling.part is damaged"),
        (1, ["sentence", "table"], "u1:AQID", "sentence.table is damaged"),
        (1, ["lemmas", "names 3"], "s\tt\t", "lemmas.names 3 is damaged"),
        (0, ["start", "Noun"], "4/3", 'such as 0.8 or "1/3", not "4/3"'),
        (0, ["start", "Noun"], "1/0", 'not "1/0"'),
        (1, ["settings", "backoff"], ..., "settings has no field 'backoff'"),
        (2, ["settings", "add_k"], -1, "settings.add_k must be"),
    ],
)
def test_errors_name_the_field(which, path, value, message):
    line = failure("tag", "-m", edited(documents()[which], path, value))
    assert line.startswith("hmm: model.json: ")
    assert message in line


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"start":\n {"Noun": .6}}', "line 2, column 11: this is not valid JSON"),
        ('{"start": {"Noun": .8}}', "write 0.8, not .8"),
        ('{"start": {"Noun": 1/3}}', 'quotation marks, as in "1/3"'),
        (DOGS.read_text()[:200], "not valid JSON"),
        ("[" * 200_000, "nested too deeply"),
        ('{"start": {"Noun": 0.6, "Noun": 0.4}}', "'Noun' is given twice"),
        ("[]", "must be a JSON object"),
        ("9" * 5000, "too many digits"),
        (b"\x80\x04\x95", "not UTF-8"),
    ],
    ids=lambda value: str(value[:12]),
)
def test_broken_json_gets_one_line(content, message):
    assert message in failure("tag", "-m", write("model.json", content))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_model_saved_by_notepad_opens(encoding):
    model = write("model.json", DOGS.read_text().replace("\n", "\r\n").encode(encoding))
    assert output("tag", "-m", model, stdin="Dogs bark") == "Dogs/Noun bark/Verb\n"


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["", "NOUN", "\ud800"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["", "NOUN", "x"]), inner),
    max_leaves=4,
)


@given(st.data())
def test_no_edit_to_a_model_causes_a_crash(data):
    document = place = data.draw(st.sampled_from(documents()))
    path = []
    while isinstance(place, dict) and place and (not path or data.draw(st.booleans())):
        path.append(data.draw(st.sampled_from(sorted(place))))
        place = place[path[-1]]
    try:
        tagger = Tagger.load(edited(document, path, data.draw(JSON | st.just(...))))
        assert tagger.explain("Dogs bark at the night", steps=True).to_markdown()
    except HmmError as error:
        assert "\n" not in str(error)


@given(st.data())
def test_no_damage_to_a_files_bytes_causes_a_crash(data):
    """Letters and digits are swapped for others, so that most of the files are still JSON."""
    content = bytearray(dumps(data.draw(st.sampled_from(documents()))))
    inside_values = [i for i, byte in enumerate(content) if chr(byte).isalnum()]
    for index in data.draw(st.lists(st.sampled_from(inside_values), min_size=1, max_size=3)):
        content[index] = data.draw(st.sampled_from(b"0123456789AZaz/ \xff"))
    try:
        assert Tagger.load(write("model.json", bytes(content))).annotate("Dogs bark. Zed ran!")
    except HmmError as error:
        assert "\n" not in str(error)


def test_a_new_setting_is_declared_in_one_place():
    class Newer(NamedTuple):
        backoff: Annotated[float, required(POSITIVE)] = 5
        boldness: Annotated[int, COUNT] = 3

    assert read_record(Newer, Fields({"backoff": 2})) == Newer(2, 3)
    assert read_record(Newer, Fields(record_json(Newer(boldness=7)))) == Newer(5, 7)
    with pytest.raises(HmmError, match="boldness must be a count"):
        read_record(Newer, Fields({"backoff": 2, "boldness": 0}))


def test_there_is_a_migration_for_every_released_format():
    assert len(STEPS) == VERSION - 1
