"""WordNet's own database, read through NLTK, and its compilation to arrays."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from .resources import DATABASE_NAMES, find_wordnet, read_wordnet_file
from .wordnet import ARRAYS, POS_OF_KEY_DIGIT, key_lemma, key_pos, lookup_form


@cache
def nltk_synsets() -> list[Any]:
    """NLTK's synsets, in the order of this package's synset numbers."""
    from nltk.corpus import wordnet as reader

    find_wordnet()
    return [synset for pos in "nvar" for synset in reader.all_synsets(pos)]


def database_lines(name: str) -> list[str]:
    return read_wordnet_file(name).decode().splitlines()


def compile_wordnet(path: Path) -> None:
    synsets = nltk_synsets()
    number = {synset: i for i, synset in enumerate(synsets)}
    digits = dict(zip("nvars", "12345", strict=True))
    at_offset = {(POS_OF_KEY_DIGIT[digits[s.pos()]], s.offset()): i for s, i in number.items()}

    lines = sorted(map(str.split, database_lines("index.sense")))
    keys = [key for key, *_ in lines]
    entries = [(key_pos(key), key_lemma(key)) for key in keys]
    synset_numbers = [at_offset[key_pos(key), int(offset)] for key, offset, *_ in lines]
    ranks = [int(sense_number) - 1 for _, _, sense_number, _ in lines]
    counted = {entry for entry, (*_, count) in zip(entries, lines, strict=True) if int(count)}
    # Some synsets list a word twice, as "Earth" and "earth": that is no name.
    words = [
        max(word for word in synsets[synset].lemma_names() if word.lower() == lemma)
        for (_, lemma), synset in zip(entries, synset_numbers, strict=True)
    ]
    form_of = [lookup_form(lemma) for _, lemma in entries]
    by_form = sorted(range(len(keys)), key=lambda i: (form_of[i], entries[i], ranks[i]))
    forms = [form_of[sense] for sense in by_form]
    form_starts = [i for i, form in enumerate(forms) if i == 0 or form != forms[i - 1]]

    supersenses = [line.split()[1] for line in database_lines("lexnames")]
    parents = [sorted(number[p] for p in s.hypernyms() + s.instance_hypernyms()) for s in synsets]
    exceptions = [
        f"{lookup_form(inflected)}\t{lookup_form(base)}\t{pos}"
        for pos, name in enumerate(DATABASE_NAMES)
        for inflected, *bases in map(str.split, database_lines(f"{name}.exc"))
        for base in bases
    ]
    np.savez_compressed(
        path,
        keys=_text(keys),
        words=_text(word.replace("_", " ") for word in words),
        synsets=np.array(synset_numbers, "int32"),
        pos=np.array([pos for pos, _ in entries], "int8"),
        ranks=np.array(ranks, "int8"),
        ranked_by_count=np.array([entry in counted for entry in entries]),
        capitalized=np.array([word != word.lower() for word in words]),
        forms=_text(forms[i] for i in form_starts),
        form_senses=np.array(by_form, "int32"),
        form_starts=np.array([*form_starts, len(forms)], "int32"),
        synset_names=_text(synset.name() for synset in synsets),
        offsets=np.array([synset.offset() for synset in synsets], "int32"),
        supersenses=np.array([supersenses.index(s.lexname()) for s in synsets], "int8"),
        supersense_names=_text(supersenses),
        parents=np.array([parent for group in parents for parent in group], "int32"),
        parent_starts=np.cumsum([0, *map(len, parents)], dtype="int32"),
        exceptions=_text(exceptions),
    )


def _text(strings: Iterable[str]) -> np.ndarray:
    return np.frombuffer("\n".join(strings).encode(), "uint8")


if __name__ == "__main__":
    compile_wordnet(ARRAYS)
