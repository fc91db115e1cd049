"""Adding a piece to an order, or removing one, before it ships.

An unpaid order simply gets a new total. A paid one has its invoice, which never changes: a removal
is refunded, and a new piece goes on an addition, a small order with its own payment and invoice.
"""

from copy import copy
from typing import NamedTuple

from cart import coupons
from cart.priced import Applied
from catalog.services import stock
from catalog.shelf import Item, Piece
from orders import payments
from orders.models import ADDRESS_FIELDS, Method, Order, OrderLine, Refund
from orders.services import (
    added_prices,
    billing,
    cancelling,
    emails,
    entries,
    holding,
    paying,
    payment_links,
    payouts,
    reducing,
    refunds,
    status,
    summaries,
    timeline,
)
from shop import languages, money
from webmcp.errors import Refusal

Status = Order.Status
MAX_ADDITIONS = 99
#: What an addition has in common with its order.
INHERITED = (
    *ADDRESS_FIELDS,
    *("user_id", "visitor", "source", "email", "address_label", "channel", "agent", "language"),
    *("currency", "tax_included", "shipping_name", "collected", "duty_paid", "terms_id"),
    *("min_days", "max_days"),
)


class Adding(NamedTuple):
    """A piece's joining an order, as it would be."""

    #: The order that gets the line. A new addition is not saved yet.
    target: Order
    priced: added_prices.Priced
    result: reducing.Recalculated

    @property
    def difference(self) -> int:
        return int(self.result.amounts["total"] - self.target.total)

    @property
    def to_pay(self) -> int:
        return self.result.due

    @property
    def totals(self) -> list[tuple[str, str]]:
        """What the piece adds, and what she then has to pay."""
        before, after = self.target, self.result.amounts
        by = self.priced.discount
        rows = [(f"Discount, {coupons.label(by)}", -self.priced.line.discount)] if by else []
        rows += [("Tax, included" if before.tax_included else "Tax", after["tax"] - before.tax)]
        rows += [("Difference", self.difference)] if self.difference != self.to_pay else []
        rows += [("To pay", self.to_pay)]
        return [(name, money.display(amount, before.currency)) for name, amount in rows]


def why_not_addable(order: Order) -> str:
    """Return why nothing can be added to an order, or nothing if something can."""
    if order.status not in (Status.PENDING, Status.PROCESSING):
        return f"Order {order} is {order.status.lower()}, so nothing can be added to it."
    if order.digital or not order.email:
        return f"Order {order} has no parcel or no e-mail address. Make a new order."
    if summaries.open_disputes(order) or summaries.is_refunded(order):
        return f"The payment for order {order} is disputed or refunded."
    if order.status == Status.PENDING and not reducing.is_possible(order):
        return _why_fixed(order)
    if order.additions_made >= MAX_ADDITIONS:
        return f"Order {order} takes no more additions. Make a new order."
    return ""


def _why_fixed(order: Order) -> str:
    return f"The total of order {order} cannot change until its payment has arrived."


def plan_adding(order: Order, piece: Piece, item: Item, quantity: int) -> Adding:
    """Work out what adding units would cost, or refuse. Changes nothing."""
    order = order.adds_to or order
    if problem := why_not_addable(order):
        raise Refusal("NOT_CHANGEABLE", problem)
    priced = added_prices.price(order, piece, item, quantity)
    target = order if order.status == Status.PENDING else _open_addition(order, priced)
    changed = _with_discount(target, order, priced)
    lines = _joined(list(target.lines.all()) if target.pk else [], priced.line)
    result = reducing.recalculate(changed, lines)
    result.amounts["shared_discounts"] = changed.shared_discounts
    if priced.awaited:
        days = [priced.quote.start, *([target.ships_on] if target.preorder else [])]
        result.amounts.update(preorder=True, ships_on=None if None in days else max(days))  # type: ignore[type-var]
    if not target.pk and result.due:
        payment_links.check_payable(collected=order.collected)
    return Adding(target, priced, result)


def _open_addition(order: Order, priced: added_prices.Priced) -> Order:
    """Return the addition that waits for its payment, so that she pays once, or else a new one."""
    for added in status.with_additions(order)[1:]:
        if reducing.is_possible(added):
            return added
    return Order(
        adds_to=order,
        number=f"{order.number}-{order.additions_made + 1}",
        exchange_rate=priced.quote.market.rate,
        payment_method=Method.LINK,
        email_confirmed=True,
        subtotal=0,
        total=0,
        **{name: getattr(order, name) for name in INHERITED},
    )


