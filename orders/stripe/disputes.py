"""Following a dispute, and booking its outcome. docs/payments.md has the rules."""

from datetime import UTC, datetime

from django.utils import timezone

from orders.documents import recording
from orders.giftcards import credit, selling
from orders.models import Dispute, Order, Payment, Refund
from orders.payments import gateway
from orders.services import emails, entries, holding, payouts, refunds, status, taxes, timeline
from shop import money

Status = Dispute.Status
#: A dispute never returns to an earlier stage. Outcomes and appeals share the last.
STAGES: dict[str, int] = {
    Status.INQUIRY: 0,
    Status.INQUIRY_IN_REVIEW: 0,
    Status.INQUIRY_CLOSED: 1,
    Status.NEEDS_RESPONSE: 2,
    Status.IN_REVIEW: 2,
}
LAST_STAGE = 3
LOSS = "Returned by the bank after a dispute."


def ask(payment: Payment) -> None:
    """Read a payment's disputes from Stripe and act on them, in case a webhook was lost."""
    for data in gateway.disputes_of(payment.reference):
        follow(payment, data)


def follow(payment: Payment, data: gateway.Object, *, stated: int | None = None) -> None:
    """Act on a dispute's state at the Unix time `stated`, or now. It may be heard late or twice."""
    state = _read(data, payment.order.currency)
    state["stated_at"] = _time(stated) or timezone.now().replace(microsecond=0)
    with timeline.acting(timeline.STRIPE), status.locked(payment.order) as order:
        holding.lock(order)
        before = payment.disputes.filter(reference=data["id"]).first()
        if before and _position(state["status"], state["stated_at"]) < _position(
            before.status, before.stated_at
        ):
            return
        dispute, _ = payment.disputes.update_or_create(
            reference=data["id"], order=order, defaults=state
        )
        if before is None or before.status != dispute.status:
            entries.disputed(dispute).record(order)
        if before is None or _mailed_status(before) != _mailed_status(dispute):
            emails.to_owner("disputed", order, dispute=dispute)
        _settle(order, payment)


def _read(data: gateway.Object, currency: str) -> gateway.Object:
    moved = sum(entry["amount"] for entry in data.get("balance_transactions") or [])
    paid_off = data["status"] == Status.PREVENTED and moved < 0  # prevented by giving the money up
    return {
        "status": Status.LOST if paid_off else data["status"],
        "amount": gateway.from_stripe(data["amount"], currency),
        "reason": (data.get("reason") or "").replace("_", " ")[:60],
        "respond_by": _time((data.get("evidence_details") or {}).get("due_by")),
    }


def _time(seconds: int | None) -> datetime | None:
    return datetime.fromtimestamp(seconds, UTC) if seconds else None


def _position(state: str, stated_at: datetime) -> tuple[int, datetime]:
    return STAGES.get(state, LAST_STAGE), stated_at


def _mailed_status(dispute: Dispute) -> str:
    """Return the status as the owner is mailed it. An answer going under review is no change."""
    return dispute.status.replace("under_review", "needs_response")


def _settle(order: Order, payment: Payment) -> None:
    """Bring a payment's refunds into line with its disputes. Safe to repeat."""
    disputes = list(payment.disputes.all())
    unsent = payment.refunds.filter(status__in=[Refund.Status.DUE, Refund.Status.FAILED])
    for dispute in disputes:
        if dispute.booked and dispute.status in (Status.WON, Status.PREVENTED):
            _undo_loss(order, dispute)
        if dispute.stops_refunds or dispute.unbooked:
            unsent.update(status=Refund.Status.HELD)
        if dispute.unbooked:
            _book_loss(order, dispute)
    if not any(dispute.stops_refunds for dispute in disputes):
        for refund in payment.refunds.filter(status=Refund.Status.HELD):
            payouts.send_again(refund)
    selling.follow_payment(order, payment)
    credit.follow_disputes(order, disputes)


def _book_loss(order: Order, dispute: Dispute) -> None:
    """Pay the waiting refunds with the bank's money first, and book the rest as a refund."""
    payment, left = dispute.payment, dispute.unbooked
    paid = {"status": Refund.Status.SENT, "reference": dispute.reference}
    for refund in payment.refunds.filter(status=Refund.Status.HELD).order_by("pk"):
        part = min(left, refund.cash)
        if part == refund.cash:
            status.write(refund, **paid)
        elif part:
            status.write(_split_off(refund, part), **paid)
        left -= part
    if part := min(left, payment.unrefunded()):
        loss = payment.refunds.create(order=order, amount=part, reason=LOSS, **paid)
        taxes.record_refund(loss)
        recording.credit(loss)
        entries.refunded(loss).record(order)
    status.write(dispute, booked=dispute.amount - left + part)
    refunds.follow_payment(order, payment)


def _split_off(refund: Refund, amount: int) -> Refund:
    """Move some of a refund, with its share of each tax rate, into a refund of its own."""
    status.write(refund, amount=refund.amount - amount)
    shared = {name: getattr(refund, name) for name in ("order", "reason", "made_at", "credit_note")}
    part = refund.payment.refunds.create(amount=amount, **shared)
    if rows := list(refund.taxes.all()):
        shares = iter(money.spread(amount, [cell for row in rows for cell in (row.base, row.tax)]))
        for row, base, tax in zip(rows, shares, shares, strict=True):
            status.write(row, base=row.base - base, tax=row.tax - tax)
            part.taxes.create(order_tax_id=row.order_tax_id, base=base, tax=tax)
    return part


def _undo_loss(order: Order, dispute: Dispute) -> None:
    """Take back the booking of a loss that is later won. Promised refunds are owed again."""
    booked = dispute.payment.refunds.filter(reference=dispute.reference)
    kept = order.status != Order.Status.CANCELLED and any(line.left for line in order.lines.all())
    if kept and dispute.payment.accepted:
        recording.reverse(booked.filter(reason=LOSS))
        booked.filter(reason=LOSS).delete()
    booked.filter(reason=LOSS).update(reason="")
    booked.update(status=Refund.Status.HELD)
    status.write(dispute, booked=0)
