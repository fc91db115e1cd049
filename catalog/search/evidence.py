"""The products that show a kind, a colour, a material or a phrase, by what the index holds."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from pyroaring import BitMap

from catalog import shelf
from catalog.search.postings import WORD_FIELDS
from catalog.search.words import terms
from catalog.shelf.index import Index
from catalog.vocabulary import colors, kinds
from catalog.vocabulary.entries import Entry, load, with_nested
from shop import languages

NAME, CLOSE, TEXT = ("name",), ("name", "about"), ("text",)


def union(bitmaps: Iterable[BitMap]) -> BitMap:
    return BitMap.union(BitMap(), BitMap(), *bitmaps)


@lru_cache(maxsize=4096)
def _keys(phrase: str) -> tuple[str, ...]:
    """Return what the index holds for a phrase of the vocabulary: its term, or its pairs."""
    own = terms(phrase)
    return tuple(map(" ".join, pairwise(own))) or tuple(own)


def saying(index: Index, phrases: Iterable[str], fields: tuple[str, ...] = WORD_FIELDS) -> BitMap:
    """Return the products that hold any of the vocabulary's phrases in one of the fields."""
    keys, found = [_keys(phrase) for phrase in phrases], []
    for postings in (index.postings[field] for field in fields):
        for needed in keys:
            if needed and needed[0] in postings and all(key in postings for key in needed[1:]):
                held = [postings[key] for key in needed]
                found.append(BitMap.intersection(*held) if len(held) > 1 else held[0])
    return union(found)


def holding(index: Index, text: str, fields: tuple[str, ...] = WORD_FIELDS) -> BitMap:
    """Return the products that hold every word of any text, each in one of the fields."""
    each = [union(index.get(field, term) for field in fields) for term in terms(text)]
    return BitMap.intersection(each[0], *each) if each else BitMap()


def words_of(entry: Entry) -> list[str]:
    """Return the words by which the catalogue shows an entry, in English and its own language."""
    main = languages.main()
    return [
        word
        for each in with_nested(entry)
        for word in (*(each["catalog"] or each["en"]), *(each[main] if main != "en" else ()))
    ]


def of_kinds(index: Index, keys: Iterable[str]) -> BitMap:
    return index.union("kind", keys)


def of_materials(index: Index, keys: Iterable[str], field: str = "material") -> BitMap:
    return index.union(field, (load("materials")[key].label() for key in keys))


def filed_as(kind: Entry) -> BitMap:
    """Return the products whose category is of a kind, whatever their names say."""

    def ask(index: Index) -> BitMap:
        names = index.postings["category"]
        return index.union(
            "category", (n for n in names if kind.key in kinds.lineage(kinds.named(n)))
        )

    return shelf.look_up(("filed as", kind.key), ask)


def vaguer_than(kind: Entry) -> BitMap:
    """Return the products that may be of a kind, as all that is known is a broader one or none."""

    def ask(index: Index) -> BitMap:
        lineage = kinds.lineage(kind.key)
        others = (key for key in index.postings["kind"] if key not in lineage)
        return index.everything - of_kinds(index, others) - index.get("kind", kind.key)

    return shelf.look_up(("vaguer than", kind.key), ask)


def families(index: Index, shades: Iterable[Entry]) -> list[str]:
    """Return the colour filter's values that the shades are under. A shop may have its own."""
    wanted = set(map(colors.family_of, shades))
    return sorted(name for name in index.postings["color"] if colors.family(name) in wanted)
