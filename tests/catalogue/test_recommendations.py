import pytest

from catalog.models import Variant
from catalog.vocabulary import colors
from catalog.vocabulary.entries import load as entries
from catalog.vocabulary.entries import read
from tests.catalogue.boutique import piece, product_file

JACKETS, TOPS = "Women's Jackets", "Women's Tops"


@pytest.fixture
def suggest(load, shopper):
    load(
        product_file(
            piece("Blazer", JACKETS, color="Navy", price=400, text="100% Wool"),
            piece("Blazer in Red", JACKETS, color="Red", price=400),
            piece("Dear Blazer", JACKETS, color="Navy", price=450, text="100% Wool"),
            piece("Cheap Blazer", JACKETS, "S", color="Black", price=250, brand="Other"),
            piece("Sold Blazer", JACKETS, "M!", color="Navy"),
            piece("His Blazer", "Men's Jackets", color="Navy"),
            piece("Bomber", JACKETS, color="Green", price=300, brand="Other"),
            piece("Sweatshirt", TOPS, color="White"),
            piece("Linen Shirt", TOPS, color="White", text="100% Linen"),
            piece("Orange Blouse", TOPS, color="Orange", price=90),
            piece("White Blouse", TOPS, color="White", brand="Other"),
            piece("Trousers", "Women's Trousers", "IT 44", color="Grey"),
            piece("Loafers", "Women's Shoes", "38", color="Brown"),
            piece("Sandals", "Women's Shoes", "38", color="Brown"),
        )
    )

    def suggest(**arguments):
        result = shopper.call("get_product_recommendations", productId="blazer", **arguments)
        return {row["productId"]: row["reason"] for row in result["products"]}

    return suggest


def test_similar_pieces_are_of_its_kind_in_stock_and_within_budget_and_size(suggest):
    assert suggest(kind="similar") == {
        "dear-blazer": "Blazer · Also in wool · Also in blue",
        "cheap-blazer": "Blazer · $150.00 less",
        "bomber": "Bomber jacket · $100.00 less",
    }
    assert list(suggest(kind="similar", maxPrice=399)) == ["cheap-blazer", "bomber"]
    assert list(suggest(kind="similar", maxPrice=399, size="M")) == ["bomber"]


def test_what_goes_with_a_piece_suits_its_formality_season_and_colour(suggest):
    found = suggest(kind="goes_with")
    assert list(found) == ["white-blouse", "trousers", "loafers", "orange-blouse"]
    assert found["trousers"] == "Trousers to wear with it · Same label"
    assert list(suggest(kind="goes_with", maxPrice=100)) == ["orange-blouse"]
    assert list(suggest(category="Shoes")) == ["loafers"]


def test_a_straw_hat_goes_with_summer_clothes(suggest, load, shopper):
    load(product_file(piece("Hat", "Women's Hats", text="100% Straw")))
    rows = shopper.call("get_product_recommendations", productId="hat", kind="goes_with")
    assert [row["productId"] for row in rows["products"]][:2] == ["linen-shirt", "sandals"]


def test_an_agent_is_told_each_ones_kind_and_why_there_are_none(suggest, shopper):
    def call(**arguments):
        return shopper.call("get_product_recommendations", **arguments)

    rows = call(productId="blazer", size="IT 44")["products"]
    assert [(row["kind"], row.get("approximateSize")) for row in rows[:3]] == [
        ("goes_with", "M"),
        ("similar", "M"),
        ("goes_with", None),
    ]
    assert "Nothing in stock fits" in call(productId="blazer", maxPrice=5)["message"]
    assert call(kind="similar")["error"] == "INVALID_INPUT"
    assert [row["productId"] for row in call(maxPrice=100)["products"]] == ["orange-blouse"]


def test_the_page_has_two_rows_that_follow_the_stock(suggest, client):
    def rows():
        page = client.get("/products/blazer/").text
        return page.split("Wear it with")[1].split("Similar pieces")

    outfit, similar = rows()
    assert "White Blouse" in outfit and "Dear Blazer" in similar
    variant = Variant.objects.get(product__slug="white-blouse")
    variant.stock = 0
    variant.save()
    assert "White Blouse" not in rows()[0]


def test_the_outfit_rules_name_real_kinds_materials_and_colours():
    rules = read("outfits")
    lists = [place for places in rules["partners"].values() for place in places]
    lists += [names for names in rules["formality"].values() if isinstance(names, str)]
    lists += [rules["never_worn"], *rules["partners"]]
    lists += [season["kinds"] for season in rules["seasons"].values()]
    assert set(" ".join(lists).split()) <= set(entries("kinds"))
    for season in rules["seasons"].values():
        assert set(season["materials"].split()) <= set(entries("materials"))
    assert set(" ".join(rules["colors"].values()).split()) <= set(colors.FAMILIES)
