"""An automatic discount counts among the prices of the 30 days before a later reduction."""

import pytest
from django.utils import timezone

from cart import upkeep
from catalog import shelf
from catalog.models import Brand, DiscountPeriod, Product, Variant
from catalog.services import price_history
from shop import markets
from shop.models import Market
from tests.discounts.test_automatic import page
from tests.law.test_reductions import wait  # noqa: F401


def cut(slug, price, country="IT"):
    """Reduce a piece, and return the price that it is then said to have had."""
    variant = Variant.objects.get(product__slug=slug)
    variant.price, variant.compare_at = price * 100, variant.compare_at or variant.price
    variant.save()
    with markets.using(markets.for_country(country)):
        return shelf.current().piece(slug).cheapest.was


@pytest.mark.parametrize(
    ("terms", "days_after", "was"),
    [
        ({"percent": 20}, 7, [40000, 16000, 8000]),
        ({"percent": 20}, 31, [50000, 20000, 10000]),
        ({"percent": 20, "brands": ["Alba"], "excludes_reduced": "on"}, 7, [40000, 20000, 10000]),
        ({"percent": 20, "cap": 50, "minimum": 150}, 7, [45000, 16000, 10000]),
        ({"kind": "amount", "amount": 60}, 7, [44000, 14000, None]),
        ({"kind": "shipping"}, 7, [50000, 20000, 10000]),
    ],
)
def test_a_later_reduction_is_measured_from_it(store, wait, terms, days_after, was):  # noqa: F811
    discount = store.discount(name="Winter", **terms)
    wait(3)
    discount.delete()
    upkeep.run()
    wait(days_after)
    at_the_desk = price_history.lowest_before(timezone.now(), Product.objects.all())
    assert [price for _, price in sorted(at_the_desk.items())] == [p or 4000 for p in was]
    assert [cut(slug, 50) for slug in ("coat", "cardigan", "scarf")] == was


def test_it_counts_in_each_market_and_for_a_piece_that_joined_it(store, wait):  # noqa: F811
    Market.objects.create(name="UK", countries=["GB"], currency="GBP", rate="0.5")
    store.discount(name="Winter", kind="amount", amount=40, brands=["Alba"])
    cardigan = Product.objects.get(slug="cardigan")
    for brand in ("Alba", "Bruma"):
        cardigan.brand = Brand.objects.get(name=brand)
        cardigan.save()
        upkeep.run()
        wait(1)
    assert cut("coat", 300, "GB") == 18500  # £205 without tax, less £20
    assert cut("cardigan", 100) == 16000
    assert DiscountPeriod.objects.count() == 1


def test_one_discount_is_measured_from_another_but_not_from_itself(store, wait):  # noqa: F811
    first = store.discount(name="Autumn", percent=20)
    wait(3)
    assert "20% off" in page("coat")
    assert store.submit(
        f"automaticdiscount/{first.pk}/change", name="Autumn", percent=20, active=""
    )
    wait(3)
    store.discount(name="Winter", percent=30)
    assert "€350.00 in your bag" in page("coat") and "before this offer: €400.00" in page("coat")
