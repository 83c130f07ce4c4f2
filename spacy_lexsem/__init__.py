"""Lexical semantics for spaCy. The components need no import: use `nlp.add_pipe`."""

from .errors import LexsemError

__all__ = ["LexsemError", "register_extensions"]


def register_extensions() -> None:
    """Make `Token._.sense` and the rest available without a component, as for a DocBin."""
    from .annotations import extensions  # imports spaCy, which `lexsem --help` does without

    extensions.register_extensions()
