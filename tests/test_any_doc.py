"""Odd texts, and the properties of windows, pooling and decoding."""

import textwrap

import numpy as np
import pytest
from conftest import token
from hypothesis import given
from hypothesis import strategies as st
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc

from spacy_lexsem.encoding.onnx_encoder import mean_of_pieces
from spacy_lexsem.encoding.windows import WINDOW_BYTES, byte_offsets, sentence_starts, windows
from spacy_lexsem.senses.decoding import decode
from spacy_lexsem.senses.features import raw_candidates

PLAIN = "\"She didn't sit on the bank of the river,\" said the farmer's son. He ate a hot dog. "
WORDS = "look looked it up hot dog give in the Baker , . - 's ’ 😀 字 é [CLS] a_b".split()
texts = st.lists(
    st.sampled_from([*WORDS, "\n", "\n\n", " " * 30, "x" * 600]) | st.text(max_size=4), max_size=150
).map(" ".join)


def senses(doc):
    return [word._.sense for word in doc if not word.is_space]


@pytest.mark.parametrize(
    "text", ["", " ", "\n\n\t", "a" * 5000, "-/" * 2500, "😀🎉", "\x00", "..."]
)
def test_texts_without_words(nlp, text):
    doc = nlp(text)
    assert not doc.spans["senses"] and not any(senses(doc))


@pytest.mark.parametrize("filler", ["a" * 5000, "x.y/" * 1250, "😀" * 700, "字" * 900, " " * 9000])
def test_words_around_a_huge_token_keep_their_answers(nlp, filler):
    doc = nlp(f"The geese flew. {filler} She sat on the bank of the river.")
    assert token(doc, "geese")._.synset == "goose.n.01"
    assert token(doc, "bank")._.synset == "bank.n.01"


def test_curly_quotes_and_wrapping_change_nothing(nlp):
    text = PLAIN * 12
    curly = text.replace('"She', "“She").replace(',"', ",”").replace("'", "’")
    wrapped = textwrap.fill(text, 23)
    for variant in (curly, wrapped, wrapped.replace("\n", "\r\n")):
        assert senses(nlp(variant)) == senses(nlp(text))


@pytest.mark.parametrize("change", [str.upper, str.title, str.lower])
def test_capitals(nlp, change):
    doc = nlp(change("She sat on the bank of the river and watched the geese."))
    assert [doc[i]._.synset for i in (4, 7, 11)] == ["bank.n.01", "river.n.01", "goose.n.01"]
    assert not any(doc[i]._.sense for i in (0, 2, 3, 5, 8))


def test_no_punctuation(nlp):
    doc = nlp("she sat on the bank of the river and " * 400)
    assert {word._.synset for word in doc if word.text == "river"} == {"river.n.01"}


def test_a_million_characters(nlp):
    doc = nlp((PLAIN * 12_000)[: nlp.max_length])
    assert {word._.synset for word in doc if word.text == "river"} == {"river.n.01"}


def test_windows_follow_the_host_s_sentences(nlp):
    words = ["word"] * 150
    doc = Doc(nlp.vocab, words=words, sent_starts=[i in (0, 60) for i in range(150)])
    assert [(w.start, w.end) for w in windows(doc)] == [(0, 60), (60, 150)]


@given(texts)
def test_sentences_are_the_sentencizer_s_and_paragraphs(nlp, text):
    doc = nlp.make_doc(text)
    starts = sentence_starts(doc)
    assert starts == [t.i for t in Sentencizer()(doc) if t.is_sent_start or t.text.count("\n") > 1]


@given(texts)
def test_windows_cover_each_token_once(nlp, text):
    doc = nlp.make_doc(text)
    offsets = byte_offsets(doc)
    assert [word.i for window in windows(doc) for word in window] == list(range(len(doc)))
    for window in windows(doc):
        assert len(window) == 1 or offsets[window.end] - offsets[window.start] <= WINDOW_BYTES
        assert len(window.text) == window.end_char - window.start_char


@given(texts)
def test_pooling_agrees_with_spacy_transformers(nlp, text):
    align = pytest.importorskip("spacy_transformers.align", reason="needs the extra [transformers]")
    tokenizer = nlp.get_pipe("sense_tagger").model.layers[0].shims[0].tokenizer
    doc = nlp.make_doc(text)
    for window in windows(doc):
        pieces = np.array(tokenizer.encode(window.text).offsets)
        tokens = np.array([(t.idx, t.idx + len(t)) for t in window]) - window.start_char
        weights = mean_of_pieces(np.eye(len(pieces), dtype="float32"), pieces, tokens)
        theirs = align.get_span2wp_from_offset_mapping(window, pieces)
        assert [np.flatnonzero(row).tolist() for row in weights] == list(map(sorted, theirs))


@given(texts, st.integers(0, 1000))
def test_decoding_gives_each_token_at_most_one_of_its_senses(nlp, text, seed):
    doc = nlp.make_doc(text)
    table = raw_candidates(doc)
    scores = np.random.default_rng(seed).normal(0, 4, len(table.rows))
    tags = decode(table, scores, temperature=1, exclusive=True)
    taken = [i for tag in tags for i in tag.extent.tokens]
    assert len(taken) == len(set(taken))
    assert all(sum(p for _, p in tag.scores) == pytest.approx(1, abs=0.005) for tag in tags)
    warmer = decode(table, scores, temperature=2, exclusive=True)
    assert [tag[:2] for tag in warmer] == [tag[:2] for tag in tags]


@given(texts)
def test_any_text_is_tagged_with_consistent_scores(nlp, text):
    for word in nlp(text):
        assert word._.sense == next(iter(word._.sense_scores), [""])[0]
