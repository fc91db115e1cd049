"""An order as UCP shows it. A platform gets back no address or link that it did not have."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from django.utils.translation import gettext as _

from agentia.agents.ucp import details, ids
from agentia.agents.ucp.models import Session
from agentia.agents.ucp.protocol import Json, present
from agentia.agents.ucp.replies import fulfillment, totals
from cart import arrival
from orders.models import Order, OrderEvent, OrderLine, Refund
from orders.services import access, delivery, shipments
from shop import languages

REFUND_STATUSES = {Refund.Status.SENT: "completed", Refund.Status.FAILED: "failed"}


def item(line: OrderLine, order: Order) -> Json:
    return totals.item(line, line.variant_id or line.slug, order.currency)


def confirmation(order: Order, session: Session | None, origin: str) -> Json:
    """Name an order. Without its key, its link opens only for its buyer."""
    path = access.link(order) if _knows_buyer(order, session) else order.get_absolute_url()
    order_id = ids.issue(ids.ORDER, order.number) if session else order.number
    return {"id": order_id, "label": order.number, "permalink_url": origin + path}


def _knows_buyer(order: Order, session: Session | None) -> bool:
    return bool(session and session.knows_buyer and order.email)


def describe(order: Order, session: Session | None, origin: str) -> Json:
    """Return an order as it is now, in its own language. `session` is that of its platform."""
    lines = list(order.lines.all())
    with languages.using(order.language):
        return {
            **confirmation(order, session, origin),
            "checkout_id": ids.of_session(session) if session else order.number,
            "currency": order.currency,
            "line_items": [_line(line, order) for line in lines],
            "fulfillment": {
                "expectations": _expectations(order, lines, session),
                "events": sorted(_events(order, lines), key=lambda event: event["occurred_at"]),
            },
            "adjustments": sorted(_adjustments(order, lines), key=lambda a: a["occurred_at"]),
            "totals": totals.of_whole(order),
        }


def _left(line: OrderLine, order: Order) -> int:
    return 0 if order.status == Order.Status.CANCELLED else line.left


def _line(line: OrderLine, order: Order) -> Json:
    total = _left(line, order)
    is_mailed = line.gift_card and order.status != Order.Status.PENDING
    fulfilled = total if is_mailed else min(line.handed_over, total)
    status = "fulfilled" if fulfilled == total else "partial" if fulfilled else "processing"
    return {
        "id": str(line.pk),
        "item": item(line, order),
        "quantity": {"original": line.quantity, "total": total, "fulfilled": fulfilled},
        "totals": totals.of_line(line, order.currency),
        "status": status if total else "removed",
    }


def _units(pairs: Iterable[tuple[int, int]], sign: int = 1) -> list[Json]:
    return [{"id": str(pk), "quantity": sign * quantity} for pk, quantity in pairs if quantity]


def _expectations(order: Order, lines: list[OrderLine], session: Session | None) -> list[Json]:
    goods, cards = (
        _units((line.pk, _left(line, order)) for line in lines if line.gift_card == wanted)
        for wanted in (False, True)
    )
    if order.collected:
        destination = fulfillment.boutique()["address"]
    else:
        destination = fulfillment.locality(order)
        if _knows_buyer(order, session):
            destination |= present(street_address=order.street, postal_code=order.zip_code)
    days = delivery.expected(order)
    parcel = present(
        id="parcel",
        line_items=goods,
        method_type=details.PICKUP if order.collected else details.SHIPPING,
        destination=destination,
        description=days and arrival.promise(days, collected=order.collected),
        fulfillable_on=order.ships_on and fulfillment.moment(order.ships_on),
    )
    mailed = {"id": "gift_cards", "line_items": cards, "method_type": "digital", "destination": {}}
    return [each for each in (parcel, mailed) if each.get("line_items")]


def _happening(key: str, kind: str, at: datetime, units: list[Json], **more: object) -> Json:
    described = {"id": key, "type": kind, "occurred_at": at.isoformat(), "line_items": units}
    return described | present(**more)


def _events(order: Order, lines: list[OrderLine]) -> Iterator[Json]:
    own = {line.pk for line in lines}  # a parcel may also hold what was ordered later
    for parcel in shipments.of(order):
        units = _units((p.line_id, p.quantity) for p in parcel.lines.all() if p.line_id in own)
        tracking = {
            "carrier": parcel.carrier,
            "tracking_number": parcel.tracking_number,
            "tracking_url": parcel.tracking_link,
        }
        for kind, at in (("shipped", parcel.shipped_at), ("delivered", parcel.delivered_at)):
            if units and at:
                yield _happening(f"{kind}_{parcel.pk}", kind, at, units, **tracking)
    if order.collected:
        for kind, at in (("ready_for_pickup", order.ready_at), ("delivered", order.delivered_at)):
            if at:
                units = _units((line.pk, line.quantity) for line in lines if not line.gift_card)
                yield _happening(kind, kind, at, units)


def _adjustments(order: Order, lines: list[OrderLine]) -> Iterator[Json]:
    for refund in order.refunds.filter(payment__accepted=True).prefetch_related("lines"):
        yield _happening(
            f"refund_{refund.pk}",
            "refund",
            refund.made_at,
            _units(((each.line_id, each.quantity) for each in refund.lines.all()), sign=-1),
            status=REFUND_STATUSES.get(Refund.Status(refund.status), "pending"),
            totals=[totals.row("total", -refund.amount, order.currency, _("Refund"))],
        )
    if order.status == Order.Status.CANCELLED:
        event = order.events.filter(kind=OrderEvent.Kind.CANCELLED).last()
        units = _units(((line.pk, line.left) for line in lines), sign=-1)
        at = event.at if event else order.placed_at
        yield _happening("cancellation", "cancellation", at, units, status="completed")
