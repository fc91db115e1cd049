"""Refunding a sum for which nothing comes back.

The sum lowers what is still paid for each piece, so a later refund of that piece is smaller by its
share, and every rate gives back just the tax that it took.
"""

from orders.models import Order, OrderLine, Refund, RefundLine
from orders.services import holding, refunds, status, summaries, taxes
from shop import money
from webmcp.errors import Refusal


def _still_paid(order: Order, line: OrderLine) -> int:
    return taxes.paid_for_line(order, line) - line.refunded_amount


def most(order: Order) -> int:
    """Return the largest gesture. It leaves out the gift cards that the order bought."""
    cards = order.lines.filter(gift_card=True) if order.gift_cards_sold else []
    on_cards = sum(_still_paid(order, line) for line in cards)
    return max(order.total - summaries.refunded(order) - on_cards, 0)


def plan(order: Order, amount: int, *, reason: str = "", as_credit: bool = False) -> refunds.Plan:
    """Share a sum among the pieces that she keeps, then those on their way back, then shipping."""
    refunds.check_paid(order)
    _check(order, amount)
    lines = list(order.lines.prefetch_related("returns"))
    goods = [line for line in lines if not line.gift_card]
    kept = [line for line in goods if refunds.free_units(line) == line.left]
    parts, rest = [], amount
    for group in (kept, [line for line in goods if line not in kept]):
        weights = [_still_paid(order, line) for line in group]
        shares = money.spread(min(rest, sum(weights)), weights, money.step_of(order.currency))
        rest -= sum(shares)
        for line, share in zip(group, shares, strict=True):
            if share:
                line.refunded_amount += share
                parts.append(RefundLine(line=line, quantity=0, amount=share))
    refund = refunds.draft(order, parts, rest, as_credit=as_credit, reason=reason)
    if refund.amount < amount:
        raise _too_much(order, refund.amount)
    refund.gesture = True
    return refunds.Plan(refund, parts, lines, {})


def _check(order: Order, amount: int) -> None:
    if amount <= 0:
        raise Refusal("INVALID_INPUT", "Give a sum above zero.", field="amount")
    if amount % (step := money.step_of(order.currency)):
        message = f"Give a multiple of {money.display(step, order.currency)}."
        raise Refusal("INVALID_INPUT", message, field="amount")
    if amount > (limit := most(order)):
        raise _too_much(order, limit)


def _too_much(order: Order, limit: int) -> Refusal:
    message = f"At most {money.display(limit, order.currency)} of order {order} can be refunded."
    return Refusal("INVALID_INPUT", message, field="amount")


def ends_order(order: Order, amount: int) -> bool:
    """Tell whether a gesture leaves nothing paid, so that what has not left is cancelled."""
    in_hand = order.status == Order.Status.PROCESSING
    return in_hand and summaries.refunded(order) + amount >= order.total


def refund(order: Order, amount: int, *, reason: str = "", as_credit: bool = False) -> Refund:
    with status.locked(order) as order:
        holding.lock(order)
        ends = ends_order(order, amount)
        made = refunds.book(plan(order, amount, reason=reason, as_credit=as_credit))
        if ends and order.status == Order.Status.PROCESSING:  # gift cards had paid for it
            refunds.unsent(order)
    return made


def follow_split(line: OrderLine, part: OrderLine) -> None:
    """Give units that an exchange has split off a line their share of its gestures."""
    earlier = list(line.refunds.filter(quantity=0))
    order, units = line.order, line.left + part.quantity
    worth = (_still_paid(order, line) + _still_paid(order, part)) * part.quantity // units
    worth -= worth % money.step_of(order.currency)
    moved = min(max(_still_paid(order, part) - worth, 0), sum(each.amount for each in earlier))
    if not moved:
        return
    shares = money.spread(moved, [each.amount for each in earlier])
    for each, share in zip(earlier, shares, strict=True):
        status.write(each, amount=each.amount - share)
        part.refunds.create(refund_id=each.refund_id, quantity=0, amount=share)
    status.write(line, refunded_amount=line.refunded_amount - moved)
    status.write(part, refunded_amount=moved)
