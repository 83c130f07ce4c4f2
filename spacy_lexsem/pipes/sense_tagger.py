"""The `sense_tagger` component."""

import random
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..annotations.extensions import register_extensions
from ..annotations.groups import aligned_spans
from ..annotations.senses import SENSES, Tag, write_tags
from ..encoding.storage import graphs, load_model_files, model_files, read_folder, write_folder
from ..errors import LexsemError
from ..senses import gold
from ..senses.decoding import decode, first_sense
from ..senses.features import NO_CASE, Candidates, raw_candidates, target_candidates
from .saved import SenseState, shipped_folder

METHODS = ("neural", "first_sense")
_WORDS_AT_ONCE = 8192  # bounds memory, whatever the batch size
_CASE_DROPOUT = 0.1  # teaches the head to do without capitals, as it must in a headline


class SenseTagger(TrainablePipe):
    """Finds the words that WordNet 3.0 has, and chooses their senses."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "sense_tagger",
        *,
        size: str = "fast",
        method: str = "neural",
        targets: str | None = None,
        threshold: float = 0.0,
        scorer: Callable | None = None,
    ) -> None:
        if not 0 <= float(threshold) <= 1:
            raise LexsemError(f"threshold is a probability: give 0 to 1, not {threshold}.")
        super().__init__(vocab, model, name)
        self.method = method
        self.targets = targets
        self.threshold = float(threshold)
        self.scorer = scorer
        self.state = SenseState()
        self._reported: set[str] = set()
        register_extensions()
        folder = shipped_folder(size)
        if not self.is_trainable:
            self.from_disk(folder)

    @property
    def method(self) -> str:
        return self._method

    @method.setter
    def method(self, name: str) -> None:
        if name not in METHODS:
            raise LexsemError(f"sense_tagger has no method {name!r}. Choose from {METHODS}.")
        self._method = name

    @property
    def is_trainable(self) -> bool:
        return not graphs(self.model)

    @property
    def labels(self) -> tuple[str, ...]:
        """Empty, since WordNet's 206,941 sense keys would swamp meta.json."""
        return ()

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in _by_words(stream, batch_size):
            yield from super().pipe(batch, batch_size=batch_size)

    def predict(self, docs: Iterable[Doc]) -> list[list[Tag]]:
        find = self._target_candidates if self.targets else raw_candidates
        return [self._decode(table, scores) for table, scores in self.score_candidates(docs, find)]

    def set_annotations(self, docs: Iterable[Doc], tags: Iterable[Sequence[Tag]]) -> None:
        for doc, doc_tags in zip(docs, tags, strict=True):
            write_tags(doc, doc_tags)

    def score_candidates(
        self, docs: Iterable[Doc], find: Callable[[Doc], Candidates]
    ) -> Iterator[tuple[Candidates, np.ndarray]]:
        for batch in _by_words(docs):
            tables = [find(doc) for doc in batch]
            yield from zip(tables, self.model.predict((batch, tables)), strict=True)

    def _target_candidates(self, doc: Doc) -> Candidates:
        if self.targets in doc.spans:
            return target_candidates(doc, aligned_spans(doc.spans[self.targets]))
        warnings.warn(
            f'{self.name} tags only doc.spans["{self.targets}"], which this Doc lacks. Set '
            "those spans first, or leave out the `targets` setting to tag every word.",
            stacklevel=2,
        )
        return target_candidates(doc, [])

    def _decode(self, table: Candidates, scores: np.ndarray) -> list[Tag]:
        tags = decode(table, scores, temperature=self.state.temperature, exclusive=not self.targets)
        if self.method == "first_sense":
            return [first_sense(tag) for tag in tags]
        return [tag for tag in tags if tag.scores[0][1] >= self.threshold]

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        gloss_encoder: str = "sentence-transformers/all-MiniLM-L12-v2",
        second_gloss_encoder: str | None = None,
        gloss_cache: str | None = None,
        export: str | None = None,
    ) -> None:
        """Start from the glosses as the encoders read them, or from an export: "fast", or the
        folder of a pipeline. An exported model stays as it is."""
        if not self.is_trainable:
            return
        from .training import check_corpora, start_network

        validate_get_examples(get_examples, "SenseTagger.initialize")
        if nlp is not None:
            check_corpora(nlp)
        counts, skipped = gold.count_senses(get_examples())
        if not counts:
            raise LexsemError(
                f"{self.name} has no gold senses to learn from. {gold.describe(skipped)}Make the "
                'training data with `lexsem convert`, or fill doc.spans["senses"].'
            )
        self._report(skipped, f"the training data, beside {counts.total():,} usable senses")
        encoders = [name for name in (gloss_encoder, second_gloss_encoder) if name]
        self.state = start_network(self.model, counts, encoders, gloss_cache, export)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "SenseTagger.update")
        if not self.is_trainable:
            if any(example.reference.spans.get(SENSES) for example in examples):
                raise LexsemError(
                    f"{self.name} holds an exported model, which cannot learn. Train with "
                    "configs/finetune_senses.cfg, or list it in [training] frozen_components."
                )
            return losses
        if not any(len(example.predicted) for example in examples):
            return losses
        lessons = [gold.make_lesson(example) for example in examples]
        for lesson in lessons:
            self._report(lesson.skipped, "a batch, and later ones may have more")
            self.state.seen.update(lesson.senses)
            if random.random() < _CASE_DROPOUT:
                lesson.table.cases[:] = NO_CASE
        set_dropout_rate(self.model, drop)
        docs = [example.predicted for example in examples]
        scores, backprop = self.model.begin_update((docs, [lesson.table for lesson in lessons]))
        loss, d_scores = gold.batch_loss(lessons, scores)
        backprop(d_scores)  # even with no gold: the last listener sends on everyone's gradient
        if sgd:
            self.finish_update(sgd)
        losses[self.name] += loss
        return losses

    def _report(self, skipped: Counter[str], where: str) -> None:
        if not self._reported.issuperset(skipped):
            self._reported.update(skipped)
            warnings.warn(f"{self.name}, in {where}: {gold.describe(skipped)}", stacklevel=3)

    def to_files(self) -> dict[str, bytes]:
        return self.state.to_files(model_files(self.model))

    def from_files(self, files: dict[str, bytes]) -> "SenseTagger":
        state = SenseState.from_files(files)
        load_model_files(self.model, files)
        self.state = state
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self.to_files())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "SenseTagger":
        return self.from_files(srsly.msgpack_loads(data))  # type: ignore[arg-type]

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_folder(Path(path), self.to_files())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SenseTagger":
        return self.from_files(read_folder(Path(path)))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (type(self), self.vocab, self.model, self.name, self.scorer), vars(self)

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        for name, value in attributes.items():
            setattr(self, name, value)


def _unpickle(cls: type[SenseTagger], vocab: Vocab, model: Model, name: str, scorer: Any) -> Any:
    """A new process has no extensions yet, and need not read the shipped weights."""
    register_extensions()
    pipe = cls.__new__(cls)
    TrainablePipe.__init__(pipe, vocab, model, name)
    pipe.scorer = scorer
    return pipe


def _by_words(docs: Iterable[Doc], most_docs: int | None = None) -> Iterator[list[Doc]]:
    batch, words = [], 0
    for doc in docs:
        batch.append(doc)
        words += len(doc)
        if words >= _WORDS_AT_ONCE or len(batch) == most_docs:
            yield batch
            batch, words = [], 0
    if batch:
        yield batch
