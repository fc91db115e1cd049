"""A member's or a guest's wishlist. `owner` is what `cart.bags.owner_of` gives."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _

from cart.models import WishlistItem
from catalog import shelf
from catalog.shelf import Piece
from webmcp import visitor
from webmcp.errors import Refusal

MAX_PIECES = 200

Owner = Mapping[str, Any]


def pieces(owner: Owner) -> list[Piece]:
    """Return the saved pieces that are on sale, the latest first."""
    ids = WishlistItem.objects.filter(**owner).values_list("product_id", flat=True)
    return shelf.current().pieces(list(ids))


def holds(owner: Owner, piece: Piece) -> bool:
    """Tell whether the piece is saved. Every product page asks, hence plain SQL."""
    [(column, value)] = owner.items()
    with connection.cursor() as cursor:
        sql = f"SELECT 1 FROM cart_wishlistitem WHERE product_id = %s AND {column} = %s"
        cursor.execute(sql, [piece.id, value])
        return cursor.fetchone() is not None


def add(owner: Owner, piece: Piece) -> None:
    """Save a piece. Saving it again changes nothing."""
    if WishlistItem.objects.filter(**owner).exclude(product=piece.id).count() >= MAX_PIECES:
        message = _("A wishlist holds %(most)s pieces. Remove one first.") % {"most": MAX_PIECES}
        raise Refusal("INVALID_INPUT", message)
    WishlistItem.objects.get_or_create(product_id=piece.id, **owner)


def remove(owner: Owner, slug: str) -> bool:
    """Take a piece off, even one that has left the shop, and tell whether it was there."""
    return bool(WishlistItem.objects.filter(product__slug=slug, **owner).delete()[0])


def merge_into_account(visitor_id: str, user: Any) -> None:
    """Move a guest's pieces to her account. None is dropped, even past the limit."""
    saved = WishlistItem.objects.filter(visitor=visitor_id)
    rows = saved.order_by("pk").values("product_id", "added_at")
    if moved := [WishlistItem(user=user, **row) for row in rows]:
        WishlistItem.objects.bulk_create(moved, ignore_conflicts=True)
        saved.delete()


def prune() -> None:
    """Delete what guests saved under cookies that have expired since."""
    expired = timezone.now() - timedelta(seconds=visitor.LIFETIME)
    WishlistItem.objects.filter(user=None, added_at__lt=expired).delete()
