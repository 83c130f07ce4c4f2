"""Tables for a terminal. Piped, they keep each row on one line."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text
from spacy.tokens import Doc

from ..annotations.senses import Tag, read_tags
from ..errors import MissingResource
from ..lexicons.glosses import definition
from ..lexicons.wordnet import wordnet
from .escaping import printable

_NARROWEST_WRAP = 24


def print_senses(doc: Doc) -> None:
    tags = read_tags(doc)
    if not tags:
        Console(stderr=True).print("No word of this text has a WordNet sense.")
        return
    senses = [sense for tag in tags if (sense := wordnet().find(tag.keys[0])) is not None]
    meanings, hint = _meanings(senses)
    rows = [
        (_words(doc, tag), _synset_name(sense), f"{tag.scores[0][1]:4.0%}", meaning)
        for tag, sense, meaning in zip(tags, senses, meanings, strict=True)
    ]
    _print_table(rows, ("bold", "cyan", "dim", ""), hint)


def print_entry(senses: Sequence[int]) -> None:
    meanings, hint = _meanings(senses)
    rows = [
        (wordnet().keys[sense], _synset_name(sense), meaning)
        for sense, meaning in zip(senses, meanings, strict=True)
    ]
    _print_table(rows, ("bold", "cyan", ""), hint)


def print_scores(title: str, scores: Mapping[str, Mapping[str, Any]], *, calibration: bool) -> None:
    columns = {"p": "P", "r": "R", "f": "F1"} | ({"ece": "ECE"} if calibration else {})
    rows = [(title, f"{'n':>7}", *(f"{name:>5}" for name in columns.values()))]
    for name, row in scores.items():
        figures = (f"{'-':>5}" if row[c] is None else f"{100 * row[c]:5.1f}" for c in columns)
        rows.append((name, f"{row['n']:7,}", *figures))
    _print_table(rows, ("bold", "dim", *[""] * len(columns)))
    if (share := scores["all"].get("target_p")) is not None:
        print(f"Of the words it tags, {share:.1%} have a sense in the gold data.")
    print()


def _words(doc: Doc, tag: Tag) -> str:
    start, end, gap = tag.extent
    text = f"{doc[start : gap.start]} ... {doc[gap.stop : end]}" if gap else doc[start:end].text
    return " ".join(text.split())


def _synset_name(sense: int) -> str:
    return wordnet().synset_names[wordnet().synsets[sense]]


def _meanings(senses: Sequence[int]) -> tuple[list[str], str]:
    """Glosses; or without them, descriptions from links and a word on how to get glosses."""
    try:
        return [definition(int(wordnet().synsets[sense])) for sense in senses], ""
    except MissingResource:
        hint = "For WordNet's definitions, run `lexsem download wordnet` once."
        return [wordnet().describe(sense) for sense in senses], hint


def _print_table(rows: Sequence[Sequence[str]], styles: Iterable[str], hint: str = "") -> None:
    """Only the last column wraps. rich's own Table takes a millisecond a row."""
    console = Console()
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) + 2 for column in zip(*cells, strict=True)][:-1]
    room = console.width - sum(widths)
    styles = list(styles)
    for *firsts, last in cells:
        padded = [set_cell_size(cell, width) for cell, width in zip(firsts, widths, strict=True)]
        if not console.is_terminal:
            print("".join(padded) + last)
            continue
        wrapped = Text(last).wrap(console, room) if room >= _NARROWEST_WRAP else [Text(last)]
        ending = Text("\n" + " " * sum(widths)).join(wrapped)
        console.print(Text.assemble(*zip(padded, styles, strict=False), ending), soft_wrap=True)
    if hint:
        Console(stderr=True).print(Text(f"\n{hint}", "dim"), soft_wrap=True)
