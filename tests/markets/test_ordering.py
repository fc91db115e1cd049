"""She is charged what she was shown, and refunded in the same currency, whatever the rate does."""

from decimal import Decimal

import pytest
from django.core.management import call_command
from django.db import transaction
from django.db.models import Sum
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from cart.models import Coupon, ShippingRate, ShippingZone
from catalog.models import Product, Variant
from orders.models import Order, PaymentMethod
from shop import money
from tests.helpers import Agent
from tests.markets.milan import (
    BOSTON,
    KUWAIT,
    LONDON,
    MILAN,
    NEW_YORK,
    TOKYO,
    ZURICH,
    address,
    bag,
    hidden,
    price,
    variant,
    visitor,
    words,
)
from tests.orders.counter import emails, refund
from webmcp import budget


def sums(order):
    return " ".join(money.plain(getattr(order, name), order.currency) for name in Order.AMOUNTS)


def test_the_page_the_bag_and_the_order_agree_and_a_new_rate_leaves_the_refund(milan, swiss, coat):
    shopper = visitor("CH")
    cart = bag(shopper, coat)
    assert (price(shopper, coat), cart["subtotal"], cart["currency"]) == ("470.00", "470.00", "CHF")
    assert 'value="CH" selected' in shopper.client.get("/checkout/").text
    order = milan.order(shopper, ZURICH)
    assert (sums(order), order.exchange_rate) == ("470.00 0.00 12.00 0.00 482.00", Decimal("0.94"))
    milan.set_rate(swiss, "1.5")
    line = order.lines.get()
    shopper.client.get("/", {"country": "IT"})
    changed = shopper.client.post(
        f"{order.get_absolute_url()}change/",
        {"lineId": line.pk, "variantId": variant(coat, "S").pk},
    )
    assert (changed.status_code, order.lines.get().size) == (302, "S")
    swiss.delete()
    assert refund(milan.owner, order, **{f"line{line.pk}": 1}) == "Refunded CHF\xa0482.00."
    assert "CHF\xa0482.00" in emails(order.email)[-1].body


def test_a_size_with_another_fixed_price_cannot_be_swapped_in(milan, swiss, coat):
    milan.send_fixed(coat, swiss, "700", size="S")
    shopper = visitor("CH")
    bag(shopper, coat)
    order = milan.order(shopper, ZURICH)
    shopper.client.get("/", {"country": "IT"})  # where both sizes cost the same
    asked = {"lineId": order.lines.get().pk, "variantId": variant(coat, "S").pk}
    shopper.client.post(f"{order.get_absolute_url()}change/", asked)
    assert order.lines.get().size == "M"


def test_an_address_in_another_market_shows_its_total_before_it_can_be_ordered(milan, swiss, coat):
    shopper = Agent()
    bag(shopper, coat)
    details = address(ZURICH) | hidden(shopper.client.get("/checkout/").text)
    refused = shopper.client.post("/checkout/", details)
    assert "It is now CHF 482.00" in words(refused) and not Order.objects.exists()
    assert "(Switzerland) are charged in CHF" in words(refused) and "€" not in words(refused)
    assert shopper.client.post("/checkout/", details | hidden(refused.text)).status_code == 302
    assert (Order.objects.get().currency, Order.objects.get().total) == ("CHF", 482_00)


def test_a_tool_prices_for_the_address_and_collection_for_the_boutique(milan, swiss, coat):
    shopper = visitor("CH")
    bag(shopper, coat)
    estimate = shopper.call("get_shipping_estimate", country="IT", zipCode="20121")
    assert (estimate["total"], estimate["currency"]) == ("622.00", "EUR")
    assert sums(milan.order(shopper, MILAN)) == "610.00 0.00 12.00 112.16 622.00"
    assert "(Italy) are charged in EUR" in milan.dialog
    bag(shopper, coat)
    order = milan.order(shopper, ZURICH, paymentMethod="ON_COLLECTION")
    assert (order.currency, order.total, order.exchange_rate) == ("EUR", 610_00, 1)


def test_a_rate_that_changes_under_the_dialog_asks_again(milan, swiss, coat):
    shopper = visitor("CH")
    bag(shopper, coat)
    url = shopper.reply("create_order", **address(ZURICH))["confirm"]["url"]
    milan.set_rate(swiss, "0.95")
    assert shopper.click(url)["error"] == "CONFIRMATION_STALE" and not Order.objects.exists()


