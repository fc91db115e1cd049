"""Money going back. docs/orders.md works an example."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import Sum

from catalog.services import stock
from orders.documents import recording
from orders.giftcards import credit, selling, spending
from orders.models import Order, OrderLine, Payment, Refund, RefundLine, ReturnRequest, Withdrawal
from orders.services import emails, entries, holding, payouts, reviews, shipments, status, taxes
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


def whole(
    order: Order, *, restock: bool | None, reason: str = "", as_credit: bool = False
) -> Refund:
    with status.locked(order) as order:
        units = {line.pk: line.left for line in order.lines.all()}
        return by_line(order, units, restock=restock, reason=reason, as_credit=as_credit)


def unsent_units(order: Order) -> dict[int, int]:
    """Return by line id what cancelling takes. Gift cards stay once a parcel has left."""
    return {n.pk: n.to_send if order.partly_shipped else n.left for n in order.lines.all()}


def unsent(order: Order) -> Refund:
    """Refund and restock all that has not left: the whole order, or the rest of it."""
    with status.locked(order) as order:
        return by_line(order, unsent_units(order), restock=True)


class Plan(NamedTuple):
    """A refund as it would be. Nothing of it is saved."""

    refund: Refund
    parts: list[RefundLine]
    #: All of the order's lines, as the refund leaves them.
    lines: list[OrderLine]
    #: What comes off the gift cards that the order bought, by id.
    voided: dict[int, int]

    @property
    def cancels(self) -> bool:
        order = self.refund.order
        return is_unshipped(order) and not any(line.left for line in self.lines)


def is_unshipped(order: Order) -> bool:
    return order.status == Status.PROCESSING and not order.shipped_at


def check_paid(order: Order) -> None:
    if order.status not in PAID:
        message = f"Order {order} is {order.status.lower()}, so there is nothing to refund."
        raise Refusal("INVALID_INPUT", message)


def plan(
    order: Order,
    units: Mapping[int, int],
    *,
    shipping: bool = False,
    restock: bool | None,
    returned: bool = False,
    reason: str = "",
    withdrawal: Withdrawal | None = None,
    as_credit: bool = False,
) -> Plan:
    """Work out a refund of units by line id. Shipping goes back on request, and with the last unit.

    Of a partly shipped line it takes the units that have not left first, unless they are
    `returned` ones. Where `restock` is None, only units that have not left go back in stock.
    For a withdrawal, the shipping is less its `surcharge`. With `as_credit`, what would go back
    as money becomes store credit.
    """
    check_paid(order)
    lines = list(order.lines.prefetch_related("returns"))
    voided: dict[int, int] = {}
    parts = []
    for line in (line for line in lines if units.get(line.pk)):
        _check_free(line, units[line.pk], returned)
        in_hand = 0 if returned else min(units[line.pk], line.left - line.handed_over)
        for quantity, shipped in ((in_hand, False), (units[line.pk] - in_hand, True)):
            if quantity:
                amount = _take(order, line, quantity, shipped, voided)
                back = not shipped if restock is None else restock
                how = {"shipped": shipped, "restocked": back}
                parts.append(RefundLine(line=line, quantity=quantity, amount=amount, **how))
    no_parcel = is_unshipped(order) and not any(line.to_send for line in lines)
    emptied = not any(line.left for line in lines)
    kept = surcharge(order) if withdrawal and emptied else 0
    postage = shipping_left(order) - kept if shipping or emptied or no_parcel else 0
    if not (parts or postage):
        raise Refusal("INVALID_INPUT", "That leaves nothing to refund.")
    refund = draft(order, parts, postage, as_credit=as_credit, reason=reason)
    refund.shipping_kept, refund.withdrawal = kept, withdrawal
    return Plan(refund, parts, lines, voided)


def draft(
    order: Order, parts: list[RefundLine], postage: int, *, as_credit: bool, reason: str
) -> Refund:
    """Return the unsaved refund of these parts and so much of the shipping."""
    if as_credit and not (order.user_id or order.email):
        message = f"Order {order} has no account or e-mail address that store credit could go to."
        raise Refusal("INVALID_INPUT", message, field="as_credit")
    payment = order.payments.get(accepted=True)
    to_cards, rest = _divide(order, payment, parts, postage)
    return Refund(
        order=order,
        payment=payment,
        amount=to_cards + rest,
        to_cards=to_cards,
        to_credit=rest if as_credit else 0,
        shipping=postage,
        reason=reason,
    )


def by_line(order: Order, units: Mapping[int, int], **options: Any) -> Refund:
    """Refund units by line id, from `plan`'s arguments."""
    with status.locked(order) as order:
        holding.lock(order)
        return book(plan(order, units, **options))


