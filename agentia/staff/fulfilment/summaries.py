"""What she is shown when a write on an order waits for her. Each checks all that its tool would."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from agentia.staff.fulfilment import finding
from orders.admin import steps
from orders.forms import staff
from orders.models import Order, OrderLine, ReturnRequest
from orders.services import (
    editing,
    exchanges,
    fulfilment,
    gestures,
    overview,
    paying,
    refunding,
    refunds,
    returns,
)
from shop import money
from webmcp.consent import Row, Summary
from webmcp.errors import Refusal


def _summary(title: str, order: Order, *, facts: list[Row], **parts: Any) -> Summary:
    """Its `terms` are the order's revision, so that she approves only the order that she saw."""
    shown = [("Client", order.full_name), *((name, value) for name, value in facts if value)]
    return Summary(title, facts=shown, terms=overview.revision(order), **parts)


def _tracking(given: dict[str, Any]) -> list[Row]:
    labels = {"carrier": "Carrier", "tracking_number": "Tracking number", "tracking_url": "Link"}
    return [(label, given.get(name, "")) for name, label in labels.items()]


def shipping(
    request: HttpRequest, *, order_id: str, parcel_id: int | None, **given: Any
) -> Summary | None:
    order = finding.get_order(order_id)
    units, tracking = staff.parcel_of(order, given)
    if parcel_id:
        before = finding.get_parcel(order, parcel_id)
        after = staff.corrected(before, units, tracking)
        facts = [("Until now", before.tracking or "None"), *_tracking(after)]
        title = f"Correct the tracking of order {order}?"
        return _summary(title, order, facts=facts, note="The shopper is mailed the new details.")
    if fulfilment.repeated_parcel(order, units, **tracking):
        return None
    content = fulfilment.plan_parcel(order, units)
    return _summary(
        f"Ship this from order {order}?",
        order,
        lines=[
            (f"{quantity} × {line.staff_title}", line.sku) for line, quantity in content.items()
        ],
        facts=[("Ship to", ", ".join(order.address_lines[1:])), *_tracking(tracking)],
        note="The shopper is mailed that it is on its way.",
    )


def moves_money(request: HttpRequest, *, status: str, **given: Any) -> bool:
    return status in ("PAID", "CANCELLED")


def check_unpaid(order: Order) -> None:
    """Cancelling a paid order is a refund, which has its own tool and permission."""
    if order.status != Order.Status.PENDING:
        message = f"Order {order} is {order.status.lower()}, and this cancels only an unpaid order."
        advice = "To cancel a paid one, call refund_order with whole."
        raise Refusal("NOT_CANCELLABLE", message, advice=advice)


def _paying(order: Order) -> Summary:
    paying.check_may_mark_paid(order)
    note = "Approve only if you have seen the money arrive."
    if order.expired:
        note += " The order has lapsed: if its pieces have gone, you must pay the money back."
    elif order.status == Order.Status.CANCELLED:
        note += " The order is cancelled, so you must pay the money back."
    return _summary(
        f"Mark order {order} paid?",
        order,
        totals=[("Received", money.display(order.due, order.currency))],
        facts=[("Paid by", order.get_payment_method_display())],
        note=note,
    )


def _cancelling(order: Order, reason: str) -> Summary:
    check_unpaid(order)
    return _summary(
        f"Cancel order {order}?",
        order,
        lines=[(f"{line.quantity} × {line.staff_title}", line.sku) for line in order.lines.all()],
        facts=[("Reason", reason)],
        note="It is not paid. Its pieces go back in stock, and the shopper is mailed.",
    )


def readdressing(request: HttpRequest, *, order_id: str, **given: str) -> Summary:
    order = finding.get_order(order_id)
    after = Order(**fulfilment.plan_address(order, staff.address_of(order, given)))
    facts = [
        (label, ", ".join(filter(None, [*each.address_lines, each.phone])))
        for label, each in (("Until now", order), ("Ship to", after))
    ]
    return _summary(f"Correct the address of order {order}?", order, facts=facts)


def marking(
    request: HttpRequest, *, order_id: str, status: str, parcel_id: int | None, reason: str
) -> Summary:
    order = finding.get_order(order_id)
    if status == "PAID":
        return _paying(order)
    if status == "CANCELLED":
        return _cancelling(order, reason)
    if status == "READY":
        title = f"Tell the shopper that order {order} is ready to collect?"
        return _summary(title, order, facts=[])
    parcel = parcel_id and finding.get_parcel(order, parcel_id)
    title = f"Mark order {order} {'collected' if order.collected else 'delivered'}?"
    note = "The time to return and to withdraw runs from the last parcel’s arrival."
    return _summary(title, order, facts=[("Only", str(parcel or ""))], note=note)


