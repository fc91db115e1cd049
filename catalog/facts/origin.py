"""Where a piece was made."""

import re
from functools import cache
from typing import NamedTuple

from babel import Locale
from django_countries.data import COUNTRIES

from catalog.facts.text import (
    PHRASES,
    Finder,
    Sentence,
    any_of,
    fold,
    is_negated,
    listed,
    under_heading,
    word_set,
)

WORDS = PHRASES["origin"]
LANGUAGES = ("es", "fr", "de", "it", "en")
UNION = "EU"
HEADINGS, SUPPLIES, UNCLEAR = (word_set(WORDS[key]) for key in ("headings", "supplies", "unclear"))
_IN = rf"{any_of(WORDS['prepositions'])} (?:{any_of(WORDS['articles'])}(?: |(?<=')))?"
VERBS = Finder(listed(WORDS["verbs"]))
AFTER_VERB = re.compile(rf" (?:{any_of(WORDS['manners'])} )?{_IN}")
BEFORE_VERB = re.compile(
    rf"\b{_IN}([\w. ]{{2,30}}?) (?:von hand )?{any_of(WORDS['final_verbs'])}\b"
)
TOWN = re.compile(r"(?:[A-ZÀ-Ý][\w'’-]+ ?){1,3}, ")
ALTERNATIVE = re.compile(r" ?(?:/|or |o |oder |ou |and |e |und |et |y )")


class Place(NamedTuple):
    code: str
    name: str  # as the shop stores it


@cache
def _places() -> dict[str, Place]:
    """Return every place by its folded names. A country is stored under its English name."""
    english = Locale("en").territories
    countries = {code: Place(code, english[code]) for code in (*COUNTRIES, UNION)}
    found = {
        fold(Locale(language).territories[code]): country
        for language in LANGUAGES
        for code, country in countries.items()
    }
    for code, names in WORDS["aliases"].items():
        found |= dict.fromkeys(word_set(names), countries[code])
    for code, names in WORDS["places"].items():
        found |= {fold(name): Place(code, f"{name}, {english[code]}") for name in listed(names)}
    return found


@cache
def _finder() -> Finder:
    return Finder(_places())


def _named(folded: str) -> list[tuple[int, str]]:
    """Return the places in a text with their starts, but not the Mexico of New Mexico."""
    found, end = [], 0
    for start, name in _finder().find(folded):
        if start >= end:
            found.append((start, name))
            end = start + len(name)
    return found


def country_code(origin: str) -> str:
    """Return the ISO 3166 code of the one country that a piece's origin names, or else "".

    It reads "Italy", "IT", "Made in Italy", "Italia" and "Designed in Paris, made in Italy".
    """
    text = " ".join(origin.split())
    if text in COUNTRIES:
        return text
    sentence = Sentence(text, fold(text))
    places = _made_in(sentence) or [_places()[name] for _, name in _named(sentence.folded)]
    codes = {place.code for place in places} - {UNION}
    return codes.pop() if len(codes) == 1 else ""


def localized(origin: str, language: str) -> str:
    """Return a country's name in that language. Any other origin stays as it is written."""
    place = language != "en" and _places().get(fold(origin))
    if not place or place.name != origin or "," in origin:
        return origin
    return Locale.parse(language, sep="-").territories[place.code]


def _starting(text: str) -> list[Place]:
    """Return the place that a text starts with, after any town, and any alternative to it."""
    folded, town = fold(text), TOWN.match(text)
    named = dict(_named(folded))
    start = town.end() if town and town.end() in named else 0
    name = named.get(start)
    if not name or name in UNCLEAR or (len(name) < 3 and text[start].islower()):
        return []
    found = [named[0]] if start and 0 in named else []
    alternative = ALTERNATIVE.match(folded, start + len(name))
    found += [name, *filter(None, [alternative and named.get(alternative.end())])]
    return [_places()[each] for each in found]


def _made_in(sentence: Sentence) -> list[Place]:
    text, folded = sentence
    found = []
    for start, verb in VERBS.find(folded):
        before = folded[:start].rpartition(",")[2].split()[-2:]
        if is_negated(folded, start) or not SUPPLIES.isdisjoint(before):
            continue
        if link := AFTER_VERB.match(folded, start + len(verb)):
            found += _starting(text[link.end() :])
        elif phrase := BEFORE_VERB.search(folded, 0, start + len(verb)):
            found += _starting(text[phrase.start(1) : phrase.end(1)])
    return found


def read(said: list[Sentence]) -> str:
    """Return where the sentences say that the piece was made, unless they disagree."""
    places = [place for value in under_heading(HEADINGS, said) for place in _starting(value)]
    places = places or [place for sentence in said for place in _made_in(sentence)]
    places = [place for place in places if place.code != UNION] or places
    return places[-1].name if len({place.code for place in places}) == 1 else ""
