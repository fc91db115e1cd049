"""What a paid order's refunds and disputes add to its status."""

from collections.abc import Iterable

from django.db.models import (
    BigIntegerField,
    OuterRef,
    Prefetch,
    Q,
    QuerySet,
    Subquery,
    Sum,
    prefetch_related_objects,
)
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from orders.models import Dispute, Method, Order, Refund

Status = Order.Status
PAID = (Status.PROCESSING, Status.SHIPPED, Status.DELIVERED)


def undecided() -> QuerySet[Dispute]:
    """Return the open disputes, of the payments that paid for an order."""
    return Dispute.objects.filter(payment__accepted=True).exclude(status__in=Dispute.CLOSED)


def disputed(orders: QuerySet[Order]) -> QuerySet[Order]:
    return orders.filter(pk__in=undecided().values("order"))


def load(orders: Iterable[Order]) -> None:
    """Read what the functions below need, for many orders at once. Each order reads it once."""
    paid = [order for order in orders if order.status in PAID]
    refunds = Refund.objects.filter(payment__accepted=True)
    prefetch_related_objects(paid, Prefetch("refunds", refunds, to_attr="counted_refunds"))
    by_card = [order for order in paid if order.payment_method == Method.STRIPE]
    prefetch_related_objects(by_card, Prefetch("disputes", undecided(), to_attr="open_disputes"))


def open_disputes(order: Order) -> list[Dispute]:
    """Return the undecided disputes that hold up a paid order."""
    load([order])
    return getattr(order, "open_disputes", [])


def refunds_stopped(order: Order) -> bool:
    return any(dispute.stops_refunds for dispute in open_disputes(order))


def refunded(order: Order) -> int:
    """Return how much of a paid order's total has gone back, or is going back."""
    load([order])
    return sum(refund.amount for refund in getattr(order, "counted_refunds", []))


def is_refunded(order: Order) -> bool:
    return 0 < order.total <= refunded(order)


def not_refunded() -> Q:
    """Return the opposite of `is_refunded`, as a condition for a query of orders."""
    refunds = Refund.objects.filter(order=OuterRef("pk"), payment__accepted=True).order_by()
    back = Subquery(refunds.values("order").annotate(sum=Sum("amount")).values("sum"))
    return Q(total=0) | Q(total__gt=Coalesce(back, 0, output_field=BigIntegerField()))


def label(order: Order) -> str:
    """Say where an order stands, in the words that shoppers and staff read."""
    if is_refunded(order):
        return pgettext("an order", "Refunded")
    if open_disputes(order):
        return _("Payment disputed")
    name = _status_name(order)
    return _("%(status)s, partly refunded") % {"status": name} if refunded(order) else name


def _status_name(order: Order) -> str:
    names: dict[str, str] = {
        Status.PENDING: pgettext("an order", "Pending"),
        Status.PROCESSING: pgettext("an order", "Processing"),
        Status.SHIPPED: pgettext("an order", "Shipped"),
        Status.DELIVERED: pgettext("an order", "Delivered"),
        Status.CANCELLED: pgettext("an order", "Cancelled"),
    }
    if order.partly_shipped:
        return pgettext("an order", "Partly shipped")
    if order.collected:
        names[Status.PROCESSING] = pgettext("an order", "To collect")
        names[Status.DELIVERED] = pgettext("an order", "Collected")
    return names[order.status]
