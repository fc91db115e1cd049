"""Reviews, which only buyers can write."""

from typing import Any

from catalog import changes
from catalog.models import Review
from catalog.services.reviews import recount
from catalog.shelf import Piece
from orders.models import Order, OrderLine
from webmcp.errors import Refusal

UNBOUGHT = (Order.Status.PENDING, Order.Status.CANCELLED)


def may_review(user: Any, piece: Piece) -> bool:
    if not user.is_authenticated:
        return False
    bought = OrderLine.objects.filter(order__user=user.pk, product=piece.id)
    return bought.exclude(order__status__in=UNBOUGHT).exists()


def check_buyer(user: Any, piece: Piece) -> None:
    if not may_review(user, piece):
        raise Refusal("UNAUTHORIZED_ACCESS", "Only someone who has bought a piece can review it.")


def write_review(user: Any, piece: Piece, *, rating: int, title: str, body: str) -> None:
    """A second review replaces the first. One that staff have hidden stays hidden."""
    check_buyer(user, piece)
    first_name = next(iter(user.name.split()), "A buyer")
    text = {"rating": rating, "title": title, "body": body, "signature": first_name[:60]}
    with changes.changing():
        Review.objects.update_or_create(product_id=piece.id, author=user, defaults=text)
        recount(piece.id)
