"""The product page's note on when a piece would arrive."""

from django import template
from django.utils import timezone
from django.utils.safestring import SafeString

from cart import places, rates
from cart.quotes import qualifying_price
from catalog import shelf
from catalog.templatetags.parts import render_part
from catalog.views.product import Showing
from shop import markets

register = template.Library()


@register.simple_tag
def arrival(showing: Showing) -> SafeString:
    """Draw the ways to get this piece in the shopper's country, if it were ordered today."""

    given = (showing.key, timezone.localdate())
    return shelf.remembered_for(showing.piece, "arrival", lambda: _note(showing), given)


def _note(showing: Showing) -> SafeString:
    item = showing.item if showing.is_chosen else showing.cheapest
    if not item.in_stock or item.awaited:
        return SafeString()
    place = places.default_for(markets.current())
    return render_part(
        "cart/arrival.html",
        country=places.name_of(place.country),
        options=rates.options(place, goods=qualifying_price(item), grams=item.grams),
        ready=rates.ready() if rates.pickup().active else None,
    )
