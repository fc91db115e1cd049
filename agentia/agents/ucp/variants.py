"""Finding the pieces and variants that UCP's ids name."""

import re
from collections.abc import Collection

from agentia.agents.ucp.replies.products import PRODUCT_PREFIX
from catalog import shelf
from catalog.models import Variant
from catalog.shelf import Item, Piece

VARIANT_ID = re.compile(r"[1-9][0-9]{0,17}")

Found = dict[str, tuple[Piece, Item]]


def by_id(ids: Collection[str]) -> Found:
    """Return the variants on sale that have these ids."""
    return _by("id", [int(text) for text in ids if VARIANT_ID.fullmatch(text)])


def by_sku(skus: Collection[str]) -> Found:
    return _by("sku", [sku for sku in skus if sku])


def _by(field: str, values: Collection[int | str]) -> Found:
    rows = Variant.objects.filter(**{f"{field}__in": values}).order_by("-product_id")
    products = dict.fromkeys(rows.values_list("product_id", flat=True)[: 10 * len(values)])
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
