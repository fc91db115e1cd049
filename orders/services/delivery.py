"""How an order reaches the shopper: by which rate, or from the boutique, and when."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from cart import arrival, rates
from cart.priced import Quote
from cart.quotes import no_shipping, who_pays_duty
from catalog.translations import translated
from orders import payments
from orders.models import Method, Order
from shop.current import get_shop
from webmcp.errors import Refusal

#: Stands where a rate's name would, for an order that is fetched from the boutique.
COLLECTION = "COLLECTION"


def may_collect() -> bool:
    return rates.pickup().active or Method.ON_COLLECTION in payments.methods()


def is_collected(details: Mapping[str, Any]) -> bool:
    """Tell whether an order's details ask for collection. Paying on collection says so too."""
    if method := details.get("shipping_method"):
        return method.upper() == COLLECTION
    return details.get("payment_method") == Method.ON_COLLECTION


def check_collection(details: Mapping[str, Any]) -> None:
    """Refuse a collection that is not offered, or a parcel that would be paid on collection."""
    if not is_collected(details):
        if details.get("payment_method") == Method.ON_COLLECTION:
            message = _("Only an order that you collect can be paid on collection.")
            raise Refusal("INVALID_INPUT", message, field="payment_method")
    elif not may_collect():
        message = _("Orders cannot be collected from this shop.")
        raise Refusal("INVALID_INPUT", message, field="shipping_method")


def check_rate(priced: Quote, wanted: str = "") -> None:
    """Refuse a parcel that no rate takes, or that the wanted one does not."""
    if priced.rate is None:
        advice = f"It can be collected: shippingMethod {COLLECTION}." if may_collect() else ""
        raise Refusal("INVALID_INPUT", no_shipping(priced.place), field="country", advice=advice)
    if wanted and not priced.collected and not rates.named(priced.options, wanted):
        raise Refusal(
            "INVALID_INPUT",
            _("That delivery is not offered for this parcel and address."),
            field="shipping_method",
            advice=f"Choose from: {', '.join(each.rate.name for each in priced.options)}.",
        )


def order_fields(priced: Quote) -> dict[str, Any]:
    """Return what an order keeps of its delivery."""
    assert priced.rate is not None
    preorder = any(line.is_awaited for line in priced.lines)
    return {
        "preorder": preorder,
        "ships_on": priced.start if preorder else None,
        "shipping_name": priced.rate.name,
        "collected": priced.collected,
        "digital": priced.digital,
        "standard_shipping": priced.options[0].price if priced.options else 0,
        "min_days": priced.rate.min_days,
        "max_days": priced.rate.max_days,
        "duty_paid": priced.duty_paid,
    }


def expected(order: Order) -> tuple[date, date] | None:
    """Return when an order should arrive or be ready. The days run from its payment."""
    if order.min_days is None or order.max_days is None or order.ready_at:
        return None
    if order.status in (Order.Status.CANCELLED, Order.Status.DELIVERED):
        return None
    start = order.placed_at
    if order.payment_method != Method.ON_COLLECTION:
        if order.status == Order.Status.PENDING:
            return None
        paid = order.payments.filter(accepted=True).values_list("received_at", flat=True)
        start = paid.first() or start
    since: date | None = timezone.localdate(start)
    if order.preorder and order.shipped_at:
        since = timezone.localdate(order.shipped_at)
    elif order.preorder:
        since = order.ships_on and max(order.ships_on, timezone.localdate(start))
    dates = arrival.span(order, since, str(order.country))
    return dates if dates and dates[1] >= timezone.localdate() else None


def gift_card_delivery(email: str) -> str:
    return _("Gift cards go by e-mail to %(email)s once they are paid.") % {"email": email}


def describe(order: Order) -> list[str]:
    """Return what the order's page and its confirmation say of when and where it is handed over."""
    span, is_open = expected(order), order.status in (Order.Status.PENDING, Order.Status.PROCESSING)
    when = arrival.promise(span, collected=order.collected) if span else ""
    if order.collected:
        when = _("Ready to collect") if order.ready_at else when
        lines = (
            [when, get_shop().address, translated(rates.pickup().instructions)] if is_open else []
        )
    else:
        lines = [" · ".join(filter(None, [translated(order.shipping_name), when]))]
        if order.exported:
            lines.append(who_pays_duty(paid=order.duty_paid, taxed=bool(order.tax)))
    if order.gift_cards_sold and order.status != Order.Status.CANCELLED:
        lines.append(gift_card_delivery(order.gift_email or order.email))
    if order.preorder and is_open and not order.ready_at:
        lines.insert(0, arrival.preorder_status(order.ships_on))
    return [line for line in lines if line]
