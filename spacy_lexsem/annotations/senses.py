"""How senses, gold or predicted, are stored on a Doc. docs/formats.md describes the groups."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from .groups import read_group, write_group

SENSES = "senses"
SCORES = "sense_scores"
GAPS = "sense_gaps"
SENSELESS = "senseless"
DECIMALS = 4  # so that probabilities add at most 10,001 strings to a vocabulary


class Extent(NamedTuple):
    """The tokens of a word or multiword. `gap` holds the strangers in "looked it up"."""

    start: int
    end: int
    gap: range = range(0)

    @property
    def tokens(self) -> list[int]:
        return [i for i in range(self.start, self.end) if i not in self.gap]


class Tag(NamedTuple):
    extent: Extent
    keys: Sequence[str]  # gold data may accept several
    scores: Sequence[tuple[str, float]] = ()
    id: str = ""  # of an instance in an evaluation set


def write_tags(doc: Doc, tags: Sequence[Tag], *, from_dictionary: bool = False) -> None:
    """Replace the Doc's senses. `from_dictionary` marks text chosen to illustrate its senses,
    which therefore says nothing about how common they are."""
    senses, scores, gaps = [], [], []
    for (start, end, gap), keys, ranked, name in tags:
        senses += [Span(doc, start, end, key, span_id=name or 0) for key in keys]
        scores += [Span(doc, start, end, key, kb_id=f"{p:.{DECIMALS}f}") for key, p in ranked]
        if gap:
            gaps.append(Span(doc, gap.start, gap.stop, keys[0]))
    write_group(doc, SENSES, senses, **({"from_dictionary": True} if from_dictionary else {}))
    for key, spans in ((SCORES, scores), (GAPS, gaps)):
        if spans:
            write_group(doc, key, spans)
        else:
            doc.spans.pop(key, None)


def read_tags(doc: Doc, *, with_scores: bool = True) -> list[Tag]:
    """In the order of doc.spans["senses"], with spans of one extent joined into one tag."""
    strings: Any = doc.vocab.strings
    keys, scores, names = defaultdict(list), defaultdict(list), {}
    for span in read_group(doc, SENSES, twins=[SCORES]):
        keys[span.start, span.end].append(span.label_)
        names[span.start, span.end] = span.id_ if span.id in strings else ""
    for span in read_group(doc, SCORES) if with_scores else ():
        scores[span.start, span.end].append((span.label_, float(span.kb_id_)))
    gaps = {
        (span.label_, span.start): range(span.start, span.end) for span in read_group(doc, GAPS)
    }
    tags = []
    for (start, end), labels in keys.items():
        inside = (gaps.get((labels[0], i)) for i in range(start + 1, end - 1))
        extent = Extent(start, end, next(filter(None, inside), range(0)))
        ranked = scores.get((start, end), [])
        # Scores that another sense tops are left over from before the label was changed.
        ranked = ranked if ranked and ranked[0][0] == labels[0] else []
        tags.append(Tag(extent, labels, ranked, names[start, end]))
    return tags


def write_senseless(doc: Doc, tokens: Iterable[int]) -> None:
    """Mark gold tokens as having no sense. A token with neither mark nor sense is unknown."""
    write_group(doc, SENSELESS, [doc[i : i + 1] for i in tokens])


def read_senseless(doc: Doc) -> list[int]:
    return [i for span in read_group(doc, SENSELESS) for i in range(span.start, span.end)]


def is_from_dictionary(doc: Doc) -> bool:
    return SENSES in doc.spans and doc.spans[SENSES].attrs.get("from_dictionary", False)
