"""Money going back. docs/orders.md works an example."""

from collections.abc import Mapping
from decimal import Decimal

from django.db.models import Sum

from catalog.services import stock
from orders.documents import recording
from orders.giftcards import credit, selling, spending
from orders.models import Order, OrderLine, Payment, Refund, RefundLine, ReturnRequest, Withdrawal
from orders.services import emails, holding, payouts, reviews, status, taxes
from orders.services.summaries import PAID
from shop import money
from webmcp.errors import Refusal

Status = Order.Status


def free_units(line: OrderLine) -> int:
    """Return how many of a line's units are neither refunded nor in an open return."""
    coming = (r.quantity for r in line.returns.all() if r.status in ReturnRequest.OPEN)
    return line.left - sum(coming)


def worth(order: Order, line: OrderLine, units: int) -> int:
    """Return some units' share of what is still paid for a line. The last takes the odd cents."""
    if line.gift_card:
        return sum(selling.refundable(line, units).values())
    share = (taxes.paid_for_line(order, line) - line.refunded_amount) * units // line.left
    return share if units == line.left else share - share % money.step_of(order.currency)


def shipping_left(order: Order) -> int:
    """Return what was paid for shipping, with its tax, and has not gone back."""
    refunded = order.refunds.aggregate(sum=Sum("shipping", default=0))["sum"]
    return taxes.paid_for_shipping(order) - refunded


def surcharge(order: Order) -> int:
    """Return what a shipped order paid above the cheapest standard delivery, with its tax."""
    if not order.shipped_at or order.standard_shipping >= order.shipping:
        return 0
    paid = taxes.paid_for_shipping(order)
    exact = Decimal(paid * order.standard_shipping) / order.shipping
    standard = money.rounded(exact, money.step_of(order.currency))
    return min(paid - standard, shipping_left(order))


def whole(order: Order, *, restock: bool, reason: str = "", as_credit: bool = False) -> Refund:
    with status.locked(order) as order:
        units = {line.pk: line.left for line in order.lines.all()}
        return by_line(order, units, restock=restock, reason=reason, as_credit=as_credit)


def by_line(
    order: Order,
    units: Mapping[int, int],
    *,
    shipping: bool = False,
    restock: bool,
    reason: str = "",
    withdrawal: Withdrawal | None = None,
    as_credit: bool = False,
) -> Refund:
    """Refund units by line id. Shipping goes back on request, and always with the last unit.

    For a withdrawal, that is the shipping less its `surcharge`. With `as_credit`, what would go
    back as money becomes store credit.
    """
    with status.locked(order) as order:
        if order.status not in PAID:
            message = f"Order {order} is {order.status.lower()}, so there is nothing to refund."
            raise Refusal("INVALID_INPUT", message)
        lines = list(order.lines.prefetch_related("returns"))
        voided: dict[int, int] = {}
        wanted = (line for line in lines if units.get(line.pk))
        parts = [_part(order, line, units[line.pk], restock, voided) for line in wanted]
        unshipped = order.status == Status.PROCESSING
        no_parcel = unshipped and not any(line.left for line in lines if not line.gift_card)
        emptied = not any(line.left for line in lines)
        kept = surcharge(order) if withdrawal and emptied else 0
        postage = shipping_left(order) - kept if shipping or emptied or no_parcel else 0
        if not (parts or postage):
            raise Refusal("INVALID_INPUT", "That leaves nothing to refund.")
        payment = order.payments.get(accepted=True)
        to_cards, rest = _divide(order, payment, parts, postage)
        amount = to_cards + rest
        refund = order.refunds.create(
            payment=payment,
            amount=amount,
            to_cards=to_cards,
            to_credit=rest if as_credit else 0,
            shipping=postage,
            shipping_kept=kept,
            reason=reason,
            withdrawal=withdrawal,
        )
        for part in parts:
            part.refund = refund
        RefundLine.objects.bulk_create(parts)
        OrderLine.objects.bulk_update(lines, ["refunded", "refunded_amount"])
        taxes.record_refund(refund, parts)
        recording.credit(refund)
        if unshipped:
            reviews.withdraw_unbought(order)
        if restock:
            why = stock.Reason.CANCELLED if unshipped else stock.Reason.RETURNED
            holding.move(order, ((part.line.variant_id, part.quantity) for part in parts), why)
        if emptied and unshipped:
            status.advance(order, Status.CANCELLED)
            holding.release(order, lines)
            emails.to_shopper("cancelled", order, refund=refund)
            emails.to_owner("do_not_ship", order)
        elif amount:
            emails.to_shopper("refunded", order, refund=refund, parts=parts)
        selling.void(order, voided)
        spending.refund(refund)
        payouts.begin(refund)
        follow_payment(order, payment)
        selling.deliver_if_only_cards(order)
    return refund


