"""The PyTorch back end: a spacy-transformers model tuned for CPUs, exported, and rebuilt."""

import copy
import json
from typing import Any

import numpy as np
import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers import TransformerModel
from thinc.api import Model, get_torch_default_device
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

from ..errors import LexsemError
from .graph import Graph
from .int8 import compile_graph, dequantize, graph_tensors, quantize_transformer
from .onnx_encoder import TOKENIZER_FILE
from .precision import fast_arithmetic

_CONFIG_FILE = "config.json"
_MOST_PIECES = 512
_LEAST_COSINE = 0.8  # int8 gives about 0.99; a graph that was traced wrongly, far less
_TRACED_TEXT = "A short text."
_CHECKED_TEXT = "A longer text shows whether the graph works at a length that was not traced."


def transformer_layers(model: Model) -> list[TransformerModel]:
    return [node for node in model.walk() if isinstance(node, TransformerModel)]


def speed_up_training(transformer: Any) -> None:
    """Freeze the word pieces' embeddings, and compute updates in half precision."""
    transformer.get_input_embeddings().requires_grad_(False)
    if transformer.device.type == "cpu":
        # The fused attention's backward pass alone takes as long as all the matrix products.
        transformer.set_attn_implementation("eager")
    forward = transformer.forward

    def fast_forward(**inputs: Any) -> Any:
        if not transformer.training:
            return forward(**inputs)
        with fast_arithmetic(transformer.device):
            output = forward(**inputs)
        return type(output)(last_hidden_state=output.last_hidden_state.float())

    transformer.forward = fast_forward


class _LastStates(torch.nn.Module):
    def __init__(self, transformer: Any) -> None:
        super().__init__()
        self.transformer = transformer

    def forward(self, input_ids: torch.Tensor) -> torch.Tensor:
        return self.transformer(input_ids=input_ids).last_hidden_state


def export_transformer(model: Any) -> dict[str, bytes]:
    """The files of an `EncoderGraph`, from a spacy-transformers TransformerModel."""
    tokenizer = Tokenizer.from_str(model.tokenizer.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.enable_truncation(min(model.tokenizer.model_max_length, _MOST_PIECES))
    config = copy.deepcopy(model.transformer.config)
    transformer = AutoModel.from_config(config, attn_implementation="eager")
    transformer.load_state_dict(model.transformer.state_dict())
    network = _LastStates(transformer).eval()

    traced, checked = (
        torch.tensor([tokenizer.encode(t).ids]) for t in (_TRACED_TEXT, _CHECKED_TEXT)
    )
    expected = network(checked).detach()
    quantize_transformer(transformer)
    files = compile_graph(network, {"input_ids": traced}, dynamic_axis=1)
    found = torch.tensor(Graph(files).run(input_ids=np.asarray(checked)))
    if (cosine := torch.cosine_similarity(expected, found, dim=-1).mean()) < _LEAST_COSINE:
        raise LexsemError(
            f"This {config.model_type} encoder does not survive export to int8: its vectors keep "
            f"a cosine of {cosine:.2f} to the originals. Use the trained pipeline as it is."
        )
    settings = {
        "transformer": config.to_dict() | {"_name_or_path": ""},
        "special_tokens": model.tokenizer.special_tokens_map,
    }
    return files | {
        TOKENIZER_FILE: tokenizer.to_str().encode(),
        _CONFIG_FILE: json.dumps(settings, indent=2, sort_keys=True).encode(),
    }


def rebuild_transformer(model: Any, files: dict[str, bytes]) -> None:
    """Give an uninitialized TransformerModel the weights and tokenizer of an export."""
    settings = json.loads(files[_CONFIG_FILE])
    transformer = AutoModel.from_config(AutoConfig.for_model(**settings["transformer"]))
    state = dequantize(graph_tensors(files))
    missing, _ = _LastStates(transformer).load_state_dict(state, strict=False)
    if lost := [name for name in missing if ".pooler." not in name]:  # the pooler is never run
        raise LexsemError(f"The export lacks the weights {lost}. Start from the trained pipeline.")
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_buffer(files[TOKENIZER_FILE]),
        model_max_length=_MOST_PIECES,
        **settings["special_tokens"],
    )
    transformer.to(get_torch_default_device())
    model.attrs["set_transformer"](model, HFObjects(tokenizer, transformer, None))
