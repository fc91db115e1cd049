"""Choosing a rate or collection, the dates that are promised, and who pays duty."""

from datetime import date

import pytest

from cart.models import Coupon, Pickup, ShippingZone
from catalog.models import Variant
from orders.models import Order, PaymentMethod
from tests.helpers import Agent
from tests.orders.counter import emails, work
from tests.tax.house import House, text_of

BERLIN = {"fullName": "Sample Shopper", "street": "1 Example Street", "city": "Berlin"}
BERLIN |= {"country": "DE", "zipCode": "10115", "email": "guest@example.com"}
NEW_YORK = BERLIN | {"city": "New York", "country": "US", "zipCode": "10013"}


@pytest.fixture
def milan(db, settings, monkeypatch):
    """Standard is €10 in 3 to 5 days, and Express €25 in 1 or 2. Today is Thursday, 28 January."""
    settings.DEMO = False
    monkeypatch.setattr("django.utils.timezone.localdate", lambda *_: date(2027, 1, 28))
    shop = House("IT", "EUR", included=True, shipping=10, address="1 Sample Street").rate("IT", 22)
    rates = ShippingZone.objects.get().rates
    rates.create(name="Express", price=2500, min_days=1, max_days=2, max_grams=1000)
    rates.create(name="express", price=4000, min_days=1, max_days=2, max_grams=5000)
    shop.coat, shop.shopper = shop.piece(122), Agent()
    shop.shopper.call("add_to_cart", productId=shop.coat, size="M")
    return shop


def test_an_agent_orders_by_a_method_from_the_estimate(milan):
    estimate = milan.shopper.call("get_shipping_estimate", country="DE")
    express, collection = estimate["otherMethods"]
    assert (estimate["method"], estimate["total"]) == ("Standard", "132.00")
    assert (express["arrivesFrom"], express["arrivesBy"]) == ("2027-01-29", "2027-02-01")
    assert (collection["method"], collection["total"]) == ("COLLECTION", "122.00")
    reply = milan.shopper.reply("create_order", **BERLIN, shippingMethod="EXPRESS")
    assert "Express · Arrives 29 January – 1 February" in reply["confirm"]["html"]
    assert milan.shopper.click(reply["confirm"]["url"])["order"]["total"] == express["total"]
    order = Order.objects.get()
    assert (order.shipping_name, order.shipping, order.standard_shipping) == ("Express", 2500, 1000)
    assert "Arrives" not in milan.shopper.client.get(order.get_absolute_url()).text
    work(milan.owner, order, "mark_paid")
    page = milan.shopper.client.get(order.get_absolute_url()).text
    assert "Express · Arrives 29 January – 1 February" in page


def test_a_heavy_parcel_gets_its_weight_band_and_no_rate_that_is_too_small(milan):
    def others(kilograms):
        estimate = milan.shopper.call("get_shipping_estimate", weight=kilograms)
        return [other["shipping"] for other in estimate["otherMethods"]]

    assert (others(2), others(6)) == (["40.00", "0.00"], ["0.00"])
    refused = milan.shopper.call("create_order", **BERLIN, shippingMethod="Overnight")
    assert "Choose from: Standard, Express." in refused["message"]


def test_a_free_shipping_coupon_pays_for_the_cheapest_rate(milan):
    Coupon.objects.create(code="POST", kind=Coupon.Kind.SHIPPING)
    given = BERLIN | {"couponCode": "POST", "shippingMethod": "Express"}
    assert milan.shopper.confirm("create_order", **given)["order"]["total"] == "137.00"
    assert Order.objects.get().standard_shipping == 0


