"""What the shipped model answers, from raw text and for given targets."""

import pytest
import spacy
from conftest import answers, missing, tagger_pipeline, token
from spacy.matcher import Matcher
from spacy.tokens import Doc

from spacy_lexsem import LexsemError
from spacy_lexsem.lexicons.wordnet import POS_NAMES, key_lemma, wordnet


@pytest.fixture(scope="module")
def given():
    return tagger_pipeline(targets="targets")


def test_every_extension(nlp):
    doc = nlp("She sat on the bank of the river.")
    bank = doc[4]
    assert (bank._.sense, bank._.synset) == ("bank%1:17:01::", "bank.n.01")
    assert bank._.supersense == "noun.object"
    assert bank._.hypernyms[0] == "slope.n.01" and bank._.hypernyms[-1] == "entity.n.01"
    keys, chances = zip(*bank._.sense_scores, strict=True)
    assert keys[0] == bank._.sense and sum(key.startswith("bank%1") for key in keys) == 10
    assert list(chances) == sorted(chances, reverse=True)
    assert sum(chances) == pytest.approx(1, abs=0.002)
    assert [span.text for span in doc.spans["senses"]] == ["sat", "bank", "river"]
    assert doc.spans["senses"][1].label_ == bank._.sense
    the = doc[3]._
    assert (the.sense, the.synset, the.supersense, the.gloss) == ("", "", "", "")
    assert (the.hypernyms, the.sense_scores) == ([], [])


def test_context_decides_within_one_text(nlp):
    doc = nlp("She sat on the bank of the river. The bank raised its interest rates on loans.")
    assert [t._.synset for t in doc if t.text == "bank"] == [
        "bank.n.01",
        "depository_financial_institution.n.01",
    ]


@pytest.mark.parametrize(
    ("text", "word", "start"),
    [
        ("She found her keys under the sofa.", "found", "find%2"),
        ("They plan to found a new university.", "found", "found%2"),
        ("The geese flew south.", "geese", "goose%1"),
        ("The crew readied the ship.", "readied", "ready%2"),
        ("He saw a bird.", "saw", "see%2"),
        ("He cut the plank with a saw.", "saw", "saw%1"),
        ("It was an enormous mistake.", "enormous", "enormous%5"),
        ("They flew to Paris.", "Paris", "paris%1:15"),
        ("The baker sold us some bread.", "baker", "baker%1"),
        ("She has a car.", "has", "have%2"),
    ],
)
def test_lemma_and_part_of_speech(nlp, text, word, start):
    assert token(nlp(text), word)._.sense.startswith(start)


@pytest.mark.parametrize(
    ("text", "words", "lemma"),
    [
        ("He ate a hot dog with mustard.", "hot dog", "hot_dog"),
        ("We bought two hot dogs for lunch.", "hot dogs", "hot_dog"),
        ("He ate a hot\ndog with mustard.", "hot \n dog", "hot_dog"),
        ("After an hour she gave up.", "gave up", "give_up"),
        ("I did not know the word, so I looked it up.", "looked up", "look_up"),
        ("She picked the book up and left.", "picked up", "pick_up"),
        ("My mother-in-law came.", "mother - in - law", "mother-in-law"),
        ("They will co-operate with us.", "co - operate", "cooperate"),
    ],
)
def test_multiwords(nlp, text, words, lemma):
    doc = nlp(text)
    assert " ".join(t.text for t in doc if key_lemma(t._.sense) == lemma) == words
    assert sum(key_lemma(span.label_) == lemma for span in doc.spans["senses"]) == 1


def test_the_words_inside_a_split_multiword_keep_their_own_senses(nlp):
    assert token(nlp("She picked the book up and left."), "book")._.sense.startswith("book%1")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Mr. Baker said that it was sold.", "Baker that it was"),
        ("I have been told that he will not come.", "I have been that he will not"),
        ("Did they put it in a can, or can it wait?", "Did they it in a or"),
        ("Zorblat Quince joined the firm.", "Zorblat Quince the"),
    ],
)
def test_function_words_auxiliaries_and_names_get_no_sense(nlp, text, words):
    doc = nlp(text)
    assert {word: token(doc, word)._.sense for word in words.split()} == dict.fromkeys(
        words.split(), ""
    )


