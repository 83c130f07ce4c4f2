"""Telling the formats apart, and reading any of them into Docs."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from spacy.tokens import Doc, DocBin

from ..annotations.senses import read_tags
from ..encoding.windows import sentence_starts
from ..errors import LexsemError
from ..lexicons.resources import DATABASE_NAMES
from ..lexicons.wordnet import wordnet
from .documents import Document, english, to_doc
from .gloss_corpus import read_gloss_corpus
from .own_labels import read_own_labels
from .semcor import read_semcor
from .senseval import read_senseval
from .sources import Source, find_sources
from .unified import read_unified
from .wordnet_examples import read_wordnet_examples

_TABLES = (".csv", ".tsv", ".jsonl", ".ndjson")
_TELLING_TAG = re.compile(rb"<(contextfile|wordnet|lexelt|sentence)[\s>]")


@dataclass
class Converter:
    key: Source | None = None
    label_map: Mapping[str, str] = field(default_factory=dict)
    excluded: set[str] = field(default_factory=set)
    notes: Counter[str] = field(default_factory=Counter)  # what was left out, and why

    def exclude(self, docs: Iterable[Doc]) -> None:
        """Leave the sentences of these Docs out of what is read."""
        for doc in docs:
            starts = sentence_starts(doc)
            ends = [*starts[1:], len(doc)]
            self.excluded.update(
                _letters(doc[a:b].text) for a, b in zip(starts, ends, strict=False)
            )

    def read(self, path: Path) -> Iterator[Doc]:
        if path.suffix == ".spacy":
            yield from read_docbin(path)
            return
        recognized = False
        for source in find_sources(path):
            documents = self._documents(source, named=source.path == path)
            recognized |= documents is not None
            for document in documents or ():
                kept = [
                    s
                    for s in document.sentences
                    if s.text and _letters(s.text) not in self.excluded
                ]
                left_out = sum(bool(s.text) for s in document.sentences) - len(kept)
                self.notes["sentences left out: an --exclude file has them"] += left_out
                document.sentences = kept
                if kept:
                    yield to_doc(document)
        if not recognized:
            raise LexsemError(
                f"{path} is in no format that lexsem reads: SemCor, unified all-words XML, the "
                "gloss corpus, a Senseval lexical sample, WordNet's database, CSV or JSONL."
            )

    def _documents(self, source: Source, *, named: bool) -> Iterator[Document] | None:
        if source.name.endswith(_TABLES) or (named and source.name.endswith((".txt", ".json"))):
            return read_own_labels(source, self.notes)
        if source.name in (f"data.{name}" for name in DATABASE_NAMES):
            return read_wordnet_examples(source, self.notes)
        if not (named or source.name.endswith((".xml", ".pos", ".train", ".test"))):
            return None
        found = _TELLING_TAG.search(source.data)
        match found and found[1]:
            case b"contextfile":
                return read_semcor(source, self.notes)
            case b"wordnet":
                return read_gloss_corpus(source, self.notes)
            case b"lexelt":
                return read_senseval(source, self.notes, self.key, self.label_map)
            case b"sentence":
                return read_unified(source, self.notes, self.key)
        self.notes[f"file left out, in no known format: {source}"] += 1
        return None


def read_gold(path: Path) -> list[Doc]:
    """A corpus to score against, which must have WordNet senses."""
    converter = Converter()
    docs = list(converter.read(path))
    for note, count in (+converter.notes).items():
        warnings.warn(f"{path}: {count:,} {note}", stacklevel=2)
    if all(wordnet().find(tag.keys[0]) is None for doc in docs for tag in read_tags(doc)):
        raise LexsemError(f"{path} has no WordNet 3.0 senses. Make it with `lexsem convert`.")
    return docs


def read_docbin(path: Path) -> Iterator[Doc]:
    try:
        return DocBin().from_disk(path).get_docs(english().vocab)
    except (OSError, ValueError) as error:
        raise LexsemError(f"{path} cannot be read as a DocBin: {error}") from error


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower())) or text