def _with_discount(target: Order, first: Order, priced: added_prices.Priced) -> Order:
    """Return a copy of the order that names the new line's discount."""
    changed, coupon = copy(target), priced.discount
    if coupon is None:
        return changed
    if not coupon.is_automatic:
        changed.coupon, changed.coupon_code = coupon, coupon.code
    elif all(each["id"] != coupon.pk for each in target.automatic_discounts):
        with languages.using(target.language):
            applied = Applied(id=coupon.pk, name=coupons.label(coupon), amount=priced.line.discount)
        changed.automatic_discounts = [*target.automatic_discounts, applied]
        changed.discount += applied["amount"]
    others = (each for each in status.with_additions(first) if each.pk != target.pk)
    if coupon.pk not in target.discount_ids and any(
        coupon.pk in each.discount_ids for each in others if each.status != Status.CANCELLED
    ):
        changed.shared_discounts = sorted({*target.shared_discounts, coupon.pk})
    return changed


def _joined(lines: list[OrderLine], new: OrderLine) -> list[OrderLine]:
    """Return the lines with the new units, which join a line that they are just like."""
    facts = ("variant_id", "unit_price", "automatic_discount_id", "tax_percent")
    for line in lines:
        if all(getattr(line, name) == getattr(new, name) for name in facts):
            for name in ("quantity", "discount", "tax_free"):
                setattr(line, name, getattr(line, name) + getattr(new, name))
            return lines
    return [*lines, new]


def add(
    order: Order, piece: Piece, item: Item, quantity: int, *, shown: int | None = None
) -> Order:
    """Take the stock, add the units and mail what is to pay. Return the order that has them.

    `shown` is the `difference` that staff saw.
    """
    with status.locked(order) as order:
        planned = plan_adding(order, piece, item, quantity)
        if shown not in (None, planned.difference):
            raise Refusal("CONFIRMATION_STALE", "Its price has changed. Look again.")
        target, is_new = planned.target, not planned.target.pk
        if is_new:
            _begin_addition(target)
        holding.move(target, [(item.id, -quantity)], stock.Reason.SOLD)
        reducing.apply(target, planned.result)
        if not is_new:
            _announce(target, f"Added {timeline.pieces([planned.priced.line])}")
            return target
        entries.placed(target).record(target)
        (payment_links.begin if target.due else paying.begin)(target)
    return target


def _begin_addition(added: Order) -> None:
    assert added.adds_to is not None
    added.save()
    status.write(added.adds_to, additions_made=added.adds_to.additions_made + 1)
    if billed := billing.of_order(added.adds_to):
        billed = copy(billed)
        billed.pk, billed.order, billed._state.adding = None, added, True
        billed.save()


def _announce(order: Order, done: str) -> None:
    text = f"{done}. The total is now {timeline.amount(order.total, order)}"
    timeline.record(order, timeline.Kind.CHANGED, text)
    reducing.pay_if_covered(order)
    if order.status == Status.PENDING:
        lines, instructions = list(order.lines.all()), payments.instructions(order)
        emails.to_shopper("new_total", order, lines=lines, instructions=instructions)


def may_remove_from(order: Order) -> bool:
    if order.status == Status.PROCESSING:
        return not summaries.refunds_stopped(order)
    return reducing.is_possible(order)


def removable(line: OrderLine) -> int:
    """Return how many of a line's units are still in the shop, on an order that stands."""
    by_status = {Status.PENDING: line.quantity, Status.PROCESSING: line.to_send}
    return by_status.get(Status(line.order.status), 0)


def plan_removing(line: OrderLine, units: int) -> refunds.Plan | reducing.Recalculated:
    """Return a paid line's refund, or what would be left of an unpaid order, or refuse."""
    order = line.order
    if order.status == Status.PENDING and not reducing.is_possible(order):
        raise Refusal("NOT_CHANGEABLE", _why_fixed(order))
    if not 0 < units <= removable(line):
        message = f"{line.staff_title} has {removable(line)} in the shop that can be removed."
        raise Refusal("NOT_CHANGEABLE", message)
    if order.status != Status.PENDING:
        planned = refunds.plan(order, {line.pk: units}, restock=True)
        payouts.check_undisputed(planned.refund)
        return planned
    rest = reducing.remainder(order, {line.pk: units})
    if not (rest.lines or order.adds_to_id):
        raise Refusal("NOT_CHANGEABLE", f"That is all of order {order}. Cancel it instead.")
    return rest


def remove(line: OrderLine, units: int) -> Refund | None:
    """Take units off an order and restock them. Return their refund, if they were paid for."""
    with status.locked(line.order) as order:
        holding.lock(order)
        if not (now := order.lines.filter(pk=line.pk).first()):
            raise Refusal("NOT_CHANGEABLE", f"{line.staff_title} is no longer on the order.")
        planned = plan_removing(now, units)
        if isinstance(planned, refunds.Plan):
            return refunds.book(planned)
        if planned.lines:
            reducing.take_off(order, {line.pk: units})
            _announce(order, f"Removed {units} × {now.staff_title}")
        else:
            cancelling.cancel(order)
    return None
