"""`hmm get`, against a server on loopback that stands in for the treebanks' host."""

import errno
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from hmm_cli import Tagger, read_corpus, train
from hmm_cli.languages import catalogue, download, names
from hmm_cli.training.rare_states import within_limit
from tests.conftest import DOGS, TREEBANKS, failure, hmm, objects, output, pairs, spawn, write

SENTENCES = [
    "Der:der:DET:Case=Nom Hund:Hund:NOUN:Number=Sing bellt:bellen:VERB:_ .:.:PUNCT:_",
    "Die:der:DET:Case=Nom Hunde:Hund:NOUN:Number=Plur sehen:sehen:VERB:_ .:.:PUNCT:_",
]
TREEBANK = "".join(
    "".join(
        "{}\t{}\t{}\t{}\t_\t{}\t_\t_\t_\t_\n".format(number, *word.split(":"))
        for number, word in enumerate(sentence.split(), 1)
    )
    + "\n"
    for sentence in SENTENCES * 3
).encode()
BLOB_ID = download.blob_id(TREEBANK)
# Runs the command in a process of its own, with the catalogue that is named first.
WITH_CATALOGUE = (
    "import sys, pathlib; from hmm_cli import cli; from hmm_cli.languages import catalogue\n"
    "catalogue.CATALOGUE = pathlib.Path(sys.argv.pop(1)); cli.main()"
)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        with suppress(ConnectionError):
            self.server.answer(self)

    def send(self, body, length=None):
        self.send_response(200)
        if length:
            self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def whole(request):
    request.send(TREEBANK, len(TREEBANK))


def endless(request):
    request.send(b"")
    while True:
        request.wfile.write(b"#" * 10_000)


def dripping(request):
    request.send(b"")
    while True:
        request.wfile.write(b"#")
        time.sleep(0.05)


def stalled(request):
    request.send(TREEBANK[:50], len(TREEBANK))
    request.server.finished.wait()


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answer, server.asked, server.finished = whole, [], threading.Event()
        monkeypatch.setenv("HMM_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.finished.set()
        server.shutdown()


@pytest.fixture
def tiny(server, monkeypatch):
    """The server, with a catalogue in which both of German's files are the tiny treebank."""
    text = catalogue.CATALOGUE.read_text()
    for blob_id in catalogue.find("german").blob_ids.values():
        text = text.replace(blob_id, BLOB_ID)
    monkeypatch.setattr(catalogue, "CATALOGUE", Path(write("catalogue.tsv", text)).resolve())
    catalogue.languages.cache_clear()
    yield server
    catalogue.languages.cache_clear()


def installed():
    return {path.name: path.read_bytes() for path in names.home().iterdir()}


def get_in_a_process(*arguments):
    command = [sys.executable, "-c", WITH_CATALOGUE, "catalogue.tsv", "get", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def test_a_blob_id_is_what_git_gives():
    assert download.blob_id(b"hello\n") == "ce013625030ba8dba906f756967f9e9ca394464a"


def test_the_list_shows_what_is_installed(tiny):
    def german():
        (line,) = [line for line in output("get").splitlines() if line.startswith("german")]
        return " ".join(line.split())

    assert german() == "german de 263,777 CC BY-SA 4.0"
    assert not tiny.asked
    hmm("get", "de")
    assert german() == "german de 263,777 CC BY-SA 4.0 yes"


def test_get_installs_a_model_that_remembers_its_treebank(tiny):
    report = output("get", "German")
    commit = catalogue.find("de").commit
    assert tiny.asked == [
        f"/UD_German-GSD/{commit}/de_gsd-ud-{part}.conllu" for part in ("train", "test")
    ]
    assert list(installed()) == ["german.json"]
    for shown in (report, output("show", "-m", "de")):
        assert "Treebank: UD_German-GSD, release 2.16" in shown
        assert "https://github.com/UniversalDependencies/UD_German-GSD" in shown
        assert "Licence: CC BY-SA 4.0\n" in shown
        assert "tags 100.00%, features 100.00%, lemmas 100.00%" in shown
    origin = json.loads(output("show", "-m", "de", "--to", "json"))["origin"]
    assert origin["accuracy"] == {"feats": 1, "lemmas": 1, "upos": 1}


def test_a_second_get_does_nothing_unless_forced(tiny):
    hmm("get", "german", "de")
    assert "--force" in hmm("get", "german").stderr
    assert len(tiny.asked) == 2
    hmm("get", "german", "--force")
    assert len(tiny.asked) == 4


def test_a_language_is_named_wherever_a_model_is(tiny):
    hmm("get", "german")
    os.mkdir("german")  # a folder of texts does not hide it
    tagged = "Der/DET Hund/NOUN\n"
    for name in ("german", "de", "GERMAN", "De"):
        assert output("tag", "-m", name, stdin="Der Hund") == tagged
        assert Tagger.load(name).tag(["Hund"]) == [("Hund", "NOUN")]
    assert output("tag", stdin="Der Hund", HMM_MODEL="de") == tagged
    assert output("explain", "-m", "de", "Der Hund").startswith("Model: german, installed in")
    assert output("tag", "-m", "EN", stdin="Dogs bark") == "Dogs/NOUN bark/VERB\n"
    write("de", DOGS.read_bytes())
    assert output("tag", "-m", "de", stdin="Dogs bark") == "Dogs/Noun bark/Verb\n"
    assert len(tiny.asked) == 2


def test_a_model_built_on_a_language_keeps_its_licence_but_not_its_scores(tiny):
    hmm("get", "german")
    before = installed()
    hmm("train", "--base", "de", "-m", "mine.json", stdin="Die/DET Katze/NOUN\n")
    shown = output("show", "-m", "mine.json")
    assert "Licence: CC BY-SA 4.0" in shown and "Accuracy" not in shown
    assert "name it with -m" in failure("train", stdin="Die/DET Katze/NOUN\n", HMM_MODEL="de")
    assert installed() == before


def test_names_that_find_no_model():
    assert failure("tag", "-m", "FR").endswith("not installed. To install it, run: hmm get french")
    assert "Did you mean 'german'?" in failure("tag", "-m", "germn")
    assert "Did you mean 'german'?" in failure("get", "germn", status=2)
    assert "Did you mean" not in failure("tag", "-m", "german.json")
    assert "comes with hmm" in hmm("get", "English").stderr
    with pytest.raises(FileNotFoundError, match="hmm get ancient-greek"):
        Tagger.load("Ancient Greek")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda request: request.send_error(403), "403 Forbidden. It may be limiting"),
        (lambda request: request.send_error(429), "429 Too Many Requests. It may be limiting"),
        (lambda request: request.send_error(404), "404 Not Found. You can"),
        (lambda request: request.send(TREEBANK[:50], len(TREEBANK)), "cut off after 50 of"),
        (lambda request: request.send(TREEBANK[:50]), "cut off or altered"),
        (lambda request: request.send(TREEBANK.replace(b"DET", b"ADJ")), "cut off or altered"),
        (lambda request: request.send(b"\n<!doctype html>Sign in"), "a web page"),
        (lambda request: request.wfile.write(b"nonsense\r\n"), "the connection failed"),
        (lambda request: request.server.finished.wait(), "did not answer"),
        (stalled, "did not answer"),
        (endless, "over 1,000,000 bytes"),
        (dripping, "too slowly"),
    ],
)
def test_a_bad_reply_leaves_the_earlier_model_whole(tiny, monkeypatch, answer, cause):
    hmm("get", "german")
    before = installed()
    monkeypatch.setattr(download, "TIMEOUT", 1)
    monkeypatch.setattr(download, "MAX_BYTES", 1_000_000)
    tiny.answer = answer
    message = failure("get", "german", "--force")
    assert cause in message
    assert catalogue.find("de").file("train").address in message
    assert message.endswith("train de_gsd-ud-train.conllu --tag-column upos,feats -m german.json")
    assert installed() == before


