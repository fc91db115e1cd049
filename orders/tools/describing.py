"""Orders and addresses as results show them. No street, postcode or phone number is among it."""

from collections.abc import Sequence

from django.db.models import Sum
from django.utils import timezone

from cart.tools import automatic_discounts
from catalog.services.labels import label_of
from orders.models import Address, Order, OrderLine, Shipment, Withdrawal
from orders.services import delivery, shipments, statements, status, summaries, withdrawal_rights
from shop import mail, money
from webmcp import page
from webmcp.budget import Paged
from webmcp.errors import Result

MAX_CORRECTIONS = 2  # in a result, which must leave room for the lines
MAX_PARCELS, MAX_REMOTE_PARCELS = 3, 15


def brief(order: Order) -> Result:
    return {
        "orderId": order.number,
        "status": "REFUNDED" if summaries.is_refunded(order) else order.status,
        "total": money.plain(order.total, order.currency),
        **_prepaid(order),
        **money.named_if_foreign(order.currency),
        "date": timezone.localdate(order.placed_at),
        **({"sample": True} if order.is_sample else {}),
        **({"url": page.address(order.get_absolute_url())} if page.current_remote() else {}),
    }


def _prepaid(order: Order) -> Result:
    parts = {"byGiftCardOrCredit": order.prepaid, "remainder": order.due} if order.prepaid else {}
    return {name: money.plain(amount, order.currency) for name, amount in parts.items()}


def how_to_pay(order: Order) -> Result:
    """Bank details stay on the page: no agent passes them on."""
    if order.status != Order.Status.PENDING:
        return {}
    if order.payment_underway:
        return {"toPay": "Nothing: the payment is clearing."}
    if order.awaits_confirmation:
        return {
            "toPay": "Not yet. The shopper must first confirm the order by the link that was "
            "e-mailed to them. Nothing is reserved until then. Do not order again.",
            "reserved": False,
            "confirmBy": f"{timezone.localtime(order.pay_by):%Y-%m-%d %H:%M}",
        }
    told: Result = {"toPay": "Not paid yet. The order's page tells the shopper how to pay."}
    if not order.reserved:
        told |= {"reserved": False, "note": "The pieces are reserved only once it is paid."}
    return told | (
        {"payBy": f"{timezone.localtime(order.pay_by):%Y-%m-%d %H:%M}"} if order.pay_by else {}
    )


def _line(line: OrderLine, currency: str) -> Result:
    return {
        "lineId": str(line.pk),
        "productId": line.slug,
        **{name: getattr(line, name) for name in ("name", "size", "quantity")},
        "color": label_of("color", line.color),
        "amount": money.plain(line.amount, currency),
    } | _aftermath(line)


def _aftermath(line: OrderLine) -> Result:
    latest = next(iter(line.returns.all()), None)
    facts = {"refunded": line.refunded, "return": latest and latest.status}
    facts["toSend"] = line.order.partly_shipped and line.to_send
    return {name: value for name, value in facts.items() if value}


def _destination(order: Order) -> str:
    if order.digital:
        return "By e-mail"
    if order.collected:
        return "Collection from the shop"
    return ", ".join(filter(None, [order.address_label, order.city, str(order.country)]))


def _delivery(order: Order) -> Result:
    told: Result = {
        "shippingMethod": delivery.COLLECTION if order.collected else order.shipping_name
    }
    if span := delivery.expected(order):
        told |= {"arrivesFrom": span[0], "arrivesBy": span[1]}
    if order.preorder:
        told["preorder"] = {"shipsOn": order.ships_on}
    if order.ready_at and order.status in (Order.Status.PENDING, Order.Status.PROCESSING):
        told["readyToCollect"] = True
    return told | ({"dutyPaidBy": "shop" if order.duty_paid else "buyer"} if order.exported else {})


