"""The tree of kinds of product, and the kind that a category and a name imply."""

import re
from functools import cache, lru_cache

from catalog.vocabulary.entries import Entry, ancestry, listed, load, tokens
from catalog.vocabulary.lexicon import Lexicon, Sense, Span, senses_of

DEPARTMENTS = ("clothing", "shoes", "bags", "jewelry", "accessories", "beauty", "home")
VAGUE = ("clothing", "accessories")
#: What follows these in a name describes the piece: "Coat with Belt", "Dress in Rock".
DETAIL = re.compile(r"\s(?:in|with|w/|for|con|mit|avec|[-–—|])\s|[,(]", re.IGNORECASE)
ALTERNATIVES = re.compile(r"[&/,+]|\s(?:and|e|und|et|y)\s", re.IGNORECASE)
NOUN_FIRST = ("it", "fr", "es")


@cache
def _lexicon() -> Lexicon:
    return Lexicon(senses_of(load("kinds").values()))


def entry(key: str) -> Entry:
    return load("kinds")[key]


@cache
def lineage(key: str) -> tuple[str, ...]:
    """Return a kind and then all that it nests under. No kind has none."""
    return tuple(each.key for each in ancestry(entry(key))) if key else ()


def department(key: str) -> str:
    return next((each for each in lineage(key) if each in DEPARTMENTS), "")


def label(key: str, language: str = "en") -> str:
    return entry(key).label(language)


def _candidates(text: str) -> list[Sense]:
    """Return the kinds that a text names, the likeliest head of the phrase first."""
    spans = list(_lexicon().scan(tokens(text)))
    english = [sense for span in reversed(spans) for sense in _in(span, "en")]
    others = [sense for span in spans for sense in _in(span, *NOUN_FIRST)]
    german = [sense for span in reversed(spans) for sense in _in(span, "de")]
    return english or others or german


def _exact_first(senses: list[Sense]) -> list[Sense]:
    """Put a kind before the department that follows it: a "Derby Shoe" is a derby."""
    head = senses[0].entry.key if senses else ""
    if head not in DEPARTMENTS:
        return senses
    return sorted(senses, key=lambda s: s.weak or head not in lineage(s.entry.key)[1:])


def _in(span: Span, *languages: str) -> list[Sense]:
    senses = (sense for sense in span.senses if sense.language in languages)
    return sorted(senses, key=lambda sense: sense.inflected)


@lru_cache(maxsize=4096)
def named(category: str) -> str:
    """Return the kind that a category's name means: for "Coats & Jackets", what holds both."""
    found = [senses[0] for part in ALTERNATIVES.split(category) if (senses := _candidates(part))]
    lineages = [lineage(sense.entry.key) for sense in found]
    shared = (
        (key for key in lineages[0] if all(key in other for other in lineages)) if found else ()
    )
    return next(iter(shared), "")


@lru_cache(maxsize=4096)
def of(category: str, name: str) -> str:
    """Return a product's kind: its category's, made exact by its name, or "" if neither says.

    A name that plainly says something else wins, as a skirt filed among dresses is still a skirt.
    """
    filed, title = named(category), DETAIL.split(name)[0]
    senses = _exact_first(_candidates(title) or _candidates(name))
    if not filed:
        return next((s.entry.key for s in sorted(senses, key=lambda s: s.weak)), "")
    within = [s.entry.key for s in senses if filed in lineage(s.entry.key)]
    last = _last_word(title)
    if last and last.entry.key not in lineage(filed) and (not last.weak or filed in VAGUE):
        return last.entry.key
    return within[0] if within else filed


@cache
def _telling_tags() -> dict[str, str]:
    reliable = (kind for kind in load("kinds").values() if kind.fields.get("by_tag"))
    return {
        word.lower() + s: kind.key for kind in reliable for word in kind["en"] for s in ("", "s")
    }


def tagged(tags: str) -> list[str]:
    """Return the further kinds that tags give: a knitted jacket may be tagged as a cardigan."""
    return list(filter(None, map(_telling_tags().get, listed(tags.lower()))))


def _last_word(title: str) -> Sense | None:
    """Return the kind that an English name ends with, which is what the piece is."""
    words = tokens(title)
    ending = (span for span in _lexicon().scan(words) if span.end == len(words))
    return next((sense for span in ending for sense in _in(span, "en")), None)


@lru_cache(maxsize=4096)
def spanned_by(category: str) -> str:
    """Return the kind that a category stands for as a whole, or "".

    "Dresses" stands for all dresses. "Evening Dresses" and "Hats & Gloves" hold only their own.
    """
    kind, parts = named(category), [tokens(part) for part in ALTERNATIVES.split(category)]
    spans = [_lexicon().at(words, 0) for words in parts]
    if not all(span and span.end == len(words) for span, words in zip(spans, parts, strict=True)):
        return ""
    return kind if len(parts) == 1 or kind not in DEPARTMENTS else ""
