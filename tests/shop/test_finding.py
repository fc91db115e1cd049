import random
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agentia.demo.padding import pad
from catalog import changes, shelf
from catalog.models import Campaign, CampaignPrice, Product, Synonym, Variant
from tests.helpers import BLOUSE


def every(agent, tool, **arguments):
    found, page = [], {"nextOffset": 0}
    while "nextOffset" in page:
        page = agent.call(tool, **arguments, offset=page["nextOffset"])
        found += page["products"]
    assert len(found) == page["total"]
    return found


def slugs(found):
    return {piece["productId"] for piece in found}


def having(**terms):
    return set(Variant.objects.filter(**terms).values_list("product__slug", flat=True))


MEANINGS = {
    "silk red blouse": {"color": "Red", "product__name__contains": "Blouse"},
    "blouses": {"product__name__contains": "Blouse"},
    "blou": {"product__name__contains": "Blouse"},
    "cashmire": {"product__fabric__icontains": "cashmere"},
    "tee": {"product__category__name": "T-Shirts"},
    "T shirts in black": {"product__category__name": "T-Shirts", "color": "Black"},
    "men's jeans under $200": {
        "product__category__name": "Jeans",
        "product__gender": "Men",
        "price__lte": 20000,
    },
    "red silk top under $150": {
        "color": "Red",
        "product__fabric__icontains": "silk",
        "price__lte": 15000,
    },
    "blue jeans": {"color": "Indigo"},
    "a green vest in medium between 100 and 300 dollars": {
        "color": "Green",
        "product__name__contains": "Vest",
        "size": "M",
        "stock__gt": 0,
    },
}


def test_search_finds_what_was_meant(agent):
    for text, terms in MEANINGS.items():
        assert slugs(every(agent, "search_products", query=text)) == having(**terms) != set(), text


def test_a_search_for_what_is_not_sold_says_what_is(agent):
    result = agent.call("search_products", query="skirt")
    assert result["total"] == 0 and "Tops" in result["nearest"]["categories"]
    Synonym.objects.create(words="skirt, jeans")
    assert agent.call("search_products", query="skirts")["total"] == 8


def test_a_colour_that_a_department_lacks(agent):
    result = agent.call("filter_apparel", gender="men", color="RED")
    assert result["error"] == "COLOR_NOT_AVAILABLE_FOR_DEPARTMENT" and "Black" in result["message"]
    assert agent.call("filter_apparel", color="Tartan")["error"] == "INVALID_INPUT"


def test_filters_hold_for_one_variant_together(agent):
    dice = random.Random(1)
    for variant in dice.sample(list(Variant.objects.all()), 80):
        variant.price, variant.color_family = (
            dice.randrange(40, 240) * 100,
            dice.choice(["Red", "Blue"]),
        )
        variant.save()
    for _ in range(25):
        color, size, most = (
            dice.choice(["Red", "Blue"]),
            dice.choice("SML"),
            dice.randrange(60, 240),
        )
        found = every(
            agent, "filter_apparel", gender="Women", color=color, size=size, maxPrice=most
        )
        terms = {"color_family": color, "size": size, "price__lte": most * 100, "stock__gt": 0}
        assert slugs(found) == having(product__gender="Women", **terms)


@pytest.mark.parametrize(
    "order", ["price_asc", "price_desc", "rating", "popularity", "newest", "discount"]
)
def test_pages_of_a_sort_neither_repeat_nor_skip(agent, order):
    pad(90)
    found = every(agent, "sort_products", sortBy=order)
    assert len(slugs(found)) == len(found) == 90
    if order.startswith("price"):
        prices = [float(piece["price"]) for piece in found]
        assert prices == sorted(prices, reverse=order == "price_desc")


def test_a_change_shows_on_the_next_request(agent, variant):
    pages = [
        f"/products/{BLOUSE}/",
        "/products/?q=garnet",
        f"/compare/?ids={BLOUSE},ecru-wide-leg-jeans",
    ]
    assert all("$185.00" in agent.client.get(url).text for url in pages)
    for size in ("XS", "S", "M", "L", "XL"):
        variant(BLOUSE, size, price=17100)
    assert all("$171.00" in agent.client.get(url).text for url in pages)
    variant(BLOUSE, "M", left=0)
    assert BLOUSE not in slugs(every(agent, "filter_apparel", color="Red", size="M"))
    product = Product.objects.get(slug=BLOUSE)
    product.name, product.slug = "Quince Blouse", "quince"
    product.save()
    assert slugs(every(agent, "search_products", query="quince")) == {"quince"}
    assert agent.client.get(pages[0]).status_code == 404


def test_a_change_that_is_rolled_back_never_sticks(agent, variant):
    with transaction.atomic():
        variant(BLOUSE, "M", price=100)
        assert shelf.current().piece(BLOUSE).cheapest.price == 100
        transaction.set_rollback(True)
    assert agent.call("get_product_details", productId=BLOUSE)["product"]["price"] == "185.00"


def test_a_campaign_starts_and_ends_by_the_clock(agent, variant, monkeypatch):
    now = timezone.now()
    campaign = Campaign.objects.create(
        name="Sale", starts=now + timedelta(1), ends=now + timedelta(2)
    )
    CampaignPrice.objects.create(campaign=campaign, variant=variant(BLOUSE, "M"), price=4000)
    for days, found in ((0, set()), (1, {BLOUSE}), (2, set())):
        monkeypatch.setattr(timezone, "now", lambda days=days: now + timedelta(days))
        assert slugs(every(agent, "filter_products", maxPrice=40)) == found


