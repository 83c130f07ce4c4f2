"""The `lexsem` command. Each subcommand imports what it needs, so that --help is quick."""

import sys

import typer

from ..display.escaping import printable
from ..errors import LexsemError
from .convert import convert
from .download import download
from .evaluate import evaluate
from .export import export
from .lookup import lookup
from .show import show

app = typer.Typer(
    help="Lexical semantics for spaCy.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (show, lookup, download, convert, evaluate, export):
    app.command()(command)


def main() -> None:
    try:
        app(prog_name="lexsem")
    except (LexsemError, OSError) as error:
        sys.exit(f"lexsem: {printable(str(error))}")
