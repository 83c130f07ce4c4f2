from typing import Annotated

import typer

from ..errors import LexsemError


def lookup(word: Annotated[list[str], typer.Argument(help="A word or multiword.")]) -> None:
    """List a word's senses, with the keys and synset names to use as labels."""
    from ..corpora.documents import english
    from ..display.terminal import print_entry
    from ..senses.readings import target_readings

    doc = english()(" ".join(word).strip())
    readings = target_readings(doc, [doc[:]])
    if not readings:
        raise LexsemError(f"WordNet 3.0 does not have {doc.text!r}.")
    print_entry(readings[0].senses.all)
