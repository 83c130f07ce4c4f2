"""Precision, recall and F1 over gold instances, as in the all-words evaluations."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.training import Example

from ..annotations.alignment import aligned_senseless, token_map
from ..annotations.senses import SENSELESS, Tag, read_tags
from ..lexicons.wordnet import POS_NAMES, POS_OF_KEY_DIGIT

_CALIBRATION_BINS = 10


class Outcome(NamedTuple):
    gold: Tag
    key: str  # "" where there was no answer
    probability: float = 1.0

    @property
    def is_right(self) -> bool:
        return self.key in self.gold.keys

    @property
    def pos(self) -> str:
        pos = POS_OF_KEY_DIGIT.get(self.gold.keys[0].partition("%")[2][:1])
        return "other" if pos is None else POS_NAMES[pos]


def outcomes(example: Example) -> list[Outcome]:
    """For each gold instance, the sense predicted for its first token."""
    predicted = read_tags(example.predicted)
    on_token = {i: tag for tag in predicted for i in tag.extent.tokens}
    on_token |= {tag.extent.start: tag for tag in predicted}  # given targets may nest
    overlaps = token_map(example)
    results = []
    for gold in read_tags(example.reference):
        tag = next((on_token[i] for i in overlaps[gold.extent.start] if i in on_token), None)
        answer = ("", 0.0) if tag is None else tag.scores[0] if tag.scores else (tag.keys[0], 1.0)
        results.append(Outcome(gold, *answer))
    return results


def prf(results: Sequence[Outcome]) -> dict[str, float]:
    right = sum(outcome.is_right for outcome in results)
    answered = sum(bool(outcome.key) for outcome in results)
    return {
        "p": right / max(answered, 1),
        "r": right / max(len(results), 1),
        "f": 2 * right / max(answered + len(results), 1),
    }


def grouped(
    results: Iterable[Outcome], group: Callable[[Outcome], str]
) -> dict[str, list[Outcome]]:
    groups = defaultdict(list)
    for outcome in results:
        groups[group(outcome)].append(outcome)
    return dict(groups)


def calibration_error(results: Sequence[Outcome]) -> float | None:
    """The expected gap between the best sense's probability and how often it is right."""
    answered = [outcome for outcome in results if outcome.key]
    if not answered:
        return None
    chances = np.array([outcome.probability for outcome in answered])
    bins = np.minimum(chances * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    gaps = np.bincount(bins, chances - [outcome.is_right for outcome in answered])
    return float(np.abs(gaps).sum() / len(answered))


def target_precision(examples: Iterable[Example]) -> float | None:
    """Of the tagged words known to have a sense or none, the share that have one."""
    right = wrong = 0
    for example in examples:
        if SENSELESS in example.reference.spans:
            tagged = {i for tag in read_tags(example.predicted) for i in tag.extent.tokens}
            overlaps = token_map(example)
            gold = [i for tag in read_tags(example.reference) for i in tag.extent.tokens]
            right += len(tagged.intersection(j for i in gold for j in overlaps[i]))
            wrong += len(tagged.intersection(aligned_senseless(example)))
    return right / (right + wrong) if right + wrong else None


def score_senses(examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
    """The scores of `spacy train` and `spacy evaluate`. Unlabelled words count for nothing."""
    examples = list(examples)
    results = [outcome for example in examples for outcome in outcomes(example)]
    by_pos = grouped(results, lambda outcome: outcome.pos)
    return {
        **{f"sense_{name}": value if results else None for name, value in prf(results).items()},
        "sense_target_p": target_precision(examples),
        "sense_ece": calibration_error(results),
        "sense_per_type": {pos: prf(group) for pos, group in by_pos.items()} or None,
    }
