"""WordNet 3.0's identifiers and links, read from arrays.

Trained models index their tables by the numbers of senses (in order of key) and of synsets (in
order of part of speech and offset), so those orders are part of every model's format.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path

import numpy as np

ARRAYS = Path(__file__).parents[1] / "pretrained" / "wordnet.npz"

NOUN, VERB, ADJ, ADV = range(4)
POS_NAMES = ("NOUN", "VERB", "ADJ", "ADV")
POS_OF_KEY_DIGIT = {"1": NOUN, "2": VERB, "3": ADJ, "4": ADV, "5": ADJ}

_SEPARATORS = re.compile(r"[\s_\-‐‑]+|(?<=\w)(?='s?(?:[\s_-]|$))")
_SYNTACTIC_MARKER = re.compile(r"\((?:a|p|ip)\)")


def lookup_form(text: str) -> str:
    """Spell a lemma and its mentions alike: "Bull's-eye" and "bull 's eye" as the latter."""
    return _SEPARATORS.sub(" ", text.lower().replace("’", "'")).strip()


def key_lemma(key: str) -> str:
    return key.partition("%")[0]


def key_pos(key: str) -> int:
    return POS_OF_KEY_DIGIT[key.partition("%")[2][0]]


class WordNet:
    def __init__(self, path: Path = ARRAYS) -> None:
        self._path = path
        # By sense
        self.keys = self._strings("keys")
        self.synsets = self._array("synsets")
        self.pos = self._array("pos")
        self.ranks = self._array("ranks")
        self.ranked_by_count = self._array("ranked_by_count")  # else the order is an editor's
        self.capitalized = self._array("capitalized")
        # By synset
        self.supersenses = self._array("supersenses")
        self.supersense_names = self._strings("supersense_names")
        # Lookup forms in order, and each one's senses by part of speech, lemma and rank
        self._forms = self._strings("forms")
        self._form_senses = self._array("form_senses")
        self._form_starts = self._array("form_starts")

    def senses(self, form: str, pos: int | None = None) -> list[int]:
        """The senses of a lookup form, commonest first within each lemma."""
        i = bisect_left(self._forms, form)
        if i == len(self._forms) or self._forms[i] != form:
            return []
        senses = self._form_senses[self._form_starts[i] : self._form_starts[i + 1]].tolist()
        return [sense for sense in senses if pos is None or self.pos[sense] == pos]

    def entry(self, lemma: str, pos: int | None = None) -> list[int]:
        """A lemma's senses. Its exact spelling wins where WordNet also has a hyphenated one."""
        senses = self.senses(lookup_form(lemma), pos)
        exact = lemma.lower().replace(" ", "_")
        return [sense for sense in senses if key_lemma(self.keys[sense]) == exact] or senses

    def continues(self, form: str) -> bool:
        """Whether some multiword begins with these words."""
        i = bisect_left(self._forms, form + " ")
        return i < len(self._forms) and self._forms[i].startswith(form + " ")

    def find(self, name: str) -> int | None:
        """The sense that a key names, in any of the spellings that corpora use."""
        key = _SYNTACTIC_MARKER.sub("", name.strip().lower())
        # The gloss corpus writes some adjective satellites as head adjectives.
        for spelling in (key, key.replace("%3:", "%5:")):
            sense = bisect_left(self.keys, spelling)
            if self.keys[sense : sense + 1] == [spelling]:
                return sense
        return None

    def find_in_synset(self, name: str, senses: Iterable[int]) -> int | None:
        """Which of the senses is in the synset that NLTK calls `name`, such as "bank.n.01"."""
        name = name.strip().lower()
        spellings = (name, name.replace(".a.", ".s."))
        return next((s for s in senses if self.synset_names[self.synsets[s]] in spellings), None)

    def members(self, synset: int) -> list[int]:
        """The senses that make up a synset."""
        order, starts = self._members
        return order[starts[synset] : starts[synset + 1]].tolist()

    def parents(self, synset: int) -> list[int]:
        """Direct hypernyms, those of an instance included."""
        parents, starts = self._parents
        return parents[starts[synset] : starts[synset + 1]].tolist()

    def ancestors(self, synset: int) -> list[int]:
        """Hypernyms on every path, each before its own hypernyms, so that a root is last."""
        seen, finished = {synset}, []

        def visit(node: int) -> None:
            for parent in reversed(self.parents(node)):
                if parent not in seen:  # two of WordNet's verbs are each other's hypernym
                    seen.add(parent)
                    visit(parent)
                    finished.append(parent)

        visit(synset)
        return finished[::-1]

    def describe(self, sense: int) -> str:
        """What the links alone say of a sense: its synonyms, a broader word and its class."""
        synset = int(self.synsets[sense])
        synonyms = ", ".join(self.words[member] for member in self.members(synset))
        supersense = self.supersense_names[self.supersenses[synset]]
        if parents := self.parents(synset):
            parent = self.synset_names[parents[0]].rsplit(".", 2)[0].replace("_", " ")
            link = "a way to" if self.pos[sense] == VERB else "a kind of"
            return f"{synonyms}; {link} {parent} ({supersense})"
        head = self.keys[sense].split(":")[3].replace("_", " ")  # only a satellite has one
        return f"{synonyms}; like {head} ({supersense})" if head else f"{synonyms} ({supersense})"

    @cached_property
    def words(self) -> list[str]:
        """By sense: the lemma as WordNet writes it, with capitals and spaces."""
        return self._strings("words")

    @cached_property
    def synset_names(self) -> list[str]:
        return self._strings("synset_names")

    @cached_property
    def offsets(self) -> np.ndarray:
        """By synset: its place in the database file of its part of speech."""
        return self._array("offsets")

    @cached_property
    def exceptions(self) -> dict[str, list[tuple[str, int]]]:
        """Irregular inflections, each with its base forms and their parts of speech."""
        table: dict[str, list[tuple[str, int]]] = {}
        for line in self._strings("exceptions"):
            inflected, base, pos = line.split("\t")
            table.setdefault(inflected, []).append((base, int(pos)))
        return table

    @cached_property
    def _parents(self) -> tuple[np.ndarray, np.ndarray]:
        return self._array("parents"), self._array("parent_starts")

    @cached_property
    def _members(self) -> tuple[np.ndarray, np.ndarray]:
        order = np.lexsort((self.ranks, self.synsets))
        return order, np.searchsorted(self.synsets[order], np.arange(len(self.supersenses) + 1))

    def _array(self, name: str) -> np.ndarray:
        with np.load(self._path) as arrays:
            return arrays[name]

    def _strings(self, name: str) -> list[str]:
        return self._array(name).tobytes().decode().split("\n")


@cache
def wordnet() -> WordNet:
    """The WordNet that the package ships, loaded once a process."""
    return WordNet()
