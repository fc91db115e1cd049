"""Pages and tools show the market's prices, and no cache mixes two markets."""

import json
import re
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from catalog import shelf
from catalog.models import Campaign, Variant
from catalog.search.finding import find
from catalog.search.query import Query
from catalog.services import fixed_prices
from catalog.shelf import shelf as shelf_module
from shop import markets
from shop.current import visit
from tests.helpers import BLOUSE, Agent
from tests.markets.milan import Milan, bag, listed, price, variant, visitor, words


def test_a_country_in_the_address_is_remembered_and_every_page_follows(swiss, coat, milan):
    other, client = milan.piece(122), Agent().client
    pages = ["/", "/products/", f"/products/{coat}/", f"/compare/?ids={coat},{other}"]
    for country, shown, hidden in [("", "€610.00", "CHF 470"), ("ch", "CHF 470.00", "€")] * 2:
        assert client.get("/products/", {"country": country or "IT"}).status_code == 200
        for response in map(client.get, pages):
            assert shown in words(response) and hidden not in words(response)
            assert "no-store" in response["Cache-Control"]
    assert "Prices are in CHF." in words(client.get("/", {"country": "nowhere"}))
    assert "Prices are in EUR and include tax." in words(Agent().client.get("/"))


def test_search_engines_get_the_price_with_its_currency_and_its_address(swiss, coat):
    for country, offered in (("IT", ("610.00", "EUR")), ("CH", ("470.00", "CHF"))):
        html = Agent().client.get(f"/products/{coat}/", {"country": country}).text
        graph = json.loads(re.search(r'application/ld\+json">(.*?)</script>', html, re.S)[1])
        offer = graph["hasVariant"][0]["offers"]
        assert (offer["price"], offer["priceCurrency"]) == offered
        assert offer["url"].endswith("&country=CH") == (country == "CH")
    plain = Agent().client.get("/llms.txt").text
    assert "CHF: CH, LI" in plain and visitor("CH").client.get("/llms.txt").text == plain


def test_the_switch_keeps_the_page_and_drops_prices_of_the_old_currency(milan, coat):
    assert "country-switch" not in Agent().client.get("/").text
    assert "United States · EUR" in words(visitor("US").client.get("/"))
    milan.market("Switzerland", ["CH"], "CHF", "0.94")
    html = Agent().client.get("/products/?size=M&maxPrice=700&country=CH").text
    switch = re.search(r'<form class="country-switch".*?</form>', html, re.S)[0]
    assert re.findall(r'name="(\w+)"', switch) == ["size", "country"]
    assert re.search(r'value="CH"\s+selected', switch) and "Italy · EUR" in switch


def test_an_agent_chooses_the_country_and_results_name_the_currency(swiss, coat):
    agent = Agent()
    assert "currency" not in agent.call("search_products", query="piece")
    result = agent.call(
        "navigate_to_page", page="product_detail", productId=coat, country="Schweiz"
    )
    assert result["url"] == f"/products/{coat}/?country=CH"
    assert (result["currency"], result["product"]["price"]) == ("CHF", "470.00")
    assert agent.call("get_page_context")["country"] == "CH"
    for tool, arguments in {
        "search_products": {"query": "piece"},
        "get_available_product_variants": {"productId": coat},
        "get_product_recommendations": {},
        "get_current_promotions": {},
        "get_shipping_estimate": {},
    }.items():
        assert agent.call(tool, **arguments)["currency"] == "CHF"
    assert agent.call("navigate_to_page", page="home", country="Narnia")["error"] == "INVALID_INPUT"


def test_a_choice_made_from_a_staff_page_reaches_nobody_else(swiss):
    asked, page = {"page": "home", "country": "CH"}, {"X-WebMCP-Page": "/admin/"}
    Agent().client.post("/webmcp/tools/navigate_to_page", asked, "application/json", headers=page)
    assert markets.current().currency == "EUR"


def test_filters_phrases_and_sorting_go_by_the_prices_that_she_sees(milan, swiss, coat):
    scarf, untaxed = milan.piece(122), milan.piece(550, taxable=False)
    milan.fix(scarf, swiss, "600")
    home, abroad = Agent(), visitor("CH")
    for _ in range(2):
        assert listed(home, "sort_products", sortBy="price_asc") == [
            *((scarf, "122.00"), (untaxed, "550.00"), (coat, "610.00"))
        ]
        assert listed(abroad, "sort_products", sortBy="price_asc") == [
            *((coat, "470.00"), (untaxed, "517.00"), (scarf, "600.00"))
        ]
        assert listed(abroad, "filter_products", maxPrice=470) == [(coat, "470.00")]
        assert listed(home, "filter_products", maxPrice=470) == [(scarf, "122.00")]
        assert listed(abroad, "search_products", query="piece under CHF 500") == [(coat, "470.00")]
        assert listed(home, "search_products", query="piece under 500") == [(scarf, "122.00")]
    assert "Up to CHF 470.00" in words(abroad.client.get("/products/?maxPrice=470"))


