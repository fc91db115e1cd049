from datetime import timedelta

from django.utils import timezone

from agentia.staff.reports import upkeep
from catalog.models import Product
from orders.services import refunds
from tests.markets.milan import words
from tests.reports.boutique import move_to, pick

REORDER = "/admin/reports/reorder/"


def advice(shop, **asked):
    products = shop.owner.call("get_reorder_advice", **asked)["products"]
    columns = ("size", "sold", "stock", "weeksOfCover", "reorder")
    return {piece["name"]: pick(piece["sizes"], *columns) for piece in products}


def test_advice_names_the_sizes_that_run_short_with_the_dearest_first(shop):
    scarf = shop.stocked("Scarf", 120, cost=40, brand="Alba")
    coat = shop.stocked("Coat", 600)
    shop.buy((scarf, "M", 8), (scarf, "S", 6), (coat, "M", 6), (coat, "S", 5))
    upkeep.run()
    refunds.whole(shop.buy((coat, "S", 4)), restock=True)

    found = advice(shop)

    assert list(found.items()) == [
        ("Coat", [("M", 6, 4, 5, 2)]),
        ("Scarf", [("S", 6, 4, 5, 2), ("M", 8, 2, 2, 6)]),
    ]
    assert advice(shop, coverWeeks=4, brand="alba") == {"Scarf": [("M", 8, 2, 2, 2)]}
    assert "10 units of 2 pieces" in words(shop.owner.client.get(REORDER))
    rows = shop.sheet(REORDER, brand="Alba")
    assert pick(rows, "Variant", "Order", "Cost") == [("S", "2", "80.00"), ("M", "6", "240.00")]


def test_a_size_that_sold_out_is_judged_by_the_time_that_it_was_on_sale(shop):
    order = shop.buy((shop.stocked("Coat", 600, units=4), "M", 4))
    move_to(timezone.now() - timedelta(weeks=6), order)
    assert advice(shop) == {"Coat": [("M", 4, 0, 0, 8)]}
    assert advice(shop, weeks=5) == {}


def test_nothing_is_advised_for_what_is_off_sale_or_not_counted(shop):
    shop.buy((shop.stocked("Coat", 600), "M", 9), shop.piece(60), shop.card_product(50))
    Product.objects.filter(name="Coat").update(published=False)
    assert advice(shop) == {}
    assert "Every size that is selling has stock" in words(shop.owner.client.get(REORDER))
    assert "greater than or equal to 1" in words(shop.owner.client.get(REORDER, {"weeks": 0}))
