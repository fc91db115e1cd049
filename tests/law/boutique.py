"""A small real shop with a standard and an express delivery, and its shoppers."""

import re
from html import unescape

from django.utils.html import strip_tags

from cart.models import ShippingZone
from orders.models import Order
from tests.helpers import Agent
from tests.orders.counter import work
from tests.tax.house import House, minor

MILAN = {"country": "IT", "zipCode": "20121", "state": "MI"}
BERLIN = {"country": "DE", "zipCode": "10115"}
LONDON = {"country": "GB", "zipCode": "SW1A 1AA"}
NEW_YORK = {"country": "US", "zipCode": "10013"}
EMAIL = "guest@example.com"
WHO = {"fullName": "Sample Shopper", "street": "1 Example Street", "city": "Sample", "email": EMAIL}


def words(html):
    """Return what a person reads of a page."""
    return " ".join(unescape(strip_tags(re.sub(r"(?s)<script.*?</script>", "", html))).split())


class Boutique(House):
    def __init__(self, country, currency, *, included):
        contact = {"email": "shop@example.com", "address": "2 Example Row"}
        super().__init__(country, currency, included=included, shipping=12, **contact)
        self.zone = ShippingZone.objects.get()
        self.zone.rates.create(name="Express", price=minor(30), max_days=2, min_days=1)

    def fill_bag(self, *pieces):
        """Return a guest with (price, quantity) pairs in her bag."""
        shopper = Agent()
        for price, quantity in pieces:
            wanted = {"productId": self.piece(price), "size": "M", "quantity": quantity}
            assert shopper.call("add_to_cart", **wanted)["success"]
        return shopper

    def order(self, *pieces, to=MILAN, steps=("mark_paid", "ship", "deliver"), **more):
        self.shopper = self.fill_bag(*pieces)
        details = WHO | to | {"paymentMethod": "BANK_TRANSFER"} | more
        result = self.shopper.confirm("create_order", **details)
        order = Order.objects.get(number=result["order"]["orderId"])
        for step in steps:
            assert "Nothing was changed" not in work(self.owner, order, step)
        order.refresh_from_db()
        return order
