import pytest

from catalog import changes
from catalog.models import Brand, Category, Product, Variant
from tests.helpers import BLOUSE
from tests.storefront.reading import cards, developer_words, link, words

pytestmark = pytest.mark.usefixtures("demo")


def test_pages_of_a_sort_hold_every_piece_once(client):
    first = client.get("/products/?sortBy=price_asc")
    second = client.get(link(first, "Next"))
    third = client.get(link(second, "Next"))
    assert [len(cards(page)) for page in (first, second, third)] == [24, 24, 14]
    assert len({*cards(first), *cards(second), *cards(third)}) == 62


def test_a_facets_count_is_what_its_link_gives(client):
    women = client.get("/products/?gender=Women")
    red = client.get(link(women, "Red 10"))
    assert len(cards(red)) == 10
    assert link(red, "Remove Red") == "/products/?gender=Women"
    assert link(red, "Green 9") == "/products/?gender=Women&color=Red&color=Green"
    either = client.get(link(red, "Green 9"))
    assert len(cards(either)) == 19
    assert link(either, "Red 10") == link(either, "Remove Red") == link(women, "Green 9")


def test_a_phrase_becomes_filters_that_can_be_removed(client):
    page = client.get("/products/", {"q": "red silk under $190"})
    assert BLOUSE in cards(page)
    assert link(page, "Remove Up to $190.00") == "/products/?q=red+silk"
    assert link(page, "Remove Red") == "/products/?q=silk+under+%24190"
    assert 'value="red silk under $190"' in page.text.partition("<main")[0]
    assert 'data-phrase=""' in client.get("/products/").text


def test_a_filters_links_take_over_from_the_phrase(client):
    page = client.get("/products/", {"q": "jeans for women"})
    assert link(page, "Men 5") == "/products/?q=jeans&gender=Men"
    assert link(page, "Women 3") == "/products/?q=jeans"


def test_what_was_left_out_is_said(client, agent):
    page = client.get("/products/", {"q": "yellow jeans"})
    assert len(cards(page)) == 8 and "leaving out: Yellow" in words(page)
    assert "Remove Yellow" not in words(page)
    assert agent.call("search_products", query="yellow jeans")["relaxed"] == ["Yellow"]
    assert "relaxed" not in agent.call("search_products", query="jeans")


def test_an_empty_listing_says_which_filter_to_drop(client):
    page = client.get("/products/?gender=Men&color=Red")
    assert "Nothing quite matches" in words(page)
    assert link(page, "Without Men: 10 pieces") == "/products/?color=Red"


@pytest.mark.parametrize(
    ("query", "explanation", "total"),
    [
        (
            "category=Hats&color=red",
            "Category: we left out “Hats”. No such value. Choose from: Jeans",
            10,
        ),
        ("color=Red&color=Wool", "Colour: we left out “Wool”", 10),
        ("maxPrice=cheap", "Highest price: we left out “cheap”. ", 62),
        ("minPrice=300&maxPrice=250", "The lowest price is above the highest.", 62),
        ("minRating=nan", "Rating: we left out “nan”", 62),
        ("minPrice=1e999", "Lowest price: we left out “1e999”", 62),
        ("q=%00", "Null characters", 62),
        ("q=" + "x" * 5000, "at most 200 characters", 62),
        ("page=99", "so this is page 3", 62),
        ("page=-1", "so this is page 1", 62),
        ("page=" + "9" * 5000, "so this is page 3", 62),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_value_is_explained_and_the_rest_still_holds(client, query, explanation, total):
    page = client.get(f"/products/?{query}")
    assert page.status_code == 200
    assert explanation in words(page)
    assert not developer_words(words(page))
    assert f"{total} pieces" in words(page)


def test_a_price_may_be_typed_with_a_comma(client):
    page = client.get("/products/?maxPrice=99,50&minRating=4,5")
    assert link(page, "Remove Up to $99.50") == "/products/?minRating=4.5"
    assert 'type="number"' not in page.text


def test_suggestions_follow_a_typo(client):
    found = client.get("/search/?q=cashmire", headers={"HX-Request": "true"})
    assert "Cashmere" in words(found)
    assert client.get("/search/?q=silk").url == "/products/?q=silk"


def test_many_labels_and_categories_are_all_offered(client):
    with changes.changing():
        brands = Brand.objects.bulk_create(Brand(name=f"House {n} & Co") for n in range(100))
        kinds = Category.objects.bulk_create(Category(name=f"Kind {n}") for n in range(60))
        products = Product.objects.bulk_create(
            Product(slug=f"p{n}", name=f"P{n}", brand=brand, category=kinds[n % 60], published=True)
            for n, brand in enumerate(brands)
        )
        Variant.objects.bulk_create(Variant(product=p, price=100, stock=1) for p in products)
        changes.touch([product.pk for product in products])
    page = client.get("/products/")
    assert "House 99" not in page.text
    everything = client.get(link(page, "See all 106"))
    assert cards(client.get(link(everything, "House 99 & Co 1"))) == ["p99"]
    for typed, headers in (("house99", {}), ("Huose 99 & co", {"HX-Target": "options-brand"})):
        found = client.get("/filters/brand/", {"find": typed, "inStockOnly": "on"}, headers=headers)
        assert link(found, "House 99 & Co 1") == "/products/?brand=House+99+%26+Co&inStockOnly=on"
        assert ("<html" in found.text) == (not headers)
    assert cards(client.get(link(page, "Kind 59 1"))) == ["p59"]