def test_a_new_rate_shows_at_once_without_reading_a_product(milan, swiss, coat, monkeypatch):
    abroad = visitor("CH")
    assert "CHF 470.00" in words(abroad.client.get("/products/?sortBy=price_asc&maxPrice=480"))
    milan.set_rate(swiss, "1.0")
    monkeypatch.setattr("catalog.shelf.loading.read", None)
    assert "CHF 500.00" in words(abroad.client.get(f"/products/{coat}/"))
    assert listed(abroad, "filter_products", maxPrice=480) == []
    assert listed(abroad, "filter_products", minPrice=500) == [(coat, "500.00")]


def test_a_market_that_is_off_leaves_its_countries_the_net_price_in_euros(milan, swiss, coat):
    milan.fix(coat, swiss, "555")
    swiss.active = False
    swiss.save()
    assert price(visitor("CH"), coat) == bag(visitor("CH"), coat)["subtotal"] == "500.00"
    milan.change(export_prices="same")
    assert price(visitor("CH"), coat) == bag(visitor("CH"), coat)["subtotal"] == "610.00"


def test_a_campaign_cuts_fixed_prices_too(db, settings):
    settings.DEMO, shop = False, Milan()
    shop.change(country="US", prices_include_tax=False)  # where no law limits the "was" price
    swiss = shop.market("Switzerland", ["CH"], "CHF", "0.94")
    converted, fixed, at_home_only = shop.piece(500), shop.piece(200), shop.piece(100)
    shop.fix(fixed, swiss, "249.50")
    shop.fix(at_home_only, swiss, "80")
    for row in Variant.objects.filter(product__slug=at_home_only):
        row.compare_at = 150_00
        row.save()
    now = timezone.now()
    sale = Campaign.objects.create(name="Sale", starts=now, ends=now + timedelta(days=1))
    for slug, cut in ((converted, 450_00), (fixed, 140_00)):
        for size in "SM":
            sale.prices.create(variant=variant(slug, size), price=cut)
    abroad = visitor("CH")
    assert price(abroad, converted) == ("423.00", "470.00")
    assert price(abroad, fixed) == ("175.00", "249.50")
    assert listed(abroad, "get_current_promotions") == [(fixed, "175.00"), (converted, "423.00")]
    assert listed(Agent(), "get_current_promotions")[0] == (at_home_only, "100.00")
    assert bag(abroad, fixed)["subtotal"] == "175.00"


def test_many_countries_take_no_more_room_than_one(swiss, coat, monkeypatch):
    live = shelf.current()
    monkeypatch.setattr(live, "_abroad", shelf_module.LRUCache(2))
    Agent().client.get("/products/")
    remembered = len(live.piece(coat).memo)
    for country in ("CH", "LI", "DE", "FR", "US"):
        Agent().client.get("/products/", {"country": country})
    assert (len(live.piece(coat).memo), len(live._abroad)) == (remembered, 2)


def test_the_demo_keeps_its_dollars_and_sells_in_francs_too(agent):
    assert (price(agent, BLOUSE), price(visitor("CH"), BLOUSE)) == ("185.00", "163.00")


PRICES = st.integers(1, 40).map(lambda n: n * 7_35)
EDITS = st.tuples(st.integers(0, 7), PRICES, st.none() | PRICES, st.booleans())


@settings(
    max_examples=6,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(EDITS, min_size=3, max_size=6), PRICES)
def test_the_index_agrees_with_the_pieces_after_any_edits(milan, swiss, edits, limit):
    with transaction.atomic():
        for n in range(4):
            milan.piece(50 + 40 * n, taxable=n > 0)
        variants = list(Variant.objects.order_by("pk"))
        for pick, regular, fixed, sold_out in edits:
            row = variants[pick]
            row.price, row.compare_at, row.tracked = regular, 200_00, sold_out
            row.market_prices = fixed_prices.put(None, swiss.pk, fixed, None)
            row.save()
            for country in ("IT", "CH", "US"):
                with visit(), markets.using(markets.for_country(country)):
                    _check_index(limit)
        transaction.set_rollback(True)


def _check_index(limit):
    pieces = find(Query(sort_by="price_asc"), limit=9).pieces
    shown = [(not piece.in_stock, piece.cheapest.price) for piece in pieces]
    assert len(pieces) == 4 and shown == sorted(shown)
    cheap = {piece.id for piece in pieces if any(item.price <= limit for item in piece.items)}
    assert {piece.id for piece in find(Query(max_price=limit), limit=9).pieces} == cheap
    reduced = {piece.id for piece in pieces if piece.percent_off}
    assert {piece.id for piece in find(Query(reduced=True), limit=9).pieces} == reduced
