"""A blouse at €450 and a scarf at €100 with 20% tax, a book at €55 with 10%, and five of each."""

import re
from html import unescape

from django.utils.html import strip_tags

from catalog.models import TaxClass, Variant
from catalog.services import stock
from orders.models import Order
from tests.orders.counter import work
from tests.outputs import check_output
from webmcp import output
from webmcp.registry import tools


def text_of(response):
    assert response.status_code == 200
    return " ".join(unescape(strip_tags(response.text)).split())


class Bench:
    def __init__(self, maison):
        self.maison, self.owner = maison, maison.owner
        self.blouse, self.scarf = maison.piece(450), maison.piece(100)
        self.book = maison.piece(55, "Books")
        maison.rate("FR", 10, tax_class=TaxClass.objects.get(name="Books").pk)
        for variant in Variant.objects.all():
            variant.tracked = True
            variant.save()
            stock.count(variant.pk, stock=5)

    def order(self, *slugs, **details):
        order = self.maison.order(*slugs, **details)
        self.shopper = self.maison.shopper
        return order

    def stock(self, slug, size="M"):
        return Variant.objects.get(product__slug=slug, size=size).stock

    def step(self, order, name, **data):
        """Take a step on the order's page, and return what the page then says."""
        said = work(self.owner, order, name, **data)
        order.refresh_from_db()
        return said

    def ship(self, order, number="", **units):
        """Ship so many of the pieces that are named as this bench names them."""
        chosen = {f"line{self.line(order, getattr(self, n)).pk}": units[n] for n in units}
        return self.step(order, "ship", carrier="DHL", trackingNumber=number, **chosen)

    def line(self, order, slug):
        return order.lines.filter(slug=slug).first()

    def page(self, order, path="change/"):
        return self.owner.client.get(f"/admin/orders/order/{order.pk}/{path}")

    def revision(self, order):
        return re.search(r'name="revision" value="(\w+)"', self.page(order).text)[1]

    def her_page(self, order):
        return text_of(self.shopper.client.get(order.get_absolute_url()))

    def tool(self, name, order=None, **arguments):
        """Call a staff tool and approve what it asks. Its result must be as the tool declares."""
        reply = self.owner.reply(name, **arguments, **({"orderId": order.number} if order else {}))
        self.asked = unescape(reply["confirm"]["html"]) if "confirm" in reply else ""
        result = self.owner.click(reply["confirm"]["url"]) if self.asked else reply["result"]
        check_output(output.result_schema(tools[name].output, {"untrusted": str}), result)
        if order:
            order.refresh_from_db()
        return result

    def addition(self, order):
        return Order.objects.filter(adds_to=order).latest("pk")


def refunds(order):
    return list(order.refunds.order_by("pk").values_list("amount", flat=True))
