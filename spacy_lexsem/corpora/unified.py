"""The unified all-words XML of Raganato, Camacho-Collados and Navigli, and its key files."""

from collections import Counter
from collections.abc import Iterator

from ..errors import LexsemError
from ..lexicons.wordnet import POS_NAMES
from .documents import Document, Label, Sentence, known_keys
from .sources import Source


def read_key_file(source: Source, id_column: int = 0) -> dict[str, list[str]]:
    """Lines of an instance's id and its senses."""
    answers: dict[str, list[str]] = {}
    for number, line in enumerate(source.text().splitlines(), 1):
        if fields := line.partition("!!")[0].split():  # "!!" starts a comment
            if len(fields) < id_column + 2:
                raise source.error(number, f"{line.strip()!r} needs an id and then a sense.")
            answers.setdefault(fields[id_column], []).extend(fields[id_column + 1 :])
    return answers


def read_unified(source: Source, notes: Counter[str], key: Source | None) -> Iterator[Document]:
    key = key or _key_beside(source)
    answers = read_key_file(key)
    for text in source.elements("text"):
        sentences = []
        for element in text.iter("sentence"):
            sentences.append(sentence := Sentence())
            for word in (word for word in element if word.text):
                chars, name = sentence.add(word.text or ""), word.get("id", "")
                if word.tag != "instance":
                    continue
                if name not in answers:
                    raise LexsemError(f"{key} has no line for {name!r} of {source}. Check --key.")
                if keys := known_keys(answers.pop(name), notes):
                    pos = word.get("pos", "") if word.get("pos") in POS_NAMES else ""
                    sentence.labels.append(
                        Label(chars, keys, None, name, word.get("lemma", ""), pos)
                    )
        yield Document(sentences)
    notes["answers left out: the key file has them, and the XML no such instance"] += len(answers)


def _key_beside(source: Source) -> Source:
    name = source.path.name
    stem = (
        name[: name.lower().index(".xml")].removesuffix(".data") if ".xml" in name.lower() else name
    )
    for ending in ("", ".xz", ".gz", ".bz2"):
        if (path := source.path.parent / f"{stem}.gold.key.txt{ending}").exists():
            return Source(path)
    raise LexsemError(f"{source} has no {stem}.gold.key.txt beside it. Name its key with --key.")
