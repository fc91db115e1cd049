"""Orders as the staff tools show them, and the shapes of those results."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from agentia.staff.toolkit import marks
from orders.models import Order, OrderEvent, OrderLine, Refund, ReturnRequest, Shipment
from orders.services import gestures, history, payouts, refunding, shipments, status, summaries
from shop import money
from shop.current import get_shop
from webmcp import page
from webmcp.budget import Paged
from webmcp.errors import Result
from webmcp.output import DATE, MONEY, URL, described, nullable, one_of

Status = Order.Status
MAX_LISTED_LINES = 6
MAX_NOTE = 400

BRIEF = {
    "orderId": str,
    "status": one_of(*Status.values, "REFUNDED"),
    "date": DATE,
    "total": MONEY,
    "currency": described(str, "Given where it is not the shop's."),
    "partlyShipped": bool,
    "disputed": bool,
    "addsTo": described(str, "The order that these pieces were added to, and travel with."),
}
_WAY = {"client": str, "country": str, "delivery": str, "preorderShipsOn": nullable(DATE)}
LISTED = {**BRIEF, **_WAY, "toShip": [str], "hasGiftMessage": bool, "hasNotes": bool}
_RETURN = {"returnId": str, "status": str, "quantity": int, "exchangeSize": str, "reason": str}
_LINE = {
    **dict.fromkeys(("lineId", "productId", "name", "sku"), str),
    **dict.fromkeys(("quantity", "toShip", "refunded"), int),
    "amount": MONEY,
    "addedAs": described(str, "The addition that it was bought on."),
    "unpaid": bool,
    "returns": [_RETURN],
}
PARCEL = {
    **dict.fromkeys(("parcelId", "carrier", "trackingNumber"), str),
    "trackingUrl": URL,
    **dict.fromkeys(("shippedOn", "deliveredOn"), DATE),
    "replacement": bool,
    "lines": [{"lineId": str, "quantity": int}],
    "slipUrl": URL,
}
DETAILS = {
    **BRIEF,
    **_WAY,
    **dict.fromkeys(("email", "phone", "paymentMethod", "giftMessage", "lastNote"), str),
    "shipTo": dict.fromkeys(("street", "city", "state", "zipCode"), str),
    **dict.fromkeys(("shipping", "refunded", "refundable"), MONEY),
    "parcelCount": int,
    "url": URL,
    "lines": [_LINE],
    "parcels": [PARCEL],
    "timeline": [dict.fromkeys(("at", "kind", "text", "note", "by", "channel"), str)],
}
REFUND = {
    **dict.fromkeys(("amount", "toGiftCards", "asCredit"), MONEY),
    "orderId": str,
    "status": one_of(*Refund.Status.values),
    "note": str,
}


def _given(**facts: Any) -> Result:
    return {name: value for name, value in facts.items() if value}


def brief(order: Order) -> Result:
    return {
        "orderId": order.number,
        "status": "REFUNDED" if summaries.is_refunded(order) else order.status,
        "date": timezone.localdate(order.placed_at),
        "total": money.plain(order.total, order.currency),
    } | _given(
        currency=order.currency != get_shop().currency and order.currency,
        partlyShipped=order.partly_shipped,
        disputed=bool(summaries.open_disputes(order)),
        addsTo=order.adds_to and order.adds_to.number,
    )


def now(order: Order) -> Result:
    """Return an order's brief after a write."""
    return brief(Order.objects.get(pk=order.pk))


def _way(order: Order) -> Result:
    way = "E-mail" if order.digital else "Collection" if order.collected else order.shipping_name
    told = _given(
        client=marks.client_name(order.full_name), country=str(order.country), delivery=way
    )
    waits = order.preorder and order.status in (Status.PENDING, Status.PROCESSING)
    return told | ({"preorderShipsOn": order.ships_on} if waits else {})


def listed(orders: Sequence[Order]) -> list[Result]:
    """Return a page of orders. Each that waits names what is to be packed."""
    summaries.load(orders)
    waiting = [order.pk for order in orders if order.status == Status.PROCESSING]
    own = Q(order__in=waiting) | Q(order__adds_to__in=waiting, order__status=Status.PROCESSING)
    to_ship = defaultdict(list)
    for line in OrderLine.objects.filter(own).select_related("order"):
        for pk in (line.order_id, line.order.adds_to_id) if line.to_send else ():
            to_ship[pk].append(f"{line.to_send} × {line.staff_title[:80]}")
    notes = OrderEvent.objects.filter(order__in=orders, kind=OrderEvent.Kind.NOTE)
    noted = set(notes.values_list("order", flat=True))
    return [
        brief(order)
        | _way(order)
        | _given(
            toShip=_shortened(to_ship[order.pk]) if order.pk in waiting else [],
            hasGiftMessage=bool(order.gift_message),
            hasNotes=order.pk in noted,
        )
        for order in orders
    ]