def withdrawal(made: Sequence[Withdrawal]) -> Result:
    """Describe one statement, which makes a withdrawal for the order and for each addition."""
    first = made[0]
    told: Result = {
        "receivedAt": f"{timezone.localtime(first.made_at):%Y-%m-%d %H:%M}",
        "units": sum(part.quantity for each in made for part in each.lines.all()),
        "refund": money.plain(sum(each.amount for each in made), first.order.currency),
    }
    if any(each.late for each in made):
        told["late"] = "It came after the last day. The shop checks whether it is in time."
    return told | ({"sendBackBy": first.due} if any(each.awaits_goods for each in made) else {})


def _withdrawing(order: Order) -> Result:
    if not withdrawal_rights.applies(order):
        return {}
    told: Result = {"withdrawable": statements.may_withdraw(order)}
    if told["withdrawable"] and (last := withdrawal_rights.last_day(order)):
        told["withdrawBy"] = last
    made = list(statements.made_from(order))
    latest = [each for each in made if each.made_at == made[-1].made_at]
    return told | ({"lastWithdrawal": withdrawal(latest)} if latest else {})


def _documents(order: Order) -> Result:
    """Return the addresses of the invoice and of the latest documents that correct it."""
    found = [
        {"kind": document.kind, "url": mail.absolute(page.address(document.get_absolute_url()))}
        | ({"number": document.number} if document.number else {})
        for document in order.documents.defer("content")
    ]
    shown = found[:1] + found[1:][-MAX_CORRECTIONS:]
    more = {"moreDocuments": "On the order's page."} if len(shown) < len(found) else {}
    return {"documents": shown} | more if found else {}


def _tracking(parcel: Shipment) -> Result:
    told = {"tracking": parcel.tracking, "trackingUrl": parcel.tracking_link}
    return {name: value for name, value in told.items() if value}


def _parcel(parcel: Shipment) -> Result:
    parts = [
        {"lineId": str(part.line_id), "quantity": part.quantity} for part in parcel.lines.all()
    ]
    told = {"shippedOn": timezone.localdate(parcel.shipped_at), "lines": parts, **_tracking(parcel)}
    if parcel.delivered_at:
        told["deliveredOn"] = timezone.localdate(parcel.delivered_at)
    return told | ({"replacement": True} if parcel.replaces_id else {})


def _parcels(order: Order) -> Result:
    """Return the tracking of an order that left whole, or else each of its latest parcels."""
    parcels = shipments.of(order)
    if len(parcels) < 2 and not order.partly_shipped:
        return _tracking(parcels[0]) if parcels else {}
    shown = parcels[-(MAX_REMOTE_PARCELS if page.current_remote() else MAX_PARCELS) :]
    told: Result = {"parcels": list(map(_parcel, shown))}
    told |= {"partlyShipped": True} if order.partly_shipped else {}
    return told | ({"moreParcels": "On the order's page."} if len(shown) < len(parcels) else {})


def _extras(order: Order) -> Result:
    additions = [brief(added) for added in status.standing_additions(order)]
    first = order.adds_to and order.adds_to.number
    told = {"giftMessage": order.gift_message, "additions": additions, "addsTo": first}
    return {name: value for name, value in told.items() if value}


def in_full(order: Order, *, offset: int = 0, limit: int | None = None) -> Result:
    lines = [_line(line, order.currency) for line in order.lines.prefetch_related("returns")]
    refunded = order.refunds.aggregate(sum=Sum("amount"))["sum"]
    return brief(order) | {
        "lines": Paged.of(lines, offset=offset, limit=limit),
        **{name: money.plain(getattr(order, name), order.currency) for name in Order.AMOUNTS},
        **automatic_discounts(order),
        "shipTo": _destination(order),
        **_delivery(order),
        "paymentMethod": order.payment_method,
        "cancellable": status.cancellable(order) and not summaries.refunds_stopped(order),
        **({"disputed": True} if summaries.open_disputes(order) else {}),
        **how_to_pay(order),
        **_documents(order),
        **_withdrawing(order),
        **_parcels(order),
        **_extras(order),
        **({"refunded": money.plain(refunded, order.currency)} if refunded else {}),
    }


def address(saved: Address) -> Result:
    return {
        "addressId": str(saved.pk),
        "label": saved.label,
        "city": saved.city,
        "state": saved.state,
        "country": str(saved.country),
        "isDefault": saved.is_default,
    }
