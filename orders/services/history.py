"""Reading an order's timeline. What happened before it was kept is read from the order's rows."""

from collections.abc import Iterator

from orders.models import Order, OrderEvent, ReturnRequest
from orders.services import entries
from orders.services.entries import Entry

Kind = OrderEvent.Kind


def of(order: Order) -> list[OrderEvent]:
    """Return what has happened to an order and to what was added to it, newest first."""
    additions = order.additions.values_list("pk", flat=True) if order.additions_made else []
    found = OrderEvent.objects.filter(order__in=[order.pk, *additions])
    events = list(found.select_related("by"))
    told = {(event.kind, event.subject_id) for event in events if event.order_id == order.pk}
    if (Kind.PLACED, None) not in told:
        older = [_event(order, entry) for entry in sorted(_from_rows(order), key=lambda e: e.at)]
        events[:0] = [event for event in older if (event.kind, event.subject_id) not in told]
    return events[::-1]


def _event(order: Order, entry: Entry) -> OrderEvent:
    """Return an unsaved event. The rows know who acted only for the order itself."""
    event = OrderEvent(order=order, kind=entry.kind, at=entry.at, text=entry.text, note=entry.note)
    event.subject_id = entry.subject and entry.subject.pk
    if entry.kind == Kind.PLACED:
        event.role, event.channel = OrderEvent.Role.SHOPPER, order.channel
    return event


def _from_rows(order: Order) -> Iterator[Entry]:
    returns = ReturnRequest.objects.filter(line__order=order, withdrawal=None)
    found = [
        entries.placed(order),
        *map(entries.paid, order.payments.all()),
        *map(entries.return_opened, returns),
        *map(entries.shipped, order.shipments.prefetch_related("lines")),
        *map(entries.withdrew, order.withdrawals.prefetch_related("lines")),
        *map(entries.refunded, order.refunds.prefetch_related("lines__line")),
        *map(entries.disputed, order.disputes.all()),
    ]
    yield from found
    if order.ready_at:
        yield entries.ready(order)
    if order.delivered_at:
        yield entries.delivered(order)
    if order.status == Order.Status.CANCELLED:  # no row says when
        latest = max(entry.at for entry in found)
        yield entries.cancelled(order, (order.expired and order.pay_by) or latest)
