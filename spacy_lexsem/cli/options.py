"""What several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import LexsemError

if TYPE_CHECKING:
    from spacy.language import Language

ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model", "-m", help="A pipeline's folder or package. Default: the shipped model."
    ),
]
ForceOption = Annotated[bool, typer.Option("--force", "-f", help="Replace output that exists.")]


def check_free(path: Path, force: bool) -> None:
    if path.exists() and not force:
        raise LexsemError(f"{path} exists. Name another output, or replace it with --force.")


def load_pipeline(model: str | None) -> tuple["Language", Any]:
    """The pipeline and its sense tagger. One that has none gets the shipped one."""
    import spacy

    from ..pipes.sense_tagger import SenseTagger

    nlp = spacy.load(model) if model else spacy.blank("en")
    taggers = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, SenseTagger)]
    return nlp, taggers[-1] if taggers else nlp.add_pipe("sense_tagger")
