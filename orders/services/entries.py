"""The timeline's entry for each kind of row, worded once for new orders and for older ones."""

from datetime import datetime
from typing import Any, NamedTuple

from orders.models import (
    Dispute,
    Order,
    Payment,
    Refund,
    ReturnRequest,
    SecondPayout,
    Shipment,
    Withdrawal,
)
from orders.services import timeline
from orders.services.timeline import Kind, amount, pieces
from shop import languages


class Entry(NamedTuple):
    kind: str
    at: datetime
    text: str
    subject: Any = None
    note: str = ""

    def record(self, order: Order) -> None:
        timeline.record(order, self.kind, self.text, subject=self.subject, note=self.note)


def placed(order: Order) -> Entry:
    total = amount(order.total, order)
    if order.adds_to_id:
        text = f"Added {pieces(order.lines.all())} for {total}, as {order}"
        return Entry(Kind.PLACED, order.placed_at, text)
    return Entry(Kind.PLACED, order.placed_at, f"Placed for {total}")


def paid(payment: Payment) -> Entry:
    order = payment.order
    with languages.for_staff():
        text = f"{amount(payment.amount, order)}: {payment.get_method_display()}"
    if payment.accepted and order.cash_part:
        text += f" ({amount(order.cash_part, order)} in cash)"
    if not payment.accepted:
        text = f"Received a payment that the order cannot take, {text}"
        return Entry(Kind.PAYOUT, payment.received_at, text, payment)
    if by_cards := order.prepaid and f"{amount(order.prepaid, order)} by gift card or store credit":
        text = f"{text}, and {by_cards}" if payment.amount else by_cards
    return Entry(Kind.PAID, payment.received_at, f"Paid {text}", payment)


def shipped(shipment: Shipment) -> Entry:
    done = "Sent as a replacement:" if shipment.replaces_id else "Shipped"
    text = f"{done} {pieces(shipment.lines.all())}"
    return Entry(Kind.SHIPPED, shipment.shipped_at, text, shipment, shipment.tracking)


def refunded(refund: Refund) -> Entry:
    order, parts = refund.order, list(refund.lines.all())
    named = [f"{part.quantity} × {part.line.staff_title}" for part in parts if part.quantity]
    text = f"Refunded {amount(refund.amount, order)}"
    if refund.gesture:
        text += " as a gesture"
    elif named or refund.shipping:
        text += f" for {'; '.join([*named, 'shipping'] if refund.shipping else named)}"
    if refund.to_credit:
        text += f", {amount(refund.to_credit, order)} of it as store credit"
    return Entry(Kind.REFUNDED, refund.made_at, text, refund, refund.reason)


def paid_out_again(payout: SecondPayout) -> Entry:
    shown = amount(abs(payout.amount), payout.order)
    text = f"{shown} went back a second time" if payout.amount > 0 else f"{shown} came back"
    if payout.recovered:
        way = "taken back" if payout.recovered > 0 else "restored"
        text += f". Store credit of {amount(abs(payout.recovered), payout.order)} was {way}"
    return Entry(Kind.PAYOUT, payout.made_at, text, note=payout.reference)


def return_opened(asked: ReturnRequest) -> Entry:
    text = f"Opened a return of {pieces([asked])}"
    text += f", for size {asked.exchange_size}" if asked.exchange_size else ""
    return Entry(Kind.RETURN, asked.requested_at, text, asked, asked.reason)


def withdrew(made: Withdrawal) -> Entry:
    return Entry(Kind.WITHDRAWAL, made.made_at, f"Withdrew from {pieces(made.lines.all())}", made)


def disputed(dispute: Dispute) -> Entry:
    text = f"Dispute of {amount(dispute.amount, dispute.order)}: "
    text += dispute.get_status_display().lower()
    return Entry(Kind.DISPUTE, dispute.opened_at, text, dispute, dispute.reason)


def ready(order: Order) -> Entry:
    assert order.ready_at is not None
    return Entry(Kind.READY, order.ready_at, "Ready to collect")


def delivered(order: Order) -> Entry:
    assert order.delivered_at is not None
    return Entry(
        Kind.DELIVERED, order.delivered_at, "Collected" if order.collected else "Delivered"
    )


def cancelled(order: Order, at: datetime) -> Entry:
    text = "Cancelled for want of payment" if order.expired else "Cancelled"
    text += f": {order}" if order.adds_to_id else ""
    return Entry(Kind.CANCELLED, at, text, note=order.cancel_reason)
