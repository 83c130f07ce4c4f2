from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from ..display.escaping import printable
from ..errors import LexsemError
from ..files import replacing
from .options import ForceOption, check_free


def convert(
    inputs: Annotated[list[Path], typer.Argument(help="Files, folders or zip archives.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The DocBin to write.")],
    dev_output: Annotated[Path | None, typer.Option(help="A DocBin for held-out texts.")] = None,
    dev_every: Annotated[int, typer.Option(min=2, help="Hold out one text in this many.")] = 10,
    key: Annotated[Path | None, typer.Option(help="The key file of an XML input.")] = None,
    label_map: Annotated[
        Path | None, typer.Option(help="A table of label and sense, for a lexical sample.")
    ] = None,
    exclude: Annotated[
        list[Path] | None, typer.Option(help="Leave out the sentences that this corpus has.")
    ] = None,
    force: ForceOption = False,
) -> None:
    """Turn a sense-tagged corpus, or your own labels, into a DocBin for `spacy train`."""
    from spacy.tokens import DocBin

    from ..annotations.senses import read_tags
    from ..corpora.convert import Converter
    from ..corpora.own_labels import read_label_map
    from ..corpora.sources import Source

    paths = [output, dev_output] if dev_output else [output]
    for path in paths:
        if path.suffix != ".spacy":
            raise LexsemError(f"{path} must end in .spacy, or `spacy train` will not read it.")
        check_free(path, force)
    if dev_output and dev_output.resolve() == output.resolve():
        raise LexsemError("--output and --dev-output name the same file. Give each its own.")

    converter = Converter(
        Source(key) if key else None, read_label_map(Source(label_map)) if label_map else {}
    )
    for path in exclude or ():
        converter.exclude(Converter().read(path))
    bins, counts = [DocBin() for _ in paths], [0 for _ in paths]
    for i, doc in enumerate((doc for path in inputs for doc in converter.read(path)), 1):
        part = -1 if i % dev_every == 0 else 0
        bins[part].add(doc)
        counts[part] += len(read_tags(doc))
    for note, count in (+converter.notes).items():
        typer.echo(printable(f"{count:,} {note}"), err=True)
    if not any(counts):
        raise LexsemError("The input has no labels, so nothing was written.")
    if not len(bins[-1]):
        raise LexsemError(f"Too few texts to hold out one in {dev_every}. Lower --dev-every.")
    with ExitStack() as drafts:
        for path, docs in zip(paths, bins, strict=True):
            docs.to_disk(drafts.enter_context(replacing(path)))
    for path, docs, count in zip(paths, bins, counts, strict=True):
        typer.echo(printable(f"{path}: {len(docs):,} texts, {count:,} labels"))
