"""Phrases that stand for others: the merchant's synonyms, and fashion's shorthand."""

from collections import defaultdict
from typing import NamedTuple

from catalog.models import Synonym
from catalog.search.units import tokenize
from catalog.search.words import stem
from catalog.vocabulary.entries import listed, read
from shop.current import setting

Key = tuple[str, ...]


class Additions(NamedTuple):
    alike: dict[Key, tuple[str, ...]]  # the other phrases that a phrase also finds
    meanings: dict[Key, str]  # the phrase that is searched for in its place
    words: frozenset[str]  # all that are in those keys, as written


def key_of(phrase: str) -> Key:
    return tuple(stem(unit.text) for unit in tokenize(phrase) if not unit.sign)


@setting
def additions() -> Additions:
    alike: dict[Key, dict[str, None]] = defaultdict(dict)
    meanings = {key_of(short): meaning for short, meaning in read("shorthand").items()}
    words = set[str]()
    for row in Synonym.objects.order_by("pk"):
        phrases = {key: phrase for phrase in listed(row.words) if (key := key_of(phrase))}
        words.update(unit.text for unit in tokenize(row.words) if not unit.sign)
        for key in phrases:
            if row.meaning.strip():
                meanings[key] = row.meaning
            else:
                meanings.pop(key, None)
                alike[key].update((phrases[other], None) for other in phrases if other != key)
    return Additions({key: tuple(rest) for key, rest in alike.items()}, meanings, frozenset(words))
