"""Colour families, and the shades in them."""

import re
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from catalog.vocabulary.entries import Entry, ancestry, listed, load, tokens
from catalog.vocabulary.lexicon import Lexicon, Sense, senses_of

FAMILIES = tuple(key for key, entry in load("colors").items() if not entry.parent)
MULTICOLOUR = "Multicolour"
OTHER = "Other"  # the family of a colour that nothing places
PARTS = re.compile(r"[/,&+]| and ")
MIN_MENDED_LETTERS = 7


@cache
def _lexicon() -> Lexicon:
    entries = load("colors").values()
    names = [(name, Sense(entry, "en")) for entry in entries for name in entry["names"]]
    return Lexicon([*senses_of(entries), *names])


def _mended(word: str) -> str:
    """Allow a long word a slip of one letter."""
    if len(word) < MIN_MENDED_LETTERS or _lexicon().at([word], 0):
        return word
    near = process.extractOne(word, list(_lexicon().senses), scorer=OSA.distance, score_cutoff=1)
    return near[0] if near else word


def _senses(part: str) -> list[Sense]:
    """Return what the words of one colour mean, the last first: "Slate Blue" is a blue."""
    spans = _lexicon().scan([_mended(word) for word in tokens(part)])
    likeliest = (min(s.senses, key=lambda x: (x.inflected, x.language != "en")) for s in spans)
    return list(likeliest)[::-1]


@lru_cache(maxsize=4096)
def shades(name: str) -> tuple[Entry, ...]:
    """Return the colours in a colour's name, the main one first. "Navy/White" has two."""
    parts = [_senses(part) for part in PARTS.split(name)]
    found: list[Entry] = []
    for senses in parts:
        plain = [sense.entry for sense in senses if not sense.weak]
        # "Olive Green" and "Blue Indigo" are shades, and not just their families.
        found += [e for e in plain if plain[0] in ancestry(e)[1:]][:1] or plain[:1]
    found = found or [sense.entry for senses in parts for sense in senses][:1]
    return tuple(sorted(dict.fromkeys(found), key=lambda entry: entry.key == MULTICOLOUR))


def family_of(shade: Entry) -> str:
    return ancestry(shade)[-1].key


def family(name: str) -> str:
    """Return a colour's family: Black for "Black/White", or "" if no word of it is known."""
    return family_of(found[0]) if (found := shades(name)) else ""


def filed_under(name: str, tags: str) -> str:
    """Return a family for any colour: its own, or else the one that the product's tags name."""
    tagged = {family(tag) for tag in listed(tags) if is_color(tag)}
    return family(name) or (tagged.pop() if len(tagged) == 1 else OTHER)


@lru_cache(maxsize=4096)
def is_color(text: str) -> bool:
    """Return whether a text is nothing but the name of a colour."""
    words = tokens(text)
    spans = [span for span in _lexicon().scan(words) if not all(s.weak for s in span.senses)]
    return bool(words) and sum(span.end - span.start for span in spans) == len(words)
