"""The thinc model of the sense tagger: an encoder and a head, trainable or exported.

Either maps (Docs, their Candidates) to one array of row scores a Doc.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model, to_numpy

from ..encoding.graph import Graph
from ..encoding.onnx_encoder import build_onnx_encoder, no_backprop
from ..errors import LexsemError, needs_transformers
from .features import FIRST, LAST, Candidates

_ROWS_AT_ONCE = 4096  # bounds the head's memory on a long Doc


def build_exported_model() -> Model:
    head: Model = Model("head", _run_graph, shims=[Graph()])
    return Model("senses", _forward, layers=[build_onnx_encoder(), head])


def build_trainable_model(tok2vec: Model, width: int, learn_rate_scale: float) -> Model:
    with needs_transformers("Training, or loading a pipeline that is not exported,"):
        from .network import SenseNetwork, wrap_network

    network = SenseNetwork()
    return Model(
        "senses",
        _forward,
        layers=[tok2vec, wrap_network(network, learn_rate_scale)],
        refs={"tok2vec": tok2vec},
        attrs={"network": network, "width": width},
    )


def _run_graph(model: Model, inputs: tuple, is_train: bool) -> tuple[np.ndarray, Callable]:
    graph: Graph = model.shims[0]  # type: ignore[assignment]
    words, cases, rows = map(to_numpy, inputs)
    return graph.run(words=words, cases=cases, rows=rows), no_backprop


def _forward(
    model: Model, inputs: tuple[list[Doc], list[Candidates]], is_train: bool
) -> tuple[list[np.ndarray], Callable]:
    docs, tables = inputs
    encoder, head = model.layers
    words, backprop_words = encoder(docs, is_train)
    if not is_train:
        return [_score_doc(head, *pair) for pair in zip(words, tables, strict=True)], no_backprop

    xp = model.ops.xp
    starts = np.cumsum([0, *map(len, docs)])
    rows = np.concatenate([_shifted(t.rows, n) for t, n in zip(tables, starts, strict=False)])
    cases = np.concatenate([table.cases for table in tables])
    flat = xp.concatenate([vectors for vectors in words if len(vectors)])
    scores, backprop_head = head((flat, xp.asarray(cases), xp.asarray(rows)), True)

    def backprop(d_scores: list[np.ndarray]) -> Any:
        d_words = backprop_head(xp.asarray(np.concatenate(d_scores)))
        return backprop_words([d_words[start:end] for start, end in pairwise(starts)])

    return np.split(
        to_numpy(scores), np.cumsum([len(t.rows) for t in tables[:-1]], dtype=int)
    ), backprop


def _score_doc(head: Model, words: Any, table: Candidates) -> np.ndarray:
    """A Doc at a time, so that rounding cannot depend on the batch."""
    if len(table.rows) and not words.any():  # what a listener gives when nothing feeds it
        raise LexsemError(
            "The sense tagger got no word vectors: it listens to a transformer that has not run. "
            "Keep that component before it, or make it self-contained with `lexsem export`."
        )
    scores = np.empty(len(table.rows), "float32")
    for i in range(0, len(scores), _ROWS_AT_ONCE):
        rows = table.rows[i : i + _ROWS_AT_ONCE]
        start, end = rows[:, FIRST].min(), rows[:, LAST].max() + 1
        arrays = (words[start:end], table.cases[start:end], _shifted(rows, -start))
        scores[i : i + len(rows)] = to_numpy(head.predict(tuple(map(head.ops.xp.asarray, arrays))))
    return scores


def _shifted(rows: np.ndarray, tokens: int) -> np.ndarray:
    rows = rows.copy()
    rows[:, [FIRST, LAST]] += tokens
    return rows
