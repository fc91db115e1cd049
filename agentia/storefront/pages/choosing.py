"""The pieces, categories and designers that a section shows now."""

from dataclasses import replace
from math import ceil
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from agentia.storefront.pages.content import Section
from catalog import links, shelf
from catalog.pictures import StoredPicture
from catalog.search.finding import counts, find
from catalog.search.query import Query
from catalog.services import showcases
from catalog.services.campaigns import placed_ids
from catalog.services.showcases import Showcase
from catalog.shelf import Picture, Piece
from catalog.translations import translated

ROW_LENGTH = 4
MAX_PIECES = 6 * ROW_LENGTH
HERO_PIECES = 3
MAX_COVERS = 4
MAX_DESIGNERS = 12


class Row(NamedTuple):
    """Some pieces of a listing, with its name and address."""

    title: str
    url: str
    pieces: list[Piece]


class Cover(NamedTuple):
    title: str
    url: str
    picture: Picture | StoredPicture | None
    total: int


def _leading() -> list[Piece]:
    """Those that a campaign places, then the featured, then the rest."""
    placed = shelf.current().pieces(sorted(placed_ids()))
    return list(dict.fromkeys([*placed, *find(Query(), limit=MAX_PIECES).pieces]))


def featured(at_least: int) -> list[Piece]:
    """Return every featured piece, up to a limit, filled out to a whole row."""
    leading = _leading()
    rows = ceil(sum(piece.featured for piece in leading) / ROW_LENGTH)
    return leading[: min(max(rows * ROW_LENGTH, at_least), MAX_PIECES)]


def for_hero() -> list[Piece]:
    """Return every third leading piece, so that the hero is not the first row over again."""
    pictured = [piece for piece in _leading() if piece.pictures]
    return list(dict.fromkeys([*pictured[::3], *pictured]))[:HERO_PIECES]


def row(section: Section) -> Row | None:
    """Return a collection section's pieces, unless its collection is gone or unpublished."""
    if section.source == "featured":
        return Row(_("Selected pieces"), reverse("products"), featured(section.count))
    if section.source == "newest":
        title, query = _("New in"), Query(sort_by="newest")
    elif section.source == "reduced":
        title, query = _("Sale"), Query(reduced=True)
    elif collection := showcases.collection_with_id(int(section.source)):
        title, query = collection.name, collection.query
    else:
        return None
    return Row(title, links.listing_url(query), find(query, limit=section.count).pieces)


def _is_inner(piece: Piece, query: Query) -> bool:
    """Tell whether a category holds the piece only through a narrower one."""
    return bool(query.category) and piece.category not in query.category


def _cover(title: str, url: str, query: Query, shown: list[Piece]) -> Cover | None:
    """Return a listing's cover, with a piece that is not yet `shown` if it can, and note it."""
    found = find(replace(query, sort_by="popularity"))
    if not found.pieces:  # for a moment, after many pieces are withdrawn at once
        return None
    piece = min(found.pieces, key=lambda p: (not p.pictures, p in shown, _is_inner(p, query)))
    shown.append(piece)
    return Cover(title, url, next(iter(piece.pictures), None), found.total)


def _largest_first(facet: str) -> list[str]:
    sizes = counts(Query(), [facet])[facet]
    return sorted(filter(sizes.get, sizes), key=lambda name: -sizes[name])


def category_covers() -> list[Cover]:
    """Return the largest categories, or none unless there is a choice between them."""
    shown, covers = featured(2 * ROW_LENGTH), []
    for name in _largest_first("category")[:MAX_COVERS]:
        query = Query(category=name)
        covers.append(_cover(translated(name), links.listing_url(query), query, shown))
    found = list(filter(None, covers))
    return found if len(found) > 1 else []


def designers(section: Section) -> list[Showcase]:
    """Return the chosen designers that have a piece on sale, or else the largest of several."""
    on_sale = {designer.id: designer for designer in showcases.designers_on_sale()}
    if section.picks:
        return [on_sale[pick.id] for pick in section.picks if pick.id in on_sale]
    limit = MAX_COVERS if section.layout == "pictures" else MAX_DESIGNERS
    largest = map(showcases.designer_named, _largest_first("brand")[:limit])
    return list(filter(None, largest)) if len(on_sale) > 1 else []


def designer_covers(chosen: list[Showcase]) -> list[Cover]:
    covers = ((d, _cover(d.name, d.url, d.query, [])) for d in chosen)
    return [cover._replace(picture=d.picture or cover.picture) for d, cover in covers if cover]
