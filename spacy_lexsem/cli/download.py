from pathlib import Path
from typing import Annotated

import typer

from ..display.escaping import printable
from ..errors import LexsemError


def download(
    resource: Annotated[str, typer.Argument(help="The resource to fetch.")] = "wordnet",
    source: Annotated[
        str | None, typer.Option("--from", help="A file, folder or URL to take it from.")
    ] = None,
    to: Annotated[
        Path | None, typer.Option(help="NLTK's data folder. Default: NLTK_DATA or ~/nltk_data.")
    ] = None,
) -> None:
    """Fetch WordNet's glosses, once. Tagging works without them."""
    from ..lexicons.resources import install_wordnet

    if resource.lower() != "wordnet":
        raise LexsemError(f"There is no resource {resource!r}. The one to download is wordnet.")
    typer.echo(printable(f"WordNet 3.0 is in {install_wordnet(source, to)}"))
