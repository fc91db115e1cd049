"""The ways to get a piece, as checkout will offer them."""

from django import template
from django.utils import timezone
from django.utils.safestring import SafeString

from cart import arrival as arrivals
from cart import places, rates
from catalog import shelf
from catalog.shelf import pricing
from catalog.templatetags.parts import render_part
from catalog.views.product import Showing
from orders.services import delivery, delivery_options
from shop import markets

register = template.Library()


@register.simple_tag
def arrival(showing: Showing) -> SafeString:
    """Draw the ways to get this piece in the shopper's country, if it were ordered today."""
    given = (showing.key, timezone.localdate())
    return shelf.remembered_for(showing.piece, "arrival", lambda: _note(showing), given)


def _note(showing: Showing) -> SafeString:
    item = showing.item if showing.is_chosen else showing.cheapest
    start = arrivals.start([item] if item.is_preorder else [])
    if showing.piece.gift_card:
        return render_part("cart/arrival_by_email.html")
    if not (item.in_stock and start):
        return SafeString()
    place = places.default_for(markets.current())
    return render_part(
        "cart/arrival.html",
        place=place,
        country=places.name_of(place.country),
        options=delivery_options.for_item(item),
        collection=rates.collection() if delivery.may_collect() else None,
        priced_apart=(item.price, markets.current().currency)
        != (pricing.AS_STORED.listed(item.basis)[0], markets.home().currency),
        start=start,
    )
