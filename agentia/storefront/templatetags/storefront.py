"""What a piece's page shows of the apps above the catalogue."""

from typing import Any

from django import template
from django.http import HttpRequest

from agentia.storefront import features
from cart import wishlists
from cart.bags import is_stranger, owner_of
from cart.gates import may_shop
from catalog import shelf
from catalog.shelf import Piece
from orders.forms.reviews import ReviewForm
from orders.services.reviews import may_review
from shop.actors import actor_of

register = template.Library()
register.simple_tag(features.has_fittings)
register.simple_tag(features.has_size_advice)


@register.filter
def has_wishlist(request: HttpRequest) -> bool:
    return may_shop(request) is None


@register.filter
def wishes_for(request: HttpRequest, piece: Piece) -> bool:
    return not is_stranger(actor_of(request)) and wishlists.holds(
        owner_of(actor_of(request)), piece
    )


@register.filter
def review_form(user: Any, piece: Piece) -> ReviewForm | None:
    """Return an empty review form if this person may review the piece."""
    with shelf.personal():
        allowed = may_review(user, piece)
    return ReviewForm(initial={"product_id": piece.slug}) if allowed else None
