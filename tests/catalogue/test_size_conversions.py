import re
from html import unescape

import pytest

from catalog.models import Brand, Product
from catalog.vocabulary import conversions
from catalog.vocabulary.entries import load as entries
from tests.catalogue.boutique import piece, product_file


@pytest.fixture
def sized(load, shopper):
    """Returns what a size finds: each piece, with its own size where that is only approximate."""
    load(
        product_file(
            piece("Roma Dress", "Women's Dresses", "40, 42", brand="Roma"),
            piece("Roma Skirt", "Women's Skirts", "Italian 42!, Italian 44", brand="Roma"),
            piece("Lyon Dress", "Women's Dresses", "38, 42", brand="Lyon", text="French sizing."),
            piece("Plain Dress", "Women's Dresses", "S, M", brand="Plain"),
            piece("Own Dress", "Women's Dresses", "1, 2, 3", brand="Own"),
            piece("Jacket", "Men's Jackets", "42, 48, 50", brand="Roma"),
            piece("Derby", "Men's Shoes", "42, 43", brand="Cobbler"),
            piece("Pump", "Women's Shoes", "38", brand="Cobbler"),
            piece("Jeans", "Men's Jeans", "30, 32", brand="Plain"),
            piece("Trousers", "Men's Trousers", "48", brand="Roma"),
        )
    )

    def sized(size):
        found = shopper.call("filter_apparel", size=size)["products"]
        return {row["productId"]: row.get("approximateSize") for row in found}

    return sized


def test_a_bare_number_means_what_its_piece_makes_it(sized, shopper):
    assert set(sized("42")) == {"roma-dress", "lyon-dress", "jacket", "derby"}
    assert sized("women:IT 42") == {"roma-dress": None, "lyon-dress": "38", "plain-dress": "S"}
    assert sized("women:FR 42") == {"lyon-dress": None}
    assert sized("UK 8") == {"roma-dress": "40", "derby": "42"}
    assert sized("women-shoes:US 8") == {"pump": "38"}
    assert sized("32 waist") == {"jeans": None, "trousers": "48"}
    assert sized("M") == {"plain-dress": None}
    assert sized("women:US 4") == {"roma-dress": "40"}
    assert shopper.call("filter_apparel", size="US 2")["error"] == "INVALID_INPUT"  # not Own's 2


def test_a_converted_size_is_named_and_never_chosen_for_her(sized, shopper, client):
    listing = client.get("/products/?size=women:IT 42").text
    assert listing.count("approximately your size") == 2
    [address] = re.findall(r'href="(/products/lyon-dress/[^"]*)"', listing)
    page = client.get(unescape(address)).text
    assert "IT 42 is about 38 in this piece. Size conversions are approximate." in page
    assert not re.search(r"data-size[^>]*checked", page)

    refused = shopper.call("add_to_cart", productId="lyon-dress", size="IT 42")
    assert refused["error"] == "INVALID_INPUT" and "about 38" in refused["message"]
    added = shopper.call("add_to_cart", productId="roma-dress", size="Italian 42")
    assert added["cart"]["lines"][0]["size"] == "42"


def test_a_brands_chart_and_staff_override_the_standard(sized, edit):
    brand = Brand.objects.get(name="Plain").pk
    row = {"rows__0__size": "M", "rows__0__equivalents": "IT 42"}
    edit("/admin/catalog/sizechart/add/", name="Plain", code="plain", brand=brand, **row)
    assert sized("women:IT 42")["plain-dress"] is None
    assert "plain-dress" not in sized("women:IT 44")
    assert sized("women:FR 38")["plain-dress"] == "M"

    edit(
        f"/admin/catalog/product/{Product.objects.get(slug='lyon-dress').pk}/change/",
        size_system="IT",
    )
    assert sized("women:IT 42")["lyon-dress"] is None


def test_the_filter_groups_sizes_and_each_count_is_what_its_link_finds(sized, client):
    page = client.get("/products/").text
    panel = page[page.index('class="size-groups"') :].split("</details>")[0]
    titles = re.findall(r'role="group" aria-label="([^"]+)"', panel)
    assert titles == [
        *("Women’s clothing", "Women’s shoes", "Men’s clothing"),
        *("Men’s trousers and jeans", "Men’s shoes"),
    ]
    assert "US 6 · S" in panel and "approximate" in panel
    options = re.findall(r'href="([^"]+)".*?<small>(\d+)', panel, re.DOTALL)
    assert len(options) > 12
    for address, count in options:
        assert client.get(unescape(address)).text.count('class="card"') == int(count), address


def test_a_piece_with_no_chart_has_its_sizes_converted_in_the_guide(sized, shopper, client):
    table = shopper.call("get_apparel_size_guide", productId="lyon-dress")["conversions"]
    first = dict(zip(table["columns"], table["rows"][0], strict=True))
    assert table["approximate"] and len(table["rows"]) == 2
    assert (first["This piece"], first["IT"], first["UK"]) == ("38", "42", "10")
    assert "size-guide/?productId=lyon-dress" in client.get("/products/lyon-dress/").text
    assert "Approximate conversions" in client.get("/size-guide/?productId=lyon-dress").text
    assert "in its own way" in client.get("/size-guide/?productId=own-dress").text
    assert "Men’s shoes" in client.get("/size-guide/").text


def test_the_tables_name_real_kinds_and_their_numbers_rise():
    for scale in conversions.scales().values():
        assert set(scale.kinds) <= set(entries("kinds"))
        for column in set(scale.columns) - {"letter"}:
            numbers = [float(s.value) for row in scale.sizes for s in row if s.system == column]
            assert numbers == sorted(numbers), (scale.key, column)
