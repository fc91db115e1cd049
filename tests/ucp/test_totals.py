"""Whatever the market, bag and discounts, UCP's totals are the page's and the order's."""

import random
from decimal import Decimal

import pytest

from cart.models import Coupon, ShippingZone
from orders.models import Order
from shop.models import Market
from tests.helpers import Agent
from tests.tax.house import House
from tests.ucp.platform import Platform, fields_of, lines, shipped, sums, variant

PLACES = [
    ("IT", "20121"),
    ("DE", "10115"),
    ("ES", "35001"),  # the Canary Islands, outside the EU's VAT
    ("CH", "8001"),
    ("GB", "SW1A 1AA"),
    ("US", "10013"),
    ("US", "02108"),
    ("JP", "100-0001"),
    ("KW", "13001"),
]
MARKETS = [
    (["CH"], "CHF", "0.94", "0.05"),
    (["GB"], "GBP", "0.8571", "1/0.99"),
    (["JP"], "JPY", "163.2", "10"),
    (["KW"], "KWD", "0.3337", "0"),
]


def open_shop(included):
    home = {"region": ""} if included else {"region": "NY"}
    country, currency = ("IT", "EUR") if included else ("US", "USD")
    shop = House(country, currency, included=included, shipping=12.9, **home)
    shop.rate("IT", 22).rate("DE", 19).rate("US", 8.875, "NY").rate("GB", 20)
    zone = ShippingZone.objects.get()
    zone.rates.create(name="Express", price=2990, free_above=90000, min_days=1, max_days=2)
    for countries, code, rate, rounding in MARKETS:
        facts = {"countries": countries, "currency": code, "rounding": rounding}
        Market.objects.create(name=code, rate=Decimal(rate), **facts)
    Coupon.objects.create(code="THIRD", percent=Decimal("33.33"))
    Coupon.objects.create(code="TENNER", kind="amount", amount=1000)
    Coupon.objects.create(code="SHIP", kind="shipping")
    Coupon.objects.create(name="Large order", percent=7, minimum=40000)
    Coupon.objects.create(name="Carriage paid", kind="shipping", minimum=70000)
    prices = ((19.99, True), (33.33, True), (412.45, True), (7.07, False))
    return [variant(shop.piece(price, taxable=taxable)) for price, taxable in prices]


def in_ucps_words(priced):
    rows = {"subtotal": priced.subtotal, "fulfillment": priced.shipping, "total": priced.total}
    rows |= {"items_discount": -priced.discount} if priced.discount else {}
    return priced.currency, rows | ({} if priced.tax_included else {"tax": priced.tax})


@pytest.mark.parametrize("included", [True, False])
def test_totals_are_the_pages_to_the_cent(db, settings, profiles, included):
    settings.DEMO = False
    variants, platform, dice = open_shop(included), Platform(), random.Random(2026 + included)
    seen = set()
    for n, (country, postcode) in enumerate(PLACES * 2):
        wanted = [(each, dice.randint(1, 3)) for each in dice.sample(variants, dice.randint(1, 4))]
        asked = {
            "line_items": lines(*wanted),
            "context": {"address_country": dice.choice([country, "CH", ""])},
            "discounts": {"codes": [["THIRD"], ["TENNER"], ["SHIP"], []][n % 4]},
        }
        cart, shopper = platform.call("create_cart", **asked), Agent()
        page = shopper.client.get(cart["continue_url"], follow=True)
        assert (cart["currency"], sums(cart)) == in_ucps_words(page.context["quote"])

        where = {"address_country": country, "postal_code": postcode}
        ways = [shipped(where), shipped(where, "Express"), {"methods": [{"type": "pickup"}]}]
        buyer = {"first_name": "Sample", "email": f"guest{n}@example.com"}
        way = ways[2] if n % 5 == 4 else dice.choice(ways[:2])
        reply = platform.call("create_checkout", cart_id=cart["id"], buyer=buyer, fulfillment=way)
        assert reply["status"] == "requires_escalation", reply["messages"]
        page = shopper.client.get(reply["continue_url"], follow=True)
        priced = page.context["quote"]
        assert (reply["currency"], sums(reply)) == in_ucps_words(priced)
        assert sum(each["amount"] for each in reply["discounts"]["applied"]) == priced.discount
        shopper.client.post("/checkout/", fields_of(page), REMOTE_ADDR=f"192.0.2.{n}")
        order = Order.objects.get(email=buyer["email"])
        assert in_ucps_words(order) == in_ucps_words(priced)
        assert platform.call("get_checkout", reply["id"])["totals"] == reply["totals"]
        kinds = (
            "tax_free_export",
            "collected",
            "coupon",
            "automatic_discounts",
            "shipping_paid_by",
        )
        seen |= {priced.currency, *(kind for kind in kinds if getattr(priced, kind))}
    assert seen >= {*kinds, "CHF", "GBP", "JPY", "KWD"}
