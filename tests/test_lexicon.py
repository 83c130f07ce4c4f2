"""The compiled WordNet against NLTK's, and what the plugin imports."""

import pytest
from conftest import python
from spacy.tokens import Doc, Span

from spacy_lexsem.lexicons.wordnet import wordnet
from spacy_lexsem.senses.readings import find_readings, target_readings

IMPORTS = """
import sys, spacy
nlp = spacy.blank("en")
print(sorted(name for name in sys.modules if name.startswith("spacy_lexsem")))
print(spacy.tokens.Token.has_extension("sense"))
nlp.add_pipe("sense_tagger")
[(t._.synset, t._.hypernyms, t._.supersense) for t in nlp("The geese flew.")]
print("nltk" in sys.modules)
"""


def test_installing_costs_other_pipelines_nothing_and_tagging_needs_no_nltk():
    assert python("-c", IMPORTS).stdout.splitlines() == [
        "['spacy_lexsem', 'spacy_lexsem.errors', 'spacy_lexsem.registry']",
        "False",
        "False",
    ]


def test_extensions_agree_with_nltk(data, nlp):
    from nltk.corpus import wordnet as reference

    keys = wordnet().keys[::53]
    doc = Doc(nlp.vocab, words=["word"] * len(keys))
    doc.spans["senses"] = [Span(doc, i, i + 1, key) for i, key in enumerate(keys)]
    for word in doc:
        synset = reference.synset_from_sense_key(word._.sense)
        assert (word._.synset, word._.supersense) == (synset.name(), synset.lexname())
        assert word._.gloss == synset.definition()
        above = synset.closure(lambda s: s.hypernyms() + s.instance_hypernyms())
        assert sorted(word._.hypernyms) == sorted({s.name() for s in above} - {synset.name()})
        if synset.pos() == "n" and word._.hypernyms:
            assert word._.hypernyms[-1] == "entity.n.01"


def test_every_sense_is_a_candidate(nlp):
    """Raw text misses function words' namesakes, and words that spaCy splits, like "TCP/IP"."""
    lexicon = wordnet()
    only_as_target = []
    for sense, word in enumerate(lexicon.words):
        doc = nlp.make_doc(word)
        whole = (r for r in find_readings(doc) if r.extent[:2] == (0, len(doc)))
        if not any(sense in reading.senses.all for reading in whole):
            assert sense in target_readings(doc, [doc[:]])[0].senses.all, word
            only_as_target.append(word)
    assert len(lexicon.keys) == 206_941 and len(only_as_target) < 100


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("attorneys general", "attorney general"),
        ("mothers-in-law", "mother-in-law"),
        ("took_place", "take place"),
        ("bull’s-eyes", "bull's-eye"),
        ("Adam's apples", "Adam's apple"),
        ("blogged", "blog"),
        ("happiest", "happy"),
        ("firemen", "fireman"),
        ("lying", "lie"),
    ],
)
def test_inflections(nlp, text, lemma):
    doc = nlp.make_doc(text)
    whole = [r for r in find_readings(doc) if r.extent[:2] == (0, len(doc))]
    assert lemma in {wordnet().words[sense] for r in whole for sense in r.senses.all}


@pytest.mark.parametrize("text", ["hot\n\ndog", "hot. Dog", "hot -- dog", "hot - dog"])
def test_a_multiword_does_not_cross_a_break(nlp, text):
    assert all(len(r.extent.tokens) == 1 for r in find_readings(nlp.make_doc(text)))
