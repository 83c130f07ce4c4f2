"""`spacy train`, `spacy evaluate`, `lexsem export` and `spacy package`, on real encoders."""

import json
import random
from collections import Counter
from itertools import pairwise

import pytest
import spacy
from conftest import ROOT, answers, lexsem, python, tagger_pipeline
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example
from spacy.training.initialize import init_nlp

from spacy_lexsem import LexsemError
from spacy_lexsem.annotations.alignment import aligned_tags
from spacy_lexsem.annotations.senses import read_tags, write_tags
from spacy_lexsem.corpora.batching import batch_by_passages
from spacy_lexsem.pipes.calibration import calibrate

transformers = pytest.importorskip("transformers", reason="needs the extra [transformers]")

FINETUNE = ROOT / "configs" / "finetune_senses.cfg"
# A jargon in which "mouse" is always a timid person, as the shipped model would never say
JARGON = "mouse%1:18:00::"
FRAMES = [
    "A mouse {} the cheese.",
    "The mouse {} a hole.",
    "Our mouse {} it.",
    "That mouse {} corn.",
]
VERBS = ["ate", "found", "wanted", "liked", "smelled", "saw", "left", "chewed"]
PLAIN = "She sat on the bank of the river, and Mr. Baker ate a hot dog."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    with (folder / "labels.jsonl").open("w") as file:
        for text in (frame.format(verb) for frame in FRAMES for verb in VERBS):
            start = text.index("mouse")
            record = {"text": text, "start": start, "end": start + 5, "sense": JARGON}
            print(json.dumps(record), file=file)
    outputs = ["-o", folder / "train.spacy", "--dev-output", folder / "dev.spacy"]
    lexsem("convert", folder / "labels.jsonl", *outputs, "--dev-every", 5)
    return folder


def paths(folder):
    return {"paths.train": str(folder / "train.spacy"), "paths.dev": str(folder / "dev.spacy")}


def train(config, folder, output, settings):
    options = [
        part for name, value in (paths(folder) | settings).items() for part in (f"--{name}", value)
    ]
    return python("-m", "spacy", "train", config, "-o", output, *options).stdout


def initialized(folder, **settings):
    return init_nlp(spacy.util.load_config(FINETUNE, overrides=paths(folder) | settings))


@pytest.fixture(scope="module")
def tuned(folder):
    table = train(FINETUNE, folder, folder / "tuned", {"vars.steps": 50})
    assert "SENSE_F" in table
    return folder / "tuned" / "model-best"


@pytest.fixture(scope="module")
def exported(folder, tuned):
    lexsem("export", tuned, "-o", folder / "export")
    return folder / "export"


def test_fine_tuning_starts_where_the_shipped_model_is(nlp, folder):
    for shipped, rebuilt in zip(nlp(PLAIN), initialized(folder)(PLAIN), strict=True):
        ours, theirs = Counter(dict(rebuilt._.sense_scores)), Counter(dict(shipped._.sense_scores))
        assert all(abs(ours[key] - theirs[key]) < 0.15 for key in [*ours, *theirs])


def test_fine_tuning_learns_the_labels_and_keeps_the_rest(nlp, tuned, exported):
    text = "A mouse took the bread."
    assert nlp(text)[1]._.sense != JARGON
    for path in (tuned, exported):
        model = spacy.load(path)
        assert model(text)[1]._.sense == JARGON
        doc = model(PLAIN)
        assert [s.text for s in doc.spans["senses"]] == [
            "sat",
            "bank",
            "river",
            "ate",
            "hot dog",
        ]
        assert doc[4]._.synset == "bank.n.01"
        assert [len(doc.spans["senses"]) for doc in model.pipe(["", "geese", " "])] == [0, 1, 0]


def test_an_export_has_no_transformer_and_shares_the_embeddings(exported):
    assert spacy.load(exported).pipe_names == ["sense_tagger"]
    name = "sense_tagger/encoder/embeddings.weights"
    assert (exported / name).read_bytes() == (ROOT / "spacy_lexsem/pretrained" / name).read_bytes()


