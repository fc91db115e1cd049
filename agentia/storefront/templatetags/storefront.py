"""What a piece's page shows of the apps above the catalogue."""

from typing import Any

from django import template

from catalog.shelf import Piece

register = template.Library()


@register.filter
def wishes_for(user: Any, piece: Piece) -> bool:
    return user.is_authenticated and user.wishlist.filter(product=piece.id).exists()
