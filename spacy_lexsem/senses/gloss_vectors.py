"""Describe every synset by frozen encoders' readings of its gloss and its neighbours'."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import scipy.sparse
import torch
from thinc.api import get_torch_default_device
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

from ..encoding.precision import fast_arithmetic
from ..files import replacing
from ..lexicons.wordnet_source import nltk_synsets

COMPONENTS = 256  # principal components kept for each encoder
NORM = 4.0  # spreads an untrained model's scores over a useful range
_LINKS = (
    "hypernyms",
    "instance_hypernyms",
    "hyponyms",
    "similar_tos",
    "also_sees",
    "verb_groups",
    "attributes",
    "topic_domains",
    "part_holonyms",
    "member_holonyms",
    "entailments",
    "causes",
)


def gloss_features(encoders: Sequence[str], cache: Path | None) -> tuple[np.ndarray, np.ndarray]:
    """Features (n_synsets, n_features), and the axes (n_components, encoder_width) that take
    the first encoder's vectors to the leading features."""
    neighbours = _neighbour_means()
    features, axes = [], []
    for name in encoders:
        vectors = cached_gloss_vectors(name, cache).astype("float32")
        vectors -= vectors.mean(axis=0)
        principal = np.linalg.eigh(vectors.T @ vectors).eigenvectors.T[::-1][:COMPONENTS]
        reduced = vectors @ principal.T
        reduced *= NORM / np.linalg.norm(reduced, axis=1, keepdims=True)
        features += [reduced, neighbours @ reduced]
        axes.append(principal)
    return np.hstack(features), axes[0].copy()


def cached_gloss_vectors(encoder: str, cache: Path | None) -> np.ndarray:
    if cache is None:
        return _encode_glosses(encoder)
    path = cache / (re.sub(r"[^\w.-]+", "--", encoder) + ".npy")
    if not path.exists():
        vectors = _encode_glosses(encoder)
        with replacing(path) as draft:
            np.save(draft, vectors)
    return np.load(path)


@torch.inference_mode()
def _encode_glosses(name: str, batch_size: int = 128) -> np.ndarray:
    """Unit vectors of "synonyms: definition". Examples stay out: they are training data."""
    device = get_torch_default_device()
    tokenizer = AutoTokenizer.from_pretrained(name)
    encoder = AutoModel.from_pretrained(name, dtype="float32").to(device)
    texts = [
        f"{', '.join(synset.lemma_names()).replace('_', ' ')}: {synset.definition()}"
        for synset in nltk_synsets()
    ]
    pieces = tokenizer(texts, truncation=True, max_length=64)["input_ids"]
    order = np.argsort([len(ids) for ids in pieces], kind="stable")
    vectors = np.empty((len(texts), encoder.config.hidden_size), "float16")
    with fast_arithmetic(device):
        for start in tqdm(range(0, len(order), batch_size), f"Glosses, {name}", disable=None):
            rows = order[start : start + batch_size]
            batch = tokenizer.pad({"input_ids": [pieces[i] for i in rows]}, return_tensors="pt")
            states = encoder(**batch.to(device)).last_hidden_state.float()
            total = (states * batch["attention_mask"][..., None]).sum(dim=1)
            vectors[rows] = torch.nn.functional.normalize(total).cpu().numpy()
    return vectors


def _neighbour_means() -> scipy.sparse.csr_array:
    """A matrix (n_synsets, n_synsets) that averages over each synset's linked synsets."""
    synsets = nltk_synsets()
    number = {synset: i for i, synset in enumerate(synsets)}
    rows, columns, weights = [], [], []
    for i, synset in enumerate(synsets):
        linked = {other for link in _LINKS for other in getattr(synset, link)()}
        for lemma in synset.lemmas():
            linked.update(
                other.synset()
                for other in lemma.derivationally_related_forms() + lemma.pertainyms()
            )
        neighbours = sorted(number[other] for other in linked) or [i]
        rows += [i] * len(neighbours)
        columns += neighbours
        weights += [1 / len(neighbours)] * len(neighbours)
    return scipy.sparse.csr_array((weights, (rows, columns)), (len(synsets),) * 2, "float32")
