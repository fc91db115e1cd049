"""A checkout's way of delivery, with its destinations and its options."""

from datetime import date, datetime, time
from typing import Any

from django.utils import timezone
from django.utils.translation import pgettext

from agentia.agents.ucp import details
from agentia.agents.ucp.details import BOUTIQUE, PICKUP, SHIPPING
from agentia.agents.ucp.protocol import Json, present
from agentia.agents.ucp.replies import totals
from agentia.agents.ucp.schemas import Method
from cart import arrival, places, rates
from cart.models import ShippingRate
from cart.priced import Quote
from catalog.translations import translated
from orders.services import delivery
from shop.current import get_shop


def describe(priced: Quote, method: Method, user: Any) -> Json:
    """Return the one method that takes all goods, and the others that could."""
    line_ids = [str(line.id) for line in priced.lines if not line.is_gift_card]
    if not line_ids:
        return {"methods": []}
    if priced.collected:
        kind, destinations, chosen = PICKUP, [boutique()], BOUTIQUE
        options = [rates.Option(rates.collection(), 0)]
    else:
        kind, destinations = SHIPPING, _destinations(method, user)
        chosen, options = method.selected_destination_id, priced.options
    group = present(
        id="parcel",
        line_item_ids=line_ids,
        options=[_option(priced, *each) for each in options],
        selected_option_id=priced.rate and priced.rate.name,
    )
    described = present(
        id=kind,
        type=kind,
        line_item_ids=line_ids,
        destinations=destinations,
        selected_destination_id=chosen if any(d["id"] == chosen for d in destinations) else "",
        groups=[group],
    )
    return {"methods": [described], "available_methods": _available(priced, line_ids)}


def boutique() -> Json:
    shop, home = get_shop(), places.home()
    address = present(
        street_address=", ".join(filter(None, map(str.strip, shop.address.splitlines()))),
        address_region=home.region,
        postal_code=home.postcode,
        address_country=home.country,
    )
    return {"type": "business_location", "id": BOUTIQUE, "name": shop.name, "address": address}


def locality(address: Any) -> Json:
    """Return the part of a saved or an order's address that is not private."""
    return present(
        address_locality=address.city,
        address_region=address.state,
        address_country=str(address.country),
    )


def _destinations(method: Method, user: Any) -> list[Json]:
    known = {each.id: each.model_dump(exclude_defaults=True) for each in method.destinations}
    for key, address in details.saved_addresses(user).items():
        known.setdefault(key, {"id": key, "label": address.label, **locality(address)})
    return [each | {"type": "shipping_address"} for each in known.values()]


def _span(priced: Quote, rate: ShippingRate, *, collected: bool) -> arrival.Span | None:
    return arrival.span(
        rate, priced.start, places.home().country if collected else priced.place.country
    )


def _option(priced: Quote, rate: ShippingRate, price: int) -> Json:
    collected, days = priced.collected, _span(priced, rate, collected=priced.collected)
    return present(
        id=rate.name,
        title=pgettext("from the boutique", "Collection") if collected else translated(rate.name),
        description={"plain": arrival.promise(days, collected=collected)},
        earliest_fulfillment_time=days and moment(days[0]),
        latest_fulfillment_time=days and moment(days[1], time(23, 59, 59)),
        totals=[totals.row("total", price, priced.currency)],
    )


def moment(day: date, at: time = time.min) -> str:
    return timezone.make_aware(datetime.combine(day, at)).isoformat()


def _available(priced: Quote, line_ids: list[str]) -> list[Json]:
    awaited = any(line.is_awaited for line in priced.lines)
    when = (priced.start and moment(priced.start)) if awaited else "now"
    methods = [present(type=SHIPPING, line_item_ids=line_ids, fulfillable_on=when)]
    if delivery.may_collect():
        ready = arrival.promise(_span(priced, rates.collection(), collected=True), collected=True)
        words = " · ".join([pgettext("from the boutique", "Collection"), get_shop().name, ready])
        methods.append(methods[0] | {"type": PICKUP, "description": words})
    return methods
