"""The ways to send one piece, as its page and the feeds announce them."""

from cart import places, rates
from cart.quotes import qualifying_price
from catalog.shelf import Item
from orders import payments
from orders.models import Method
from shop import markets


def for_item(item: Item) -> list[rates.Option]:
    """Return what checkout offers for this alone in the country in force, cheapest first."""
    if payments.offered() == [Method.ON_COLLECTION]:
        return []
    place = places.default_for(markets.current())
    return rates.options(place, goods=qualifying_price(item), grams=item.grams)
