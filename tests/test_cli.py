"""`lexsem show`, `lookup`, `download` and `evaluate`."""

import json
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from conftest import FIXTURES, lexsem, missing, python

from spacy_lexsem import LexsemError

SENTENCE = "She sat on the bank of the river."
GLOSS = """
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("sense_tagger")
print(nlp("The river")[1]._.gloss)
"""


def command(*arguments, **options):
    return python("-m", "spacy_lexsem", *arguments, **options)


def test_without_glosses_show_describes_and_gloss_names_the_command(without_wordnet):
    shown = command("show", SENTENCE, env=without_wordnet)
    assert [line.split()[0] for line in shown.stdout.splitlines()] == ["sat", "bank", "river"]
    assert "bank.n.01" in shown.stdout and "a kind of slope" in shown.stdout
    assert "lexsem download" in shown.stderr
    assert "lexsem download wordnet" in python("-c", GLOSS, env=without_wordnet, ok=False).stderr


def test_onnx_runtime_s_telemetry_is_off(without_wordnet, tmp_path):
    """When on, it keeps a device id and a queue of events in the home folder."""
    plain = {name: without_wordnet[name] for name in ("HOME", "PATH", "NLTK_DATA")}
    assert "bank.n.01" in command("show", SENTENCE, env=plain).stdout
    assert not list(tmp_path.iterdir())


def test_download_from_a_folder_gives_glosses(data, without_wordnet):
    command("download", "wordnet", "--from", data / "nltk_data", env=without_wordnet, umask=0o002)
    assert "stream of water" in python("-c", GLOSS, env=without_wordnet).stdout
    assert "sloping land" in command("show", SENTENCE, env=without_wordnet).stdout


def test_download_from_a_server_is_checked(data, tmp_path):
    shutil.copy(data / "nltk_data" / "corpora" / "wordnet.zip", tmp_path / "good.zip")
    (tmp_path / "cut.zip").write_bytes((tmp_path / "good.zip").read_bytes()[:100_000])
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url, target = f"http://127.0.0.1:{server.server_port}", tmp_path / "nltk"
        try:
            for name, message in (("cut.zip", "checksum"), ("absent.zip", "--from")):
                with pytest.raises(LexsemError, match=message):
                    lexsem("download", "--from", f"{url}/{name}", "--to", target)
            assert not target.exists()
            lexsem("download", "--from", f"{url}/good.zip", "--to", target)
        finally:
            server.shutdown()
    assert (target / "corpora" / "wordnet.zip").read_bytes() == (tmp_path / "good.zip").read_bytes()


def test_show_reads_standard_input_and_passes_on_no_control_characters():
    shown = lexsem("show", "-", input="\x1b[31m [bold] She picked the book up and left.").stdout
    assert "picked ... up" in shown and "\x1b" not in shown


def test_an_error_is_one_line_of_plain_text():
    error = command("convert", "no\x1b[2Jfile", "-o", "out.spacy", ok=False).stderr
    assert error == "lexsem: no\\x1b[2Jfile does not exist.\n"


def test_lookup():
    assert lexsem("lookup", "geese").stdout.split()[:2] == ["goose%1:05:00::", "goose.n.01"]
    with pytest.raises(LexsemError, match="zorblat"):
        lexsem("lookup", "zorblat")


def evaluate(folder, gold, *options):
    lexsem("evaluate", gold, *options, "-fo", folder / "scores.json")
    return json.loads((folder / "scores.json").read_text())[str(gold)]


def test_precision_and_recall_differ_by_the_unanswered(tmp_path):
    key = "d000.s000.t001 give_up%2:42:00::\r\nd000.s000.t002 bank%1:14:00::\r\n"
    (tmp_path / "key").write_text("\ufeff" + key, "utf-8")
    scores = evaluate(tmp_path, FIXTURES / "tiny.data.xml", "--answers", tmp_path / "key")
    assert [scores["all"][name] for name in "nprf"] == pytest.approx([3, 1 / 2, 1 / 3, 2 / 5])
    assert (scores["VERB"]["f"], scores["NOUN"]["f"]) == (1, 0)


@pytest.mark.parametrize(("system", "f1"), [("bem", 79.0), ("esc", 80.7), ("glossbert", 76.9)])
def test_the_scorer_reproduces_published_figures(data, tmp_path, system, f1):
    answers = data / "senses" / "published-answers" / f"{system}-predictions.key.txt"
    if not answers.exists():
        missing("needs the answers that Maru and others (2022) collected, under LEXSEM_DATA")
    scores = evaluate(tmp_path, data / "senses" / "raganato2017" / "ALL", "--answers", answers)
    assert round(100 * scores["all"]["f"], 1) == f1


def test_the_first_sense_scores_as_published(data, tmp_path):
    scores = evaluate(tmp_path, data / "senses" / "raganato2017" / "ALL", "--method", "first_sense")
    sets = ["all", "senseval2", "senseval3", "semeval2007", "semeval2013", "semeval2015"]
    assert [round(100 * scores[name]["f"], 1) for name in sets] == [
        65.2,
        66.8,
        66.2,
        55.2,
        63.0,
        67.8,
    ]


def test_the_shipped_model_keeps_its_accuracy(data, tmp_path):
    gold = data / "senses" / "raganato2017" / "ALL"
    scores = evaluate(tmp_path, gold)
    assert scores["all"]["f"] >= 0.765
    assert 0 < scores["unseen senses"]["n"] < scores["all"]["n"]
    assert evaluate(tmp_path, gold, "--raw")["all"]["r"] >= 0.72
