"""A shopper asks; staff receive the parcel, then refund or replace."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from datetime import date, timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from catalog.services import stock
from orders.models import Order, OrderLine, ReturnRequest
from orders.services import (
    emails,
    entries,
    exchanges,
    gestures,
    holding,
    refunds,
    shipments,
    status,
    summaries,
    taxes,
    timeline,
)
from shop.current import get_shop
from webmcp.errors import Refusal

Status = ReturnRequest.Status


def deadline(order: Order) -> date | None:
    """Return the last day to ask, or None if it has passed or the days have not begun.

    They run from the last parcel's delivery, or else from its shipping.
    """
    if order.status not in Order.SENT or not get_shop().return_days or summaries.is_refunded(order):
        return None
    start = timezone.localdate(order.delivered_at or order.shipped_at or order.placed_at)
    last = start + timedelta(days=get_shop().return_days)
    return last if timezone.localdate() <= last else None


def is_open(order: Order) -> bool:
    """Tell whether the shopper may ask for a return today."""
    if order.partly_shipped:
        return bool(get_shop().return_days)
    return deadline(order) is not None


def draft(
    order: Order,
    line: OrderLine,
    *,
    reason: str,
    exchange_size: str = "",
    quantity: int | None = None,
    by_staff: bool = False,
) -> ReturnRequest:
    """Return the request as it would be, not yet saved. Staff may open one after the window."""
    if line.gift_card:
        message = _("A gift card is not sent back. Write to us to have what is unspent refunded.")
        raise Refusal("NOT_RETURNABLE", message)
    if order.status not in Order.SENT and not order.partly_shipped:
        message = _("Order %(order)s has not been shipped.") % {"order": order}
        if status.cancellable(order):
            message += " " + _("Change or cancel it instead.")
        raise Refusal("NOT_RETURNABLE", message)
    if not by_staff and summaries.is_refunded(order):
        raise Refusal(
            "NOT_RETURNABLE", _("Order %(order)s is already refunded.") % {"order": order}
        )
    if not (by_staff or is_open(order)):
        message = _("The %(days)s days for a return are over. Please write to the shop.")
        raise Refusal("NOT_RETURNABLE", message % {"days": get_shop().return_days})
    if line.to_send and not line.handed_over:
        message = _("%(name)s has not been shipped.") % {"name": line.title}
        raise Refusal("NOT_RETURNABLE", f"{message} " + _("Change or cancel it instead."))
    free = refunds.free_units(line) - line.to_send
    if not free:
        message = _("%(name)s is already refunded or being returned.") % {"name": line.title}
        raise Refusal("NOT_RETURNABLE", message)
    units = quantity or free
    if units > free:
        message = _("At most %(units)s can be returned.") % {"units": free}
        raise Refusal("INVALID_INPUT", message, field="quantity")
    size = exchange_size and exchanges.substitute(line, units, size=exchange_size).size
    return ReturnRequest(
        line=line, **line.titles, size=line.size, quantity=units, reason=reason, exchange_size=size
    )


def request(line: OrderLine, *, seen: int | None = None, **wanted: object) -> ReturnRequest:
    """Open a return, from `draft`'s arguments.

    `seen` is how many returns the line had when the form was drawn, so a second send opens none.
    """
    with status.locked(line.order) as order:
        known = list(ReturnRequest.objects.filter(line=line))
        if seen is not None and 0 <= seen < len(known) and known[0].reason == wanted["reason"]:
            return known[0]
        asked = draft(order, order.lines.get(pk=line.pk), **wanted)  # type: ignore[arg-type]
        asked.save()
        entries.return_opened(asked).record(order)
        emails.to_shopper("return_requested", order, asked=asked)
        emails.to_owner("new_return", order, asked=asked)
    return asked


@contextmanager
def _settling(asked: ReturnRequest, *needed: str) -> Iterator[tuple[Order, ReturnRequest]]:
    with status.locked(asked.line.order) as order:
        asked = ReturnRequest.objects.select_related("line").get(pk=asked.pk)
        if asked.status not in needed:
            raise Refusal(
                "INVALID_INPUT", f"That cannot be done to a {asked.status.lower()} return."
            )
        yield order, asked


def _record(order: Order, asked: ReturnRequest, done: str, note: str = "") -> None:
    text = f"{done} the return of {timeline.pieces([asked])}"
    timeline.record(order, timeline.Kind.RETURN, text, note=note)


def receive(asked: ReturnRequest, *, restock: bool) -> None:
    with _settling(asked, Status.REQUESTED) as (order, asked):
        status.write(asked, status=Status.RECEIVED, restocked=restock)
        _record(order, asked, "Received and restocked" if restock else "Received")
        if restock:
            holding.move(order, [(asked.line.variant_id, asked.quantity)], stock.Reason.RETURNED)


def worth(asked: ReturnRequest) -> int:
    """Return what refunding an open return would give back."""
    options: dict[str, Any] = {"restock": False, "returned": True, "withdrawal": asked.withdrawal}
    return refunds.plan(asked.line.order, {asked.line_id: asked.quantity}, **options).refund.amount


def refund(first: ReturnRequest, *more: ReturnRequest, as_credit: bool = False) -> None:
    """Make one refund for a received return, or for several of one withdrawal."""
    units: Counter[int] = Counter()
    with status.locked(first.line.order) as order:
        for each in (first, *more):
            with _settling(each, Status.RECEIVED) as (order, asked):
                status.write(asked, status=Status.REFUNDED)
                units[asked.line_id] += asked.quantity
        refunds.by_line(
            order,
            units,
            restock=False,
            returned=True,
            withdrawal=asked.withdrawal,
            as_credit=as_credit,
        )


def replace(asked: ReturnRequest, *, size: str = "", **tracking: str) -> None:
    """Send a replacement, and name it on the line so that a second return restocks it."""
    with _settling(asked, Status.RECEIVED) as (order, asked):
        status.check_may_send(order)
        if asked.withdrawal_id:
            raise Refusal("INVALID_INPUT", "The shopper has withdrawn, so she is owed a refund.")
        line = asked.line
        item = exchanges.substitute(line, asked.quantity, size=size or asked.exchange_size)
        holding.move(order, [(item.id, -asked.quantity)], stock.Reason.EXCHANGED)
        if item.id != line.variant_id:
            line = line if asked.quantity == line.left else _split(line, asked.quantity)
            exchanges.relabel(line, item)
            if line is not asked.line:
                gestures.follow_split(asked.line, line)
        status.write(asked, status=Status.REPLACED, exchange_size=item.size)
        parcel = shipments.create(order, {line: asked.quantity}, replaces=asked, **tracking)
        entries.shipped(parcel).record(order)
        emails.to_shopper("replaced", order, asked=asked, line=line, shipment=parcel)


def _split(line: OrderLine, units: int) -> OrderLine:
    """Split some units off into an unsaved line, with their share of the discount and tax."""
    part = copy(line)
    part.pk, part.quantity, part.refunded, part.refunded_amount = None, units, 0, 0
    shares = taxes.split_shares(line, units) | {"shipped": min(units, line.shipped)}
    for name, share in shares.items():
        setattr(part, name, share)
    kept = {name: getattr(line, name) - share for name, share in shares.items()}
    status.write(line, quantity=line.quantity - units, **kept)
    return part


def decline(asked: ReturnRequest, *, reason: str) -> None:
    """Decline a return. What was received goes back to the shopper, and leaves the stock."""
    with _settling(asked, *ReturnRequest.OPEN) as (order, asked):
        if asked.restocked:
            holding.move(order, [(asked.line.variant_id, -asked.quantity)], stock.Reason.RETURNED)
        status.write(asked, status=Status.DECLINED, restocked=False)
        _record(order, asked, "Declined", reason)
        emails.to_shopper("declined", order, asked=asked, reason=reason)
