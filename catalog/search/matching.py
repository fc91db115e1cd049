"""Which products a shopper's words mean, through synonyms, unfinished words and typos."""

from collections import defaultdict
from typing import NamedTuple

from pyroaring import BitMap
from rapidfuzz import process
from rapidfuzz.distance import OSA

from catalog import shelf
from catalog.models import Synonym
from catalog.search.words import stem, terms, words
from catalog.shelf.index import Index
from catalog.vocabulary import colors
from shop.current import setting

MAX_WORDS = 12
# Real words a letter away from others: "skirt" is no typo for "shirt" in a shop without skirts.
NOT_TYPOS = frozenset(
    terms(
        "skirt shirt short dress coat boot belt suit sock shoe vest cape hat scarf jacket sweater "
        "wool silk linen lace suede leather satin " + " ".join(colors.FAMILIES)
    )
)


class Match(NamedTuple):
    of_kind: BitMap  # in a category that the words name: dresses come before dress shirts
    by_name: BitMap  # every word is in the name
    close: BitMap  # every word is in the name, brand, category, tags, fabric, fit or colours
    loose: BitMap  # every word is somewhere, the description included


@setting
def _synonyms() -> dict[str, set[tuple[str, ...]]]:
    alike: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for row in Synonym.objects.all():
        phrases = {phrase for part in row.words.split(",") if (phrase := tuple(terms(part)))}
        for phrase in phrases:
            alike[" ".join(phrase)] |= phrases
    return dict(alike)


def _vocabulary() -> dict[str, list[str]]:
    """Return the telling terms, by first letter."""

    def ask(index: Index) -> dict[str, list[str]]:
        by_letter = defaultdict(list)
        for term in {*index.postings["name"], *index.postings["about"], *_synonyms()}:
            by_letter[term[0]].append(term)
        return dict(by_letter)

    return shelf.look_up("vocabulary", ask)


def _readings(index: Index, word: str, *, last: bool) -> set[str]:
    term = stem(word)
    if (
        term in NOT_TYPOS
        or term in _synonyms()
        or index.get("name", term)
        or index.get("about", term)
    ):
        return {term}
    candidates = _vocabulary().get(word[0], [])
    if last and (longer := {other for other in candidates if other.startswith(word)}):
        return {term, *longer}
    if index.get("text", term) or len(word) < 4 or not word.isalpha():
        return {term}
    near = [
        found
        for spelling in {word, term}
        for found in process.extract(
            spelling, candidates, scorer=OSA.distance, score_cutoff=1 if len(word) < 8 else 2
        )
    ]
    best = min((distance for _, distance, _ in near), default=0)
    return {other for other, distance, _ in near if distance == best} or {term}


def _meanings(index: Index, text: str) -> list[set[tuple[str, ...]]]:
    """For each word, or pair of words that has synonyms, the phrases that would satisfy it."""
    typed, synonyms, meanings = words(text)[:MAX_WORDS], _synonyms(), []
    while typed:
        pair = " ".join(map(stem, typed[:2]))
        if len(typed) > 1 and pair in synonyms:
            meanings.append(synonyms[pair])
            del typed[:2]
            continue
        readings = _readings(index, typed.pop(0), last=not typed)
        meanings.append({p for term in readings for p in synonyms.get(term, {(term,)})})
    return meanings


def _category_terms(index: Index) -> dict[str, set[str]]:
    return {name: set(terms(name)) for name in index.postings["category"]}


def _of_kind(index: Index, meanings: list[set[tuple[str, ...]]]) -> BitMap:
    """The last word that names a category says what is wanted: a "dress shirt" is a shirt."""
    categories = shelf.look_up("category terms", _category_terms)
    for phrases in reversed(meanings):
        if named := [name for name, own in categories.items() if any(map(own.issuperset, phrases))]:
            return index.union("category", named)
    return index.everything


def match(index: Index, text: str) -> Match | None:
    """None when the text holds no word to search for."""
    meanings = _meanings(index, text)

    def holders(*fields: str) -> BitMap:
        def having(term: str) -> BitMap:
            return BitMap.union(BitMap(), *(index.get(field, term) for field in fields))

        found = index.everything
        for phrases in meanings:
            options = (BitMap.intersection(found, *map(having, phrase)) for phrase in phrases)
            found = BitMap.union(BitMap(), *options)
        return found

    if not meanings:
        return None
    close, loose = holders("name", "about"), holders("name", "about", "text")
    return Match(_of_kind(index, meanings), holders("name"), close, loose)
