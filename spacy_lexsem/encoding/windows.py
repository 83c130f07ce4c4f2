"""Cutting a Doc into the runs of whole sentences that the encoder reads at once."""

from itertools import pairwise

import numpy as np
from spacy.pipeline import Sentencizer
from spacy.strings import hash_string  # type: ignore[attr-defined]
from spacy.tokens import Doc, Span

# A word piece covers at least a byte, so that a window fits any encoder's 512 positions.
WINDOW_BYTES = 500
_FREE_WHITESPACE = 20  # line breaks and indents cost nothing, so wrapping moves no window
_PLAIN = str.maketrans("‘’‚“”„‐‑\n\r\t\xa0", "'''\"\"\"--    ")
_FULL_STOPS = np.array(list(map(hash_string, Sentencizer.default_punct_chars)), "uint64")


class Window(Span):
    @property
    def text(self) -> str:
        """With straight quotes and plain spaces, at unchanged offsets."""
        return super().text.translate(_PLAIN)


def sentence_starts(doc: Doc) -> list[int]:
    """The host's boundaries where it has set some; else punctuation's and blank lines'."""
    if not len(doc):
        return []
    starts = doc.to_array("SENT_START") == 1
    if not starts[1:].any() and not doc.has_annotation("SENT_START", require_complete=True):
        # The Sentencizer's rule, without its loop over tokens: the first word after a full stop
        is_stop = np.isin(doc.to_array("ORTH"), _FULL_STOPS)
        words = np.flatnonzero(~is_stop & (doc.to_array("IS_PUNCT") == 0))
        starts[words] = np.diff(np.cumsum(is_stop)[words], prepend=0) > 0
        for i in np.flatnonzero(doc.to_array("IS_SPACE")).tolist():
            starts[i] |= doc[i].text.count("\n") > 1
    starts[0] = True
    return np.flatnonzero(starts).tolist()


def byte_offsets(doc: Doc) -> np.ndarray:
    """What the tokens before each position take of a window (n_tokens + 1,)."""
    sizes = [
        0 if token.is_space and len(token) <= _FREE_WHITESPACE else len(token.text.encode()) + 1
        for token in doc
    ]
    return np.cumsum([0, *sizes])


def windows(doc: Doc) -> list[Span]:
    """Every token is in exactly one. Only a lone token can be longer than `WINDOW_BYTES`."""
    if not len(doc):
        return []
    offsets = byte_offsets(doc)
    cuts = [0]
    for start, end in pairwise([*sentence_starts(doc), len(doc)]):
        if offsets[end] - offsets[cuts[-1]] > WINDOW_BYTES and start > cuts[-1]:
            cuts.append(start)
        while (size := offsets[end] - offsets[cuts[-1]]) > WINDOW_BYTES and end - cuts[-1] > 1:
            # Equal parts, so that the last words of a long sentence keep some context
            share = size / np.ceil(size / WINDOW_BYTES)
            cut = np.searchsorted(offsets, offsets[cuts[-1]] + int(share), side="right") - 1
            cuts.append(max(int(cut), cuts[-1] + 1))
    return [Window(doc, start, end) for start, end in pairwise([*cuts, len(doc)])]


def get_windows(docs: list[Doc]) -> list[list[Span]]:
    """The span getter for spacy-transformers."""
    return [windows(doc) for doc in docs]
