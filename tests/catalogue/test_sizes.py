import pytest

from catalog import normalize
from catalog.models import Category
from catalog.vocabulary import colors

MORE = """slip,Slip,,,Dresses,,true,Size,Medium/Large,,,,shopify,1,deny,120,,
shift,Shift,,,Dresses,,true,Size,44,,,,shopify,1,deny,150,,
trouser,Dress Trouser,,,Trousers,,true,Size,M,,,,shopify,1,deny,500,,
"""


@pytest.fixture
def search(load, sample, shopper):
    load(sample + MORE)
    return lambda query: [
        p["productId"] for p in shopper.call("search_products", query=query)["products"]
    ]


@pytest.mark.parametrize(
    ("label", "spellings"),
    [
        ("XL", ["X-Large", "X Large", "XLarge", "extra large", "xl"]),
        ("XXL", ["2XL", "XX-Large", "2X Large"]),
        ("M", ["Medium", "Meduim", "size m"]),
        ("One size", ["O/S", "ONE SIZE", "os"]),
        ("IT 41.5", ["Italian 41 1/2", "41,5 IT", "it41½"]),
        ("34B", ["34B"]),
    ],
)
def test_spellings_of_a_size_merge(label, spellings):
    assert set(map(normalize.size_label, spellings)) == {label}


def test_colours_fall_into_families():
    names = ["Slate Blue", "Black/White", "Navy Stripe", "Leopard", "Burgandy", "Fathom"]
    assert list(map(colors.family, names)) == [
        "Blue",
        "Black",
        "Blue",
        "Multicolour",
        "Red",
        "",
    ]


def test_a_size_is_found_however_it_is_asked_for(search):
    assert search("A dress in M under $300") == ["wrap-dress", "slip"]
    assert search("medium dress") == ["wrap-dress", "slip"]
    assert search("men's shoes 44") == ["derby"]
    assert search("dress in Italian 44") == ["column-dress", "wrap-dress", "slip"]


def test_a_charts_equivalents_hold_for_its_own_pieces_only(search, edit, shopper, client):
    dresses = Category.objects.get(name="Dresses").pk
    row = {"rows__0__size": "M", "rows__0__equivalents": "US 8, IT 44", "rows__0__bust": "36-37"}
    edit("/admin/catalog/sizechart/add/", name="Dresses", code="dresses", category=dresses, **row)
    assert search("in M under $450") == ["wrap-dress", "column-dress", "slip", "shift"]
    assert shopper.call("filter_apparel", size="us 8", category="Dresses")["total"] == 4
    assert "Column Dress" in client.get("/products/?size=M").text
    added = shopper.call("add_to_cart", productId="column-dress", size="M")
    assert added["cart"]["lines"][0]["size"] == "IT 44"
    advice = shopper.call("get_apparel_size_guide", productId="column-dress", bust=36)
    assert (advice["recommendedSize"], advice["inStock"]) == ("M", True)
    assert "recommendedSize" not in shopper.call(
        "get_apparel_size_guide", productId="derby", bust=36
    )


def test_a_files_own_word_for_a_category_is_understood(load, shopper):
    load()
    assert shopper.call("filter_apparel", category="women's dresses")["total"] == 2
    assert shopper.call("filter_apparel", category="women's shoes")["error"] == "INVALID_INPUT"