def test_a_prepaid_order_is_collected(milan):
    Pickup.objects.create(days=2, instructions="Ring the bell.")
    given = {"fullName": "Sample", "email": "guest@example.com", "paymentMethod": "BANK_TRANSFER"}
    milan.shopper.confirm("create_order", **given, shippingMethod="collection")
    order = Order.objects.get()
    assert (order.collected, order.total, order.street) == (True, 12200, "")
    assert "not waiting" in work(milan.owner, order, "ready")
    work(milan.owner, order, "mark_paid")
    assert "not shipped" in work(milan.owner, order, "ship")
    work(milan.owner, order, "ready"), work(milan.owner, order, "ready")
    ready = [sent for sent in emails("guest@example.com") if "ready to collect" in sent.subject]
    assert len(ready) == 1 and "Ring the bell." in ready[0].body
    assert milan.shopper.call("get_order_details", orderId=order.number)["order"]["readyToCollect"]
    assert work(milan.owner, order, "deliver") == "Marked collected."


def test_collection_is_refused_where_it_is_not_offered_or_not_meant(milan):
    given = BERLIN | {"shippingMethod": "Express", "paymentMethod": "ON_COLLECTION"}
    assert (
        "Only an order that you collect" in milan.shopper.call("create_order", **given)["message"]
    )
    PaymentMethod.objects.get(code="ON_COLLECTION").delete()
    refused = milan.shopper.call("create_order", **BERLIN, shippingMethod="COLLECTION")
    assert "cannot be collected" in refused["message"]
    assert 'name="collect"' not in milan.shopper.client.get("/checkout/").text


@pytest.mark.parametrize(
    ("paid", "words"), [(False, "duty and tax are yours to pay"), (True, "We pay any import duty")]
)
def test_an_export_says_who_pays_duty_and_keeps_to_it(milan, paid, words):
    zone = ShippingZone.objects.get()
    zone.duty_paid = paid
    zone.save()
    reply = milan.shopper.reply("create_order", **NEW_YORK)
    milan.shopper.click(reply["confirm"]["url"])
    zone.duty_paid = not paid
    zone.save()
    page = milan.shopper.client.get(Order.objects.get().get_absolute_url()).text
    assert all(words in text for text in (reply["confirm"]["html"], page, emails()[0].body))


def test_no_parcel_moves_on_a_public_holiday_at_either_end(milan, monkeypatch):
    def arrives(country):
        estimate = milan.shopper.call("get_shipping_estimate", country=country)
        return estimate["arrivesFrom"], estimate["arrivesBy"]

    # Friday 28 May. Monday is Memorial Day in the US, and Wednesday is Republic Day in Italy.
    monkeypatch.setattr("django.utils.timezone.localdate", lambda *_: date(2027, 5, 28))
    assert arrives("DE") == ("2027-06-03", "2027-06-07")
    assert arrives("US") == ("2027-06-04", "2027-06-08")
    assert "Arrives 3 – 7 June" in milan.shopper.client.get("/checkout/").text.replace(
        "\u2009", " "
    )


def test_the_product_page_says_when_it_would_arrive(milan, monkeypatch):
    def page():
        return text_of(milan.shopper.client.get(f"/products/{milan.coat}/").text)

    assert "Standard·Arrives2–4February€10.00Express·Arrives29January–1February€25.00" in page()
    monkeypatch.setattr("django.utils.timezone.localdate", lambda *_: date(2027, 1, 29))
    assert "Standard·Arrives3–5February" in page()
    for variant in Variant.objects.all():
        variant.tracked = variant.backorder = True
        variant.save()
    assert "Arrives" not in page()


def test_the_rates_are_drawn_again_only_when_they_differ(milan):
    offered = milan.shopper.client.get("/checkout/").context["offered"]

    def summary(**typed):
        return milan.shopper.client.post("/checkout/summary/", {"offered": offered, **typed}).text

    same = summary(country="IT", shippingMethod="Express")
    assert "shippingMethod" not in same and "€147.00" in same
    zone = ShippingZone.objects.create(name="Germany", countries=["DE"])
    zone.rates.create(name="Post", price=700)
    other = summary(country="DE", shippingMethod="Express")
    assert 'value="Post" checked' in " ".join(other.split()) and "€129.00" in other