def test_no_network(tiny):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        mirror = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert "the connection failed" in failure("get", "german", HMM_MIRROR=mirror)
    assert "the connection failed" in failure("get", "german", HMM_MIRROR="nonsense")
    assert not installed()


def test_one_failure_does_not_stop_the_other_languages(tiny):
    assert "fr_gsd-ud-train" in hmm("get", "french", "german", status=1).stderr
    assert list(installed()) == ["german.json"]


@pytest.mark.parametrize("step", ["pathlib.Path.open", "os.fsync"])
def test_a_full_disk(tiny, monkeypatch, step):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    hmm("get", "german")
    before = installed()
    with monkeypatch.context() as patch:
        patch.setattr(step, full)
        assert "No space left on device" in failure("get", "german", "--force")
    assert installed() == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_download_leaves_nothing(tiny, number):
    tiny.answer = stalled
    with get_in_a_process("german") as child:
        while not tiny.asked and child.poll() is None:
            time.sleep(0.01)
        child.send_signal(number)
        assert child.communicate() == (b"", b"")
    assert child.returncode in (130, -signal.SIGTERM)
    assert not installed()


def test_two_gets_at_once(tiny):
    together = threading.Barrier(2, timeout=60)
    tiny.answer = lambda request: (together.wait(), whole(request))
    for child in [get_in_a_process("german"), get_in_a_process("german")]:
        assert child.communicate()[1] == b"" and child.returncode == 0
    assert list(installed()) == ["german.json"]
    assert Tagger.load("german").tag(["Hund"]) == [("Hund", "NOUN")]


@pytest.mark.skipif(not TREEBANKS, reason="$HMM_TREEBANKS does not name a folder of treebanks")
def test_a_real_treebank_with_a_non_commercial_licence(server):
    server.answer = lambda request: request.send((TREEBANKS / Path(request.path).name).read_bytes())
    assert "non-commercial" in output("get", "turkish")
    assert Tagger.load("tr").model.origin.accuracy["upos"] > 0.92


