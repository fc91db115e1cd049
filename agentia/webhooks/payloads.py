"""What a message says of an order, a parcel, a refund, a return or stock, in the tools' names."""

from collections.abc import Collection
from typing import Any

from catalog.bulk.edits import live_values
from catalog.models import Variant
from orders.models import ADDRESS_FIELDS, Order, OrderLine, Refund, ReturnRequest, Shipment
from shop import money
from webmcp.forms import wire_name

Json = dict[str, Any]


def _amounts(row: Any, currency: str, *names: str) -> Json:
    return {wire_name(name): money.plain(getattr(row, name), currency) for name in names}


def _line(line: OrderLine, currency: str) -> Json:
    return {
        "lineId": str(line.pk),
        "productId": line.slug,
        "variantId": line.variant_id and str(line.variant_id),
        "sku": line.sku,
        "name": line.name,
        "size": line.size,
        "color": line.color,
        "quantity": line.quantity,
        "refunded": line.refunded,
        "toShip": line.to_send,
        **_amounts(line, currency, "unit_price", "discount", "tax"),
    }


def order(row: Order, *, client_details: bool) -> Json:
    described = {
        "orderId": row.number,
        "status": row.status,
        "placedAt": row.placed_at,
        "channel": row.channel,
        "addsTo": row.adds_to.number if row.adds_to else None,
        "paymentMethod": row.payment_method,
        "delivery": row.shipping_name,
        "collected": row.collected,
        "shipsOn": row.ships_on,
        "country": str(row.country),
        "currency": row.currency,
        "taxIncluded": row.tax_included,
        **_amounts(row, row.currency, "subtotal", "discount", "shipping", "tax", "total"),
        "lines": [_line(line, row.currency) for line in row.lines.all()],
    }
    if client_details:
        names = ("email", *ADDRESS_FIELDS)
        described["client"] = {wire_name(name): str(getattr(row, name)) for name in names}
        described["giftMessage"] = row.gift_message
    return described


def shipment(row: Shipment) -> Json:
    return {
        "parcelId": str(row.pk),
        "carrier": row.carrier,
        "trackingNumber": row.tracking_number,
        "trackingUrl": row.tracking_link,
        "shippedAt": row.shipped_at,
        "deliveredAt": row.delivered_at,
        "isReplacement": row.replaces_id is not None,
        "lines": [
            {"lineId": str(part.line_id), "sku": part.sku, "quantity": part.quantity}
            for part in row.lines.all()
        ],
    }


def refund(row: Refund, currency: str) -> Json:
    return {
        "refundId": str(row.pk),
        "status": row.status,
        "madeAt": row.made_at,
        "isGesture": row.gesture,
        **_amounts(row, currency, "amount", "shipping"),
        "lines": [
            {"lineId": str(part.line_id), "quantity": part.quantity, "restocked": part.restocked}
            | _amounts(part, currency, "amount")
            for part in row.lines.order_by("pk")
        ],
    }


def return_request(row: ReturnRequest) -> Json:
    """Leave out the reason, which is the shopper's own words."""
    return {
        "returnId": str(row.pk),
        "status": row.status,
        "requestedAt": row.requested_at,
        "lineId": str(row.line_id),
        "size": row.size,
        "quantity": row.quantity,
        "exchangeSize": row.exchange_size,
        "restocked": row.restocked,
        "isWithdrawal": row.withdrawal_id is not None,
    }


def stock(variant_ids: Collection[int]) -> list[Json]:
    """Return stock as shoppers see it, which a row may lag behind during an import."""
    rows = Variant.objects.filter(pk__in=variant_ids).order_by("pk")
    fields = ("pk", "product__slug", "sku", "barcode", "stock", "backorder")
    return [
        {"variantId": str(pk), "productId": slug, "sku": sku, "barcode": barcode, "stock": units}
        for pk, slug, sku, barcode, units, _backorder in live_values(rows, *fields)
    ]
