import json
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import LexsemError
from ..files import replacing
from .options import ForceOption, ModelOption, check_free, load_pipeline


def evaluate(
    gold: Annotated[list[Path], typer.Argument(help="DocBins, or corpora that `convert` reads.")],
    model: ModelOption = None,
    method: Annotated[str | None, typer.Option(help="neural or first_sense.")] = None,
    raw: Annotated[
        bool, typer.Option("--raw", help="Give the text alone: no targets, lemmas or tags.")
    ] = False,
    answers: Annotated[
        Path | None, typer.Option(help="Score this key file in place of a model.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="JSON to write.")] = None,
    force: ForceOption = False,
) -> None:
    """Report F1 by set, by part of speech, and for senses unseen in training."""
    from spacy.training import Example

    from ..corpora.convert import read_gold
    from ..corpora.sources import Source
    from ..corpora.unified import read_key_file
    from ..display.terminal import print_scores
    from ..scoring.report import TARGETS, answered_outcomes, breakdown, with_targets
    from ..scoring.senses import outcomes, target_precision

    if answers and (model or method or raw):
        raise LexsemError("--answers scores a file: leave out --model, --method and --raw.")
    if output:
        check_free(output, force)
    if not answers:
        nlp, tagger = load_pipeline(model)
        tagger.method = method or tagger.method
        tagger.targets = None if raw else TARGETS
    report: dict[str, Any] = {}
    for path in gold:
        docs = read_gold(path)
        if answers:
            rows = breakdown(answered_outcomes(docs, read_key_file(Source(answers))), None)
        else:
            examples = [
                Example(nlp.make_doc(d.text), d) if raw else with_targets(nlp, d) for d in docs
            ]
            for example, doc in zip(examples, nlp.pipe(eg.x for eg in examples), strict=True):
                example.predicted = doc
            rows = breakdown([o for eg in examples for o in outcomes(eg)], tagger.state.seen)
            if raw:
                rows["all"]["target_p"] = target_precision(examples)
        report[str(path)] = rows
        print_scores(str(path), rows, calibration=not answers and tagger.method == "neural")
    if output:
        with replacing(output) as draft:
            draft.write_text(json.dumps(report, indent=2), "utf-8")
