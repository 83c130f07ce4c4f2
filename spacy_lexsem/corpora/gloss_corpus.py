"""The Princeton WordNet Gloss Corpus, in its "merged" XML."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from .documents import Chars, Document, Sentence, as_sentence, known_keys, label_words
from .sources import Source


def read_gloss_corpus(source: Source, notes: Counter[str]) -> Iterator[Document]:
    """A document for each definition and each example that has a tag."""
    for synset in source.elements("synset"):
        for part in synset.iterfind("gloss[@desc='wsd']/*"):
            if part.tag in ("def", "ex") and (sentence := _sentence(part, notes)).labels:
                yield Document([as_sentence(sentence)], from_dictionary=part.tag == "ex")


def _sentence(part: Element, notes: Counter[str]) -> Sentence:
    sentence = Sentence()
    # By word, or by collocation, whose words may stand apart and be shared with another
    places: defaultdict[Any, list[Chars]] = defaultdict(list)
    names: defaultdict[Any, list[str]] = defaultdict(list)
    words = [(w, "".join(w.itertext()).strip()) for w in part.iter() if w.tag in ("wf", "cf")]
    if words and words[-1][1] == ";":
        words.pop()
    for word, text in words:
        if not text:
            continue
        chars = sentence.add(text)
        for unit in word.get("coll", "").split(",") if word.tag == "cf" else [word]:
            places[unit].append(chars)
        for tag in word.iter("id"):
            names[tag.get("coll") if word.tag == "cf" else word].append(tag.get("sk", ""))
    for unit, tags in names.items():
        if places[unit] and (keys := known_keys(tags, notes)):
            sentence.labels.append(label_words(places[unit], keys))
    return sentence
