"""Addresses of catalogue pages."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any
from urllib.parse import quote_plus

from catalog.search.query import LIST_FILTERS, Query
from catalog.services.choosing import options_within
from catalog.services.showcases import path_of
from catalog.shelf import Item, Piece
from shop import languages, markets, money
from webmcp.forms import wire_name

#: A listing's links repeat the same few names and values.
quoted = lru_cache(maxsize=4096)(quote_plus)


def filters_of(query: Query) -> dict[str, Any]:
    """The filters in force, by their names in a URL. Several values make a list."""
    found: dict[str, Any] = {}
    for name, value in vars(query).items():
        if value is None or value in ("", ()):
            continue
        if name.endswith("_price"):
            found[wire_name(name)] = money.plain(value)
        elif value and name in LIST_FILTERS:
            found[name] = list(value) if len(value) > 1 else value[0]
        elif value:
            found["q" if name == "text" else wire_name(name)] = value
    return found


def with_query(path: str, **parameters: Any) -> str:
    """Return the path with those parameters that have a value. A list repeats its name."""
    pairs = [
        f"{name}={'on' if value is True else quoted(str(value))}"
        for name, given in parameters.items()
        if given
        for value in (given if isinstance(given, (list, tuple)) else [given])
    ]
    return f"{path}?{'&'.join(pairs)}" if pairs else path


def listing_url(query: Query, page: int = 1) -> str:
    """Return a query's address: on its collection's or designer's page, if it has one."""
    path, filters = languages.local_path("/products/"), filters_of(query)
    for kind in ("designer", "collection"):
        if slug := filters.pop(kind, ""):
            path = path_of(kind, slug)
    return with_query(path, **filters, page=page if page > 1 else None)


def piece_url(piece: Piece, query: Query | None = None) -> str:
    """Return the piece's address, with the size and colour that a listing was filtered by."""
    return with_query(piece.url, **options_asked(piece, query))


def variant_url(piece: Piece, item: Item) -> str:
    """Return the address that opens one variant, at its price in the market in force."""
    market = markets.current()
    country = "" if market == markets.home() else market.country
    return with_query(piece.url, variant=item.id, country=country)


def options_asked(piece: Piece, query: Query | None) -> dict[str, str]:
    """Return the piece's own size and colour for those that a listing was filtered by."""
    if not query or not (query.size or query.color or query.exclude):
        return {}
    return options_within(piece, query)


def comparison_url(pieces: Iterable[Piece], view: str = "") -> str:
    ids = ",".join(piece.slug for piece in pieces)
    path = languages.local_path("/compare/")
    return with_query(path, ids=ids, view="" if view == "auto" else view).replace("%2C", ",")
