"""Search, lookup and one product's details."""

from django.test import Client

from catalog.models import Product
from catalog.services import stock
from tests.helpers import BLOUSE
from tests.ucp.platform import Platform, said, variant


def ids(things):
    return [thing["id"] for thing in things]


def test_a_search_finds_what_the_tool_finds_and_pages_without_a_gap(agent, profiles):
    platform, words = Platform(), "red silk blouse under $200"
    expected = [p["productId"] for p in agent.call("search_products", query=words)["products"]]
    found, paging = [], {"limit": 2}
    while paging.get("cursor", "start"):
        reply = platform.call("search_catalog", query=words, pagination=paging)
        found += reply["products"]
        paging["cursor"] = reply["pagination"].get("cursor", "")
    assert len(expected) > 2 and ids(found)[: len(expected)] == expected
    assert len(set(ids(found))) == len(found) == reply["pagination"]["total_count"]

    filters = {"categories": ["top", "Hats"], "sizes": ["m"], "price": {"min": 18500, "max": 18500}}
    reply = platform.call("search_catalog", filters=filters)
    blouse = next(product for product in reply["products"] if product["id"] == BLOUSE)
    first = blouse["variants"][0]
    assert {p["variants"][0]["price"]["amount"] for p in reply["products"]} == {18500}
    assert first["id"] == str(variant(BLOUSE).pk) and said(reply) == ["unknown_value"]
    assert Client().get(first["url"]).context["showing"].size == "M"
    assert blouse["media"][0]["url"].startswith("http://testserver/")
    assert platform.call("search_catalog", filters={"categories": ["Hats"]})["products"] == []
    assert platform.refused("search_catalog") == (400, "invalid_request")


def test_prices_and_filters_are_in_the_contexts_market_by_iso_units(either, coats, milan):
    milan.market("Switzerland", ["CH"], "CHF", "0,94")
    milan.market("Iraq", ["IQ"], "IQD", "1400")  # written with no decimals, and counted with three

    def prices(context, **price):
        asked = {"query": "coat", "context": context, "filters": {"price": price}}
        return [p["price_range"]["min"] for p in either.call("search_catalog", **asked)["products"]]

    francs = [{"amount": 47000, "currency": "CHF"}]
    assert prices({"address_country": "CHE"}) == prices({"currency": "CHF"}, max=47000) == francs
    assert prices({"address_country": "CH"}, max=46999) == []
    assert prices({"address_country": "CH", "currency": "EUR"}, max=50000) == francs
    assert prices({"address_country": "CH", "currency": "EUR"}, max=49000) == []
    assert prices({"address_country": "CH", "currency": "XTS"}, max=1) == francs
    dinars = [{"amount": 700_000_000, "currency": "IQD"}]
    assert prices({"address_country": "IQ"}, min=700_000_000) == dinars
    assert prices({"address_country": "Atlantis"}) == [{"amount": 61000, "currency": "EUR"}]


def test_a_lookup_says_which_id_gave_which_variant(either, coats, milan):
    black, camel = str(coats["Black", "L"].pk), str(coats["Camel", "M"].pk)
    hidden = Product.objects.get(slug=milan.piece(10))
    asked = [
        "wool-coat",
        black,
        "WC-Camel-M",
        camel,
        black,
        str(hidden.variants.first().pk),
        "9" * 30,
    ]
    hidden.delete()
    reply = either.call("lookup_catalog", ids=asked)
    [product] = reply["products"]
    featured, *exact = product["variants"]
    assert featured["inputs"] == [{"id": "wool-coat", "match": "featured"}]
    assert featured["availability"] == {"available": True, "status": "in_stock"}
    assert [(v["id"], ids(v["inputs"])) for v in exact] == [
        (black, [black]),
        (camel, ["WC-Camel-M", camel]),
    ]
    assert [message["content"] for message in reply["messages"]] == asked[-2:]
    assert either.call("lookup_catalog", ids=asked, filters={"price": {"max": 5}})["products"] == []
    assert either.refused("lookup_catalog", ids=list(map(str, range(51))))[1] == "request_too_large"


def test_a_slug_of_digits_is_not_taken_for_a_variant(platform, coat, milan):
    product = Product.objects.get(slug=milan.piece(10))
    product.slug = str(coat.pk)
    product.save()
    [found] = platform.call("search_catalog", filters={"price": {"max": 1000}})["products"]
    assert platform.call("get_product", id=found["id"])["product"]["handle"] == product.slug
    assert platform.call("get_product", id=product.slug)["product"]["handle"] == "wool-coat"


def test_options_narrow_the_variants_and_say_what_is_left(either, coats):
    def get(product_id="wool-coat", preferences=(), **selected):
        chosen = [{"name": name, "label": label} for name, label in selected.items()]
        asked = {"id": product_id, "selected": chosen, "preferences": preferences}
        product = either.call("get_product", **asked)["product"]
        return {each["name"]: each["label"] for each in product["selected"]}, product

    assert len(get()[1]["variants"]) == 5 and get()[1]["description"] == {"plain": "Warm."}
    selected, product = get(color="camel")
    assert (selected, len(product["variants"])) == ({"Color": "Camel"}, 2)
    assert [(v["label"], v["exists"], v["available"]) for v in product["options"][1]["values"]] == [
        ("S", True, True),
        ("M", True, False),
        ("L", False, False),
    ]
    assert get(Color="Camel", Size="L")[0] == {"Color": "Camel"}
    assert get(Color="Camel", Size="L", preferences=["Size", "Color"])[0] == {"Size": "L"}
    selected, product = get(wanted := str(coats["Camel", "M"].pk), Color="Black")
    assert (selected, ids(product["variants"])) == ({"Color": "Camel", "Size": "M"}, [wanted])
    assert said(either.call("get_product", id="nothing")) == ["not_found"]


def test_a_repeated_search_follows_price_stock_and_market(milan, platform, coat):
    def found(**context):
        [product] = platform.call("search_catalog", query="coat", context=context)["products"]
        [own] = [each for each in product["variants"] if each["id"] == str(coat.pk)]
        return *own["price"].values(), own["availability"]["available"]

    milan.market("Japan", ["JP"], "JPY", "100")
    assert found() == (61000, "EUR", True)
    assert found(address_country="JP")[1:] == ("JPY", True)
    coat.refresh_from_db()
    coat.price = 70000
    coat.save()
    stock.count(coat.pk, stock=0)
    assert found() == (70000, "EUR", False)
    assert found(address_country="JP")[1:] == ("JPY", False)