def _divide(
    order: Order, payment: Payment, parts: list[RefundLine], postage: int
) -> tuple[int, int]:
    """Return what goes back to the cards that paid, which are filled first, and to the payment.

    The two come to less than the parts only after a refund in Stripe's dashboard, or a dispute.
    """
    goods = sum(part.amount for part in parts if not part.line.gift_card) + postage
    to_cards = min(goods, sum(spending.held(order).values()))
    rest = sum(part.amount for part in parts) + postage - to_cards
    return to_cards, min(rest, max(payment.unrefunded() - selling.spent(order), 0))


def settle_deferred(order: Order) -> None:
    """Refund and restock what was withdrawn from before shipping. Call with the order locked."""
    for withdrawal in order.withdrawals.filter(deferred=True):
        status.write(withdrawal, deferred=False)
        parts = withdrawal.lines.select_related("line")
        units = {p.line.pk: min(p.quantity, p.line.left) for p in parts if p.line}
        if any(units.values()):  # or staff have refunded them meanwhile
            by_line(order, units, restock=True, withdrawal=withdrawal)


def follow_payment(order: Order, payment: Payment) -> None:
    """Bring an order and the gift cards that it bought into line with what is left of its money.

    An unshipped one whose payment has all gone back, by whatever way, is cancelled and restocked,
    unless cards have paid for all that is left of it. Call with the order locked.
    """
    selling.follow_payment(order, payment)
    unshipped = payment.accepted and order.status == Status.PROCESSING
    if unshipped and payment.amount and not payment.unrefunded() and not _is_prepaid(order):
        whole(order, restock=True)  # there is no money left for this to send
        order.refresh_from_db()


def _is_prepaid(order: Order) -> bool:
    if not (held := sum(spending.held(order).values())):
        return False
    goods = (line for line in order.lines.all() if line.left and not line.gift_card)
    return held >= sum(worth(order, line, line.left) for line in goods) + shipping_left(order)


def _part(
    order: Order, line: OrderLine, units: int, restock: bool, voided: dict[int, int]
) -> RefundLine:
    """Take units off a line, and add to `voided` what must come off any cards among them."""
    free = free_units(line)
    if not 0 < units <= free:
        hint = " Settle its return first." if free < line.left else ""
        raise Refusal("INVALID_INPUT", f"{line.title} has {free} left to refund.{hint}")
    cards = selling.refundable(line, units) if line.gift_card else {}
    voided |= cards
    amount = sum(cards.values()) if line.gift_card else worth(order, line, units)
    line.refunded += units
    line.refunded_amount += amount
    return RefundLine(line=line, quantity=units, amount=amount, restocked=restock)


def send_back(payment: Payment) -> None:
    """Refund all of a payment that its order cannot use. Call with the order locked."""
    reason = "The order could no longer take this payment."
    refund = payment.refunds.create(order=payment.order, amount=payment.amount, reason=reason)
    emails.to_shopper("refunded", payment.order, refund=refund)
    payouts.begin(refund)


def note_outside(
    payment: Payment, *, amount: int, reference: str, failed: bool = False
) -> Refund | None:
    """Put a refund made in Stripe's dashboard on the books, once."""
    with status.locked(payment.order) as order:
        refund = payment.refunds.filter(reference=reference).first()
        if refund is None and (booked := min(amount, payment.unrefunded())):
            refund = payment.refunds.create(
                order=order, amount=booked, reference=reference, status=Refund.Status.PENDING
            )
            taxes.record_refund(refund)
            recording.credit(refund)
            follow_payment(order, payment)
        twice = 0 if failed else amount - (refund.amount if refund else 0)
        credit.take_back(order, twice, reference=reference)
        return refund
