"""Reviews, which only buyers can write."""

from typing import Any

from django.contrib.auth import get_user_model
from django.db import connection
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from catalog import changes
from catalog.models import Product, Review
from catalog.services import reviews
from catalog.shelf import Piece
from orders.models import Order, OrderLine, RefundLine
from webmcp.errors import Refusal

UNBOUGHT = (Order.Status.PENDING, Order.Status.CANCELLED)


def _bought(user_id: int) -> QuerySet[OrderLine]:
    """Return the lines that a member paid for, less those refunded before they were sent."""
    sent_back = RefundLine.objects.filter(line=OuterRef("pk"), shipped=True)
    lines = OrderLine.objects.filter(order__user=user_id).exclude(order__status__in=UNBOUGHT)
    return lines.filter(Q(refunded__lt=F("quantity")) | Exists(sent_back))


def _lock_author(user_id: int) -> None:
    """Keep a member's review and the cancelling of their order from missing each other."""
    list(get_user_model().objects.filter(pk=user_id).select_for_update(no_key=True).values("pk"))


def may_review(user: Any, piece: Piece) -> bool:
    """Return whether this visitor has bought the piece."""
    if not (user.is_authenticated and _has_ordered(user.pk, piece)):
        return False
    return _bought(user.pk).filter(product=piece.id).exists()


def _has_ordered(user_id: int, piece: Piece) -> bool:
    """Every product page asks of a member, and seldom hears yes, hence plain SQL."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM orders_order AS o JOIN orders_orderline AS l ON l.order_id = o.id"
            " WHERE o.user_id = %s AND l.product_id = %s LIMIT 1",
            [user_id, piece.id],
        )
        return cursor.fetchone() is not None


def check_buyer(user: Any, piece: Piece) -> None:
    """Refuse anyone who has not bought the piece."""
    if not may_review(user, piece):
        raise Refusal(
            "UNAUTHORIZED_ACCESS", _("Only someone who has bought a piece can review it.")
        )


def own_review(user: Any, piece: Piece) -> Review | None:
    """Return the member's review of the piece, even if staff have hidden it."""
    return Review.objects.filter(product=piece.id, author=user.pk).first()


def reviewable(user: Any, order: Order) -> dict[int, bool]:
    """Map the ids of the order's lines that this visitor may review to whether they have."""
    if order.user_id is None or order.user_id != user.pk:
        return {}
    written = Review.objects.filter(author=user.pk, product=OuterRef("product"))
    return dict(_bought(user.pk).filter(order=order).values_list("pk", Exists(written)))


def version_of(review: Review | None) -> str:
    """Return what a writer who has seen this review passes to replace it."""
    return review.written_at.isoformat() if review else ""


def write_review(
    user: Any, piece: Piece, *, rating: int, title: str, body: str, replaces: str = ""
) -> None:
    """Publish a review. An earlier one is replaced only if `replaces` is its version.

    The same review sent again changes nothing, and one that staff have hidden stays hidden.
    """
    text = {"rating": rating, "title": title, "body": body}
    with changes.changing():
        _lock_author(user.pk)
        check_buyer(user, piece)
        earlier = own_review(user, piece)
        if earlier and all(getattr(earlier, name) == value for name, value in text.items()):
            return
        if earlier and replaces != version_of(earlier):
            raise Refusal(
                "STALE_REVISION",
                _("You have already reviewed this piece, and that review has not been replaced."),
                advice="Open the piece's page again, then call write_review to replace it.",
            )
        signature = next(iter(user.name.split()), "")[:60]
        fields = text | {"signature": signature, "written_at": timezone.now()}
        Review.objects.update_or_create(product_id=piece.id, author=user, defaults=fields)
        reviews.recount(piece.id)


def lock_written(order: Order, lines: QuerySet[OrderLine]) -> None:
    """Take the locks that `withdraw_unbought` would need for these lines of an order."""
    if order.user_id:
        _lock_author(order.user_id)
        written = Review.objects.filter(author=order.user_id, product__in=lines.values("product"))
        products = Product.objects.filter(pk__in=written.values("product")).order_by("pk")
        list(products.select_for_update(no_key=True).values("pk"))


def withdraw_unbought(order: Order) -> None:
    """Delete the reviews that rested only on what has just been cancelled from this order.

    Call it before restocking: it locks products, which come before their variants.
    """
    if order.user_id is None:
        return
    _lock_author(order.user_id)
    written = Review.objects.filter(author=order.user_id, product__in=order.lines.values("product"))
    reviews.delete(
        written.exclude(Exists(_bought(order.user_id).filter(product=OuterRef("product"))))
    )
