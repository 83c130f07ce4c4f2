"""The network that scores candidate senses, given word vectors.

score = word · sense + the context's weight for each of the candidate's traits + a weight for
the sense's rank in WordNet. A multiword's vector is the mean of its first and last words'.
"""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np
import safetensors.torch
import torch
from thinc.api import (
    ArgsKwargs,
    Model,
    PyTorchShim,
    PyTorchWrapper_v3,
    get_torch_default_device,
    torch2xp,
    xp2torch,
)
from torch import Tensor, nn

from ..encoding.int8 import Int8Embedding, compile_graph, graph_tensors, quantize_rows
from .features import (
    FIRST,
    KIND,
    LAST,
    N_CASES,
    N_SYNSETS,
    N_TRAITS,
    RANK,
    RANK_PRIOR,
    SYNSET,
    TRAITS,
)

_TRAIT_WIDTH = 128


class SenseVectors(nn.Module):
    """A linear map of fixed features, which reaches synsets that training never shows, plus a
    residual for those that it shows often."""

    residual_rows: Tensor

    def __init__(self, features: Int8Embedding, width: int, frequent: Tensor) -> None:
        super().__init__()
        self.features = features
        self.project = nn.Linear(features.integers.shape[1], width, bias=False)
        self.residuals = nn.Embedding(len(frequent) + 1, width, padding_idx=0)
        nn.init.eye_(self.project.weight)
        nn.init.zeros_(self.residuals.weight)
        self.register_buffer("residual_rows", torch.zeros(N_SYNSETS + 1, dtype=torch.int32))
        self.residual_rows[frequent] = torch.arange(1, len(frequent) + 1, dtype=torch.int32)

    def forward(self, synsets: Tensor) -> Tensor:
        distinct, places = synsets.unique(return_inverse=True)
        vectors = self.project(self.features(distinct))
        return (vectors + self.residuals(self.residual_rows[distinct])).index_select(0, places)


class SenseNetwork(nn.Module):
    """Empty until `build`, because its sizes come from the encoder and the training data."""

    senses: nn.Module

    def build(self, word_width: int, senses: SenseVectors) -> None:
        self.senses = senses
        self.query = nn.Linear(word_width, senses.project.out_features)
        self.cases = nn.Embedding(3 * N_CASES, _TRAIT_WIDTH)
        self.hidden = nn.Linear(word_width, _TRAIT_WIDTH)
        self.traits = nn.Linear(_TRAIT_WIDTH, 2 * N_TRAITS)  # as first word, and as last
        self.ranks = nn.Parameter(torch.tensor(RANK_PRIOR, dtype=torch.float32))
        nn.init.normal_(self.cases.weight, std=0.3)
        nn.init.zeros_(self.traits.weight)
        self.to(get_torch_default_device())

    def forward(self, words: Tensor, cases: Tensor, rows: Tensor) -> Tensor:
        """(n_tokens, word_width), (n_tokens, 3), (n_rows, 7) -> (n_rows,)"""
        rows = rows.long()
        first, last = rows[:, FIRST], rows[:, LAST]
        queries = self.query(words)
        query = (queries.index_select(0, first) + queries.index_select(0, last)) / 2
        fit = (query * self.senses(rows[:, SYNSET])).sum(dim=1)

        case = self.cases(cases + N_CASES * torch.arange(3, device=cases.device)).sum(dim=1)
        weights = self.traits(nn.functional.gelu(self.hidden(words) + case)).flatten()
        as_first = weights[first[:, None] * 2 * N_TRAITS + rows[:, TRAITS]].sum(dim=1)
        as_last = weights[(last * 2 + 1) * N_TRAITS + rows[:, KIND]]
        return fit + as_first + as_last + self.ranks[rows[:, RANK]]

    def start_from_glosses(
        self,
        word_width: int,
        width: int,
        features: np.ndarray,
        axes: np.ndarray,
        frequent: list[int],
    ) -> None:
        table = nn.functional.pad(torch.from_numpy(features), (0, 0, 0, 1))
        vectors = SenseVectors(Int8Embedding(*quantize_rows(table)), width, _indices(frequent))
        self.build(word_width, vectors)
        if axes.shape[1] == word_width and width <= len(axes):
            # Words start in their glosses' space, which beats the first sense before training.
            self.query.weight.data.copy_(torch.from_numpy(axes[:width]))

    def start_from_export(self, files: dict[str, bytes], frequent: list[int]) -> None:
        state = graph_tensors(files)
        table = Int8Embedding(state.pop("senses.integers"), state.pop("senses.scales"))
        width, word_width = state["query.weight"].shape
        self.build(word_width, SenseVectors(table, width, _indices(frequent)))
        self.load_state_dict(self.state_dict() | {n: state[n] for n in self._own_weights()})

    def _own_weights(self) -> list[str]:
        return [name for name in self.state_dict() if not name.startswith("senses.")]

    @torch.no_grad()
    def export(self) -> dict[str, bytes]:
        """The files of a `Graph`, with every sense vector computed and stored in int8."""
        network = copy.deepcopy(self).cpu()
        table = torch.cat([network.senses(p) for p in torch.arange(N_SYNSETS + 1).split(8192)])
        network.senses = Int8Embedding(*quantize_rows(table))
        inputs = {
            "words": torch.zeros(2, self.query.in_features),
            "cases": torch.zeros(2, 3, dtype=torch.int32),
            "rows": torch.zeros(5, 7, dtype=torch.int32),
        }
        return compile_graph(network, inputs, dynamic_axis=0)


def _indices(numbers: list[int]) -> Tensor:
    return torch.tensor(numbers, dtype=torch.int64)


class _HeadShim(PyTorchShim):
    def finish_update(self, optimizer: Any) -> None:
        # A new head needs larger steps than the pretrained encoder, and thinc has one rate.
        scale = self.cfg["learn_rate_scale"]
        super().finish_update(lambda *args: optimizer(*args, lr_scale=scale))  # type: ignore[arg-type]


def wrap_network(network: SenseNetwork, learn_rate_scale: float) -> Model:
    model = PyTorchWrapper_v3(network, convert_inputs=_convert_inputs)
    config = {"learn_rate_scale": learn_rate_scale}
    model.shims[0] = _HeadShim(network, config, serialize_model=_save, deserialize_model=_load)
    return model


def _convert_inputs(model: Model, arrays: tuple, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    """Only the word vectors, which come first, get a gradient."""
    tensors = tuple(xp2torch(array, device=get_torch_default_device()) for array in arrays)
    tensors[0].requires_grad_(is_train)
    return ArgsKwargs(tensors, {}), lambda gradients: torch2xp(gradients.args[0])


def _save(network: SenseNetwork) -> bytes:
    return safetensors.torch.save({k: v.contiguous() for k, v in network.state_dict().items()})


def _load(network: SenseNetwork, data: bytes, device: torch.device) -> SenseNetwork:
    if state := safetensors.torch.load(data):
        table = Int8Embedding(state["senses.features.integers"], state["senses.features.scales"])
        width, word_width = state["query.weight"].shape
        frequent = torch.arange(len(state["senses.residuals.weight"]) - 1)
        network.build(word_width, SenseVectors(table, width, frequent))
        network.load_state_dict(state)
    return network.to(device)
