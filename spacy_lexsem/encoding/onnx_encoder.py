"""Word vectors from an exported transformer, without PyTorch."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np
from spacy.tokens import Doc, Span
from thinc.api import Model
from tokenizers import Tokenizer

from .graph import Graph
from .windows import windows

TOKENIZER_FILE = "tokenizer.json"
_MOST_THREADS = 8  # past this, the Python around the encoder sets the pace


class EncoderGraph(Graph):
    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer.from_buffer(self.files[TOKENIZER_FILE])

    def encode(self, docs: list[Doc]) -> list[np.ndarray]:
        """One array (n_tokens, width) a Doc.

        Each window is a call of its own: the graph scales its int8 activations by their range,
        so in a batch a text's vectors would depend on its batch-mates.
        """
        per_doc = [windows(doc) for doc in docs]
        spans = [span for doc_spans in per_doc for span in doc_spans]
        with ThreadPoolExecutor(_thread_count()) as pool:
            vectors = (pool.map if len(spans) > 1 else map)(self._encode_window, spans)
            outputs = []
            for doc, doc_spans in zip(docs, per_doc, strict=True):
                output = np.empty((0, 0), "float32")
                for span, window_vectors in zip(doc_spans, vectors, strict=False):
                    if span.start == 0:
                        output = np.empty((len(doc), window_vectors.shape[1]), "float32")
                    output[span.start : span.end] = window_vectors
                outputs.append(output)
        return outputs

    def _encode_window(self, span: Span) -> np.ndarray:
        pieces = self.tokenizer.encode(span.text)
        states = self.run(input_ids=np.array([pieces.ids], "int64"))[0]
        tokens = np.array([(token.idx, token.idx + len(token)) for token in span])
        return mean_of_pieces(states, np.array(pieces.offsets), tokens - span.start_char)


def mean_of_pieces(states: np.ndarray, pieces: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """Average the pieces that share a character with each token, as spacy-transformers does.

    `pieces` and `tokens` are rows of (start, end) offsets. A token with no piece gets zeros.
    """
    in_text = pieces[:, 1] > pieces[:, 0]
    first = np.searchsorted(pieces[in_text, 1], tokens[:, 0], side="right")
    end = np.searchsorted(pieces[in_text, 0], tokens[:, 1], side="left")
    # Sums, as a matrix product would wake BLAS's threads to compete with the encoder's
    totals = np.zeros((in_text.sum() + 1, states.shape[1]))
    np.cumsum(states[in_text], axis=0, out=totals[1:], dtype="float64")
    return ((totals[end] - totals[first]) / np.maximum(end - first, 1)[:, None]).astype("float32")


def _thread_count() -> int:
    if (setting := os.environ.get("OMP_NUM_THREADS", "")).isdigit():
        return max(int(setting), 1)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)


def build_onnx_encoder() -> Model[list[Doc], list[np.ndarray]]:
    return Model("encoder", _forward, shims=[EncoderGraph()])


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[np.ndarray], Callable]:
    graph: EncoderGraph = model.shims[0]  # type: ignore[assignment]
    return graph.encode(docs), no_backprop


def no_backprop(gradient: object) -> None:
    raise NotImplementedError("An exported network cannot be trained.")