def test_coupons_and_free_shipping_are_converted(milan, swiss, coat):
    rate = ShippingRate.objects.get()
    rate.free_above = 450_00
    rate.save()
    Coupon.objects.create(code="FIFTY", kind="amount", amount=50_00, public=True)
    Coupon.objects.create(code="HALF", percent=50, cap=25_00, minimum=500_00, public=True)
    Coupon.objects.create(code="GRAND", percent=10, minimum=600_00)
    shopper = visitor("CH")
    assert bag(shopper, coat)["shipping"] == "0.00"
    assert shopper.call("get_shipping_estimate")["freeAbove"] == "423.00"
    assert {c["offer"] for c in shopper.call("get_current_promotions")["coupons"]} == {
        *("CHF\xa047.00 off", "50% off, at most CHF\xa023.50, from CHF\xa0470.00")
    }
    assert (
        "CHF\xa0564.00: CHF\xa094.00 more" in shopper.call("apply_coupon", code="GRAND")["message"]
    )
    assert shopper.call("apply_coupon", code="HALF")["cart"]["total"] == "446.50"
    shopper.call("apply_coupon", code="FIFTY")
    assert sums(milan.order(shopper, ZURICH)) == "470.00 47.00 12.00 0.00 435.00"


def test_the_uk_limit_is_135_pounds_and_each_page_has_the_bags_price(milan, coat):
    milan.rate("GB", 20, parcel_limit=100).market("UK", ["GB"], "GBP", "0.9")
    within, beyond, shopper = milan.piece(180), milan.piece(181), visitor("GB")
    assert [price(shopper, slug) for slug in (within, beyond, coat)] == [
        "162.00",
        "134.00",
        "450.00",
    ]
    assert bag(visitor("GB"), beyond)["subtotal"] == "134.00"
    assert (bag(shopper, within)["subtotal"], bag(shopper)["tax"]) == ("162.00", "28.83")
    assert "£162.00" in words(shopper.client.get("/cart/"))
    bag(shopper, coat)
    assert "£162.00" not in words(shopper.client.get("/cart/"))
    assert "worth more than £135.00, so it is taxed at the border" in words(
        shopper.client.get("/cart/")
    )
    assert sums(milan.order(shopper, LONDON)) == "583.00 0.00 11.00 0.00 594.00"
    Coupon.objects.create(code="HALF", kind=Coupon.Kind.PERCENT, percent=50)
    bag(shopper, beyond)
    reduced = shopper.call("apply_coupon", code="HALF")
    assert reduced["cart"]["subtotal"] == "163.00"
    assert "worth no more than £135.00, so it is taxed here" in reduced["warnings"][0]


def test_a_states_tax_is_added_to_the_net_price_and_its_limits_are_in_dollars(milan):
    milan.rate("US", "8.875", "NY").rate("US", "6.25", "MA").market("US", ["US"], "USD", "1.1")
    cheap, dear = milan.piece("120.78", "Clothing"), milan.piece(244, "Clothing")
    shopper = visitor("US")
    assert (price(shopper, cheap), bag(shopper, cheap)["subtotal"]) == ("109.00", "109.00")
    assert sums(milan.order(shopper, NEW_YORK)) == "109.00 0.00 14.00 6.00 129.00"
    bag(shopper, dear)
    assert sums(milan.order(shopper, BOSTON)) == "220.00 0.00 14.00 2.81 236.81"


@pytest.mark.parametrize(
    ("where", "terms", "expected", "shown"),
    [
        (TOKYO, ("JPY", "163.27", "100"), "81700 8170 2000 0 75530", "¥81,700"),
        (KUWAIT, ("KWD", "0.33115", "0"), "165.580 16.560 3.970 0.000 152.990", "KWD 165.580"),
    ],
)
def test_currencies_without_decimals_and_with_three(milan, coat, where, terms, expected, shown):
    milan.market("Abroad", [where[0]], *terms)
    Coupon.objects.create(code="TEN", percent=10)
    shopper, amount = visitor(where[0]), expected.split()[0]
    assert shown in words(
        shopper.client.get("/products/", {"minPrice": amount, "maxPrice": amount})
    )
    bag(shopper, coat)
    shopper.call("apply_coupon", code="TEN")
    order = milan.order(shopper, where)
    assert sums(order) == expected
    assert abs(order.in_shop_currency(order.subtotal) - 500_00) < 50


