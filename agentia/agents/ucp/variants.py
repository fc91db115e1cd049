"""Finding the pieces and variants that UCP's ids name."""

import re
from collections.abc import Collection

from django.db import connection

from agentia.agents.ucp.replies.products import PRODUCT_PREFIX
from catalog import shelf
from catalog.shelf import Item, Piece

VARIANT_ID = re.compile(r"[1-9][0-9]{0,17}")

Found = dict[str, tuple[Piece, Item]]


def by_id(ids: Collection[str]) -> Found:
    """Return the variants on sale that have these ids."""
    return _by("id", [int(text) for text in ids if VARIANT_ID.fullmatch(text)])


def by_sku(skus: Collection[str]) -> Found:
    return _by("sku", [sku for sku in skus if sku])


def _by(field: str, values: Collection[int | str]) -> Found:
    if not values:
        return {}
    # Every change of a cart asks, so this skips the ORM. The shelf leaves out what is not live.
    wanted = f"{field} IN ({', '.join(['%s'] * len(values))})"
    sql = f"SELECT DISTINCT product_id FROM catalog_variant WHERE {wanted} ORDER BY 1 DESC LIMIT %s"
    with connection.cursor() as cursor:
        cursor.execute(sql, [*values, 10 * len(values)])
        products = [pk for (pk,) in cursor.fetchall()]
    return {
        str(getattr(item, field)): (piece, item)
        for piece in shelf.current().pieces(products)
        for item in piece.items
        if getattr(item, field) in values
    }


def pieces_by_id(ids: Collection[str]) -> dict[str, Piece]:
    slugs = {text: text.removeprefix(PRODUCT_PREFIX) for text in ids if not text.isdecimal()}
    found = shelf.current().named(list(slugs.values()))
    return {text: found[slug] for text, slug in slugs.items() if slug in found}
