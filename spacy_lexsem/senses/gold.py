"""An Example's gold senses as candidates to learn from, and the loss on them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.training import Example

from ..annotations.alignment import aligned_senseless, aligned_tags
from ..annotations.senses import SENSELESS, is_from_dictionary
from ..lexicons.wordnet import key_lemma, wordnet
from .features import NO_SENSE, RANK, UNRANKED, Candidates, by_first_token, softmax, tabulate
from .readings import Reading, find_readings, lemma_senses

_MISALIGNED = "do not start and end on the pipeline's tokens"
_UNKNOWN = "are not WordNet 3.0 sense keys"


@dataclass
class Lesson:
    table: Candidates
    correct: np.ndarray  # (n_rows,), true at least once a site
    senses: list[int]  # one for each gold tag
    skipped: Counter[str]


def make_lesson(example: Example) -> Lesson:
    """A site for each token whose answer is known. Others, being unlabelled, teach nothing."""
    found = {site[0].extent.start: site for site in by_first_token(find_readings(example.x))}
    # Where no word is marked as senseless, the labels were picked for having a sense, and
    # would teach the model to tag everything.
    may_decline = SENSELESS in example.reference.spans
    skipped: Counter[str] = Counter()
    usable = _usable_gold(example, skipped)
    sites, correct, inside = [], [], set()
    for gold, senses in usable:
        site = found.get(gold.extent.start, [])
        matches = [r for r in site if r.extent[:2] == gold.extent[:2]]
        if not any(senses.intersection(reading.senses.all) for reading in matches):
            site = [*site, gold]  # a misspelling or abbreviation that lookup misses
        sites.append(site)
        for extent, options in site:
            correct += [extent[:2] == gold.extent[:2] and s in senses for s in options.all]
        correct += [False] * may_decline
        inside.update(gold.extent.tokens)
    sites += [found[i] for i in aligned_senseless(example) if i in found and i not in inside]

    table = tabulate(example.predicted, sites, may_decline=may_decline)
    if is_from_dictionary(example.reference):
        table.rows[:, RANK] = UNRANKED
    is_correct = table.senses == NO_SENSE
    is_correct[: len(correct)] = correct
    return Lesson(table, is_correct, [min(senses) for _, senses in usable], skipped)


def batch_loss(
    lessons: Sequence[Lesson], scores: Sequence[np.ndarray]
) -> tuple[float, list[np.ndarray]]:
    """-log of the probability of any right answer, for each gold tag, and its gradient."""
    n_tags = max(sum(len(lesson.senses) for lesson in lessons), 1)
    loss, gradients = 0.0, []
    for lesson, row_scores in zip(lessons, scores, strict=True):
        starts = lesson.table.site_starts
        predicted = softmax(row_scores, starts)
        wanted = softmax(np.where(lesson.correct, row_scores, -np.inf), starts)
        right = np.add.reduceat(predicted * lesson.correct, starts[:-1])
        loss -= np.log(right + 1e-30).sum() / n_tags
        gradients.append(((predicted - wanted) / n_tags).astype("float32"))
    return float(loss), gradients


def count_senses(examples: Iterable[Example]) -> tuple[Counter[int], Counter[str]]:
    """The uses of each sense, and the number of tags that cannot be used, by reason."""
    skipped: Counter[str] = Counter()
    uses = Counter(min(senses) for eg in examples for _, senses in _usable_gold(eg, skipped))
    return uses, skipped


def describe(skipped: Counter[str]) -> str:
    return "".join(f"{n:,} gold labels {why}, and are left out. " for why, n in skipped.items())


def _usable_gold(example: Example, skipped: Counter[str]) -> list[tuple[Reading, set[int]]]:
    """Each tag's lemma as a reading, with its right senses."""
    usable = []
    for tag, extent in aligned_tags(example):
        senses = {sense for key in tag.keys if (sense := wordnet().find(key)) is not None}
        if extent is None or not senses:
            skipped[_UNKNOWN if extent else _MISALIGNED] += 1
            continue
        lemma = key_lemma(wordnet().keys[min(senses)])
        text = example.predicted[extent.start : extent.end].text
        usable.append((Reading(extent, lemma_senses(lemma, text)), senses))
    return usable
