"""Fitting the temperature at which a best sense's probability is its chance of being right."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize_scalar
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.senses import write_tags
from ..errors import LexsemError
from ..scoring.senses import outcomes
from ..senses.decoding import decode
from ..senses.features import raw_candidates
from .sense_tagger import SenseTagger

# With fewer, the fit is noise: a handful that are all right would make every answer certain.
_FEWEST_LABELS = 200


def calibrate(nlp: Language, gold: Sequence[Doc]) -> None:
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in gold]
    for _, tagger in nlp.pipeline:
        if isinstance(tagger, SenseTagger):
            tagger.state.temperature = _fit_temperature(tagger, examples)


def _fit_temperature(tagger: SenseTagger, examples: list[Example]) -> float:
    docs = [example.predicted for example in examples]
    scored = list(tagger.score_candidates(docs, raw_candidates))

    def log_loss(temperature: float) -> float:
        for doc, (table, scores) in zip(docs, scored, strict=True):
            write_tags(doc, decode(table, scores, temperature=temperature, exclusive=True))
        answered = [outcome for example in examples for outcome in outcomes(example) if outcome.key]
        if len(answered) < _FEWEST_LABELS:
            raise LexsemError(
                f"Calibration needs {_FEWEST_LABELS} labelled words, and has {len(answered)}. "
                "Give more, or leave out --calibrate to keep the model's temperature."
            )
        chances = [o.probability if o.is_right else 1 - o.probability for o in answered]
        return float(-np.log(np.maximum(chances, 1e-4)).mean())

    return round(float(minimize_scalar(log_loss, bounds=(0.3, 5), options={"xatol": 0.01}).x), 2)