def test_matcher_finds_any_animal(nlp):
    matcher = Matcher(nlp.vocab)
    matcher.add("ANIMAL", [[{"_": {"hypernyms": {"INTERSECTS": ["animal.n.01"]}}}]])
    doc = nlp("The terrier chased two geese across the lawn.")
    assert [span.text for span in matcher(doc, as_spans=True)] == ["terrier", "geese"]


def test_threshold_abstains_on_exactly_the_unsure_words(nlp):
    text = "He made a light remark about the long run of the play, and took a hard line."
    sure = [key if key and scores[0][1] >= 0.7 else "" for _, key, scores in answers(nlp(text))]
    assert [t._.sense for t in tagger_pipeline(threshold=0.7)(text)] == sure
    assert 0 < sum(map(bool, sure)) < sum(bool(t._.sense) for t in nlp(text))


def test_first_sense():
    doc = tagger_pipeline(method="first_sense")("The bank raised its fees.")
    assert doc[1]._.sense_scores == [("bank%1:17:01::", 1.0)]


@pytest.mark.parametrize(
    ("config", "message"),
    [({"size": "huge"}, "fast"), ({"method": "magic"}, "neural"), ({"threshold": 50}, "0 to 1")],
)
def test_bad_settings_name_the_good_ones(config, message):
    with pytest.raises(LexsemError, match=message):
        tagger_pipeline(**config)


def test_targets_alone_are_tagged(given):
    doc = given.make_doc("She looked it up on the bank of the river, in fact.")
    doc.spans["targets"] = [doc[6:7], doc[1:4], doc[5:6], doc[11:13]]
    lemmas = [key_lemma(span.label_) for span in given(doc).spans["senses"]]
    assert lemmas == ["look_up", "bank", "in_fact"]
    assert doc[2]._.sense == ""


@pytest.mark.parametrize(
    ("lemma", "pos", "start"),
    [("found", "VERB", "found%2"), ("", "NOUN", "found%1"), ("find", "", "find%"), ("", "ADV", "")],
)
def test_a_target_s_lemma_and_part_of_speech_are_trusted(given, lemma, pos, start):
    doc = given.make_doc("She found her keys.")
    doc[1].lemma_, doc[1].pos_ = lemma, pos
    doc.spans["targets"] = [doc[1:2]]
    sense = given(doc)[1]._.sense
    assert sense.startswith(start) and bool(sense) == bool(start)


def test_missing_targets_warn(given):
    with pytest.warns(UserWarning, match=r'doc.spans\["targets"\]'):
        assert not given("The dog barked.").spans["senses"]


def test_senses_from_all_over_wordnet_are_offered(given):
    lexicon = wordnet()
    sample = range(0, len(lexicon.keys), 101)
    doc = Doc(
        given.vocab,
        words=[lexicon.words[sense] for sense in sample],
        lemmas=[key_lemma(lexicon.keys[sense]) for sense in sample],
        pos=[POS_NAMES[lexicon.pos[sense]] for sense in sample],
    )
    doc.spans["targets"] = [doc[i : i + 1] for i in range(len(doc))]
    for word, sense in zip(given(doc), sample, strict=True):
        assert lexicon.keys[sense] in dict(word._.sense_scores)


@pytest.mark.parametrize("name", ["en_core_web_sm", "en_core_web_md", "en_core_web_trf"])
def test_a_host_keeps_its_own_annotations(name):
    if not spacy.util.is_package(name):
        missing(f"needs `spacy download {name}`")
    host = spacy.load(name)
    text = "Mr. Baker sat on the bank of the river. He ate a hot dog in Paris."
    before = host(text)
    for place in ({"last": True}, {"first": True}):
        host.add_pipe("sense_tagger", **place)
        after = host(text)
        host.remove_pipe("sense_tagger")
        assert token(after, "bank")._.synset == "bank.n.01"
        assert {**after.to_json(), "spans": {}} == {**before.to_json(), "spans": {}}
        assert (after.tensor == before.tensor).all()
        assert after.user_data.keys() == before.user_data.keys()
        assert type(after.user_data.get(("._.", "trf_data", None, None))) is type(
            before.user_data.get(("._.", "trf_data", None, None))
        )
