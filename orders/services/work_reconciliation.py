"""Proof that parcels, additions, gestures and second payouts agree with their orders."""

from collections.abc import Iterator

from django.db.models import Count, Exists, F, OuterRef, Q

from orders.models import (
    Dispute,
    GiftCardMove,
    Order,
    OrderLine,
    Refund,
    RefundLine,
    ReturnRequest,
    SecondPayout,
    Shipment,
    ShipmentLine,
)
from orders.services.reconciliation import sum_of

Status = Order.Status


def discrepancies() -> Iterator[str]:
    yield from _parcels()
    yield from _statuses()
    yield from _additions()
    yield from _gestures()
    yield from _second_payouts()


def _in_a_parcel(order: str) -> Exists:
    return Exists(ShipmentLine.objects.filter(line__order=OuterRef(order), shipment__replaces=None))


def _parcels() -> Iterator[str]:
    """A line's shipped units are those in its parcels, less what was replaced or refunded."""
    replaced = ReturnRequest.objects.filter(status=ReturnRequest.Status.REPLACED)
    lines = OrderLine.objects.filter(gift_card=False).annotate(
        out=sum_of(ShipmentLine.objects.all(), "line", "quantity")
        - sum_of(replaced, "line", "quantity")
        - sum_of(RefundLine.objects.filter(shipped=True), "line", "quantity")
    )
    right = Q(_in_a_parcel("order"), shipped=F("out")) | Q(~_in_a_parcel("order"), shipped=0)
    right &= Q(quantity__gte=F("shipped") + F("refunded"))
    for number, name in lines.exclude(right).values_list("order__number", "name"):
        yield f"Order {number}: the parcels of {name} do not match its line."
    for number in Shipment.objects.filter(lines=None).values_list("order__number", flat=True):
        yield f"Order {number}: a parcel is empty."


def _statuses() -> Iterator[str]:
    waiting = OrderLine.objects.filter(
        order=OuterRef("pk"), gift_card=False, quantity__gt=F("shipped") + F("refunded")
    )
    right = Q(Exists(waiting), status=Status.PROCESSING) | Q(
        ~Exists(waiting), status__in=Order.SENT
    )
    wrong = Order.objects.filter(_in_a_parcel("pk")).exclude(right & Q(shipped_at__isnull=False))
    for number in wrong.values_list("number", flat=True):
        yield f"Order {number}: its status does not follow from its parcels."


def _additions() -> Iterator[str]:
    alike = Q(currency=F("adds_to__currency"), country=F("adds_to__country"), shipping=0)
    added = Order.objects.exclude(adds_to=None)
    for number in added.exclude(alike & Q(adds_to__adds_to=None)).values_list("number", flat=True):
        yield f"Order {number}: it does not match the order that it adds to."
    firsts = Order.objects.filter(Q(additions_made__gt=0) | Q(pk__in=added.values("adds_to")))
    miscounted = firsts.annotate(found=Count("additions")).exclude(additions_made=F("found"))
    for number in miscounted.values_list("number", flat=True):
        yield f"Order {number}: its additions are miscounted."


def _gestures() -> Iterator[str]:
    """A gesture is all on its lines and shipping, and no line gives back more than it took."""
    gestures = Refund.objects.filter(gesture=True).annotate(
        goods=sum_of(RefundLine.objects.all(), "refund"),
        units=sum_of(RefundLine.objects.all(), "refund", "quantity"),
    )
    disputed = Exists(Dispute.objects.filter(payment=OuterRef("payment")))  # a loss can split it
    right = Q(units=0) & (Q(amount=F("goods") + F("shipping")) | Q(disputed))
    for number in gestures.exclude(right).values_list("order__number", flat=True):
        yield f"Order {number}: a gesture does not match its shares of the lines."
    paid = F("unit_price") * F("quantity") - F("discount")
    excess = Q(order__tax_included=True, refunded_amount__gt=paid)
    excess |= Q(refunded_amount__gt=paid + F("tax"))
    for number, name in OrderLine.objects.filter(excess).values_list("order__number", "name"):
        yield f"Order {number}: more was refunded for {name} than was paid."


def _second_payouts() -> Iterator[str]:
    """What a lost dispute took beyond the refunds is booked, and so is the credit taken back."""
    payouts = SecondPayout.objects.all()
    disputes = Dispute.objects.annotate(again=sum_of(payouts, "reference", key="reference"))
    lost = Q(status=Dispute.Status.LOST)
    right = (lost & Q(again=F("amount") - F("booked"))) | (~lost & Q(again=0))
    for number in disputes.exclude(right).values_list("order__number", flat=True):
        yield f"Order {number}: a dispute's payout is not all on the books."
    revoked = GiftCardMove.objects.filter(reason=GiftCardMove.Reason.REVOKED, card__line=None)
    orders = Order.objects.filter(
        Q(pk__in=revoked.values("order")) | Q(pk__in=payouts.values("order"))
    ).annotate(
        taken=sum_of(revoked, "order", "change"), booked=sum_of(payouts, "order", "recovered")
    )
    for number in orders.exclude(booked=-F("taken")).values_list("number", flat=True):
        yield f"Order {number}: the store credit that was taken back does not match its payouts."
