"""`lexsem convert`, on each format, on files as people save them, and on bad ones."""

import csv
import gzip
import json
import zipfile
from io import StringIO

import pytest
from conftest import FIXTURES, lexsem, missing
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_lexsem import LexsemError
from spacy_lexsem.annotations.senses import is_from_dictionary, read_tags

LABELS = (FIXTURES / "labels.csv").read_text("utf-8")
EXPECTED = [
    [("canoe", "canoe%1:06:00::"), ("bank", "bank%1:17:01::")],
    [("bank", "bank%1:14:00::")],
    [("looked up", "look_up%2:32:00::")],
    [("hot dog", "hot_dog%1:13:02::")],
    [],
]


def convert(folder, *arguments):
    lexsem("convert", *arguments, "-fo", folder / "out.spacy")
    return list(DocBin().from_disk(folder / "out.spacy").get_docs(Vocab()))


def labels(doc):
    return [(" ".join(doc[i].text for i in t.extent.tokens), *t.keys) for t in read_tags(doc)]


def rewritten(delimiter):
    output = StringIO()
    csv.writer(output, delimiter=delimiter).writerows(csv.reader(StringIO(LABELS)))
    return output.getvalue()


def test_semcor(tmp_path):
    [doc] = convert(tmp_path, FIXTURES / "semcor.xml")
    assert [s.text for s in doc.sents] == [
        '"Ms. Potter had picked it up".',
        "Enormous hot dogs blorp daily.",
    ]
    assert labels(doc) == [
        ("picked up", "pick_up%2:38:01::"),
        ("Enormous", "enormous%5:00:00:large:00"),
        ("hot dogs", "hot_dog%1:13:01::", "hot_dog%1:13:02::"),
    ]
    assert [span.text for span in doc.spans["senseless"]] == ["Ms.", "Potter", "had", "it"]


def test_what_is_left_out_is_counted(tmp_path):
    result = lexsem("convert", FIXTURES / "semcor.xml", "-o", tmp_path / "out.spacy")
    assert "1 labels left out" in result.stderr


def test_unified(tmp_path):
    [doc] = convert(tmp_path, FIXTURES / "tiny.data.xml")
    assert labels(doc)[1] == ("gave up", "give_up%2:41:00::", "give_up%2:42:00::")
    assert (doc[1].lemma_, doc[1].pos_, read_tags(doc)[0].id) == ("goose", "NOUN", "d000.s000.t000")


def test_gloss_corpus_compressed_in_an_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr(
            "merged/verb.xml.gz", gzip.compress((FIXTURES / "glosses.xml").read_bytes())
        )
        archive.writestr("README", "Not a corpus")
    definition, example = convert(tmp_path, tmp_path / "all.zip")
    assert definition.text == "Feed enormous geese."
    assert labels(definition)[0] == ("enormous", "enormous%5:00:00:large:00")
    assert labels(example) == [("Look up", "look_up%2:32:00::")]
    assert (is_from_dictionary(definition), is_from_dictionary(example)) == (False, True)


