"""The errors that this package raises for a cause that the user can fix."""

from collections.abc import Iterator
from contextlib import contextmanager


class LexsemError(ValueError):
    """The message names the cause and the fix."""


class MissingResource(LexsemError):
    """A lexicon's prose was asked for, and `lexsem download` has not fetched it."""


def check_version(found: int, supported: int, what: str) -> None:
    if found > supported:
        raise LexsemError(
            f"{what} has format version {found}, and this release of spacy-lexsem reads up to "
            f"version {supported}. Upgrade spacy-lexsem."
        )


@contextmanager
def needs_transformers(job: str) -> Iterator[None]:
    """Put around imports of what the plain install lacks."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise LexsemError(
            f"{job} needs {error.name}, which comes with the extra [transformers]. "
            'In a clone of spacy-lexsem, run: pip install ".[transformers]"'
        ) from error
