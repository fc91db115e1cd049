"""A shop in Paris whose prices include 20%, with shipping of €12, and shorthand for its reports."""

import csv
import io
from datetime import datetime
from zoneinfo import ZoneInfo

from agentia.staff.reports.models import PendingOrder
from catalog.models import Brand, Product, StockMove
from catalog.services import stock
from orders.models import Document, Payment, Refund, ReturnRequest
from tests.giftcards.maison import Maison
from tests.helpers import Agent
from tests.tax.house import minor

ZONE = ZoneInfo("Europe/Paris")
EVER = {"from": "0001-01-01", "to": "9999-12-31"}


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=ZONE)


def move_to(when, order, since=None):
    """Date an order's payment, refunds and documents, or those made after `since`, as `when`."""
    for model, field in ((Payment, "received_at"), (Refund, "made_at"), (Document, "paid_at")):
        newer = {f"{field}__gte": since} if since else {}
        model.objects.filter(order=order, **newer).update(**{field: when})
    if since:
        asked = ReturnRequest.objects.filter(line__order=order, requested_at__gte=since)
        asked.update(requested_at=when)
    PendingOrder.objects.create(order_id=order.pk)


def pick(rows, *names):
    return [tuple(row.get(name) for name in names) for row in rows]


class Boutique(Maison):
    def __init__(self):
        super().__init__()
        self.change(time_zone=ZONE.key)

    def stocked(self, name, price, *, cost=None, brand="", units=10, **facts):
        """Add a piece in S and M whose stock came in long ago, and return its slug."""
        label = Brand.objects.get_or_create(name=brand)[0] if brand else None
        slug = f"piece-{Product.objects.count()}"
        product = Product.objects.create(slug=slug, name=name, brand=label, **facts)
        for size in "SM":
            amounts = {"price": minor(price), "cost": cost and minor(cost)}
            variant = product.variants.create(option1=size, size=size, **amounts)
            stock.move({variant.pk: units}, reason="received")
        StockMove._base_manager.filter(variant__product=product).update(at=at("2020-01-01"))
        return slug

    def buy(self, *items, shopper=None, **details):
        """Order and pay. An item is a slug, for one in M, or a slug, a size and a quantity."""
        shopper = shopper or Agent()
        for item in items:
            slug, size, quantity = (item, "M", 1) if isinstance(item, str) else item
            added = shopper.call("add_to_cart", productId=slug, size=size, quantity=quantity)
            assert added["success"], added
        return self.order(shopper=shopper, issued=False, **details)

    def report(self, group_by="day", **asked):
        """Return the tool's result, with the rows of all its pages."""
        asked = {**EVER, "groupBy": group_by, **asked}
        result = page = self.owner.call("get_sales_report", **asked)
        assert result["success"] and "omitted" not in result, result
        while "nextOffset" in page:
            page = self.owner.call("get_sales_report", **asked, offset=page["nextOffset"])
            result["rows"] += page["rows"]
        return result

    def sheet(self, path, **asked):
        response = self.owner.client.get(path, {**asked, "csv": 1})
        return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))
