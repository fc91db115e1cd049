"""The shapes of results about orders and addresses."""

from cart.outputs import LINE, TOTALS
from catalog.tools.outputs import CURRENCY
from orders.models import Order
from webmcp.output import DATE, MONEY, URL, described, nullable, one_of

BRIEF = {
    "orderId": str,
    "status": one_of(*Order.Status.values, "REFUNDED"),
    **dict.fromkeys(("total", "byGiftCardOrCredit", "remainder"), MONEY),
    **CURRENCY,
    "date": DATE,
    "sample": bool,
    "url": described(URL, "The order's page, for the shopper."),
}
_TO_PAY = {"toPay": str, "reserved": bool, "confirmBy": str, "payBy": str, "note": str}
_WITHDRAWAL = {"receivedAt": str, "units": int, "refund": MONEY, "late": str, "sendBackBy": DATE}
_PARCEL = {
    **dict.fromkeys(("shippedOn", "deliveredOn"), DATE),
    "lines": [{"lineId": str, "quantity": int}],
    "tracking": str,
    "trackingUrl": URL,
    "replacement": bool,
}

PLACED = {"order": {**BRIEF, **_TO_PAY}}
HISTORY = {"orders": [{**BRIEF, "items": int}], "total": int}
DETAILS = {
    "order": {
        **BRIEF,
        "lines": [{**LINE, "refunded": int, "return": str, "toSend": int}],
        **TOTALS,
        **dict.fromkeys(("shipTo", "shippingMethod", "paymentMethod", "tracking"), str),
        **dict.fromkeys(("arrivesFrom", "arrivesBy", "withdrawBy"), DATE),
        **dict.fromkeys(("readyToCollect", "cancellable", "disputed", "withdrawable"), bool),
        "preorder": {"shipsOn": nullable(DATE)},
        "dutyPaidBy": one_of("shop", "buyer"),
        **_TO_PAY,
        "documents": [{"kind": str, "url": URL, "number": str}],
        "moreDocuments": str,
        "lastWithdrawal": _WITHDRAWAL,
        "trackingUrl": URL,
        "parcels": [_PARCEL],
        "partlyShipped": bool,
        "additions": [BRIEF],
        **dict.fromkeys(("moreParcels", "giftMessage", "addsTo"), str),
        "refunded": MONEY,
    }
}
CHANGED = {"order": BRIEF, "line": {"lineId": str, "size": str, "color": str}}
RETURN = {"return": {"status": str, "quantity": int, "exchangeSize": str}}
WITHDRAWN = {"order": BRIEF, "withdrawal": _WITHDRAWAL}
REVIEW = {"productId": str, "rating": int, "replaced": bool}

_METHOD = {
    "method": str,
    **dict.fromkeys(("shipping", "freeAbove", "tax", "total"), MONEY),
    **CURRENCY,
    **dict.fromkeys(("arrivesFrom", "arrivesBy"), nullable(DATE)),
}
ESTIMATE = {**_METHOD, "country": str, "otherMethods": [_METHOD], "warnings": [str]}
ADDRESS = {
    **dict.fromkeys(("addressId", "label", "city", "state", "country"), str),
    "isDefault": bool,
}
