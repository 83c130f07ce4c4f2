"""Readings as the table of candidates that the network scores.

A site is a choice: a softmax over consecutive rows of the table. In raw text it is a token,
with a row for each sense of each reading that starts there, and one for having no sense.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise

import numpy as np
from spacy.tokens import Doc, Span

from ..encoding.windows import sentence_starts
from ..lexicons.wordnet import wordnet
from .readings import Reading, Senses, find_readings, target_readings

NO_SENSE = -1
N_SYNSETS = 117_659  # also the synset number of "no sense"

# The columns of a row. Traits are weighed by the context; the rank has one weight for all.
FIRST, LAST, SYNSET, RANK, KIND, SPELLING, SUPERSENSE = range(7)
TRAITS = slice(KIND, SUPERSENSE + 1)

_SINGLE, _MULTIWORD, _AROUND_WORD, _AROUND_PHRASE = range(4)
# Traits are numbered in one series, where 0 is "no sense".
_KINDS = 1  # form by part of speech
_SPELLINGS = _KINDS + 4 * 4  # part of speech by inflection by WordNet's capital
_SUPERSENSES = _SPELLINGS + 4 * 2 * 2
N_TRAITS = _SUPERSENSES + 45
_RANK_STEPS = [1, 2, 3, 4, 6, 9, 14]
_RANK_PRIOR = -np.log1p(np.arange(len(_RANK_STEPS) + 1))
# First weights for ranks that come from counts, for the weaker ones that do not, and for none
RANK_PRIOR = np.concatenate([_RANK_PRIOR, _RANK_PRIOR / 3, [0]])
UNRANKED = len(RANK_PRIOR) - 1

NO_CASE, _LOWER, _TITLE, _UPPER, _UNCASED = range(5)
N_CASES = 5


@dataclass
class Candidates:
    cases: np.ndarray  # (n_tokens, 3): the letter case of a token and of its two neighbours
    rows: np.ndarray  # (n_rows, 7)
    senses: np.ndarray  # (n_rows,)
    readings: list[Reading | None]  # None is "no sense"
    reading_starts: np.ndarray  # (n_readings + 1,) into the rows
    sites: np.ndarray  # (n_sites + 1,) into the readings

    @property
    def site_starts(self) -> np.ndarray:
        """(n_sites + 1,) into the rows."""
        return self.reading_starts[self.sites]


def softmax(scores: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Within each run of rows from one of `starts` to the next."""
    scores, sizes, starts = scores.astype("float64"), np.diff(starts), starts[:-1]
    weights = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
    return weights / np.repeat(np.add.reduceat(weights, starts), sizes)


def by_first_token(readings: Sequence[Reading]) -> list[list[Reading]]:
    return [list(site) for _, site in groupby(readings, lambda reading: reading.extent.start)]


def raw_candidates(doc: Doc) -> Candidates:
    return tabulate(doc, by_first_token(find_readings(doc)), may_decline=True)


def target_candidates(doc: Doc, targets: Iterable[Span]) -> Candidates:
    sites = [[reading] for reading in target_readings(doc, targets)]
    return tabulate(doc, sites, may_decline=False)


def tabulate(doc: Doc, sites: Sequence[Sequence[Reading]], *, may_decline: bool) -> Candidates:
    readings: list[Reading | None] = []
    blocks, ends, site_starts = [_NO_ROWS], [], [0]
    for site in sites:
        for reading in site:
            start, end, gap = reading.extent
            blocks.append(_rows(reading.senses, _form(doc, start, end, gap)))
            ends.append((start, end - 1))
        readings += site
        if may_decline:
            blocks.append(_NO_SENSE_ROW)
            ends.append((site[0].extent.start,) * 2)
            readings.append(None)
        site_starts.append(len(readings))
    sizes = [len(block) for block in blocks]
    table = np.concatenate(blocks)
    tokens = np.repeat(np.array(ends, "int32").reshape(-1, 2), sizes[1:], axis=0)
    return Candidates(
        cases=letter_cases(doc),
        rows=np.hstack([tokens, table[:, 1:]]),
        senses=table[:, 0].copy(),
        readings=readings,
        reading_starts=np.cumsum(sizes),
        sites=np.array(site_starts),
    )


_NO_SENSE_ROW = np.array([[NO_SENSE, N_SYNSETS, UNRANKED, 0, 0, 0]], "int32")
_NO_ROWS = _NO_SENSE_ROW[:0]


def _form(doc: Doc, start: int, end: int, gap: range) -> int:
    if gap:
        return _AROUND_WORD if sum(not doc[i].is_space for i in gap) == 1 else _AROUND_PHRASE
    return _SINGLE if end - start == 1 else _MULTIWORD


@lru_cache(2**14)
def _rows(senses: Senses, form: int) -> np.ndarray:
    """For each sense, its number and then the columns from SYNSET on."""
    lexicon = wordnet()
    numbers = np.array(senses.all)
    synsets, pos = lexicon.synsets[numbers], lexicon.pos[numbers]
    inflected = np.arange(len(numbers)) >= len(senses.as_written)
    steps = np.searchsorted(_RANK_STEPS, lexicon.ranks[numbers], side="right")
    columns = [
        numbers,
        synsets,
        steps + len(_RANK_PRIOR) * ~lexicon.ranked_by_count[numbers],
        _KINDS + 4 * form + pos,
        _SPELLINGS + 4 * pos + 2 * inflected + lexicon.capitalized[numbers],
        _SUPERSENSES + lexicon.supersenses[synsets],
    ]
    return np.array(columns, "int32").T


def letter_cases(doc: Doc) -> np.ndarray:
    """What an uncased encoder misses. It tells nothing in a sentence written all one way."""
    cases = np.array([_case(token.text) for token in doc], "int32")
    for start, end in pairwise([*sentence_starts(doc), len(doc)]):
        _, lower, title, upper, _ = np.bincount(cases[start:end], minlength=N_CASES).tolist()
        if not title + upper or not lower + title or title + upper > 3 * max(lower, 1):
            cases[start:end] = NO_CASE
    words = np.flatnonzero(doc.to_array("IS_SPACE") == 0)
    padded = np.concatenate([[NO_CASE], cases[words], [NO_CASE]])
    table = np.zeros((len(doc), 3), "int32")
    table[words] = np.column_stack([padded[:-2], padded[1:-1], padded[2:]])
    return table


def _case(text: str) -> int:
    if text[0].isupper():
        return _UPPER if text.isupper() else _TITLE
    return _LOWER if text.islower() else _UNCASED
