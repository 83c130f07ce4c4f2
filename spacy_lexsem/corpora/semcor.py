"""SemCor, in the XML of NLTK's `semcor` package."""

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ..lexicons.wordnet import key_lemma, lookup_form, wordnet
from .documents import Chars, Document, Sentence, known_keys, label_words
from .sources import Source

_REACH = 7  # how far after a verb the rest of its multiword may stand


def read_semcor(source: Source, notes: Counter[str]) -> Iterator[Document]:
    yield Document([_sentence(element, notes) for element in source.elements("s")])


def _sentence(element: Element, notes: Counter[str]) -> Sentence:
    sentence = Sentence()
    words = [(word, sentence.add(word.text)) for word in element if word.text]
    in_multiword: set[Chars] = set()
    for i, (word, chars) in enumerate(words):
        if chars in in_multiword or word.tag == "punc":
            continue
        if word.get("pn"):
            # Tagged with "person", "group" or "location", which are no senses of the name.
            if not _may_be_in_wordnet(word):
                sentence.senseless.append(chars)
        elif lexsn := word.get("lexsn"):
            names = [f"{word.get('lemma')}%{part}" for part in lexsn.split(";")]
            if keys := known_keys(names, notes):
                rest = _separated_words(keys[0], word, words[i + 1 : i + 1 + _REACH])
                in_multiword.update(rest)
                sentence.labels.append(label_words([chars, *rest], keys))
        elif word.get("cmd") in ("ignore", "done"):  # not "tag": that is yet to be tagged
            sentence.senseless.append(chars)
    return sentence


def _may_be_in_wordnet(name: Element) -> bool:
    """Whether WordNet lists this very name. A bare surname is seldom its famous bearer."""
    form = lookup_form(name.text or "")
    is_listed = wordnet().capitalized[wordnet().senses(form)].any()
    return bool(is_listed) and (name.get("pn") != "person" or " " in form)


def _separated_words(
    key: str, word: Element, following: list[tuple[Element, Chars]]
) -> list[Chars]:
    """SemCor tags "picked" alone in "picked it up": find the "up"."""
    parts = lookup_form(key_lemma(key)).split()
    rest = " ".join(parts[len(lookup_form(word.text or "").split()) :])
    untagged = [(w, chars) for w, chars in following if not w.get("lexsn")]
    return [chars for w, chars in untagged if rest and lookup_form(w.text or "") == rest][:1]
