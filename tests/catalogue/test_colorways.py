import pytest

from catalog.models import Product
from tests.catalogue.boutique import piece, product_file

SHIRTS = "Women's Shirts"


@pytest.fixture
def others(shopper):
    def others(slug):
        product = shopper.call("get_product_details", productId=slug)["product"]
        return {each["productId"]: each["color"] for each in product.get("otherColors", [])}

    return others


def test_colours_are_linked_by_name_tag_or_sku(load, others, client):
    load(
        product_file(
            piece("Ada Shirt in Navy", SHIRTS, color="Navy"),
            piece("Ada Shirt", SHIRTS, "M!", color="Fathom", price=220),
            piece("Ada Shirt - Ivory", SHIRTS),
            piece("Black Tote", "Bags"),
            piece("Red Tote", "Bags"),
            piece("Day Coat", "Coats", color="Grey", tags="YGroup_coat"),
            piece("Night Coat", "Coats", color="Black", tags="new, YGroup_coat"),
            piece("Wrap (Quince)", "Scarves", sku="WR2041-QU"),
            piece("Wrap (Zephyr)", "Scarves", sku="WR2041-ZE"),
        )
    )
    assert others("ada-shirt-in-navy") == {"ada-shirt": "Fathom", "ada-shirt-ivory": "Ivory"}
    assert others("black-tote") == {"red-tote": "Red"}
    assert others("day-coat") == {"night-coat": "Black"}
    assert others("wrap-quince") == {"wrap-zephyr": "Zephyr"}
    choices = client.get("/products/ada-shirt-in-navy/").text.split('id="choices"')[1]
    assert 'href="/products/ada-shirt-ivory/"' in choices.split("</form>")[0]


def test_pieces_that_only_share_a_name_are_not_linked(load, others):
    load(
        product_file(
            piece("Ada Shirt", SHIRTS, color="Navy", text="100% Cotton", handle="ada"),
            piece("Ada Shirt", SHIRTS, color="Red", brand="Other", handle="other-brand"),
            piece("Ada Shirt", "Men's Shirts", color="Pink", handle="for-men"),
            piece("Ada Shirt", SHIRTS, color="Green", price=600, handle="dearer"),
            piece("Ada Shirt", SHIRTS, color="Grey", price=240, text="100% Silk", handle="silk"),
            piece("Ada Shirt in Linen", SHIRTS, color="White"),
            piece("Ada Shirt Dress", "Women's Dresses", color="Black"),
            piece("Candle in Amber", "Candles"),
            piece("Candle in Rose", "Candles"),
        )
    )
    assert others("ada") == others("candle-in-amber") == {}


def test_staff_link_and_unlink_colours_and_an_import_keeps_that(load, others, owner):
    file = product_file(
        piece("Ada in Navy", SHIRTS, color="Navy"),
        piece("Ada in Red", SHIRTS, color="Red"),
        piece("Ada in Pink", SHIRTS, color="Pink"),
        piece("Summer Ada", SHIRTS, color="Sand"),
    )
    load(file)

    def act(action, *slugs):
        ids = list(Product.objects.filter(slug__in=slugs).values_list("pk", flat=True))
        owner.post("/admin/catalog/product/", {"action": action, "_selected_action": ids})
        return ids

    act("unlink_colors", "ada-in-pink")
    assert others("ada-in-navy") == {"ada-in-red": "Red"}
    ids = act("link_colors", "ada-in-navy", "summer-ada")
    load(file)
    assert others("ada-in-red") == {"ada-in-navy": "Navy", "summer-ada": "Sand"}
    assert others("ada-in-pink") == {}
    assert ">Red</a>" in owner.get(f"/admin/catalog/product/{ids[0]}/change/").text
