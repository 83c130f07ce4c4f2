"""Getting a pipeline ready for `spacy train`. Needs PyTorch."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import Model

from ..encoding.storage import files_under, read_folder
from ..encoding.transformer import rebuild_transformer, speed_up_training, transformer_layers
from ..errors import LexsemError
from ..lexicons.wordnet import wordnet
from ..senses.gloss_vectors import gloss_features
from .saved import SenseState, export_folder

_USES_FOR_RESIDUAL = 4


def check_corpora(nlp: Language) -> None:
    """Refuse the settings with which spaCy's reader drops span groups without a word."""
    for name, corpus in nlp.config.interpolate().get("corpora", {}).items():
        is_spacys = corpus.get("@readers") == "spacy.Corpus.v1"
        if is_spacys and (corpus.get("gold_preproc") or corpus.get("max_length")):
            raise LexsemError(
                f"[corpora.{name}] would lose gold senses: set gold_preproc = false and "
                "max_length = 0. The batcher spacy_lexsem.batch_by_passages.v1 cuts long Docs."
            )


def start_network(
    model: Model,
    sense_counts: Counter[int],
    gloss_encoders: Sequence[str],
    gloss_cache: str | None,
    export: str | None,
) -> SenseState:
    """Give the model's head its first weights, and return the state that goes with them."""
    uses: Counter[int] = Counter()
    for sense, count in sense_counts.items():
        uses[int(wordnet().synsets[sense])] += count
    frequent = sorted(synset for synset, count in uses.items() if count >= _USES_FOR_RESIDUAL)
    encoder, sample = model.get_ref("tok2vec"), [Doc(Vocab(), words=["word"])]
    word_width = encoder.initialize(X=sample).predict(sample)[0].shape[1]
    network = model.attrs["network"]
    if export is None:
        features, axes = gloss_features(gloss_encoders, Path(gloss_cache) if gloss_cache else None)
        network.start_from_glosses(word_width, model.attrs["width"], features, axes, frequent)
        return SenseState()
    files = read_folder(export_folder(export))
    network.start_from_export(files_under(files, "head"), frequent)
    return SenseState.from_files(files)


def load_exported_encoder(nlp: Language, export: str) -> Language:
    files = read_folder(export_folder(export) / "encoder")
    for layer in _transformers(nlp):
        rebuild_transformer(layer, files)
    return nlp


def speed_up_encoders(nlp: Language) -> Language:
    for layer in _transformers(nlp):
        speed_up_training(layer.transformer)
    return nlp


def _transformers(nlp: Language) -> Iterable[Any]:
    models = (getattr(pipe, "model", None) for _, pipe in nlp.components)
    return [layer for m in models if isinstance(m, Model) for layer in transformer_layers(m)]
