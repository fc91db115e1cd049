"""Discounts that need no code, and how they meet one."""

from collections import Counter
from datetime import timedelta
from functools import partial

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from cart.models import Coupon, CouponUse, ShippingRate
from catalog.models import Variant
from catalog.services import phrases
from orders.documents.issuing import pdf_of
from orders.models import Order
from shop.models import Market
from tests.discounts.store import MILAN, ORDER, bag, off, uses
from tests.helpers import Agent, race
from tests.invoices.books import text_of
from tests.law.boutique import words
from tests.law.test_reductions import wait  # noqa: F401
from tests.orders.counter import refund


def page(slug, agent=None):
    return words((agent or Agent()).client.get(f"/products/{slug}/").text)


def test_each_piece_gets_its_best_discount_and_every_showing_names_them(store):
    store.discount(name="Knit & purl", percent=30, brands=["Bruma"])
    store.discount(name="On us", kind="shipping", minimum=600)
    store.discount(name="Small", percent=5)
    store.discount(code="TEN", percent=10)
    order = store.sell(MILAN, "coat", "cardigan", coupon="TEN")
    assert order.totals[1:4] == [
        ("Discount, Knit & purl", "−€60.00"),
        ("Discount, TEN", "−€50.00"),
        ("Shipping, On us", "Free"),
    ]
    assert "TEN applies to part of your bag" in store.dialog
    assert uses() == {"Knit & purl": 1, "On us": 1, "Small": 0, "TEN": 1}
    pdf = pdf_of(order.documents.get())
    assert "less these discounts: Knit & purl (€60.00), TEN (€50.00)" in text_of(pdf)
    assert "Knit &amp; purl −€60.00" in bag("cardigan").client.get("/cart/").text
    refund(store.owner, order, whole="on")
    assert order.refunds.get().amount == order.total == 59000


@pytest.mark.parametrize("terms", [{"percent": 10}, {"kind": "shipping"}])
def test_a_code_that_saves_no_more_is_not_spent(store, terms):
    store.discount(name="Winter", **terms)
    store.discount(code="MINE", max_uses=1, **terms)
    order = store.sell(MILAN, "coat", coupon="MINE")
    for shown in (store.checkout, store.dialog):
        assert "MINE is not used, as you save as much or more with Winter" in shown
    assert (order.coupon_code, uses()) == ("", {"Winter": 1, "MINE": 0})


def test_it_never_costs_free_shipping_and_free_shipping_is_not_spent_for_nothing(store):
    rate = ShippingRate.objects.get()
    rate.free_above = 19500
    rate.save()
    store.discount(name="Winter", kind="amount", amount=10)
    store.discount(name="On us", kind="shipping")
    assert store.sell(MILAN, "cardigan").total == 19000
    assert uses() == {"Winter": 1, "On us": 0}


def test_it_keeps_to_its_dates_and_costs_the_bag_no_query(store, wait):  # noqa: F811
    def queries():
        shopper.client.get("/cart/")
        with CaptureQueriesContext(connection) as seen:
            shopper.client.get("/cart/")
        return len(seen)

    shopper, now = bag("coat"), timezone.now()
    before = queries()
    dates = {"starts": now + timedelta(days=1), "ends": now + timedelta(days=3)}
    Coupon.objects.create(
        name="Winter", percent=10, max_uses=5, applies_to="chosen", **dates
    ).brands.add(Variant.objects.get(product__slug="coat").product.brand)
    assert off("coat") == "0.00" and "Winter" not in page("coat")
    wait(2)
    assert off("coat") == "50.00" and "€450.00 in your bag" in page("coat")
    assert "Winter" not in page("cardigan")
    assert queries() == before
    wait(2)
    assert off("coat") == "0.00" and "Winter" not in page("coat")


def test_a_page_says_which_size_it_means_where_prices_differ(store):
    store.discount(name="Winter", percent=10)
    coat = Variant.objects.get(product__slug="coat").product
    coat.variants.create(option1="L", size="L", tracked=False, price=60000)
    assert "Winter · M 10% off €450.00 in your bag" in page("coat")


def test_uses_run_out_and_come_back(store):
    store.discount(name="First", percent=10, max_uses=2, max_uses_each=1)
    first = bag("coat")
    number = first.confirm("create_order", **ORDER)["order"]["orderId"]
    named = first.call("get_order_details", orderId=number)["order"]["automaticDiscounts"]
    assert named == [{"name": "First", "amount": "50.00"}]
    assert bag("coat").confirm("create_order", **ORDER)["order"]["total"] == "512.00"
    assert store.sell(MILAN, "coat").discount == 5000
    assert off("coat") == "0.00" and "First" not in page("coat")
    assert first.confirm("cancel_order", orderId=number)["success"]
    assert off("coat") == "50.00"
    use = CouponUse.objects.get()
    CouponUse.objects.update(order_number="ELSEWHERE")
    with pytest.raises(CommandError):
        call_command("reconcile")
    use.save()


@pytest.mark.django_db(transaction=True)
def test_of_those_racing_for_the_last_use_one_gets_it_and_none_pays_more_unasked(store):
    store.discount(name="Last", percent=10, max_uses=1)
    shoppers = [bag("coat") for _ in range(3)]
    urls = [agent.reply("create_order", **ORDER)["confirm"]["url"] for agent in shoppers]
    results = race(*(partial(a.click, url) for a, url in zip(shoppers, urls, strict=True)))
    assert Counter(result["success"] for result in results) == {True: 1, False: 2}
    assert (Order.objects.get().total, uses(), off("coat")) == (46200, {"Last": 1}, "0.00")


def test_it_is_told_of_in_her_market_and_language(store):
    store.change(other_languages=["de"])
    Market.objects.create(name="UK", countries=["GB"], currency="GBP", rate="0.5")
    store.discount(name="Winter", kind="amount", amount=40, minimum=300, brands=["Alba"])
    assert "Winter" in phrases.sources("Shop").values()
    phrases.save({("de", "Winter"): "Winterzeit"})
    agent = Agent()
    agent.client.get("/?country=GB")
    told = agent.call("get_current_promotions")
    offer = "£20.00 off, from £150.00, only for Alba"
    assert (told["automaticDiscounts"], told["coupons"]) == (
        [{"name": "Winter", "offer": offer}],
        [],
    )
    assert offer in page("scarf", agent) and "£185.00 in your bag" in page("coat", agent)
    assert "Winterzeit" in agent.client.get("/de/products/coat/").text
    assert "not a coupon code" in off("coat", code="Winter")


def test_in_the_eu_it_is_announced_from_the_lowest_price_of_30_days(store, wait):  # noqa: F811
    wait(40)
    for slug, price in (("coat", 55000), ("cardigan", 30000)):
        variant = Variant.objects.get(product__slug=slug)
        variant.price = price
        variant.save()
    wait(20)
    Coupon.objects.create(name="Winter", percent=20, starts=timezone.now())
    wait(20)
    assert "20% off" in page("scarf")
    assert "20% off" not in page("coat")
    assert "€440.00 in your bag" in page("coat") and "before this offer: €500.00" in page("coat")
    assert "Winter" not in page("cardigan") and off("cardigan") == "60.00"
