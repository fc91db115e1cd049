"""What the bag and the wishlist hold on a person."""

from typing import Any

from django.db.models import F

from cart.models import Bag, WishlistItem


def export(user: Any) -> dict[str, Any]:
    wished = WishlistItem.objects.filter(user=user)
    return {
        "bag": Bag.objects.filter(user=user).values("lines", "coupon_code").first(),
        "wishlist": list(wished.values("added_at", piece=F("product__slug"))),
    }


def erase(user: Any) -> None:
    Bag.objects.filter(user=user).delete()
    WishlistItem.objects.filter(user=user).delete()
