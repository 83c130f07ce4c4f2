"""An evaluation's results, broken down by set, part of speech and novelty of the sense."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..annotations.senses import read_tags
from ..errors import LexsemError
from ..lexicons.wordnet import POS_NAMES, wordnet
from .senses import Outcome, calibration_error, grouped, prf

TARGETS = "targets"


def with_targets(nlp: Language, gold: Doc) -> Example:
    """The gold's words, sentences and instances, with their lemmas and parts of speech alone."""
    attributes = ["LEMMA", "POS", "SENT_START"]
    doc = Doc(nlp.vocab, [t.text for t in gold], [bool(t.whitespace_) for t in gold])
    for token in gold:
        nlp.vocab.strings.add(token.lemma_)
    doc.from_array(attributes, gold.to_array(attributes))  # type: ignore[arg-type]
    doc.spans[TARGETS] = [Span(doc, *tag.extent[:2]) for tag in read_tags(gold)]
    return Example(doc, gold)


def answered_outcomes(gold: Sequence[Doc], answers: Mapping[str, list[str]]) -> list[Outcome]:
    """The outcomes of another system's answers, which are keyed by instance id."""
    if several := [name for name, keys in answers.items() if len(keys) > 1]:
        raise LexsemError(f"{several[0]} has several answers. Give one sense for each instance.")
    tags = [tag for doc in gold for tag in read_tags(doc)]
    if not any(tag.id in answers for tag in tags):
        raise LexsemError("No answer has the id of a gold instance. Are they for another set?")
    return [Outcome(tag, answers.get(tag.id, [""])[0]) for tag in tags]


def breakdown(results: Sequence[Outcome], seen: Collection[int] | None) -> dict[str, Any]:
    """Rows of n, p, r, f and ece. `seen` holds the senses that the model was trained on."""
    groups: dict[str, Sequence[Outcome]] = {"all": results}
    sets = grouped(results, _set_name)
    if len(sets) > 1 and "" not in sets:
        groups |= sets
        if "semeval2007" in sets:  # by custom both the development set and a part of ALL
            groups["all but semeval2007"] = [o for o in results if _set_name(o) != "semeval2007"]
    by_pos = grouped(results, lambda outcome: outcome.pos)
    groups |= {pos: by_pos[pos] for pos in POS_NAMES if pos in by_pos}
    if seen is not None:
        groups["unseen senses"] = [
            o for o in results if not any(wordnet().find(key) in seen for key in o.gold.keys)
        ]
    return {
        name: {"n": len(group), **prf(group), "ece": calibration_error(group)}
        for name, group in groups.items()
        if group
    }


def _set_name(outcome: Outcome) -> str:
    """A file that joins sets has ids like "senseval2.d000.s000.t000"."""
    parts = outcome.gold.id.split(".")
    return parts[0] if len(parts) == 4 and parts[3].startswith("t") else ""
