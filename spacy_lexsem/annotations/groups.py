"""Span groups that stay on their words when a Doc is retokenized.

spaCy leaves a group's token indices as they were after a merge or a split, so that its spans
cover other words or raise E035. Their character offsets stay true, and give the repair.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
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
        return iter(aligned_spans(self))


def write_group(doc: Doc, key: str, spans: Iterable[Span], **attrs: Any) -> None:
    attrs["version"] = FORMAT_VERSION
    doc.spans[key] = SelfAligningGroup(doc, name=key, attrs=attrs, spans=list(spans))


def read_group(doc: Doc, key: str, *, twins: Iterable[str] = ()) -> list[Span]:
    """A group's spans, on their own words; none if the Doc lacks the group. `twins` names groups
    over the same extents, which need repair whenever this one does."""
    if key not in doc.spans:
        return []
    # Doc.from_docs drops attrs, so a group without a version is of version 1.
    version = doc.spans[key].attrs.get("version", 1)
    check_version(version, FORMAT_VERSION, f'doc.spans["{key}"]')
    return aligned_spans(doc.spans[key], [doc.spans[twin] for twin in twins if twin in doc.spans])


def aligned_spans(group: SpanGroup, twins: Iterable[SpanGroup] = ()) -> list[Span]:
    """The group's spans, after repairing it in place if it needs that."""
    tokens = group.doc.to_array(["IDX", "LENGTH"]).astype("int64").reshape(-1, 2)
    starts, ends = tokens[:, 0], tokens.sum(axis=1)
    start_of, end_of = starts.tolist(), ends.tolist()
    with suppress(IndexError):
        spans = [group[i] for i in range(len(group))]
        if all(
            s.start == s.end or (start_of[s.start], end_of[s.end - 1]) == (s.start_char, s.end_char)
            for s in spans
        ):
            return spans
    for stale in (group, *twins):
        _repair(stale, starts, ends)
    return [group[i] for i in range(len(group))]


def _repair(group: SpanGroup, starts: np.ndarray, ends: np.ndarray) -> None:
    """A span grows to cover a token that its word was merged into. Where several words that had
    spans were merged, none of them speaks for the new token, and their spans go."""
    message: Any = srsly.msgpack_loads(group.to_bytes())
    spans = np.frombuffer(b"".join(message["spans"]), _RECORD).copy()
    first = np.searchsorted(starts, spans["start_char"], side="right") - 1
    last = np.searchsorted(starts, spans["end_char"], side="left") - 1
    fits = (starts[first] == spans["start_char"]) & (ends[last] == spans["end_char"])
    _, distinct = np.unique(spans[["start_char", "end_char"]], return_index=True)
    longer = distinct[first[distinct] != last[distinct]]
    edges = np.bincount(np.concatenate([first[distinct], last[longer]]), minlength=len(starts))
    spans["start"], spans["end"] = first, last + 1
    spans["start_char"], spans["end_char"] = starts[first], ends[last]
    kept = spans[fits | ((edges[first] == 1) & (edges[last] == 1))].tobytes()
    records = [kept[i : i + _RECORD.itemsize] for i in range(0, len(kept), _RECORD.itemsize)]
    group.from_bytes(srsly.msgpack_dumps({**message, "spans": records}))