def _refund(order: Order, plans: list[refunds.Plan], *, ends: bool = False) -> Summary:
    def show(amount: int) -> str:
        return money.display(amount, order.currency)

    made = [planned.refund for planned in plans]
    parts = [part for planned in reversed(plans) for part in planned.parts if part.quantity]
    lines = [
        (f"{p.quantity} × {p.line.staff_title}{', restocked' * p.restocked}", show(p.amount))
        for p in parts
    ]
    if made[0].gesture:
        lines.append(("A gesture: she keeps the pieces", show(made[0].amount)))
    elif postage := sum(each.shipping for each in made):
        lines.append(("Shipping", show(postage)))
    ways = [(each.payment.get_method_display(), each.cash) for each in made]
    ways += [("Back to gift cards", sum(each.to_cards for each in made))]
    ways += [("As store credit", sum(each.to_credit for each in made))]
    cancelled = [str(planned.refund.order) for planned in plans if planned.cancels]
    notes = [f"This cancels order {' and '.join(cancelled)}."] if cancelled else []
    notes += ["Nothing is left paid, so what has not left is cancelled."] if ends else []
    return _summary(
        f"Refund from order {order}?",
        order,
        lines=lines,
        totals=[("Refund", show(sum(each.amount for each in made)))],
        facts=[
            *((way, show(amount)) for way, amount in ways if amount),
            ("She is told", made[0].reason),
        ],
        note=" ".join([*notes, "It cannot be undone."]),
    )


def refunding_order(request: HttpRequest, *, order_id: str, **given: Any) -> Summary:
    order = finding.get_order(order_id)
    wanted = staff.refund_of(order, given)
    plans = refunding.plan(order, wanted)
    return _refund(
        order, plans, ends=bool(wanted.amount and gestures.ends_order(order, wanted.amount))
    )


def adding(request: HttpRequest, *, order_id: str, **given: Any) -> Summary:
    order = finding.get_order(order_id)
    planned = editing.plan_adding(order, *staff.piece_of(given))
    line = planned.priced.line
    return _summary(
        f"Add this to order {order}?",
        order,
        lines=[
            (f"{line.quantity} × {line.staff_title}", money.display(line.amount, order.currency))
        ],
        totals=planned.totals,
        facts=[],
        note="The piece is taken from stock, and the shopper is mailed what there is to pay.",
    )


def line_to_remove(
    request: HttpRequest, order: Order, line_id: int, quantity: int | None
) -> tuple[OrderLine, int]:
    line = refunding.line_of(refunding.lines_of(order), line_id)
    if not request.user.has_perm(steps.permission_to_remove(line)):
        raise PermissionDenied
    return line, quantity or editing.removable(line)


def removing(request: HttpRequest, *, order_id: str, line_id: int, quantity: int | None) -> Summary:
    order = finding.get_order(order_id)
    line, units = line_to_remove(request, order, line_id, quantity)
    planned = editing.plan_removing(line, units)
    if isinstance(planned, refunds.Plan):
        return _refund(order, [planned])
    return _summary(
        f"Take this off order {order}?",
        order,
        lines=[(f"{units} × {line.staff_title}", line.sku)],
        totals=[("Left to pay", money.display(planned.due, order.currency))],
        facts=[],
        note="It is not paid yet. The piece goes back in stock, and the shopper is mailed.",
    )


def noting(request: HttpRequest, *, order_id: str, note: str) -> Summary:
    order = finding.get_order(order_id)
    return Summary(f"Add this note to order {order}?", facts=[("Note", note)])


def return_to_settle(
    request: HttpRequest, order: Order, return_id: int, action: str, reason: str
) -> ReturnRequest:
    asked = finding.get_return(order, return_id)
    if action == "refund" and not request.user.has_perm(steps.REFUND):
        raise PermissionDenied
    if asked.status not in asked.OPEN:
        raise Refusal("INVALID_INPUT", f"That return is already {asked.status.lower()}.")
    if action == "decline" and not reason:
        raise Refusal("INVALID_INPUT", "Say why, for the shopper.", field="reason")
    return asked


def settling(
    request: HttpRequest,
    *,
    order_id: str,
    return_id: int,
    action: str,
    restock: bool | None,
    reason: str,
    **tracking: str,
) -> Summary:
    order = finding.get_order(order_id)
    asked = return_to_settle(request, order, return_id, action, reason)
    facts, totals = [("Piece", f"{asked.quantity} × {asked.staff_title}")], []
    if action == "decline":
        facts.append(("She is told", reason))
    elif asked.status == asked.Status.REQUESTED:
        facts.append(
            ("It has arrived", "Not restocked" if restock is False else "Put back in stock")
        )
    if action == "replace":
        item = exchanges.substitute(asked.line, asked.quantity, size=asked.exchange_size)
        facts += [("Sent in its place", item.label or "The same"), *_tracking(tracking)]
    elif action == "refund":
        totals = [("Refund", money.display(returns.worth(asked), order.currency))]
    return _summary(
        f"{action.title()} this return of order {order}?", order, facts=facts, totals=totals
    )
