"""A user's own labels: records of text, start, end and sense."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..errors import LexsemError
from ..lexicons.wordnet import wordnet
from ..senses.readings import target_readings
from .documents import Chars, Document, Label, Sentence, english, label_words
from .sources import Source
from .tables import MOST_CHARACTERS, read_records

_NO_SENSE = ("none", "-")
_WHOLE_NUMBER = re.compile(r"\s*(\d{1,9})(?:[.,]0{1,2})?\s*")
_SHOWN_CHARACTERS = 60


def read_own_labels(source: Source, notes: Counter[str]) -> Iterator[Document]:
    """A document for each text, with the labels of all the records that have that text."""
    sentences: dict[str, Sentence] = {}
    labels: dict[tuple[str, Chars], Label] = {}
    for line, record in read_records(source, ("text", "start", "end", "sense")):
        try:
            chars = _chars(record)
            text, name = record["text"], str(record["sense"]).strip()
            sentence = sentences.setdefault(text, Sentence(text))
            if name.lower() in _NO_SENSE:
                sentence.senseless.append(chars)
            elif (label := _label(text, chars, name)) is labels.setdefault((text, chars), label):
                sentence.labels.append(label)
            elif label.keys[0] not in labels[text, chars].keys:
                labels[text, chars].keys += label.keys
                notes["words that have several labels: any of them counts as right"] += 1
            if (text, chars) in labels and chars in sentence.senseless:
                raise LexsemError("this word is given both a sense and none. Remove one row.")
        except LexsemError as error:
            raise source.error(line, str(error)) from None
    return (Document([sentence], is_split=False) for sentence in sentences.values())


def read_label_map(source: Source) -> dict[str, str]:
    label_map = {}
    for line, record in read_records(source, ("label", "sense")):
        if wordnet().find(str(record["sense"])) is None:
            raise source.error(line, f"{record['sense']!r} is no WordNet 3.0 sense key.")
        label_map[str(record["label"]).strip()] = record["sense"]
    return label_map


def _chars(record: dict[str, Any]) -> Chars:
    text = record["text"]
    if not isinstance(text, str) or len(text) > MOST_CHARACTERS:
        raise LexsemError(f"text must be a string of at most {MOST_CHARACTERS:,} characters.")
    if re.search("[\ud800-\udfff]", text):
        raise LexsemError("text has half of a surrogate pair. Remove that \\u escape.")
    numbers = [_WHOLE_NUMBER.fullmatch(str(record[field])) for field in ("start", "end")]
    start, end = (int(number[1]) if number else -1 for number in numbers)
    word = text[start:end]
    if not 0 <= start < end <= len(text):
        problem = f"are no range in this text of {len(text)} characters"
    elif word != word.strip() or _inside_word(text, start) or _inside_word(text, end):
        problem = f"give {word[:_SHOWN_CHARACTERS]!r}, which is not a whole word"
    else:
        return start, end
    raise LexsemError(
        f"start {record['start']!r} and end {record['end']!r} {problem}. Count characters from "
        "0, so that Python's text[start:end] is the word."
    )


def _inside_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and text[offset - 1 : offset + 1].isalpha()


def _label(text: str, chars: Chars, name: str) -> Label:
    lexicon = wordnet()
    start, end = chars
    mention = english().tokenizer(text[start:end])
    for extent, senses in target_readings(mention, [mention[:]]):
        sense = lexicon.find(name)
        sense = sense if sense in senses.all else lexicon.find_in_synset(name, senses.all)
        if sense is not None:
            tokens = [mention[i] for i in extent.tokens] if extent.gap else []
            words = [(start + t.idx, start + t.idx + len(t)) for t in tokens] or [chars]
            return label_words(words, [lexicon.keys[sense]])
    raise LexsemError(
        f"{name[:_SHOWN_CHARACTERS]!r} is no WordNet 3.0 sense of "
        f"{mention.text[:_SHOWN_CHARACTERS]!r}. Check the offsets, and give a sense key or "
        'synset name that `lexsem lookup` lists for the word, or "none".'
    )
