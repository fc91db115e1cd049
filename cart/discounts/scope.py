"""Which pieces a discount covers."""

from dataclasses import replace
from typing import NamedTuple

from django.utils.translation import gettext as _

from cart.models import Coupon
from catalog.search import categories, membership
from catalog.shelf import Item, Piece, pricing
from catalog.shelf.pricing import Basis
from catalog.translations import translated
from shop.current import setting

MAX_NAMED = 4


class Scope(NamedTuple):
    """What a limited discount names. A piece needs to be in any one."""

    brands: list[str]
    categories: list[str]
    collections: dict[int, str]  # by id, with no name for one that is not published

    def files(self, piece: Piece) -> bool:
        """Return whether the piece is of one of the brands or categories."""
        return piece.brand in self.brands or any(
            categories.holds(name, piece) for name in self.categories
        )


@setting
def _scopes() -> dict[int, Scope]:
    return {}


def scope_of(coupon: Coupon) -> Scope:
    """Return a discount's limits, which are read when first needed."""
    known = _scopes()
    if coupon.pk not in known:
        collections = coupon.collections.values_list("pk", "name", "published")
        known[coupon.pk] = Scope(
            list(coupon.brands.values_list("name", flat=True)),
            list(coupon.categories.values_list("name", flat=True)),
            {pk: name if published else "" for pk, name, published in collections},
        )
    return known[coupon.pk]


def is_reduced(basis: Basis) -> bool:
    """Return whether a campaign or a compare-at price reduces a variant in the market in force.

    That holds even where the 30-day rule keeps the reduction from being shown.
    """
    return replace(pricing.current(), from_lowest=False).listed(basis)[1] is not None


def includes(coupon: Coupon, piece: Piece) -> bool:
    """Return whether a piece is within a discount's limits, whatever its price."""
    if not coupon.is_limited:
        return True
    scope = scope_of(coupon)
    return scope.files(piece) or any(membership.contains(pk, piece) for pk in scope.collections)


def covers(coupon: Coupon, piece: Piece, item: Item) -> bool:
    if piece.gift_card or (coupon.excludes_reduced and is_reduced(item.basis)):
        return False
    return includes(coupon, piece)


def named(coupon: Coupon) -> str:
    """Return a limited discount's brands, categories and collections, as a shopper reads them."""
    scope = scope_of(coupon)
    names = [*scope.brands, *map(translated, [*scope.categories, *scope.collections.values()])]
    return ", ".join(names) if all(names) and 0 < len(names) <= MAX_NAMED else _("selected pieces")
