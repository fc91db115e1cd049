import copy
import io

import pytest

from benchmarks import catalogues
from benchmarks.mix import layouts
from benchmarks.mix.oscar import Oscar
from benchmarks.mix.shops import Shop
from benchmarks.mix.vendure import Vendure
from catalog.models import Product, Variant
from catalog.transfer.importing import import_products


@pytest.fixture
def figures():
    """Made-up results, in which we answer twenty times as many requests as each peer."""
    kinds = {"agentia": Shop.KINDS, "vendure": Vendure.KINDS, "oscar": Oscar.KINDS}
    kinds["oscar_load_all"] = ("listing", "search", "mix")
    return {
        "catalogue": "generated pieces",
        "search model": False,
        "oscar searches with": "Whoosh",
        "products": 1000,
        "rounds": 1,
        "distinct": dict.fromkeys(Shop.KINDS, 3000),
        "warm": {"agentia": {"listing": 3000}},
        "orders": {shop: {kind: [10] for kind in own} for shop, own in kinds.items()},
        "rate": {
            shop: {kind: [2000 if shop == "agentia" else 100] for kind in own}
            for shop, own in kinds.items()
        },
    }


def test_the_headline_says_when_the_shop_took_too_few_orders(figures):
    assert "orders a second" not in layouts.mix_headline(figures)
    figures["orders"]["agentia"]["listing"] = [6]
    assert "only 6.0 orders a second" in layouts.mix_headline(figures)


def test_a_target_that_is_just_missed_shows_as_missed_everywhere(figures):
    assert "meets every target" in layouts.mix_headline(figures)
    assert "miss" not in layouts.mix(figures) + layouts.picture(figures)
    figures["rate"]["vendure"]["listing"] = [200.1]
    figures["rate"]["oscar_load_all"]["search"] = [400]
    assert "200 (9.9×, **misses 10×**)" in layouts.mix(figures)
    assert "9.9×, missed" in layouts.picture(figures)
    assert layouts.mix_headline(figures).endswith(
        "- Filtered, sorted listing: 9.9× Vendure, for a target of 10×\n"
        "- Search page: 5.0× Oscar, for a target of 10×\n"
    )


def test_vendures_unindexed_search_lifts_no_ratio(figures):
    slower = copy.deepcopy(figures)
    slower["rate"]["vendure"]["search"] = [1]
    assert layouts.mix_headline(slower) == layouts.mix_headline(figures)
    assert layouts.picture(slower) == layouts.picture(figures)
    assert "1.0 (unindexed)" in layouts.mix(slower)


def test_a_repeated_file_imports_as_products_of_their_own(db, tmp_path):
    small, large = tmp_path / "small.csv", tmp_path / "large.csv"
    catalogues.write(None, 2, small)
    catalogues.write(small, 5, large)
    import_products(io.BytesIO(large.read_bytes()), fetch_pictures=False)
    assert Product.objects.values("name").distinct().count() == 5
    assert Variant.objects.values("sku").distinct().count() == Variant.objects.count()
