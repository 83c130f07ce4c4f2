"""Definitions, read from the WordNet database without NLTK's slow, thread-unsafe reader."""

import re
from functools import cache

from ..errors import LexsemError
from .resources import read_wordnet_file
from .wordnet import wordnet

_EXAMPLE = re.compile(r'".*?"')


def definition(synset: int) -> str:
    lexicon = wordnet()
    part = lexicon.supersense_names[lexicon.supersenses[synset]].partition(".")[0]
    offset = int(lexicon.offsets[synset])
    data = _data_file(part)
    if not data.startswith(b"%08d " % offset, offset):
        raise LexsemError(
            "NLTK's corpora/wordnet is not WordNet 3.0. Remove it and run "
            "`lexsem download wordnet`."
        )
    gloss = data[offset : data.index(b"\n", offset)].decode().partition("|")[2]
    return _EXAMPLE.sub("", gloss).strip("; ")


@cache
def _data_file(part: str) -> bytes:
    return read_wordnet_file(f"data.{part}")