def _shortened(names: list[str]) -> list[str]:
    more = len(names) - MAX_LISTED_LINES
    return [*names[:MAX_LISTED_LINES], f"and {more} more lines"] if more > 0 else names


def in_full(order: Order, *, part: str, offset: int) -> Result:
    """Return an order with its lines, or its brief with its parcels or its timeline."""
    if part == "parcels":
        parcels = [parcel(each) for each in shipments.of(order)]
        return brief(order) | {"parcels": Paged.of(parcels, offset=offset)}
    if part == "timeline":
        events = Paged.of(history.of(order), offset=offset)
        return brief(order) | {
            "timeline": Paged(map(_event, events), offset=offset, total=events.total)
        }
    lines = [_line(line, order) for line in refunding.lines_of(order).values()]
    paid = [each for each in status.with_additions(order) if each.status in summaries.PAID]
    refunded = sum(map(summaries.refunded, paid))
    note = order.events.filter(kind=OrderEvent.Kind.NOTE).last()
    return {
        **brief(order),
        **_way(order),
        "lines": Paged.of(lines, offset=offset),
        "shipping": money.plain(order.shipping, order.currency),
        "paymentMethod": order.payment_method,
        **_given(
            refunded=refunded and money.plain(refunded, order.currency),
            refundable=order in paid and money.plain(gestures.most(order), order.currency),
            parcelCount=len(shipments.of(order)),
            email=marks.client_email(order.email),
            phone=marks.client_detail(order.phone),
            shipTo=order.street and _address(order),
            giftMessage=marks.shopper_text(order.gift_message),
            lastNote=note and note.note[:MAX_NOTE],
        ),
        "url": page.address(reverse("admin:orders_order_change", args=[order.pk])),
    }


def _address(order: Order) -> Result:
    parts = {
        "street": order.street,
        "city": order.city,
        "state": order.state,
        "zipCode": order.zip_code,
    }
    return _given(**{name: marks.client_detail(text) for name, text in parts.items()})


def _line(line: OrderLine, order: Order) -> Result:
    in_hand = line.order.status == Status.PROCESSING
    added = line.order_id != order.pk
    return {
        "lineId": str(line.pk),
        "productId": line.slug,
        "name": line.staff_title,
        "quantity": line.quantity,
        "amount": money.plain(line.amount, order.currency),
    } | _given(
        sku=line.sku,
        toShip=in_hand and line.to_send,
        refunded=line.refunded,
        addedAs=added and line.order.number,
        unpaid=added and line.order.status == Status.PENDING,
        returns=[a_return(each) for each in line.returns.all() if each.status in each.OPEN],
    )


def a_return(asked: ReturnRequest) -> Result:
    told = {"returnId": str(asked.pk), "status": asked.status, "quantity": asked.quantity}
    return told | _given(exchangeSize=asked.exchange_size, reason=marks.shopper_text(asked.reason))


def parcel(shipment: Shipment) -> Result:
    slip = reverse("admin:orders_order_slip", args=[shipment.order_id])
    return {
        "parcelId": str(shipment.pk),
        "shippedOn": timezone.localdate(shipment.shipped_at),
        "lines": [{"lineId": str(n.line_id), "quantity": n.quantity} for n in shipment.lines.all()],
        "slipUrl": page.address(f"{slip}?parcel={shipment.pk}"),
    } | _given(
        carrier=shipment.carrier,
        trackingNumber=shipment.tracking_number,
        trackingUrl=shipment.tracking_link,
        deliveredOn=shipment.delivered_at and timezone.localdate(shipment.delivered_at),
        replacement=bool(shipment.replaces_id),
    )


def _event(event: OrderEvent) -> Result:
    """Whatever staff did not type may be a shopper's: an older order does not say who acted."""
    note = event.note[:MAX_NOTE]
    return {
        "at": f"{timezone.localtime(event.at):%Y-%m-%d %H:%M}",
        "kind": event.kind,
        "text": event.text[:MAX_NOTE],
    } | _given(
        note=note if event.role == event.Role.STAFF else marks.shopper_text(note),
        by=event.who,
        channel=event.channel,
    )


def refund(made: Refund) -> Result:
    made.refresh_from_db()
    currency = made.order.currency
    by_hand = payouts.by_hand(made)
    return {
        "orderId": made.order.number,
        "amount": money.plain(made.amount, currency),
        "status": made.status,
    } | _given(
        toGiftCards=made.to_cards and money.plain(made.to_cards, currency),
        asCredit=made.to_credit and money.plain(made.to_credit, currency),
        note=by_hand and "The shop must pay this back itself, and mark it so on the order's page.",
    )
