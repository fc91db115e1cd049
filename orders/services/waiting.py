"""The records that wait for staff. The admin's home counts these, and its lists filter by them."""

from django.db.models import Q, QuerySet

from orders.models import Dispute, Method, Order, Refund, ReturnRequest


def to_collect(orders: QuerySet[Order]) -> QuerySet[Order]:
    """Return the orders, paid or not, that a client has yet to fetch."""
    in_hand = [Order.Status.PENDING, Order.Status.PROCESSING]
    return orders.filter(status__in=in_hand, collected=True)


def to_settle(returns: QuerySet[ReturnRequest]) -> QuerySet[ReturnRequest]:
    return returns.filter(status__in=ReturnRequest.OPEN)


def to_pay_back(refunds: QuerySet[Refund]) -> QuerySet[Refund]:
    """Return the refunds that staff must pay themselves, or send again."""
    by_hand = Q(status=Refund.Status.DUE) & ~Q(payment__method=Method.STRIPE)
    return refunds.filter(by_hand | Q(status=Refund.Status.FAILED))


def undecided(disputes: QuerySet[Dispute]) -> QuerySet[Dispute]:
    return disputes.exclude(status__in=Dispute.CLOSED)
