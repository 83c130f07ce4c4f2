"""Compiling a trained pipeline's sense taggers to int8 ONNX. Needs PyTorch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.senses import write_tags
from ..encoding.transformer import export_transformer, transformer_layers
from ..errors import LexsemError
from ..registry import EXPORTED_SENSE_MODEL
from ..scoring.senses import outcomes
from ..senses.decoding import decode
from .sense_tagger import SenseTagger


def export_pipeline(nlp: Language) -> None:
    """In place. A transformer that only the sense taggers listened to is removed."""
    names = [n for n, pipe in nlp.pipeline if isinstance(pipe, SenseTagger) and pipe.is_trainable]
    if not names:
        raise LexsemError(
            f"The pipeline {nlp.pipe_names} has no trained sense_tagger that is yet to be "
            "exported. Give the model-best or model-last folder that `spacy train` wrote."
        )
    upstream = {
        name: pipe
        for name, pipe in nlp.pipeline
        if set(getattr(pipe, "listening_components", ())) & set(names)
    }
    spent = [
        name for name, pipe in upstream.items() if set(pipe.listening_components) <= set(names)
    ]  # type: ignore[attr-defined]
    for name in names:
        trained: Any = nlp.get_pipe(name)
        feeding = [p for p in upstream.values() if name in p.listening_components]  # type: ignore[attr-defined]
        layers = [layer for p in (trained, *feeding) for layer in transformer_layers(p.model)]
        if len(layers) != 1:
            raise LexsemError(f"{name} has no spacy-transformers encoder, so none to export.")
        files = trained.state.to_files()
        files |= {f"encoder/{k}": v for k, v in export_transformer(layers[0]).items()}
        files |= {f"head/{k}": v for k, v in trained.model.attrs["network"].export().items()}
        config = {k: v for k, v in nlp.get_pipe_config(name).items() if k != "factory"}
        exported: Any = nlp.replace_pipe(
            name, "sense_tagger", config=config | {"model": EXPORTED_SENSE_MODEL}
        )
        exported.from_files(files)
    for name in spent:
        nlp.remove_pipe(name)
    # These would look for the PyTorch models if the export were initialized again.
    nlp.config["initialize"].update(before_init=None, after_init=None)
    nlp.meta.pop("performance", None)


def calibrate(nlp: Language, gold: Sequence[Doc]) -> None:
    """Fit each sense tagger's temperature, so that its best sense's probability is the chance
    that it is right."""
    for _, tagger in nlp.pipeline:
        if isinstance(tagger, SenseTagger):
            examples = [Example(nlp.make_doc(doc.text), doc) for doc in gold]
            tagger.state.temperature = _fit_temperature(tagger, examples)


def _fit_temperature(tagger: SenseTagger, examples: list[Example]) -> float:
    scored = list(tagger.score_candidates(example.predicted for example in examples))

    def log_loss(temperature: float) -> float:
        for example, (table, scores) in zip(examples, scored, strict=True):
            write_tags(
                example.predicted, decode(table, scores, temperature=temperature, exclusive=True)
            )
        answered = [o for example in examples for o in outcomes(example) if o.key]
        if not answered:
            raise LexsemError("The calibration data has no gold senses. Use `lexsem convert`.")
        chances = [o.probability if o.is_right else 1 - o.probability for o in answered]
        return float(-np.log(np.maximum(chances, 1e-4)).mean())

    return round(float(minimize_scalar(log_loss, bounds=(0.3, 5), options={"xatol": 0.01}).x), 2)
