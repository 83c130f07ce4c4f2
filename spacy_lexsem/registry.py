"""The names that configs use.

Every spaCy pipeline imports this module, so it imports the rest only when a name is used.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model

from .errors import needs_transformers

EXPORTED_SENSE_MODEL = {"@architectures": "spacy_lexsem.ExportedSenseModel.v1"}


@Language.factory(
    "sense_tagger",
    assigns=["doc.spans", "token._.sense", "token._.sense_scores"],
    default_config={
        "model": EXPORTED_SENSE_MODEL,
        "size": "fast",
        "method": "neural",
        "targets": None,
        "threshold": 0.0,
        "scorer": {"@scorers": "spacy_lexsem.sense_scorer.v1"},
    },
    default_score_weights={
        "sense_f": 1.0,
        "sense_p": 0.0,
        "sense_r": 0.0,
        "sense_target_p": 0.0,
        "sense_ece": None,
        "sense_per_type": None,
    },
)
def make_sense_tagger(
    nlp: Language,
    name: str,
    model: Model,
    size: str,
    method: str,
    targets: str | None,
    threshold: float,
    scorer: Callable | None,
) -> Any:
    from .pipes.sense_tagger import SenseTagger

    return SenseTagger(
        nlp.vocab,
        model,
        name,
        size=size,
        method=method,
        targets=targets,
        threshold=threshold,
        scorer=scorer,
    )


@registry.architectures("spacy_lexsem.ExportedSenseModel.v1")
def make_exported_sense_model() -> Model:
    from .senses.model import build_exported_model

    return build_exported_model()


@registry.architectures("spacy_lexsem.SenseModel.v1")
def make_sense_model(tok2vec: Model, width: int = 192, learn_rate_scale: float = 5.0) -> Model:
    from .senses.model import build_trainable_model

    return build_trainable_model(tok2vec, int(width), float(learn_rate_scale))


@registry.scorers("spacy_lexsem.sense_scorer.v1")
def make_sense_scorer() -> Callable:
    from .scoring.senses import score_senses

    return score_senses


@registry.misc("spacy_lexsem.windows.v1")
def make_span_getter() -> Callable:
    from .encoding.windows import get_windows

    return get_windows


@registry.batchers("spacy_lexsem.batch_by_passages.v1")
def make_batcher(size: int, single_sentences: float = 0.6, paired: float = 0.5) -> Callable:
    from .corpora.batching import batch_by_passages

    return partial(batch_by_passages, size=size, single_sentences=single_sentences, paired=paired)


@registry.callbacks("spacy_lexsem.encoder_from_export.v1")
def make_encoder_loader(export: str) -> Callable:
    with needs_transformers("Fine-tuning"):
        from .pipes.training import load_exported_encoder

    return partial(load_exported_encoder, export=export)


@registry.callbacks("spacy_lexsem.speed_up_encoder.v1")
def make_encoder_tuner() -> Callable:
    with needs_transformers("Training"):
        from .pipes.training import speed_up_encoders

    return speed_up_encoders
