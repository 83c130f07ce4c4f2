"""Compiling a trained pipeline's sense taggers to int8 ONNX. Needs PyTorch."""

from typing import Any

from spacy.language import Language

from ..encoding.transformer import export_transformer, transformer_layers
from ..errors import LexsemError
from ..registry import EXPORTED_SENSE_MODEL
from .sense_tagger import SenseTagger


def export_pipeline(nlp: Language) -> None:
    """In place. A transformer that only the sense taggers listened to is removed."""
    pipes: dict[str, Any] = dict(nlp.pipeline)
    taggers = {
        n for n, pipe in pipes.items() if isinstance(pipe, SenseTagger) and pipe.is_trainable
    }
    if not taggers:
        raise LexsemError(
            f"The pipeline {nlp.pipe_names} has no trained sense_tagger that is yet to be "
            "exported. Give the model-best or model-last folder that `spacy train` wrote."
        )
    listeners = {n: set(getattr(pipe, "listening_components", ())) for n, pipe in pipes.items()}
    for name in taggers:
        upstream = [pipes[other] for other in pipes if name in listeners[other]]
        files = _export_tagger(pipes[name], upstream)
        config = {k: v for k, v in nlp.get_pipe_config(name).items() if k != "factory"}
        config["model"] = EXPORTED_SENSE_MODEL
        exported: Any = nlp.replace_pipe(name, "sense_tagger", config=config)
        exported.from_files(files)
    for name, names in listeners.items():
        if names and names <= taggers:
            nlp.remove_pipe(name)
    # These would look for the PyTorch models if the export were initialized again.
    nlp.config["initialize"].update(before_init=None, after_init=None)
    nlp.meta.pop("performance", None)  # the float model's


def _export_tagger(tagger: SenseTagger, upstream: list[Any]) -> dict[str, bytes]:
    layers = [layer for pipe in (tagger, *upstream) for layer in transformer_layers(pipe.model)]
    if len(layers) != 1:
        raise LexsemError(f"{tagger.name} has no spacy-transformers encoder, so none to export.")
    graphs = {
        "encoder": export_transformer(layers[0]),
        "head": tagger.model.attrs["network"].export(),
    }
    return tagger.state.to_files(
        {f"{layer}/{name}": data for layer, files in graphs.items() for name, data in files.items()}
    )
