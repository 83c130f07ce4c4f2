"""Span groups that stay on their words when a Doc is retokenized.

spaCy leaves a group's token indices as they were after a merge or a split, so that its spans
cover other words or raise E035. Their character offsets stay true, and give the repair.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import srsly
from spacy.tokens import Doc, Span, SpanGroup

from ..errors import check_version

FORMAT_VERSION = 1

# A span in SpanGroup.to_bytes(): the only view of a stale span that does not raise
_RECORD = np.dtype(
    [(name, ">u8") for name in ("id", "kb_id", "label")]
    + [(name, ">i4") for name in ("start", "end", "start_char", "end_char")]
)


class SelfAligningGroup(SpanGroup):
    """Repairs itself before DocBin, Doc.from_docs or anything else iterates over it."""

    def __iter__(self) -> Iterator[Span]:
        realign(self)
        return super().__iter__()  # type: ignore[misc]


def write_group(doc: Doc, key: str, spans: Iterable[Span], **attrs: Any) -> None:
    attrs["version"] = FORMAT_VERSION
    doc.spans[key] = SelfAligningGroup(doc, name=key, attrs=attrs, spans=list(spans))


def read_group(doc: Doc, key: str) -> np.ndarray:
    """A group's spans as records with the fields of `_RECORD`; none if the Doc lacks it."""
    if key not in doc.spans:
        return np.empty(0, _RECORD)
    # Doc.from_docs drops attrs, so a group without a version is of version 1.
    version = doc.spans[key].attrs.get("version", 1)
    check_version(version, FORMAT_VERSION, f'doc.spans["{key}"]')
    return realign(doc.spans[key])


def realign(group: SpanGroup) -> np.ndarray:
    """Put the spans back on their characters, in place, and return their records.

    A span grows to cover a token that its word was merged into. Where several words that had
    spans were merged, none of them speaks for the new token, and their spans go.
    """
    message: Any = srsly.msgpack_loads(group.to_bytes())
    spans = np.frombuffer(b"".join(message["spans"]), _RECORD)
    if not len(spans):
        return spans
    starts, lengths = group.doc.to_array(["IDX", "LENGTH"]).astype("int64").T
    ends = starts + lengths
    first = np.searchsorted(starts, spans["start_char"], side="right") - 1
    last = np.searchsorted(starts, spans["end_char"], side="left") - 1
    fits = (starts[first] == spans["start_char"]) & (ends[last] == spans["end_char"])
    if (fits & (first == spans["start"]) & (last + 1 == spans["end"])).all():
        return spans

    _, distinct = np.unique(spans[["start_char", "end_char"]], return_index=True)
    longer = distinct[first[distinct] != last[distinct]]
    edges = np.bincount(np.concatenate([first[distinct], last[longer]]), minlength=len(starts))
    spans = spans.copy()
    spans["start"], spans["end"] = first, last + 1
    spans["start_char"], spans["end_char"] = starts[first], ends[last]
    spans = spans[fits | ((edges[first] == 1) & (edges[last] == 1))]
    group.from_bytes(srsly.msgpack_dumps({**message, "spans": [s.tobytes() for s in spans]}))
    return spans
