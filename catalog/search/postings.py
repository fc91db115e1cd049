"""What the index holds of a product's words: its terms, kind, materials and shades."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from catalog.search.words import indexed_terms, terms, text_of
from catalog.vocabulary import colors, kinds, materials
from catalog.vocabulary.entries import Entry, ancestry, listed, load, read

if TYPE_CHECKING:
    from catalog.shelf.pieces import Piece

WORD_FIELDS = ("name", "about", "text")  # from the most telling to the least
FIELDS = (*WORD_FIELDS, "tag", "kind", "material", "main_material", "shade", "main_shade")
UNSEEN = re.compile(r"<(style|script)\b.*?</\1>", re.DOTALL | re.IGNORECASE)
BLOCK_END = re.compile(r"</(?:p|li|div|h\d|tr)>|<br\b[^<>]*>|\n", re.IGNORECASE)
SENTENCE_END = re.compile(r"(?<=[.!?;])\s")
NAMED_COLOR = re.compile(r"\b(?:in|colou?r:?)\s+([^.,;<]{1,40})", re.IGNORECASE)


class Wording(NamedTuple):
    """All that a product's word postings are made from."""

    name: str
    about: str
    text: str
    category: str
    tags: str
    fabric: str
    colors: tuple[tuple[str, str], ...]  # each with its family
    translated: tuple[str, ...]  # what other languages add to each of WORD_FIELDS


def wording(piece: "Piece") -> Wording:
    shades = sorted({(item.color, item.color_family) for item in piece.items if item.color})
    options = sorted({name for item in piece.items for name in (item.color, item.style)})
    fabric, fit = piece.details[:2]
    about = ", ".join([piece.brand, piece.category, piece.tags, fabric, fit, *options])
    *details, origin = piece.details[2:]
    text = "\n".join([piece.own_description, *details, origin and f"made in {origin}"])
    others: tuple[str, ...] = ()
    if piece.translations:
        names, descriptions, phrases = piece.translations
        others = tuple(map("\n".join, (names.values(), phrases, descriptions.values())))
    return Wording(
        piece.own_name, about, text, piece.category, piece.tags, fabric, tuple(shades), others
    )


@cache
def _asides() -> tuple[re.Pattern[str], re.Pattern[str]]:
    def pattern(phrases: str) -> re.Pattern[str]:
        return re.compile(rf"\b(?:{'|'.join(map(re.escape, listed(phrases)))})\b")

    asides = read("asides")
    return pattern(asides["sentences"]), pattern(asides["endings"])


@cache
def _pairs() -> frozenset[tuple[str, str]]:
    """Return the neighbouring terms in the vocabulary's phrases, such as "long sleeve"."""
    entries = (
        e for topic in ("kinds", "materials", "attributes", "needs") for e in load(topic).values()
    )
    fields = ("en", "weak", "signs", "catalog", "avoid", "unless")
    phrases = (phrase for entry in entries for field in fields for phrase in entry[field])
    return frozenset(pair for phrase in phrases for pair in pairwise(terms(phrase)))


def own_text(markup: str) -> str:
    """Return a description without what it says of the model, the shop and other pieces."""
    whole, ending = _asides()
    text = text_of(BLOCK_END.sub(". ", UNSEEN.sub(" ", markup))).lower()
    sentences = (each for each in SENTENCE_END.split(text) if not whole.search(each))
    return ". ".join(ending.split(sentence, 1)[0] for sentence in sentences)


@lru_cache(maxsize=4096)
def _materials(text: str, language: str = "") -> tuple[Entry, ...]:
    return tuple(load("materials")[key] for key in materials.mentioned(text, language))


def _material_postings(words: Wording) -> Iterator[tuple[str, str]]:
    """A fabric lists its main material first. Tags count only where no fabric is given."""
    named = _materials(kinds.DETAIL.split(words.name)[0], "en")
    stated = _materials(words.fabric) or tuple(
        entry for tag in listed(words.tags) for entry in _materials(tag, "en")
    )
    for field, entries in (("material", named + stated), ("main_material", named + stated[:1])):
        yield from ((field, each.label()) for entry in entries for each in ancestry(entry))


def _shade_postings(words: Wording, text: str) -> Iterator[tuple[str, str]]:
    """A piece with no colour among its options has that which its name or description gives."""
    named = words.colors
    if not named:
        said = [*NAMED_COLOR.findall(words.name), words.name]
        said += [match[1] for match in NAMED_COLOR.finditer(text) if match[0].startswith("col")]
        named = tuple((name, "") for name in said if colors.shades(name))[:1]
    for name, filed in named:
        shades = list(colors.shades(name))
        family = load("colors").get(colors.family(filed))
        if family and not (shades and family in ancestry(shades[0])):
            shades[:1] = [family]  # staff have filed it otherwise
        yield from (("shade", each.key) for shade in shades for each in ancestry(shade))
        if shades:
            yield from (("main_shade", each.key) for each in ancestry(shades[0]))
        if len(shades) == 1 and not shades[0].parent and colors.is_color(name):
            yield "main_shade", f"plain {shades[0].key}"


def word_postings(words: Wording) -> Iterator[tuple[str, str]]:
    text = own_text(words.text)
    for field, written in zip(WORD_FIELDS, (words.name, words.about, text), strict=True):
        yield from ((field, term) for term in indexed_terms(written, _pairs()))
    for field, written in zip(WORD_FIELDS, words.translated, strict=False):
        yield from ((field, term) for term in indexed_terms(text_of(written), frozenset()))
    yield from (("tag", tag.casefold()) for tag in listed(words.tags))
    own = [kinds.of(words.category, words.name), *kinds.tagged(words.tags)]
    yield from (("kind", key) for kind in own for key in kinds.lineage(kind))
    yield from _material_postings(words)
    yield from _shade_postings(words, text)
