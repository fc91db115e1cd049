"""The refund that staff ask for, of lines, of everything or of a sum.

Pieces that were added to a paid order have a payment of their own, so they get their own refund.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from orders.models import Order, OrderLine, Refund
from orders.services import cancelling, gestures, holding, payouts, refunds, status, summaries
from webmcp.errors import Refusal


@dataclass(frozen=True)
class Wanted:
    #: By line id.
    units: Mapping[int, int] = field(default_factory=dict)
    shipping: bool = False
    whole: bool = False
    amount: int | None = None
    #: None puts back only what has not left the shop.
    restock: bool | None = None
    as_credit: bool = False
    reason: str = ""


def lines_of(order: Order) -> dict[int, OrderLine]:
    """Return by id the lines of an order, and of its additions that stand."""
    family = [order, *status.standing_additions(order)]
    return {line.pk: line for each in family for line in each.lines.prefetch_related("returns")}


def line_of(lines: Mapping[int, OrderLine], line_id: int) -> OrderLine:
    if line_id not in lines:
        advice = f"Its lines are {', '.join(map(str, lines))}."
        raise Refusal("INVALID_INPUT", "The order has no such line.", advice=advice)
    return lines[line_id]


def _by_order(order: Order, wanted: Wanted) -> list[tuple[Order, dict[int, int], dict[str, Any]]]:
    """Return `refunds.plan`'s arguments for each order. Additions come first."""
    lines, units = lines_of(order), wanted.units
    if wanted.whole:
        paid = (line for line in lines.values() if line.order.status in summaries.PAID)
        units = {line.pk: line.left for line in paid}
    found: dict[Order, dict[int, int]] = {}
    for pk, quantity in units.items():
        if quantity:
            found.setdefault(line_of(lines, pk).order, {})[pk] = quantity
    own = found.pop(order, {})
    how = {name: getattr(wanted, name) for name in ("restock", "as_credit", "reason")}
    asked = [(added, its, how) for added, its in found.items()]
    if own or wanted.shipping or not asked:
        asked.append((order, own, how | {"shipping": wanted.shipping}))
    return asked


def plan(order: Order, wanted: Wanted) -> list[refunds.Plan]:
    """Return the refunds as they would be, or refuse. Changes nothing."""
    if sum([bool(wanted.units or wanted.shipping), wanted.whole, wanted.amount is not None]) > 1:
        raise Refusal("INVALID_INPUT", "Refund either pieces, or everything, or a sum.")
    if wanted.amount is None:
        plans = [refunds.plan(each, its, **how) for each, its, how in _by_order(order, wanted)]
    else:
        how = {"reason": wanted.reason, "as_credit": wanted.as_credit}
        plans = [gestures.plan(order, wanted.amount, **how)]  # type: ignore[arg-type]
    for planned in plans:
        payouts.check_undisputed(planned.refund)
    return plans


def refund(order: Order, wanted: Wanted) -> list[Refund]:
    """Make the refunds. Refunding everything also cancels what was added and is not paid yet."""
    with status.locked(order) as order:
        holding.lock(order)
        plans = plan(order, wanted)
        if wanted.amount is not None:
            return [
                gestures.refund(
                    order, wanted.amount, reason=wanted.reason, as_credit=wanted.as_credit
                )
            ]
        for added in status.with_additions(order)[1:] if wanted.whole else ():
            if added.status == Order.Status.PENDING:
                cancelling.cancel(added)
        return [refunds.book(planned) for planned in plans]
