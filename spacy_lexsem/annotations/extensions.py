"""The `Token._` extensions: views of the span groups, through the lexicon."""

import warnings
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from spacy.tokens import Token

from ..errors import LexsemError
from ..lexicons.glosses import definition
from ..lexicons.morphology import word_senses
from ..lexicons.wordnet import wordnet
from .index import set_key, tag_of


def get_sense(token: Token) -> str:
    tag = tag_of(token)
    return tag.keys[0] if tag else ""


def set_sense(token: Token, name: str) -> None:
    lexicon = wordnet()
    sense = lexicon.find(name)
    if sense is None:
        sense = lexicon.find_in_synset(name, word_senses(token.text))
    if name and sense is None:
        raise LexsemError(
            f"{name!r} is no WordNet 3.0 sense of {token.text!r}. Give a sense key such as "
            '"bank%1:17:01::", a synset name such as "bank.n.01", or "" for no sense.'
        )
    set_key(token, "" if sense is None else lexicon.keys[sense])


def get_sense_scores(token: Token) -> list[tuple[str, float]]:
    tag = tag_of(token, with_scores=True)
    if tag is None:
        return []
    return list(tag.scores) or [(key, 1 / len(tag.keys)) for key in tag.keys]


def get_synset(token: Token) -> str:
    synset = _synset(get_sense(token))
    return "" if synset is None else wordnet().synset_names[synset]


def get_supersense(token: Token) -> str:
    synset = _synset(get_sense(token))
    return "" if synset is None else wordnet().supersense_names[wordnet().supersenses[synset]]


def get_gloss(token: Token) -> str:
    synset = _synset(get_sense(token))
    return "" if synset is None else definition(synset)


def get_hypernyms(token: Token) -> list[str]:
    synset = _synset(get_sense(token))
    return [] if synset is None else list(_hypernym_names(synset))


@lru_cache(2**16)
def _synset(key: str) -> int | None:
    sense = wordnet().find(key) if key else None
    return None if sense is None else int(wordnet().synsets[sense])


@lru_cache(2**15)
def _hypernym_names(synset: int) -> tuple[str, ...]:
    return tuple(wordnet().synset_names[ancestor] for ancestor in wordnet().ancestors(synset))


_GETTERS: dict[str, Callable[[Token], Any]] = {
    "sense": get_sense,
    "sense_scores": get_sense_scores,
    "synset": get_synset,
    "supersense": get_supersense,
    "gloss": get_gloss,
    "hypernyms": get_hypernyms,
}


def register_extensions() -> None:
    """Add what is missing, and leave another package's extension of the same name alone."""
    for name, getter in _GETTERS.items():
        if not Token.has_extension(name):
            Token.set_extension(name, getter=getter, setter=set_sense if name == "sense" else None)
        elif Token.get_extension(name)[2] is not getter:
            warnings.warn(
                f"Token._.{name} is already defined by other code, and keeps that meaning. To "
                f'get sense_tagger\'s, call Token.remove_extension("{name}") before add_pipe.',
                stacklevel=2,
            )
