"""What the bag and the wishlist hold on a person."""

from typing import Any

from django.db.models import F

from cart.models import Bag, StockAlert, WishlistItem


def export(user: Any) -> dict[str, Any]:
    wished = WishlistItem.objects.filter(user=user)
    awaited = StockAlert.objects.filter(email=user.email.lower()) if user.email_confirmed else []
    return {
        "stock_alerts": [
            {"piece": a.variant.product.slug, "variant": str(a.variant)} for a in awaited
        ],
        "bag": Bag.objects.filter(user=user).values("lines", "coupon_code").first(),
        "wishlist": list(wished.values("added_at", piece=F("product__slug"))),
    }


def erase(user: Any) -> None:
    if user.email_confirmed:
        StockAlert.objects.filter(email=user.email.lower()).delete()
    Bag.objects.filter(user=user).delete()
    WishlistItem.objects.filter(user=user).delete()
