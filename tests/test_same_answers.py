"""The answers do not depend on batches, processes, threads or storage."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from conftest import answers, python, tagger_pipeline, token
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span, Token
from spacy.vocab import Vocab

from spacy_lexsem import LexsemError

TEXTS = [
    "She sat on the bank of the river.",
    "",
    "He ate a hot dog, and then he picked the book up and left.",
    "The committee gave up the plan after a long and bitter debate. " * 40,
    "Light.",
]

IN_PROCESSES = """
import json, multiprocessing, sys
import spacy

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    nlp, texts = spacy.blank("en"), json.load(sys.stdin)
    nlp.add_pipe("sense_tagger")
    nlp(texts[3])
    docs = nlp.pipe(texts, n_process=2, batch_size=2)
    print(json.dumps([[(t.text, t._.sense, t._.sense_scores) for t in doc] for doc in docs]))
"""


@pytest.fixture(scope="module")
def expected(nlp):
    return [answers(nlp(text)) for text in TEXTS]


def through_docbin(doc):
    return next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(Vocab()))


@pytest.mark.parametrize("size", [1, 2, 1000])
def test_batches(nlp, expected, size):
    assert [answers(doc) for doc in nlp.pipe(TEXTS[::-1], batch_size=size)] == expected[::-1]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes(expected, method, tmp_path):
    (tmp_path / "job.py").write_text(IN_PROCESSES)
    result = python(tmp_path / "job.py", method, input=json.dumps(TEXTS), timeout=120)
    assert result.stdout.strip() == json.dumps(expected)


def test_threads(expected):
    cold = tagger_pipeline()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: answers(cold(text)), TEXTS * 4)) == expected * 4


def test_saved_pipelines(nlp, expected, tmp_path):
    nlp.to_disk(tmp_path)
    nlp.to_disk(tmp_path)
    sourced = spacy.blank("en")
    sourced.add_pipe("sense_tagger", source=spacy.load(tmp_path))
    for copy in (
        sourced,
        tagger_pipeline().from_bytes(nlp.to_bytes()),
        pickle.loads(pickle.dumps(nlp)),
    ):
        assert [answers(copy(text)) for text in TEXTS] == expected


def test_saving_the_component_leaves_other_files(nlp, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    nlp.get_pipe("sense_tagger").to_disk(tmp_path)
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_saved_pipeline_keeps_its_own_state_and_settings(tmp_path):
    nlp = tagger_pipeline(threshold=0.6)
    nlp.get_pipe("sense_tagger").state.temperature = 3.0
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert answers(copy(TEXTS[2])) == answers(nlp(TEXTS[2]))


def test_incomplete_and_newer_models_are_refused(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    for name in ("head/graph.onnx", "encoder/tokenizer.json", "encoder/embeddings.weights"):
        path = tmp_path / "sense_tagger" / name
        whole = path.read_bytes()
        path.write_bytes(whole[:1000])
        with pytest.raises(LexsemError, match=name):
            spacy.load(tmp_path)
        path.write_bytes(whole)
    (tmp_path / "sense_tagger" / "cfg").write_text('{"version": 99}')
    with pytest.raises(LexsemError, match="Upgrade"):
        spacy.load(tmp_path)


def test_initializing_a_pipeline_keeps_the_weights(expected):
    nlp = tagger_pipeline()
    nlp.initialize()
    assert answers(nlp(TEXTS[0])) == expected[0]


def test_stored_docs_and_second_runs(nlp, expected):
    for text, wanted in zip(TEXTS, expected, strict=True):
        doc = nlp(text)
        assert not doc.user_data
        copies = [through_docbin(doc), doc.copy(), pickle.loads(pickle.dumps(doc))]
        copies += [Doc(Vocab()).from_bytes(doc.to_bytes()), Doc(Vocab()).from_json(doc.to_json())]
        for copy in (*copies, nlp(doc)):
            assert answers(copy) == wanted


def test_docs_of_a_newer_format_are_refused(nlp):
    doc = nlp(TEXTS[0])
    doc.spans["senses"].attrs["version"] = 99
    with pytest.raises(LexsemError, match="Upgrade"):
        answers(through_docbin(doc))


def test_from_docs(nlp, expected):
    assert answers(Doc.from_docs(list(nlp.pipe(TEXTS)))) == [a for doc in expected for a in doc]


@given(st.integers(0, 13), st.integers(2, 4), st.booleans(), st.booleans())
def test_merging_leaves_other_words_their_own(nlp, start, length, stored, read_first):
    doc = nlp(TEXTS[2])
    before = dict(zip((t.idx for t in doc), answers(doc), strict=True))
    doc = through_docbin(doc) if stored else doc if read_first else nlp(TEXTS[2])
    merged = doc[start : start + length]
    touched = {word._.sense for word in merged} if read_first else None
    inside = {before[word.idx][1] for word in merged}
    with doc.retokenize() as retokenizer:
        retokenizer.merge(merged)
    assert touched in (None, inside)
    if stored:  # its groups are spaCy's own, which only a getter repairs
        assert doc[start]._.sense in inside | {""}
    for copy in [Doc.from_docs([doc]), through_docbin(doc), doc]:
        for word, answer in zip(copy, answers(copy), strict=True):
            if word.i == start:
                assert answer[1] in inside | {""}
            elif before[word.idx][1] not in inside - {""}:
                assert answer == before[word.idx]


def test_a_merged_token_has_a_sense_if_just_one_of_its_words_had(nlp):
    doc = nlp("He ate a hot dog on the river bank.")
    hot_dog = answers(doc)[3][1:]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:5])
        retokenizer.merge(doc[0:1])
    assert answers(doc)[2][1:] == hot_dog
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
    assert doc[1]._.sense == ""


def test_splitting(nlp, expected):
    doc = nlp(TEXTS[0])
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[1], ["s", "at"], heads=[doc[0], doc[0]])
    assert [a[1:] for a in answers(doc)] == [a[1:] for a in expected[0][:2] + expected[0][1:]]


def test_the_setter_builds_gold_data(nlp):
    doc = nlp.make_doc("The banks lend money.")
    doc[1]._.sense = "bank.n.01"
    doc[2]._.sense = "lend%2:40:00::"
    doc[0]._.sense = ""
    doc[1]._.sense = "depository_financial_institution.n.01"
    copy = through_docbin(doc)
    assert [t._.sense for t in copy] == ["", "bank%1:14:00::", "lend%2:40:00::", "", ""]
    assert copy[1]._.sense_scores == [("bank%1:14:00::", 1.0)]
    assert [span.text for span in copy.spans["senseless"]] == ["The"]
    with pytest.raises(LexsemError, match="money"):
        doc[3]._.sense = "dog.n.01"


def test_edits_of_the_span_group_show(nlp):
    doc = nlp(TEXTS[0])
    assert doc[4]._.sense_scores
    doc.spans["senses"][1] = Span(doc, 4, 5, "bank%1:14:00::")
    assert doc[4]._.sense_scores == [("bank%1:14:00::", 1.0)]
    doc.spans["senses"] = []
    assert token(doc, "bank")._.sense == ""


def test_another_package_s_extension_is_left_alone(nlp):
    _, _, getter, _ = Token.remove_extension("gloss")
    Token.set_extension("gloss", default="theirs")
    try:
        with pytest.warns(UserWarning, match="Token._.gloss"):
            assert tagger_pipeline()("A dog.")[1]._.gloss == "theirs"
    finally:
        Token.set_extension("gloss", getter=getter, force=True)