def book(planned: Plan) -> Refund:
    """Write a refund and all that follows from it. Call with the order locked since the plan."""
    refund, parts, lines, voided = planned
    order = refund.order
    refund.save()
    for part in parts:
        part.refund = refund
    RefundLine.objects.bulk_create(parts)
    OrderLine.objects.bulk_update(lines, ["shipped", "refunded", "refunded_amount"])
    taxes.record_refund(refund, parts)
    recording.credit(refund)
    if order.status == Status.PROCESSING:
        reviews.withdraw_unbought(order)
    for shipped, why in ((False, stock.Reason.CANCELLED), (True, stock.Reason.RETURNED)):
        if back := [part for part in parts if part.restocked and part.shipped == shipped]:
            holding.move(order, ((part.line.variant_id, part.quantity) for part in back), why)
    entries.refunded(refund).record(order)
    if planned.cancels:
        status.advance(order, Status.CANCELLED)
        holding.release(order, lines)
        added = [each for each in status.with_additions(order)[1:] if status.cancellable(each)]
        emails.to_shopper("cancelled", order, refund=refund, additions=added)
        emails.to_owner("do_not_ship", order)
    elif refund.amount:
        named = [part for part in parts if part.quantity]
        emails.to_shopper("refunded", order, refund=refund, parts=named)
    shipments.follow(order)
    selling.void(order, voided)
    spending.refund(refund)
    payouts.begin(refund)
    follow_payment(order, refund.payment)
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
        units = {
            p.line.pk: min(p.quantity - p.shipped, p.line.left - p.line.handed_over)
            for p in parts
            if p.line
        }
        if any(units.values()):  # or staff have refunded them meanwhile
            by_line(order, units, restock=True, withdrawal=withdrawal)


def follow_payment(order: Order, payment: Payment) -> None:
    """Bring an order and the gift cards that it bought into line with what is left of its money.

    Once its payment has all gone back, by whatever way, what has not left is cancelled and
    restocked, unless cards have paid for all that is left of it. Call with the order locked.
    """
    selling.follow_payment(order, payment)
    unshipped = payment.accepted and order.status == Status.PROCESSING
    if unshipped and payment.amount and not payment.unrefunded() and not _is_prepaid(order):
        unsent(order)  # there is no money left for this to send
        order.refresh_from_db()


def _is_prepaid(order: Order) -> bool:
    if not (held := sum(spending.held(order).values())):
        return False
    goods = (line for line in order.lines.all() if line.left and not line.gift_card)
    return held >= sum(worth(order, line, line.left) for line in goods) + shipping_left(order)


def _check_free(line: OrderLine, units: int, returned: bool) -> None:
    free = line.handed_over if returned else free_units(line)
    if not 0 < units <= free:
        hint = " Settle its return first." if free < line.left else ""
        raise Refusal("INVALID_INPUT", f"{line.staff_title} has {free} left to refund.{hint}")


def _take(order: Order, line: OrderLine, units: int, shipped: bool, voided: dict[int, int]) -> int:
    """Take units off a line, and return their worth. Cards among them are added to `voided`."""
    cards = selling.refundable(line, units) if line.gift_card else {}
    voided |= cards
    amount = sum(cards.values()) if line.gift_card else worth(order, line, units)
    line.refunded += units
    line.refunded_amount += amount
    line.shipped -= min(units, line.shipped) if shipped else 0
    return amount


def send_back(payment: Payment) -> None:
    """Refund all of a payment that its order cannot use. Call with the order locked."""
    reason = "The order could no longer take this payment."
    refund = payment.refunds.create(order=payment.order, amount=payment.amount, reason=reason)
    entries.refunded(refund).record(payment.order)
    emails.to_shopper("refunded", payment.order, refund=refund)
    payouts.begin(refund)


def note_outside(
    payment: Payment, *, amount: int, reference: str, failed: bool = False
) -> Refund | None:
    """Put a refund made in Stripe's dashboard on the books, once."""
    with status.locked(payment.order) as order:
        holding.lock(order)
        refund = payment.refunds.filter(reference=reference).first()
        if refund is None and (booked := min(amount, payment.unrefunded())):
            refund = payment.refunds.create(
                order=order, amount=booked, reference=reference, status=Refund.Status.PENDING
            )
            taxes.record_refund(refund)
            recording.credit(refund)
            entries.refunded(refund).record(order)
            follow_payment(order, payment)
        ended = failed or payment.second_payouts.filter(reference=reference, amount__lt=0).exists()
        twice = 0 if ended else amount - (refund.amount if refund else 0)
        credit.book_second_payout(order, payment, twice, reference=reference)
        return refund