@settings(
    max_examples=5,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    currency=st.sampled_from(["CHF", "JPY", "KWD"]),
    rates=st.lists(st.decimals("0.2", "200", places=4), min_size=2, max_size=2),
    pieces=st.lists(st.tuples(st.integers(500, 90_000), st.integers(1, 2)), min_size=1, max_size=2),
    off=st.integers(100, 3000),
    taxed=st.booleans(),
)
def test_refunds_piece_by_piece_return_exactly_what_was_paid(
    milan, currency, rates, pieces, off, taxed
):
    with transaction.atomic():
        market = milan.market("Abroad", ["CH"], currency, rates[0], "0")
        if taxed:
            milan.rate("CH", "8.1")
        Coupon.objects.create(code="OFF", kind="amount", amount=off)
        shopper, shown = visitor("CH"), 0
        for amount, units in pieces:
            slug = milan.piece(money.plain(amount))
            shown += Decimal(price(shopper, slug)) * units
            bag(shopper, *[slug] * units)
        shopper.call("apply_coupon", code="OFF")
        order = milan.order(shopper, ZURICH)
        assert money.to_major(order.subtotal, currency) == shown
        milan.set_rate(market, rates[1])
        for line in order.lines.all():
            for _ in range(line.quantity):
                refund(milan.owner, order, **{f"line{line.pk}": 1})
        assert order.refunds.aggregate(back=Sum("amount"))["back"] == order.total
        call_command("reconcile")
        transaction.set_rollback(True)


def test_the_product_page_offers_the_ways_that_checkout_will(milan, coat):
    def offered():
        page = words(Agent().client.get(f"/products/{coat}/"))
        return ["Delivery: Italy" in page, "Collect in the boutique" in page]

    assert offered() == [True, True]  # the shop has "Pay on collection"
    for country, differs in (("DE", False), ("CH", True)):
        page = words(visitor(country).client.get(f"/products/{coat}/"))
        assert ("At the boutique’s price" in page) == differs
    for code, expected in (("ON_COLLECTION", [True, False]), ("BANK_TRANSFER", [False, True])):
        for method in PaymentMethod.objects.all():
            method.active = method.code != code
            method.save()
        assert offered() == expected


def test_an_estimate_pages_its_rates_and_keeps_its_warnings(milan, swiss):
    names = [f"{n} {'Courier ' * 7}".strip() for n in range(9)]
    for n, name in enumerate(names):
        ShippingZone.objects.get().rates.create(name=name, price=2000 + n, free_above=900_000)
    slugs = [milan.piece(100) for _ in range(4)]
    Variant.objects.update(tracked=True, backorder=True)
    for n, product in enumerate(Product.objects.all()):
        product.name = f"{n} {'Long name ' * 20}"
        product.save()
    asked = {"country": "CH", "items": [{"productId": slug} for slug in slugs]}
    offered, offset = [], 0
    while offset is not None:
        result = Agent().call("get_shipping_estimate", **asked, offset=offset)
        assert budget.size(result) <= budget.RESULT and "omitted" not in result
        assert (result["shipping"], len(result["warnings"])) == ("12.00", 5)
        offered += [other["method"] for other in result["otherMethods"]]
        offset = result.get("nextOffset")
    assert offered == [*names, "COLLECTION"]


def test_all_that_a_card_is_charged_or_refunded_in_dinars_is_whole_hundredths(milan, coat):
    kuwait = milan.market("Kuwait", ["KW"], "KWD", "0.33115", "0")
    milan.change(prices_include_tax=False)
    milan.rate("KW", "7.3").fix(coat, kuwait, "100.003")
    Coupon.objects.create(code="ODD", percent=13)
    bag(shopper := visitor("KW"), coat, coat, coat, milan.piece(77))
    shopper.call("apply_coupon", code="ODD")
    order = milan.order(shopper, KUWAIT)
    assert sums(order) == "325.530 42.320 3.970 20.960 308.140"
    for line in order.lines.all():
        for _ in range(line.quantity):
            refund(milan.owner, order, **{f"line{line.pk}": 1})
    amounts = [each.amount for each in order.refunds.all()]
    assert sum(amounts) == order.total and [amount % 10 for amount in amounts] == [0] * 4
