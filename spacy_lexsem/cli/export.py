from pathlib import Path
from typing import Annotated

import typer

from ..display.escaping import printable
from ..errors import LexsemError, needs_transformers
from ..files import replacing
from .options import ForceOption, check_free


def export(
    pipeline: Annotated[Path, typer.Argument(help="A folder that `spacy train` wrote.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")],
    calibrate: Annotated[
        list[Path] | None, typer.Option(help="Development data to fit the probabilities to.")
    ] = None,
    force: ForceOption = False,
) -> None:
    """Compile a trained pipeline to int8 ONNX, which is faster and needs no PyTorch."""
    import spacy

    from ..corpora.convert import read_gold

    with needs_transformers("Exporting"):
        from ..pipes import calibration
        from ..pipes.export import export_pipeline

    check_free(output, force)
    if output.exists() and not (output / "config.cfg").exists():
        raise LexsemError(f"{output} is no pipeline, so --force leaves it. Name another output.")
    gold = [doc for path in calibrate or () for doc in read_gold(path)]
    nlp = spacy.load(pipeline)
    export_pipeline(nlp)
    if calibrate:
        calibration.calibrate(nlp, gold)
    with replacing(output) as draft:
        nlp.to_disk(draft)
    typer.echo(printable(f"{output}: {', '.join(nlp.pipe_names)}"))