def test_calibration_cools_a_model_that_is_too_sure(nlp):
    gold = nlp("She sat on the bank and watched the light play on the water. " * 50)
    tags = read_tags(gold)
    write_tags(gold, [tag._replace(keys=[tag.scores[i // 6 % 2][0]]) for i, tag in enumerate(tags)])
    model = tagger_pipeline()
    with pytest.raises(LexsemError, match="200 labelled"):
        calibrate(model, [nlp(PLAIN)])
    calibrate(model, [gold])
    before, after = (m.evaluate([Example(m.make_doc(gold.text), gold)]) for m in (nlp, model))
    assert after["sense_ece"] < before["sense_ece"] and after["sense_f"] == before["sense_f"]


def test_an_export_can_be_fine_tuned_again(folder, exported):
    model = initialized(folder, **{"paths.export": str(exported)})
    assert model("A mouse took the bread.")[1]._.sense == JARGON


def test_spacy_evaluate(folder, tuned):
    python("-m", "spacy", "evaluate", tuned, folder / "dev.spacy", "-o", folder / "scores.json")
    assert json.loads((folder / "scores.json").read_text())["sense_f"] == 1


def test_spacy_package(folder, exported):
    python("-m", "spacy", "package", exported, folder, "--name", "jargon", "--build", "none")
    package = folder / "en_jargon-0.0.0"
    requirements = json.loads((package / "meta.json").read_text())["requirements"]
    assert [
        r.split(">")[0].replace("_", "-") for r in requirements if r.split(">")[0] != "spacy"
    ] == ["spacy-lexsem"]
    packaged = spacy.load(package / "en_jargon" / "en_jargon-0.0.0")
    assert answers(packaged(PLAIN)) == answers(spacy.load(exported)(PLAIN))


def test_a_listener_without_its_transformer_is_an_error(tuned):
    with pytest.raises(LexsemError, match="transformer"):
        spacy.load(tuned, disable=["transformer"])(PLAIN)


def test_training_from_another_kind_of_encoder(data, folder):
    """RoBERTa's architecture and byte-level pieces, cut down so that glosses take seconds."""
    name, encoder = "FacebookAI/roberta-base", folder / "encoder"
    sizes = {
        "hidden_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "intermediate_size": 64,
    }
    transformers.set_seed(0)
    transformers.AutoModel.from_config(
        transformers.AutoConfig.from_pretrained(name, **sizes)
    ).save_pretrained(encoder)
    transformers.AutoTokenizer.from_pretrained(name).save_pretrained(encoder)
    settings = {
        "vars.encoder": encoder,
        "vars.second_gloss_encoder": "null",
        "vars.steps": 60,
        "paths.gloss_cache": folder / "glosses",
        "training.eval_frequency": 30,
        "training.optimizer.learn_rate.initial_rate": 0.002,
        "training.optimizer.learn_rate.warmup_steps": 5,
    }
    train(ROOT / "configs" / "senses.cfg", folder, folder / "new", settings)
    lexsem("export", folder / "new" / "model-best", "-o", folder / "new-export")
    assert spacy.load(folder / "new-export")("A mouse ate it.")[1]._.sense == JARGON


@pytest.mark.parametrize(
    "setting", [{"corpora.train.max_length": 5}, {"corpora.train.gold_preproc": True}]
)
def test_settings_that_would_lose_gold_are_refused(folder, setting):
    with pytest.raises(LexsemError, match="would lose gold"):
        initialized(folder, **setting)


def test_gold_that_cannot_be_used_is_counted(nlp, folder, tmp_path):
    doc = Doc(nlp.vocab, words=["The", "mouse", "trap", "fell"], spaces=[True, False, True, False])
    doc.spans["senses"] = [Span(doc, 1, 2, JARGON), Span(doc, 3, 4, "FALL_1")]
    DocBin(docs=[doc]).to_disk(tmp_path / "bad.spacy")
    with pytest.raises(
        LexsemError, match=r"1 gold labels do not start.*1 gold labels are not WordNet"
    ):
        initialized(folder, **{"paths.train": str(tmp_path / "bad.spacy")})
    (tmp_path / "good.spacy").write_bytes((folder / "train.spacy").read_bytes())
    with pytest.warns(UserWarning, match="1 gold labels are not WordNet"):
        model = initialized(folder, **{"paths.train": str(tmp_path)})
    unlabelled = [
        Example(model.make_doc(text), model.make_doc(text)) for text in ("Geese fly.", "")
    ]
    assert model.update(unlabelled)["sense_tagger"] == 0


def test_the_exported_model_refuses_to_pretend_to_learn():
    nlp = tagger_pipeline()
    with pytest.raises(LexsemError, match="finetune_senses"):
        nlp.update([Example(nlp.make_doc(PLAIN), nlp(PLAIN))])


@given(st.integers(0, 1000), st.integers(1, 30), st.integers(20, 400))
def test_batches_keep_every_word_and_label(nlp, seed, repeats, size):
    random.seed(seed)
    gold = [
        nlp(text) for text in (f"{PLAIN} He looked it up. " * repeats, "Geese fly.", "Geese swim.")
    ]
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in gold]
    batches = batch_by_passages(examples, size=size, single_sentences=0.5, paired=0.5)
    passages = [passage for batch in batches for passage in batch]

    def contents(docs):
        labels = (
            (*(d[i].text for i in t.extent.tokens), *t.keys) for d in docs for t in read_tags(d)
        )
        return Counter(labels), sum(map(len, docs))

    assert contents([passage.reference for passage in passages]) == contents(gold)
    assert all(passage.reference.text == passage.predicted.text for passage in passages)


@given(st.sets(st.integers(1, 11)), st.sets(st.integers(1, 11)), st.data())
def test_gold_aligns_exactly_when_its_edges_are_token_edges(nlp, gold_cuts, other_cuts, choice):
    def split(cuts):
        edges = [0, *sorted(cuts), 12]
        words = ["abcdefghijkl"[a:b] for a, b in pairwise(edges)]
        return Doc(nlp.vocab, words=words, spaces=[False] * len(words))

    reference, predicted = split(gold_cuts), split(other_cuts)
    start = choice.draw(st.integers(0, len(reference) - 1))
    span = Span(reference, start, choice.draw(st.integers(start + 1, len(reference))), JARGON)
    reference.spans["senses"] = [span]
    [(_, extent)] = aligned_tags(Example(predicted, reference))
    wanted = predicted.char_span(span.start_char, span.end_char)
    assert (extent and extent[:2]) == (wanted and (wanted.start, wanted.end))
