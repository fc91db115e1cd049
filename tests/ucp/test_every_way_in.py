"""One purchase by the page, a browser's tool, MCP and UCP."""

from django.forms.models import model_to_dict
from django.test import Client

from cart.models import Coupon
from catalog.services import stock
from orders.models import Order
from orders.services import cancelling
from tests.helpers import Agent
from tests.remote.client import Remote
from tests.ucp.platform import Platform, fields_of, place, shipped

DETAILS = {
    "fullName": "Sample Shopper",
    "street": "1 Example Street",
    "city": "Sample",
    "zipCode": "8001",
    "country": "CH",
    "email": "guest@example.com",
    "shippingMethod": "Express",
}
#: What names an order or its way in, or tells its time.
OWN = ["id", "number", "checkout", "visitor", "network", "channel", "agent", "source"]
OWN += ["placed_at", "pay_by"]


def by_page(coat):
    client = Client()
    client.post("/cart/add/", {"productId": "wool-coat", "variantId": coat.pk, "quantity": 2})
    client.post("/cart/coupon/", {"code": "TEN"})
    form = fields_of(client.get("/checkout/")) | DETAILS
    shown = client.post("/checkout/summary/", form).context["shown"]
    client.post("/checkout/", form | {"shown": shown})


def by_browser_tool(coat):
    agent = Agent()
    agent.call("add_to_cart", productId="wool-coat", variantId=str(coat.pk), quantity=2)
    agent.call("apply_coupon", code="TEN")
    agent.confirm("create_order", **DETAILS)


def by_mcp(coat):
    remote = Remote()
    remote.add("wool-coat", variantId=str(coat.pk), quantity=2)
    remote.call("apply_coupon", code="TEN")
    remote.confirm(Client(), "create_order", **DETAILS)


def by_ucp(coat):
    way = shipped({"address_country": "CH", "postal_code": "8001"}, "Express")
    checkout = Platform().checkout((coat, 2), fulfillment=way, discounts={"codes": ["TEN"]})
    place(Agent(), checkout["continue_url"])


def test_the_same_purchase_gives_the_same_order_by_every_way_in(milan, coat):
    milan.market("Switzerland", ["CH"], "CHF", "0,94")
    Coupon.objects.create(code="TEN", percent=10)
    stock.count(coat.pk, stock=2)
    orders = {}
    for buy in (by_page, by_browser_tool, by_mcp, by_ucp):
        buy(coat)
        order = Order.objects.get(status="PENDING")
        rows = [*order.lines.all(), *order.taxes.all()]
        parts = [model_to_dict(row, exclude=["id", "order"]) for row in rows]
        orders[order.channel] = model_to_dict(order, exclude=OWN), parts
        cancelling.cancel(order)  # so that each finds the shop as the first did
    assert list(orders) == ["page", "browser", "mcp", "ucp"]
    assert all(each == orders["page"] for each in orders.values())
    assert (order.currency, order.subtotal, order.discount) == ("CHF", 94000, 9400)