@pytest.mark.parametrize(
    ("arguments", "size", "why"),
    [
        ({"category": "womenstops", "bust": 34, "hips": 41}, "L", "largest"),
        ({"category": "WomensTops", "bust": 35.5}, "M", "between S and M"),
        ({"chest": 104, "unit": "cm"}, "M", "104 cm"),
        ({"category": "MensJeans", "waist": 35}, "36", "between 34 and 36"),
        ({"productId": BLOUSE, "bust": 50}, None, "nothing fits"),
        ({"productId": BLOUSE, "bust": 20}, None, "nothing fits"),
    ],
)
def test_size_advice(agent, arguments, size, why):
    result = agent.call("get_apparel_size_guide", **arguments)
    assert result.get("recommendedSize") == size and why in result["why"]


def test_comparison_puts_differences_first(agent):
    ids = sorted(slugs(every(agent, "filter_products", category="jeans")))
    rows = agent.call("compare_products", productIds=ids[:2])["attributes"]
    same = ["same" in row for row in rows]
    assert len(rows) == 8 and same == sorted(same) and any(same)
    assert agent.call("compare_products", productIds=ids)["attributes"][0]["name"] == "Price"
    assert agent.call("view_comparison_page", productIds=ids[:4])["view"] == "serial"


def test_recommendations_are_in_stock_and_say_why(agent):
    found = every(agent, "get_product_recommendations", productId=BLOUSE)
    assert found and BLOUSE not in slugs(found)
    assert all(piece["sizes"] and piece["reason"] for piece in found)


def test_policies_answer_questions(agent):
    for question, answer in (
        ("can I send it back?", "30 days"),
        ("washing cashmere", "dry flat"),
        ("where is your store?", "12 Example Street"),
        ("what are your opening hours?", "Opening hours: Monday to Saturday"),
        ("are you open on Saturday?", "Fittings, by appointment: Monday–Saturday 10:00–18:00."),
        ("where do you ship?", "every country"),
        ("where are you?", "12 Example Street"),
    ):
        assert answer in agent.call("search_policies", query=question)["passages"][0]["text"]


def test_an_errand_takes_three_calls(agent):
    wanted = {"color": ["Red", "Green"], "material": "silk", "size": "M", "exclude": "bow"}
    found = agent.call("search_products", query="blouse", sortBy="price_asc", **wanted)["products"]
    assert found[0]["brand"] and not any("Bow" in piece["name"] for piece in found)
    slug = found[0]["productId"]
    piece = agent.call("get_product_details", productId=slug)["product"]
    assert piece["url"] == f"http://testserver/products/{slug}/"
    assert piece["image"].startswith("http://testserver/media/")
    assert agent.call("add_to_cart", productId=slug, size="M")["success"]


def test_pieces_that_are_not_at_hand_are_read_together(agent, monkeypatch):
    monkeypatch.setattr("catalog.shelf.shelf.MIN_CACHED_PRODUCTS", 8)
    monkeypatch.setattr("catalog.shelf.shelf.ALLOWANCE", 0)
    ids = list(Product.objects.order_by("pk").values_list("slug", flat=True))
    counts = []
    for wanted in (ids[20:28], *(ids[n : n + 2] for n in range(20, 28, 2))):
        agent.call("compare_products", productIds=ids[30:38])  # pushes the others out
        with CaptureQueriesContext(connection) as queries:
            assert agent.call("compare_products", productIds=wanted)["success"]
        counts.append(len(queries))
    # A reduced piece brings the history of its prices, so eight cost what the dearest pair does.
    assert 2 < max(counts[1:]) == counts[0]


def test_an_exact_name_does_for_a_product_id(agent):
    Product.objects.filter(slug=BLOUSE).update(slug="no-7")
    changes.touch(Product.objects.filter(slug="no-7").values_list("pk", flat=True))
    name = "garnet silk bow BLOUSE"
    assert agent.call("get_product_details", productId=name)["product"]["productId"] == "no-7"
    assert agent.call("add_to_cart", productId=name, size="M")["cart"]["lines"][0]["quantity"] == 1
    assert agent.call("remove_from_cart", productId=name)["cart"]["lines"] == []


@pytest.mark.parametrize("name", ["Garnet Blouse", "Blouse Bow Silk Garnet", "the", "Twin Vest"])
def test_part_of_a_name_or_a_name_that_two_pieces_share_is_no_product_id(agent, name):
    for twin in Product.objects.exclude(slug=BLOUSE)[:2]:
        twin.name = "Twin Vest"
        twin.save()
    assert agent.call("add_to_cart", productId=name, size="M")["error"] == "PRODUCT_NOT_FOUND"


def test_a_change_to_some_or_all_of_the_catalogue_shows_at_once(agent, monkeypatch):
    ids = list(Product.objects.values_list("pk", flat=True))
    agent.call("filter_apparel")
    monkeypatch.setattr("catalog.shelf.shelf.BATCH", 5)
    for changed, price in ((ids[:20], 100), (ids, 200)):
        with changes.changing():
            Variant.objects.filter(product__in=changed).update(price=price)
            changes.touch(changed)
        assert agent.call("filter_apparel", maxPrice=price / 100)["total"] == len(changed)
