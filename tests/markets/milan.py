"""A small Italian shop that sells abroad, and shorthand for what its shoppers see."""

import re
from html import unescape
from itertools import count

from django.utils.html import strip_tags

from catalog.models import Variant
from orders.models import Order
from shop import money
from shop.models import Market
from tests.helpers import Agent
from tests.orders.counter import emails, said, work
from tests.tax.house import House, text_of

MARKETS = "/admin/shop/market/"
MILAN, ZURICH, LONDON = ("IT", "20121"), ("CH", "8001"), ("GB", "SW1A 1AA")
NEW_YORK, BOSTON, TOKYO, KUWAIT = (
    ("US", "10013"),
    ("US", "02108"),
    ("JP", "100-0001"),
    ("KW", "13001"),
)
GUESTS = count()


def visitor(country=""):
    agent = Agent()
    agent.client.get("/cart/", {"country": country})
    return agent


def words(response):
    return " ".join(unescape(strip_tags(response.text)).split())


def price(agent, slug):
    product = agent.call("get_product_details", productId=slug)["product"]
    return (product["price"], product["was"]) if "was" in product else product["price"]


def listed(agent, tool, **arguments):
    return [(p["productId"], p["price"]) for p in agent.call(tool, **arguments)["products"]]


def bag(agent, *slugs):
    for slug in slugs:
        assert agent.call("add_to_cart", productId=slug, size="M")["success"]
    return agent.call("get_cart")["cart"]


def address(where):
    return {
        "fullName": "Sample Shopper",
        "street": "1 Example Street",
        "city": "Sample",
        "country": where[0],
        "zipCode": where[1],
        "email": f"abroad{next(GUESTS)}@example.com",
        "paymentMethod": "BANK_TRANSFER",
    }


def hidden(html):
    return dict(re.findall(r'name="(bag|shown)" value="([^"]+)"', html))


def variant(slug, size="M"):
    return Variant.objects.get(product__slug=slug, size=size)


class Milan(House):
    """Prices include 22%, and shipping anywhere is €12."""

    def __init__(self):
        super().__init__("IT", "EUR", included=True, shipping=12)
        self.rate("IT", 22)

    def send_market(self, name, countries, currency, rate, rounding="1", *, page="add", **more):
        data = {"name": name, "countries": countries, "currency": currency, "rate": rate}
        data |= {"rounding": rounding, "active": "on", **more}
        return self.owner.client.post(f"{MARKETS}{page}/", data)

    def market(self, name, *terms, **more):
        response = self.send_market(name, *terms, **more)
        assert response.status_code == 302, response.context["errors"]
        return Market.objects.get(name=name)

    def set_rate(self, market, rate):
        url = f"{MARKETS}{market.pk}/change/"
        assert "changed" in said(self.owner.client.post(url, {"rate": rate}))

    def send_fixed(self, slug, market, fixed, compare_at="", size="M", **more):
        data = {f"price_in_{market.pk}": fixed, f"compare_at_in_{market.pk}": compare_at, **more}
        url = f"/admin/catalog/variant/{variant(slug, size).pk}/change/"
        return self.owner.client.post(url, data)

    def fix(self, slug, market, fixed, compare_at=""):
        """Fix the price of every size."""
        assert self.send_fixed(slug, market, fixed, compare_at, fix_alike="on").status_code == 302

    def order(self, shopper, where, **more):
        """Order the bag and pay. Checkout, dialog, result, mail and the order's page must agree."""
        details = address(where) | more
        checkout = shopper.client.post("/checkout/summary/", details).text
        reply = shopper.reply("create_order", **details)
        assert "confirm" in reply, reply
        self.dialog = reply["confirm"]["html"]
        result = shopper.click(reply["confirm"]["url"])["order"]
        order = Order.objects.get(number=result["orderId"])
        assert result["total"] == money.plain(order.total, order.currency)
        assert result.get("currency", "EUR") == order.currency
        work(self.owner, order, "mark_paid")
        page = shopper.client.get(order.get_absolute_url()).text
        mail = "".join(sent.body for sent in emails(details["email"])).replace(":", "")
        amounts = [money.display(line.amount, order.currency) for line in order.lines.all()]
        for shown in map(text_of, (checkout, self.dialog, page, mail)):
            assert text_of("".join(map("".join, order.totals))) in shown, (order.totals, shown)
            assert all(text_of(amount) in shown for amount in amounts)
        order.refresh_from_db()
        return order
