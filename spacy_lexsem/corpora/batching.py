"""Training batches of passages, cut afresh each epoch with their span groups kept."""

import random
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example
from spacy.util import minibatch

from ..annotations.senses import SENSELESS, SENSES, is_from_dictionary
from ..encoding.windows import WINDOW_BYTES, byte_offsets, sentence_starts
from ..lexicons.wordnet import key_lemma

_POOL = 100_000  # Docs mixed at a time, should the corpus be an endless stream


def batch_by_passages(
    examples: Iterable[Example], *, size: int, single_sentences: float, paired: float
) -> Iterator[list[Example]]:
    """Batches of about `size` tokens, padding included.

    A passage is one sentence (with chance `single_sentences`) or as many as fill a window, so
    that the model works with context and without. A share `paired` of the single sentences is
    joined to another that has the same word, so that it does not assume one sense a passage.
    """
    for pool in minibatch(examples, _POOL):
        passages: list[Example] = []
        to_pair: list[Example] = []
        for example in pool:
            for passage, is_single in _cut(example, single_sentences):
                has_gold = passage.reference.spans.get(SENSES)
                pairs = is_single and has_gold and random.random() < paired
                (to_pair if pairs else passages).append(passage)
        passages += _in_pairs(to_pair)
        # A little noise in the order, so that batches differ between epochs
        passages.sort(key=lambda passage: len(passage) * random.uniform(0.97, 1.03))
        batches: list[list[Example]] = [[]]
        for passage in passages:
            if batches[-1] and (len(batches[-1]) + 1) * (len(passage) + 2) > size:
                batches.append([])
            batches[-1].append(passage)
        random.shuffle(batches)
        yield from batches


def _cut(example: Example, single_sentences: float) -> list[tuple[Example, bool]]:
    reference, predicted = example.reference, example.predicted
    token_at = {token.idx: token.i for token in predicted}
    spanned = {i for g in reference.spans.values() for s in g for i in range(s.start + 1, s.end)}
    starts = [
        i for i in sentence_starts(reference) if i not in spanned and reference[i].idx in token_at
    ]
    if len(starts) < 2 or reference.text != predicted.text:
        return [(example, len(starts) < 2)]
    offsets = byte_offsets(reference)
    cuts, singles = [0], [random.random() < single_sentences]
    for start, end in pairwise([*starts[1:], len(reference)]):
        if singles[-1] or offsets[end] - offsets[cuts[-1]] > WINDOW_BYTES:
            cuts.append(start)
            singles.append(random.random() < single_sentences)
    references = _slices(reference, cuts)
    predictions = _slices(predicted, [token_at[reference[i].idx] for i in cuts])
    return list(zip(map(Example, predictions, references), singles, strict=True))


def _slices(doc: Doc, cuts: list[int]) -> list[Doc]:
    head: Any = doc._get_array_attrs()
    array = doc.to_array(head)
    parts = [
        doc[start:end].as_doc(array_head=head, array=array)  # type: ignore[call-arg]
        for start, end in pairwise([*cuts, len(doc)])
    ]
    for key, group in doc.spans.items():
        for part in parts:
            part.spans[key] = SpanGroup(part, name=key, attrs=group.attrs)
        spans = list(group)
        places = np.searchsorted(cuts, [span.start for span in spans], side="right") - 1
        for span, i in zip(spans, places.tolist(), strict=True):
            start, end = span.start - cuts[i], span.end - cuts[i]
            parts[i].spans[key].append(Span(parts[i], start, end, span.label, kb_id=span.kb_id))
    return parts


def _in_pairs(passages: list[Example]) -> list[Example]:
    def kind(passage: Example) -> tuple[bool, bool]:
        return is_from_dictionary(passage.reference), SENSELESS in passage.reference.spans

    def some_lemma(passage: Example) -> str:
        group = passage.reference.spans[SENSES]
        return key_lemma(group[random.randrange(len(group))].label_)

    passages.sort(key=lambda passage: (kind(passage), some_lemma(passage), random.random()))
    joined = []
    for pair in minibatch(passages, 2):
        if kind(pair[0]) != kind(pair[-1]):
            joined += pair
            continue
        reference = Doc.from_docs([passage.reference for passage in pair])
        reference.spans[SENSES].attrs.update(pair[0].reference.spans[SENSES].attrs)
        joined.append(Example(Doc.from_docs([p.predicted for p in pair]), reference))
    return joined
