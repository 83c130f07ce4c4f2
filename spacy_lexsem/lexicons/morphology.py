"""From an inflected word to the WordNet lemmas that it may be a form of."""

from collections.abc import Iterator
from functools import lru_cache

from .wordnet import ADJ, ADV, NOUN, VERB, lookup_form, wordnet

_PLURALS = [
    ("s", ""),
    ("ies", "y"),
    *((f"{end}es", end) for end in ("s", "x", "z", "ch", "sh", "o")),
]
_DEGREES = [("er", ""), ("er", "e"), ("ier", "y"), ("est", ""), ("est", "e"), ("iest", "y")]
_SUFFIX_RULES = {
    NOUN: [*_PLURALS, ("men", "man"), ("ves", "f"), ("ses", "sis")],
    VERB: [*_PLURALS, ("ed", ""), ("ed", "e"), ("ied", "y"), ("ing", ""), ("ing", "e")],
    ADJ: _DEGREES,
    ADV: _DEGREES,
}
# The gaps in WordNet's own lists of exceptions
_IRREGULAR = {
    "'m": [("be", VERB)],
    "'re": [("be", VERB)],
    "'s": [("be", VERB)],
    "'ve": [("have", VERB)],
    "goin'": [("go", VERB)],
}


@lru_cache(2**14)
def base_forms(form: str) -> tuple[tuple[str, int], ...]:
    """Guesses at the uninflected form, each with its part of speech. Many are not words."""
    irregular = wordnet().exceptions.get(form, []) + _IRREGULAR.get(form, [])
    guesses = [*irregular, *_strip_suffixes(form)]
    return tuple(guess for guess in dict.fromkeys(guesses) if guess[0] != form)


def _strip_suffixes(form: str) -> Iterator[tuple[str, int]]:
    for pos, rules in _SUFFIX_RULES.items():
        for suffix, ending in rules:
            if not form.endswith(suffix):
                continue
            stem = form.removesuffix(suffix)
            if len(stem + ending) > 1 and not (suffix == "s" == stem[-1:]):
                yield stem + ending, pos
                if pos != NOUN and not ending and stem[-2:] == stem[-1] * 2:
                    yield stem[:-1], pos


def word_senses(word: str) -> list[int]:
    """The senses of a word, and of the lemmas that it may be a form of."""
    form = lookup_form(word)
    return [
        s for base, pos in ((form, None), *base_forms(form)) for s in wordnet().senses(base, pos)
    ]
