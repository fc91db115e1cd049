"""A person's addresses and orders. An order stays on the books, without the person.

Invoices and receipts stay as they were issued, since the law has a seller keep them.
"""

from typing import Any

from orders.documents import issuing
from orders.giftcards import privacy as gift_cards
from orders.models import (
    ADDRESS_FIELDS,
    Address,
    BillingAddress,
    Document,
    Order,
    OrderEvent,
    ReturnRequest,
    Shipment,
    Withdrawal,
)
from orders.services.guests import TO_ERASE, claim_orders
from shop import money

#: Country and state stay, because the tax was charged by them.
PERSONAL = (
    *("email", "full_name", "street", "city", "zip_code", "phone"),
    *("address_label", "cancel_reason", "visitor", "gift_email", "gift_message"),
    "payment_url",
)


def _describe(order: Order) -> dict[str, Any]:
    def amounts(row: Any, *names: str) -> dict[str, str]:
        return {name: money.plain(getattr(row, name), order.currency) for name in names}

    facts = (
        "number",
        "status",
        "email",
        "currency",
        "payment_method",
        "coupon_code",
        "gift_email",
        "gift_message",
    )
    return {
        **{name: str(getattr(order, name)) for name in (*facts, *ADDRESS_FIELDS, "cancel_reason")},
        "automatic_discounts": [each["name"] for each in order.automatic_discounts],
        **amounts(order, "subtotal", "discount", "shipping", "tax", "total", "prepaid"),
        "placed_at": order.placed_at,
        "lines": [
            {"name": line.name, "variant": line.label, "quantity": line.quantity}
            | amounts(line, "unit_price", "discount", "tax")
            | {"returns": [{"reason": r.reason, "status": r.status} for r in line.returns.all()]}
            for line in order.lines.all()
        ],
        "withdrawals": [
            {"at": w.made_at, "name": w.name, "lines": list(map(str, w.lines.all()))}
            for w in order.withdrawals.all()
        ],
        "parcels": [
            {"at": s.shipped_at, "tracking": s.tracking, "lines": list(map(str, s.lines.all()))}
            for s in order.shipments.all()
        ],
        "timeline": [{"at": e.at, "text": e.text, "note": e.note} for e in order.events.all()],
        "billed_to": order.billing.lines if hasattr(order, "billing") else [],
        "documents": [
            {"kind": document.kind, "number": document.number, "issued_at": document.issued_at}
            | {"buyer": document.content.get("buyer")}
            for document in order.documents.all()
        ],
        "refunds": [{"at": r.made_at} | amounts(r, "amount") for r in order.refunds.all()],
    }


def export(user: Any) -> dict[str, Any]:
    claim_orders(user)
    addresses = Address.objects.filter(user=user).values("label", *ADDRESS_FIELDS, "is_default")
    orders = Order.objects.filter(user=user).prefetch_related(
        "lines__returns",
        "refunds",
        "documents",
        "billing",
        "withdrawals__lines",
        "shipments__lines",
        "events",
    )
    return {
        "addresses": list(addresses),
        "orders": [_describe(order) for order in orders],
        "gift_cards": gift_cards.export(user),
    }


def warnings(user: Any) -> list[str]:
    return gift_cards.warnings(user)


def erase(user: Any) -> None:
    claim_orders(user)
    gift_cards.erase(user)
    Address.objects.filter(user=user).delete()
    Order.objects.filter(user=user).update(user=None, visitor=TO_ERASE)
    finish_erasures()


def finish_erasures() -> None:
    """An order under way needs its address, so it loses it once it and its returns close."""
    closed = [Order.Status.DELIVERED, Order.Status.CANCELLED]
    busy = ReturnRequest.objects.filter(status__in=ReturnRequest.OPEN).values("line__order")
    done = Order.objects.filter(visitor=TO_ERASE, status__in=closed).exclude(pk__in=busy)
    if ids := list(done.values_list("pk", flat=True)):
        for waiting in Document.objects.filter(order__in=ids, number=""):
            issuing.issue(waiting)  # while the order still names its buyer
        ReturnRequest.objects.filter(line__order__in=ids).update(reason="")
        Shipment.objects.filter(order__in=ids).update(tracking_number="", tracking_url="")
        OrderEvent.objects.filter(order__in=ids, kind=OrderEvent.Kind.NOTE).delete()
        OrderEvent.objects.filter(order__in=ids).update(note="")
        Withdrawal.objects.filter(order__in=ids).update(name="")
        BillingAddress.objects.filter(order__in=ids).delete()
        Order.objects.filter(pk__in=ids).update(**dict.fromkeys(PERSONAL, ""))
