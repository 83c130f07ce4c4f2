"""Constant-time lookup of a token's tag, over an index that notices when its Doc changes."""

from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span, Token

from .groups import write_group
from .senses import (
    SENSELESS,
    SENSES,
    Extent,
    Tag,
    is_from_dictionary,
    read_senseless,
    read_tags,
    write_senseless,
    write_tags,
)


class _Index:
    def __init__(self, doc: Doc) -> None:
        self.tags = _by_token(read_tags(doc, with_scores=False))
        self.has_scores = False  # they are most of the spans, so are read when first wanted
        self.group = doc.spans[SENSES]
        self.offsets = doc.to_array("IDX").tolist()
        self.senseless = set(read_senseless(doc))
        spans = list(self.group)
        self.labels = [span.label for span in spans]
        self.positions = {span.start: i for i, span in enumerate(spans)}

    def is_current(self, token: Token) -> bool:
        doc, group = token.doc, self.group
        if not (
            doc.spans[SENSES] is group
            and len(group) == len(self.labels)
            and len(doc) == len(self.offsets)
            and token.idx == self.offsets[token.i]
        ):
            return False
        # An edit in place keeps the length: it shows in the token's own span or the last one.
        tag = self.tags.get(token.i)
        position = self.positions[tag.extent.start] if tag else len(group) - 1
        return position < 0 or group[position].label == self.labels[position]


_INDEXES: WeakKeyDictionary[Doc, _Index] = WeakKeyDictionary()


def _index(token: Token) -> _Index:
    index = _INDEXES.get(token.doc)
    if index is None or not index.is_current(token):
        index = _INDEXES[token.doc] = _Index(token.doc)
    return index


def _by_token(tags: list[Tag]) -> dict[int, Tag]:
    """Where given targets nest, a token has the sense of the shortest."""
    longest_first = sorted(tags, key=lambda tag: tag.extent.start - tag.extent.end)
    return {i: tag for tag in longest_first for i in tag.extent.tokens}


def tag_of(token: Token, *, with_scores: bool = False) -> Tag | None:
    if SENSES not in token.doc.spans:
        return None
    index = _index(token)
    if with_scores and not index.has_scores:
        index.tags, index.has_scores = _by_token(read_tags(token.doc)), True
    return index.tags.get(token.i)


def set_key(token: Token, key: str) -> None:
    """Give one token a sense, or with "" mark it as having none."""
    doc, i = token.doc, token.i
    if SENSES not in doc.spans:
        write_tags(doc, [])
    index = _index(token)
    if i in index.tags or i in index.senseless:
        others = [tag for tag in read_tags(doc) if i not in tag.extent.tokens]
        write_tags(doc, others, from_dictionary=is_from_dictionary(doc))
        if i in index.senseless:
            write_senseless(doc, sorted(index.senseless - {i}))
        index = _index(token)
    # Appending, with the index kept current, makes labelling a whole Doc linear.
    span = Span(doc, i, i + 1, key)
    if key:
        index.positions[i] = len(index.group)
        index.group.append(span)
        index.labels.append(span.label)
        index.tags[i] = Tag(Extent(i, i + 1), [key])
    else:
        if SENSELESS not in doc.spans:
            write_group(doc, SENSELESS, [])
        doc.spans[SENSELESS].append(span)
        index.senseless.add(i)
