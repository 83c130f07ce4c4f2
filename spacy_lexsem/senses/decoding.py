"""From scored candidates to tags."""

from itertools import pairwise

import numpy as np

from ..annotations.senses import DECIMALS, Tag
from ..lexicons.wordnet import key_lemma, key_pos, wordnet
from .features import FIRST, LAST, NO_SENSE, Candidates, softmax

# In a close call, a word's own sense is right more often than a multiword's or none. The value
# was chosen on development data.
_ONE_WORD_BONUS = 1.0


def decode(
    table: Candidates, scores: np.ndarray, *, temperature: float, exclusive: bool
) -> list[Tag]:
    """Left to right, take each site's likeliest reading, and rank that reading's senses.

    With `exclusive`, a token that a multiword has taken is in no other reading. The
    temperature calibrates the probabilities, and changes no choice.
    """
    if not table.readings:
        return []
    starts = table.reading_starts
    is_one_word = (table.rows[:, FIRST] == table.rows[:, LAST]) & (table.senses != NO_SENSE)
    chances = softmax(scores + _ONE_WORD_BONUS * is_one_word, table.site_starts)
    masses = np.add.reduceat(chances, starts[:-1]).tolist()
    bounds, senses = starts.tolist(), table.senses.tolist()
    weights = softmax(scores / temperature, starts).tolist()
    tags = []
    taken: set[int] = set()
    for first, last in pairwise(table.sites.tolist()):
        for i in sorted(range(first, last), key=masses.__getitem__, reverse=True):
            reading = table.readings[i]
            if reading is None:
                break
            tokens = reading.extent.tokens
            if taken.isdisjoint(tokens):
                rows = slice(bounds[i], bounds[i + 1])
                ranked = _ranked(senses[rows], weights[rows])
                tags.append(Tag(reading.extent, [ranked[0][0]], ranked))
                taken.update(tokens if exclusive else ())
                break
    return tags


def _ranked(senses: list[int], probabilities: list[float]) -> list[tuple[str, float]]:
    """Every sense of the best entry, and of other lemmas and parts of speech what has a chance."""
    keys = wordnet().keys
    order = sorted(range(len(senses)), key=probabilities.__getitem__, reverse=True)
    ranked = [(keys[senses[i]], round(probabilities[i], DECIMALS)) for i in order]
    best = ranked[0][0]
    lemma, pos = f"{key_lemma(best)}%", key_pos(best)
    return [(key, p) for key, p in ranked if p or (key.startswith(lemma) and key_pos(key) == pos)]


def first_sense(tag: Tag) -> Tag:
    """The first sense, in WordNet's order, of the tag's lemma and part of speech."""
    lexicon = wordnet()
    key = lexicon.keys[lexicon.entry(key_lemma(tag.keys[0]), key_pos(tag.keys[0]))[0]]
    return Tag(tag.extent, [key], [(key, 1.0)])
