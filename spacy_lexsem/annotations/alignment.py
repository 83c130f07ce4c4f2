"""An Example's gold annotations, on the tokens of its predicted Doc."""

from spacy.training import Example

from .senses import Extent, Tag, read_senseless, read_tags


def token_map(example: Example) -> list[list[int]]:
    """For each reference token, the predicted tokens that it overlaps."""
    reference, predicted = (doc.to_array("ORTH").tolist() for doc in (example.y, example.x))
    if reference == predicted:
        return [[i] for i in range(len(reference))]
    alignment = example.alignment.y2x
    return [alignment[i].tolist() for i in range(len(reference))]


def aligned_tags(example: Example) -> list[tuple[Tag, Extent | None]]:
    """Each gold tag with its extent, or None where it covers only part of a predicted token."""
    overlaps = token_map(example)

    def align(start: int, end: int) -> range:
        tokens = [j for i in range(start, end) for j in overlaps[i]]
        return range(tokens[0], tokens[-1] + 1) if tokens else range(0)

    pairs: list[tuple[Tag, Extent | None]] = []
    for tag in read_tags(example.reference):
        start, end, gap = tag.extent
        tokens = align(start, end)
        outside = (align(max(start - 1, 0), start), align(end, min(end + 1, len(overlaps))))
        whole = tokens and not any(i in tokens for neighbour in outside for i in neighbour)
        extent = Extent(tokens.start, tokens.stop, align(gap.start, gap.stop))
        pairs.append((tag, extent if whole else None))
    return pairs


def aligned_senseless(example: Example) -> list[int]:
    overlaps = token_map(example)
    return sorted({j for i in read_senseless(example.reference) for j in overlaps[i]})
