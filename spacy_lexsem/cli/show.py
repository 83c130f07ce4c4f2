import sys
from typing import Annotated

import typer

from ..display.escaping import printable
from ..errors import LexsemError
from .options import ModelOption, load_pipeline


def show(
    text: Annotated[list[str], typer.Argument(help="The text, or - to read standard input.")],
    model: ModelOption = None,
) -> None:
    """Print each content word's sense."""
    from ..display.terminal import print_senses

    nlp, _ = load_pipeline(model)
    joined = sys.stdin.read(nlp.max_length + 1) if text == ["-"] else " ".join(text)
    if len(joined) > nlp.max_length:
        raise LexsemError(f"The text has over {nlp.max_length:,} characters. Show it in parts.")
    try:
        joined.encode()
    except UnicodeError as error:
        near = printable(joined[max(error.start - 20, 0) : error.end])  # type: ignore[attr-defined]
        raise LexsemError(f"The text is not UTF-8, near {near!r}. Convert it first.") from error
    print_senses(nlp(joined.removeprefix("\ufeff")))
