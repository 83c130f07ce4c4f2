"""Senseval lexical samples, as first released or with NLTK's part-of-speech tags."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from ..lexicons.wordnet import wordnet
from .documents import Document, Label, Sentence
from .sources import Source
from .unified import read_key_file

_POS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "j": "ADJ", "r": "ADV"}
_NO_SENSE_GIVEN = {"U", "P"}  # the annotators' "unassignable" and "proper name"
_BARE_AMPERSAND = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)")


def read_senseval(
    source: Source, notes: Counter[str], key: Source | None, label_map: Mapping[str, str]
) -> Iterator[Document]:
    answers = read_key_file(key, id_column=1) if key else {}
    # The releases are SGML in spirit, with bare ampersands and entities never declared.
    for lexelt in source.elements("lexelt", _BARE_AMPERSAND.sub(b"&amp;", source.data)):
        lemma, pos = re.fullmatch(r"(.*?)(?:[-.]([nvajr]))?", lexelt.get("item", "")).groups()  # type: ignore[union-attr]
        for instance in lexelt.iter("instance"):
            name = instance.get("id", "")
            given = answers.get(name) or [a.get("senseid", "") for a in instance.iter("answer")]
            labels = [label_map.get(a, a) for a in given if a and a not in _NO_SENSE_GIVEN]
            sentence, heads = Sentence(), []
            for context in instance.iter("context"):
                for word, is_head in _words(context):
                    chars = sentence.add(word)
                    heads += [chars] * is_head
            if not labels or not heads:
                notes["instances left out: they have no answer (see --key) or no <head>"] += 1
                continue
            senses = [wordnet().find(label) for label in labels]
            keys = [wordnet().keys[sense] for sense in senses if sense is not None]
            notes["labels kept that are no WordNet 3.0 keys: to train, see --label-map"] += not keys
            sentence.labels = [
                Label(heads[0], keys or labels, None, name, lemma, _POS.get(pos, ""))
            ]
            yield Document([sentence], is_split=False)


def _words(element: Element) -> Iterator[tuple[str, bool]]:
    yield from ((word, False) for word in (element.text or "").split())
    for child in element:
        if child.tag != "head":
            yield from _words(child)
        elif head := " ".join("".join(child.itertext()).split()):
            yield head, True
        yield from ((word, False) for word in (child.tail or "").split())