def test_features_reach_csv_jsonl_and_tokens(tiny):
    hmm("get", "german")
    text = "Die Hunde sehen."
    hmm("tag", "-m", "de", "-o", "tagged.csv", stdin=text)
    rows = Path("tagged.csv").read_text("utf-8-sig").splitlines()
    assert rows[0] == "file,line,sentence,word,lemma,tag,feats"
    assert rows[2] == "standard input,1,1,Hunde,Hund,NOUN,Number=Plur"
    assert pairs("tagged.csv")[0][1] == ("Hunde", "NOUN")
    (sentence,) = objects("tag", "-m", "de", "--to", "jsonl", stdin=text)
    assert sentence["feats"] == ["Case=Nom", "Number=Plur", "_", "_"]
    token = Tagger.load("de", tagset="upos").annotate(text)[0][1]
    assert token.tags == {"upos": "NOUN", "feats": "Number=Plur"}
    assert token[:4] == ("Hunde", "NOUN", "Hund", (4, 9)) and len(token) == 5


def test_the_rarest_states_are_merged_into_the_nearest():
    states = ["NOUN|Case=Nom"] * 4 + ["NOUN|Case=Dat|Number=Plur"] * 3 + ["VERB|_"]
    states += ["NOUN|Case=Dat|Gender=Fem|Number=Plur", "NOUN|Case=Acc"]
    rows = (f"1\tw\t_\t{s[:4]}\t_\t{s[5:]}\t_\t_\t_\t_\n\n" for s in states)
    corpus = read_corpus(write("a.conllu", "".join(rows)), tag_column="upos,feats")
    merged = within_limit(corpus, limit=3)
    assert merged.tag_counts() == {"NOUN|Case=Nom": 5, "NOUN|Case=Dat|Number=Plur": 4, "VERB|_": 1}
    assert "That changed 2 words" in merged.notes[-1]


def test_a_corpus_of_too_many_joined_states_trains():
    rows = (f"1\tw{n % 7}\t_\tNOUN\t_\tA={n % 60}|B={n // 60}\t_\t_\t_\t_\n\n" for n in range(3100))
    path = write("a.conllu", "".join(rows))
    corpus = read_corpus(path, format="conllu", tag_column="upos,feats")
    assert train(corpus).model.states.count == 3000


GERMAN = "Der Hund läuft schnell durch den Garten und bellt die Katze an.\n"
ENGLISH = "The dog runs through the garden and barks at the cat.\n"


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("a.txt", GERMAN * 20, []),
        ("a.txt", "我们在北京大学学习中文。" * 40, []),
        ("a.csv", "id,text\n" + f"1,{GERMAN}" * 20, ["--text-column", "text"]),
        ("a.conll", (GERMAN.replace(" ", "\n") + "\n") * 20, ["--least-sure", "1"]),
    ],
)
def test_another_language_is_not_tagged_unless_english_is_named(name, text, options):
    write(name, text)
    message = failure("tag", name, "-o", "out.txt", *options)
    assert "does not look like English" in message
    assert "hmm get" in message and "-m english" in message
    assert not Path("out.txt").exists()
    assert "another language" not in hmm("tag", name, "-m", "english", *options).stderr


def test_a_folder_names_its_foreign_file_and_does_the_rest():
    os.mkdir("texts")
    write("texts/a.txt", GERMAN * 30)
    write("texts/b.txt", ENGLISH * 30)
    result = hmm("tag", "texts", status=1)
    assert "a.txt does not look like English" in result.stderr
    assert result.stdout.count("dog/NOUN") == 30 and "Hund" not in result.stdout


def test_a_pipe_is_judged_as_its_lines_arrive():
    with spawn("tag") as child:
        for _ in range(30):
            child.stdin.write(GERMAN.encode())
            child.stdin.flush()
            if not child.stdout.readline():
                break
        assert b"does not look like English" in child.stderr.read()
    assert child.returncode == 1


def test_a_short_foreign_input_is_tagged_with_a_note():
    result = hmm("tag", stdin="Der Hund bellt.")
    assert result.stdout.startswith("Der/")
    assert "may be in another language" in result.stderr and "hmm get" in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        "Kim photobombed us.",
        "Xiomara Quezada Ybarra 1984\nOluwaseun van Adeyemi 1990\n" * 200,
        "xiomara quezada\noluwaseun adeyemi\n" * 200,
        "@qzx_77 omg cant wait to see you at the gig tmrw lmaoo #blessedaf im sooo hypeddd\n" * 50,
        "For who would beare the whips and scornes of time, that patient merit takes\n" * 50,
    ],
)
def test_unusual_english_passes_in_silence(text):
    assert hmm("tag", "--from", "text", stdin=text).stderr == ""
