"""What every reader gives: sentences with labels at character offsets, and their Doc."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.senses import Extent, Tag, write_senseless, write_tags
from ..lexicons.wordnet import POS_NAMES, key_lemma, key_pos, wordnet

Chars = tuple[int, int]

_TREEBANK = {"``": '"', "''": '"', "`": "'"} | dict(
    zip("-LRB- -RRB- -LSB- -RSB- -LCB- -RCB-".split(), "()[]{}", strict=True)
)
_OPENING = re.compile(r"``?|[(\[{$]|-L[RSC]B-")
_CLOSING = re.compile(r"[.,;:!?%)\]}]|''?|n't|'(?:s|d|m|re|ve|ll|t)|-R[RSC]B-", re.IGNORECASE)


@dataclass
class Label:
    chars: Chars
    keys: list[str]
    gap: Chars | None = None
    id: str = ""
    lemma: str = ""  # these two default to the key's own
    pos: str = ""


@dataclass
class Sentence:
    text: str = ""
    labels: list[Label] = field(default_factory=list)
    senseless: list[Chars] = field(default_factory=list)
    _attached: bool = True

    def add(self, word: str) -> Chars:
        """Append a treebank's token, spaced and quoted as people write."""
        if not (self._attached or _CLOSING.fullmatch(word)):
            self.text += " "
        self._attached = bool(_OPENING.fullmatch(word))
        start = len(self.text)
        self.text += _TREEBANK.get(word) or " ".join(word.replace("_", " ").split()) or word
        return start, len(self.text)


@dataclass
class Document:
    sentences: list[Sentence]
    from_dictionary: bool = False
    is_split: bool = True  # false where a "sentence" is any run of text


def label_words(words: Sequence[Chars], keys: list[str]) -> Label:
    """A label on words that need not be next to each other."""
    apart = [(a[1], b[0]) for a, b in pairwise(words) if b[0] - a[1] > 1]
    return Label((words[0][0], words[-1][1]), keys, (apart[0][0], apart[-1][1]) if apart else None)


def known_keys(names: Iterable[str], notes: Counter[str]) -> list[str]:
    """Those that WordNet 3.0 has, as it spells them. A label left with none is counted."""
    senses = (wordnet().find(name) for name in names)
    keys = list(dict.fromkeys(wordnet().keys[sense] for sense in senses if sense is not None))
    notes["labels left out: WordNet 3.0 lacks their sense key"] += not keys
    return keys


def as_sentence(example: Sentence) -> Sentence:
    """A dictionary's example with the capital and full stop that users' text has."""
    initial = example.text[:1].upper()
    example.text = (initial if len(initial) == 1 else example.text[:1]) + example.text[1:]
    example.text += "." if example.text[-1:].isalnum() else ""
    return example


@cache
def english() -> Language:
    return spacy.blank("en")


def to_doc(document: Document) -> Doc:
    """Tokenized as spaCy does, but also at each label's edges. A label's first token gets its
    lemma, and all its tokens its part of speech."""
    starts = [0]
    for sentence in document.sentences:
        starts.append(starts[-1] + len(sentence.text) + 1)
    placed = list(zip(starts, document.sentences, strict=False))
    edges = [at + edge for at, s in placed for label in s.labels for edge in label.chars]
    text = " ".join(sentence.text for sentence in document.sentences)
    doc = _tokenize(text, sorted({*edges, *starts}))
    offsets = [token.idx for token in doc]

    def tokens(at: int, chars: Chars) -> range:
        return range(*(bisect_left(offsets, at + edge) for edge in chars))

    if document.is_split:
        is_start = np.where(np.isin(offsets, starts), 1, -1)
        doc.from_array(["SENT_START"], is_start.astype("uint64"))  # type: ignore[arg-type]
    tags = []
    for at, sentence in placed:
        for label in sentence.labels:
            extent = tokens(at, label.chars)
            gap = tokens(at, label.gap) if label.gap else range(0)
            tags.append(Tag(Extent(extent.start, extent.stop, gap), label.keys, id=label.id))
            is_key = wordnet().find(label.keys[0]) is not None
            doc[extent.start].lemma_ = label.lemma or (key_lemma(label.keys[0]) if is_key else "")
            for i in tags[-1].extent.tokens:
                doc[i].pos_ = label.pos or (POS_NAMES[key_pos(label.keys[0])] if is_key else "")
    write_tags(
        doc, sorted(tags, key=lambda t: t.extent[:2]), from_dictionary=document.from_dictionary
    )
    if senseless := [i for at, s in placed for chars in s.senseless for i in tokens(at, chars)]:
        write_senseless(doc, senseless)
    return doc


def _tokenize(text: str, edges: list[int]) -> Doc:
    words, spaces = [], []
    for token in english().tokenizer(text):
        start, end = token.idx, token.idx + len(token)
        inner = edges[bisect_left(edges, start + 1) : bisect_left(edges, end)]
        words += [text[a:b] for a, b in pairwise([start, *inner, end])]
        spaces += [False] * len(inner) + [bool(token.whitespace_)]
    return Doc(english().vocab, words=words, spaces=spaces)