def test_lexical_sample(tmp_path):
    docs = convert(tmp_path, FIXTURES / "sample.xml")
    assert docs[0].text == "Reeds & rushes cover both banks."
    assert list(map(labels, docs)) == [[("banks", "bank%1:17:01::")], [("bank", "money")]]
    (tmp_path / "map.csv").write_text("label,sense\nmoney,bank%1:14:00::\n")
    (tmp_path / "key").write_text("bank.n bank.3 bank%1:17:00::\n")
    options = ["--label-map", tmp_path / "map.csv", "--key", tmp_path / "key"]
    docs = convert(tmp_path, FIXTURES / "sample.xml", *options)
    assert [labels(doc)[0][1] for doc in docs[1:]] == ["bank%1:14:00::", "bank%1:17:00::"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("clean.csv", LABELS),
        ("BOM.CSV", "\ufeff" + LABELS.replace("\n", "\r\n")),
        ("semicolons.csv", rewritten(";")),
        ("tabs.txt", rewritten("\t")),
        ("titled.csv", "My labels,,,\n\n" + LABELS.replace("\nT", "\n,,,\nT") + "\n\n"),
        ("cased.csv", LABELS.replace("text,start", "Text, START").replace("bank.n", "Bank.N")),
        ("floats.csv", LABELS.replace(",25,", ",25.0,")),
        ("labels.jsonl", "\ufeff" + (FIXTURES / "labels.jsonl").read_text("utf-8") + "\r\n"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_own_labels_as_people_save_them(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    docs = convert(tmp_path, tmp_path / name)
    assert list(map(labels, docs)) == EXPECTED
    assert docs[-1].spans["senseless"][0].text == "Potter"


@given(st.text(max_size=30), st.text(max_size=30), st.sampled_from([",", ";", "\t", "json"]))
def test_any_text_around_a_label_survives(tmp_path_factory, before, after, form):
    record = {"text": f"{before} bank {after}", "start": len(before) + 1, "end": len(before) + 5}
    record["sense"] = "bank.n.01"
    path = tmp_path_factory.mktemp("labels") / ("a.jsonl" if form == "json" else "a.csv")
    with path.open("w", encoding="utf-8", newline="") as file:
        if form == "json":
            json.dump(record, file, ensure_ascii=False)
        else:
            csv.writer(file, delimiter=form).writerows([record, record.values()])
    [doc] = convert(path.parent, path)
    [span] = doc.spans["senses"]
    assert (doc.text, span.start_char, span.text) == (record["text"], record["start"], "bank")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"text,start,end,sense\nA bank.,2,5,bank.n.01", "line 2.*'ban'.*text.start:end"),
        ("a.csv", b"text,start,end,sense\nA bank.,2,60,bank.n.01", "line 2.*7 characters"),
        ("a.csv", b"text,start,end,sense\n\nA bank.,2,6,dog.n.01", "line 3.*no WordNet 3.0 sense"),
        ("a.csv", b"text,start,end,sense\nA bank.,2,6,dog%1:05:00::", "no WordNet 3.0 sense"),
        ("a.csv", b"text,start,end,sense\nA bank.,2,6,", "line 2: 'sense' is missing"),
        ("a.csv", b"text,start,end,sense\nA, bank.,3,7,bank.n.01", "line 2: too many cells"),
        ("a.csv", b"text,start,end,sense\nA bank.,2,6,bank.n.01\nA bank.,2,6,none", "both"),
        ("a.csv", b"text,start,end,sense\nCaf\xe9,0,4,cafe.n.01", "line 2.*UTF-8"),
        ("a.csv", b"sentence,from,to\n", "header"),
        ("a.csv", b"text,start,end,sense\n", "no labels"),
        ("a.jsonl", b'\n{"text": ', "line 2: bad JSON"),
        ("a.jsonl", b"[" * 100_000, "line 1: bad JSON"),
        ("a.xml", b"<contextfile>\n<s>\n</p>", "line 3: bad XML"),
        ("a.xml", b"<contextfile>" + b"<p>" * 1000, "100 deep"),
        ("a.xml", b'<!DOCTYPE a [<!ENTITY b "c">]><contextfile>&b;</contextfile>', "entities"),
        ("a.data.xml", b"<corpus><text><sentence></sentence></text></corpus>", "--key"),
        ("a.xml.gz", b"not gzip", "cannot be read"),
        ("a.zip", b"not zip", "no zip archive"),
        ("a.spacy", b"not a DocBin", "DocBin"),
        ("a.docx", b"words", "no format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_the_cause_and_writes_nothing(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(LexsemError, match=message):
        convert(tmp_path, tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_output_is_not_replaced_unasked(tmp_path):
    (tmp_path / "out.spacy").write_text("mine")
    with pytest.raises(LexsemError, match="--force"):
        lexsem("convert", FIXTURES / "labels.csv", "-o", tmp_path / "out.spacy")
    assert (tmp_path / "out.spacy").read_text() == "mine"


def test_holding_out_and_excluding(tmp_path):
    dev = tmp_path / "dev.spacy"
    train = convert(tmp_path, FIXTURES / "labels.csv", "--dev-output", dev, "--dev-every", 2)
    assert list(map(labels, train)) == EXPECTED[::2]
    assert (
        list(map(labels, convert(tmp_path, FIXTURES / "labels.csv", "--exclude", dev)))
        == EXPECTED[::2]
    )


@pytest.mark.parametrize(
    ("path", "counts"),
    [
        ("nltk_data/corpora/semcor.zip", "352 texts, 217,2"),
        ("senses/wngt/adv.xml.gz", "7,"),
        ("senses/raganato2017/ALL", "26 texts, 7,253 labels"),
        ("nltk_data/corpora/senseval.zip", "15,225 texts, 15,225 labels"),
    ],
)
def test_the_real_corpora(data, tmp_path, path, counts):
    if not (data / path).exists():
        missing(f"needs {path} under LEXSEM_DATA")
    assert counts in lexsem("convert", data / path, "-o", tmp_path / "out.spacy").stdout
