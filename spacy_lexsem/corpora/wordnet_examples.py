"""The example sentences in WordNet's database, labelled with the synset that they illustrate."""

import re
from collections import Counter
from collections.abc import Iterator

from ..errors import LexsemError
from ..lexicons.wordnet import wordnet
from ..senses.readings import find_readings
from .documents import Document, Sentence, as_sentence, english, label_words
from .sources import Source

_EXAMPLE = re.compile(r'"([^"]+)"')


def read_wordnet_examples(source: Source, notes: Counter[str]) -> Iterator[Document]:
    """From one of data.noun, data.verb, data.adj and data.adv."""
    lexicon = wordnet()
    part = source.name.removeprefix("data.")
    synsets = {
        offset: synset
        for synset, offset in enumerate(lexicon.offsets.tolist())
        if lexicon.supersense_names[lexicon.supersenses[synset]].startswith(f"{part}.")
    }
    for line in source.text().splitlines():
        for example in _EXAMPLE.findall(line.partition("|")[2]):
            if not line[:8].isdigit() or int(line[:8]) not in synsets:
                raise LexsemError(f"{source} is not from WordNet 3.0: it has {line[:8]}.")
            sentence = _label(
                " ".join(example.split()), set(lexicon.members(synsets[int(line[:8])]))
            )
            if sentence.labels:
                yield Document([as_sentence(sentence)], from_dictionary=True)
            else:
                notes["examples left out: no one word of theirs is in their synset"] += 1


def _label(text: str, members: set[int]) -> Sentence:
    doc = english().tokenizer(text)
    matches = [r for r in find_readings(doc) if members.intersection(r.senses.all)]
    longest = max(matches, key=lambda reading: len(reading.extent.tokens), default=None)
    # With a second mention, as in "can a can", there is no telling which is meant.
    if not longest or any(not {*r.extent.tokens} & {*longest.extent.tokens} for r in matches):
        return Sentence(text)
    key = next(wordnet().keys[sense] for sense in longest.senses.all if sense in members)
    words = [(doc[i].idx, doc[i].idx + len(doc[i])) for i in longest.extent.tokens]
    return Sentence(text, [label_words(words, [key])])
