import pytest
from django.core.management import CommandError

from catalog.models import Product, Variant
from catalog.services import stock

KEY = "Handle,Title,Option1 Name,Option1 Value,Option2 Name,Option2 Value,SKU,HS Code,COO"
SMALL, MEDIUM = (f"linen-shirt,Other,Size,{size},,,,620520,PT" for size in ("Small", "M"))
STATES = (
    "Location,Bin name,Incoming (not editable),Unavailable (not editable),"
    "Committed (not editable),Available (not editable),On hand (current),On hand (new)"
)


@pytest.fixture
def shirts(load, file):
    return load(file("no_stock_column.csv"))


def counts():
    return dict(Variant.objects.values_list("size", "stock"))


def test_a_file_without_counts_says_first_which_file_has_them(shirts):
    assert shirts.startswith("This file has no stock counts")
    assert "inventory CSV" in shirts.splitlines()[0]
    barcodes = Variant.objects.values_list("barcode", flat=True)
    assert list(barcodes) == ["0012345678905", "0012345678912"]


def test_what_is_available_in_every_location_is_added_up(shirts, load, file, shopper):
    said = load(file("inventory.csv"), "--update-stock")
    assert counts() == {"S": 5, "M": 7}
    assert "Columns that were not read: Incoming." in said
    assert shopper.call("add_to_cart", productId="linen-shirt", size="S", quantity=5)["success"]
    assert "Nothing was changed" in load(file("inventory.csv"), "--update-stock")
    assert not list(stock.discrepancies())


def test_without_the_flag_the_report_says_why_nothing_changed(shirts, load, file):
    assert "changes nothing without “Update stock”" in load(file("inventory.csv")).splitlines()[0]
    assert counts() == {"S": 0, "M": 0}


@pytest.mark.parametrize(
    "content",
    [
        f"{KEY},Boutique,Stock\n{SMALL},3,2\n{MEDIUM},7,Not stocked\n",
        f"{KEY},1 Example Street,Barcode,Remarks\n{SMALL},５,123,seen\n{MEDIUM},7,456,\n",
        f"{KEY},{STATES}\n{SMALL},A,,9,1,1,5,7,\n{MEDIUM},A,,0,1,2,1,4,10\n",
        f"{KEY},Location,On hand\n{SMALL},A,6\n{SMALL},B,-1\n{MEDIUM},A,7\n{MEDIUM},A,7\n",
        "Handle,SKU,Location,Available\nlinen-shirt,LS-M,A,7\nlinen-shirt,LS-S,A,5\n",
    ],
    ids=["a column a location", "one location", "recounted", "on hand alone", "by SKU"],
)
def test_each_layout_changes_the_counts_and_nothing_else(shirts, load, run, content):
    Product.objects.update(hs_code="620520", made_in="PT")  # as the files have them
    before = run("export_products")
    load(content, "--update-stock")
    assert counts() == {"S": 5, "M": 7}
    counted = before.replace("shopify,0,", "shopify,5,", 1).replace("shopify,0,", "shopify,7,")
    assert run("export_products") == counted


def test_what_the_shop_lacks_is_listed_and_never_added(shirts, load):
    rows = f"{MEDIUM},7\n{SMALL},\n{SMALL.replace('Small', 'L')},1\ncoat,Coat,Size,M,,,,,,2\n"
    said = load(f"{KEY},Boutique\n{rows}", "--update-stock")
    assert counts() == {"S": 0, "M": 7}
    assert "Stock is the sum of these locations: Boutique." in said
    assert "Row 4: linen-shirt has no such variant" in said
    assert "Row 5, Handle: The shop has no coat" in said


def test_a_bad_count_changes_nothing(shirts, load):
    with pytest.raises(CommandError, match="Row 3, Boutique: “few” is not a number"):
        load(f"{KEY},Boutique\n{SMALL},3\n{MEDIUM},few\n", "--update-stock")
    with pytest.raises(CommandError, match="Row 2 has another count"):
        load(f"{KEY},Location,Available\n{SMALL},A,3\n{SMALL},A,4\n", "--update-stock")
    assert counts() == {"S": 0, "M": 0}
