"""Every way in which a Doc's words could be WordNet entries."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..annotations.senses import Extent
from ..lexicons.morphology import base_forms
from ..lexicons.wordnet import ADJ, ADV, NOUN, VERB, lookup_form, wordnet

# Closed-class words whose WordNet senses, as helium is for "he", belong to other words. In
# capitals ("US", "IT") they may be those; the network judges that, and other function words.
FUNCTION_WORDS = frozenset("a an at he his i it its me not or us who".split())
PARTICLES = frozenset(
    "about across along apart around aside away back down forward in off on out over round "
    "through together under up".split()
)
LONGEST_GAP = 4
_LONGEST_WORD = 80  # WordNet's longest lemma has 71 characters
_POS_OF_TAG = {"NOUN": NOUN, "PROPN": NOUN, "VERB": VERB, "AUX": VERB, "ADJ": ADJ, "ADV": ADV}
_BREAK, _HYPHEN = "¶", "-"
_JOINERS = (_HYPHEN, "")  # the latter is the form of a line break

# The words of a multiword so far, and the part of speech that their inflection commits it to
Phrase = tuple[str, int | None]
_SOLID = -1  # in place of a part of speech: no space follows, as "co" runs on into "cooperate"
_NO_WORDS = (("", _SOLID),)


class Senses(NamedTuple):
    as_written: tuple[int, ...]
    inflected: tuple[int, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.as_written or self.inflected)

    @property
    def all(self) -> tuple[int, ...]:
        return self.as_written + self.inflected


class Reading(NamedTuple):
    extent: Extent
    senses: Senses


def find_readings(doc: Doc) -> list[Reading]:
    """In order of first token. A token's readings compete with each other and with none."""
    forms = _forms(doc)
    return [
        reading
        for i, form in enumerate(forms)
        for reading in _readings_at(i, forms)
        if reading.extent.end > i + 1
        or form not in FUNCTION_WORDS
        or (len(form) > 1 and doc[i].is_upper)
    ]


def target_readings(doc: Doc, targets: Iterable[Span]) -> list[Reading]:
    """One reading for each span that WordNet has, of the lemma and part of speech it is given."""
    forms = _forms(doc)
    readings = []
    for start, end in sorted({(span.start, span.end) for span in targets if len(span)}):
        span = doc[start:end]
        found = [r for r in _readings_at(start, forms) if r.extent.end == end]
        extent = found[0].extent if found else Extent(start, end)
        as_one_word = _extend(_NO_WORDS, _form(span.text))[0]  # spaCy splits "TCP/IP" and "wed"
        options = [_lemma_senses(span), *(reading.senses for reading in found), as_one_word]
        given = {_POS_OF_TAG[token.pos_] for token in span if token.pos_ in _POS_OF_TAG}
        choices = [_restrict(senses, given) for senses in options] if given else options
        if len(span) > 1:  # "in fact" is an adverb, whatever its words are
            choices = choices + options
        if senses := next(filter(None, choices), None):
            readings.append(Reading(extent, senses))
    return readings


def _lemma_senses(span: Span) -> Senses:
    if not span[0].lemma_:
        return Senses(())
    lemma = " ".join(token.lemma_ for token in span if token.lemma_).replace(" - ", "-")
    return lemma_senses(lemma, span.text)


def lemma_senses(lemma: str, text: str) -> Senses:
    senses = tuple(s for pos in (NOUN, VERB, ADJ, ADV) for s in wordnet().entry(lemma, pos))
    return Senses(senses) if lookup_form(lemma) == lookup_form(text) else Senses((), senses)


def _restrict(senses: Senses, parts: set[int]) -> Senses:
    return Senses(*(tuple(s for s in group if wordnet().pos[s] in parts) for group in senses))


def _readings_at(i: int, forms: Sequence[str]) -> Iterator[Reading]:
    if forms[i] in _JOINERS:
        return
    senses, opening = _extend(_NO_WORDS, forms[i])
    if senses:
        yield Reading(Extent(i, i + 1), senses)
    phrases, ends = opening, set()
    if i + 1 < len(forms) and forms[i + 1] == _HYPHEN:
        phrases += ((forms[i], _SOLID),)
    for j in range(i + 1, min(i + _LONGEST_WORD, len(forms))):
        if not phrases:
            break
        if forms[j] not in _JOINERS:
            senses, phrases = _extend(phrases, forms[j])
            if senses:
                ends.add(j + 1)
                yield Reading(Extent(i, j + 1), senses)
    if opening:
        yield from (r for r in _separated(i, opening, forms) if r.extent.end not in ends)


def _separated(i: int, opening: tuple[Phrase, ...], forms: Sequence[str]) -> Iterator[Reading]:
    """A verb and its particle, with an object between them."""
    words = 0
    for j in range(i + 1, min(i + 2 * LONGEST_GAP + 3, len(forms))):
        if forms[j] in _JOINERS:
            continue
        if words and forms[j] in PARTICLES:
            senses = _restrict(_extend(opening, forms[j])[0], {VERB})
            if senses:
                yield Reading(Extent(i, j + 1, range(i + 1, j)), senses)
        words += 1
        if words > LONGEST_GAP or not forms[j][-1].isalnum():
            return


def _forms(doc: Doc) -> list[str]:
    """Each token's lookup form, or what it does to a multiword: join its words, or break it."""
    forms = [_form(token.text) for token in doc]
    for i, form in enumerate(forms):
        if form == _HYPHEN and doc[i - 1].whitespace_ and not doc.has_unknown_spaces:
            forms[i] = _BREAK  # typed for a dash
    return forms


def _form(text: str) -> str:
    return _short_form(text) if len(text) <= _LONGEST_WORD else _BREAK


@lru_cache(2**14)
def _short_form(text: str) -> str:
    if text.count("\n") > 1 or text.startswith("--"):
        return _BREAK
    return _HYPHEN if text == _HYPHEN else lookup_form(text)


@lru_cache(2**15)
def _extend(phrases: tuple[Phrase, ...], word: str) -> tuple[Senses, tuple[Phrase, ...]]:
    """The senses of the phrases with one more word, and the phrases that could go on."""
    lexicon = wordnet()
    longer: list[Phrase] = []
    for words, pos in phrases:
        form = words + word if pos == _SOLID else f"{words} {word}"
        if pos in (None, _SOLID):
            longer += [(form, None), *_inflections(form, word)]
        else:
            longer.append((form, pos))
    as_written = [s for form, pos in longer if pos is None for s in lexicon.senses(form)]
    inflected = [s for form, pos in longer if pos is not None for s in lexicon.senses(form, pos)]
    senses = Senses(
        tuple(as_written), tuple(s for s in dict.fromkeys(inflected) if s not in as_written)
    )
    return senses, tuple(p for p in dict.fromkeys(longer) if lexicon.continues(p[0]))


def _inflections(form: str, last_word: str) -> list[Phrase]:
    """Of the phrase as a whole, of its last word, or in a token like "gave_up", of its first."""
    start = form.removesuffix(last_word)
    first, space, rest = last_word.partition(" ")
    final = last_word.rpartition(" ")[2]
    return [
        *wordnet().exceptions.get(form, ()),
        *((start + base + space + rest, pos) for base, pos in base_forms(first)),
        *((form.removesuffix(final) + base, pos) for base, pos in base_forms(final)),
    ]
