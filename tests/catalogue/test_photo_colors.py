"""Photos belong to a colour, and whatever shows a piece follows the chosen one."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from cart.models import ShippingRate, ShippingZone
from catalog import pictures
from catalog.models import Collection, Photo, Product, Spelling
from catalog.services import collection_picks
from orders.models import Order, PaymentMethod
from tests.helpers import GUEST_ORDER, assert_accessible

AT = "https://pictures.example"
SHOP = f"""Handle,Title,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant Price,\
Variant Inventory Tracker,Image Src,Variant Image
slip,Slip Dress,Size,S,Colour,navy,400,,{AT}/red.jpg,{AT}/navy.jpg
slip,,,M,,navy,400,,{AT}/detail.jpg,{AT}/navy.jpg
slip,,,S,,Red,400,,{AT}/navy.jpg,{AT}/red.jpg
slip,,,S,,Green,400,,,
hat,Hat,Colour,Black,,,90,,,{AT}/hats.jpg
hat,,,White,,,90,,,{AT}/hats.jpg
"""
WOO = f"""ID,Type,SKU,Name,Regular price,Images,Parent,Attribute 1 name,Attribute 1 value(s)
1,variable,T,Tote,,{AT}/all.jpg,,Color,"Tan, Black"
2,variation,T1,Tote - Tan,90,{AT}/tan.jpg,id:1,Color,Tan
3,variation,T2,Tote - Black,90,{AT}/black.jpg,id:1,Color,Black
"""


def colors():
    return {photo.source_url[len(AT) + 1 : -4]: photo.color for photo in Photo.objects.all()}


def names(html):
    return re.findall(r'<img src="[^"]*/photos/(\w+)\.webp"', html)


def gallery(client, query=""):
    return names(client.get(f"/products/slip/{query}").text.partition('<dialog class="zoom')[0])


@pytest.fixture
def slip(load):
    load(SHOP, "--no-images")
    for photo in Photo.objects.all():
        photo.file = f"photos/{photo.source_url[len(AT) + 1 : -4]}.webp"
        photo.save()
    return Product.objects.get(slug="slip")


def test_imports_read_the_colours_and_an_export_carries_them(load, run):
    load(SHOP, "--no-images")
    load(WOO, "--no-images")
    wanted = {"red": "Red", "navy": "navy", "detail": "", "hats": ""}
    assert colors() == (wanted := wanted | {"all": "", "tan": "Tan", "black": "Black"})
    Photo.objects.filter(source_url__contains="detail").update(color="navy")
    assert "0 changed" in load(SHOP, "--no-images")  # which says nothing of that photo's colour
    exported = run("export_products")
    assert "0 changed" in load(exported, "--no-images")
    assert exported.count(f"{AT}/red.jpg") == 2  # as a picture, and as its variant's
    Product.objects.all().delete()
    load(exported, "--no-images")
    assert colors() == wanted | {"detail": "navy"}


def views(*names):
    """Return a file of one product. A name such as "a=Red" is that variant's picture."""
    rows = ["Handle,Title,Option1 Name,Option1 Value,Variant Price,Image Src,Variant Image"]
    for name, _, color in (name.partition("=") for name in names):
        url = f"{AT}/{name}.jpg"
        rows.append(f"top,Top,Color,{color},90,{url},{url}" if color else f"top,,,,,{url},")
    return "\n".join(rows)


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("a=Red b c d=Tan e", "Red Red Red Tan Tan"),
        ("a=Red b=Tan c d", "Red Tan - -"),
        ("a b=Red c d=Tan e", "- Red - Tan -"),
        ("front_red=Red back_tan=Tan back_red label", "Red Tan Red -"),
        ("s_81_1=Red s_81_2 s_79_1=Tan s_81_3 s_79_2 x", "Red Red Tan Red Tan -"),
        ("a=Red b", "Red -"),
    ],
)
def test_a_colours_other_views_are_found_by_name_or_order(load, given, wanted):
    load(views(*given.split()), "--no-images")
    assert [color or "-" for color in colors().values()] == wanted.split()


def test_importing_again_sorts_unsorted_photos_and_keeps_a_correction(load):
    load(file := views("a=Red", "b", "c=Tan", "d"), "--no-images")
    Photo.objects.update(color="")
    load(file, "--no-images")
    assert colors() == {"a": "Red", "b": "Red", "c": "Tan", "d": "Tan"}
    Photo.objects.filter(source_url__endswith="d.jpg").update(color="")
    assert "0 changed" in load(file, "--no-images") and colors()["d"] == ""


def test_checkout_and_the_order_show_the_colour_that_was_bought(slip, shopper):
    zone = ShippingZone.objects.create(name="Everywhere")
    ShippingRate.objects.create(zone=zone, name="Courier", price=900)
    PaymentMethod.objects.create(code="BANK_TRANSFER", instructions="Pay within a week.")
    for color in ("Navy", "Green"):
        shopper.call("add_to_cart", productId="slip", size="S", color=color)
    assert names(shopper.client.get("/checkout/").text) == ["navy", "detail"]
    shopper.confirm("create_order", **GUEST_ORDER, paymentMethod="BANK_TRANSFER")
    page = shopper.client.get(Order.objects.get().get_absolute_url())
    assert names(page.text) == ["navy", "detail"]


def test_pages_and_tools_follow_the_colour(slip, shopper):
    client = shopper.client
    assert gallery(client) == ["red", "detail"]  # the page opens as its card looks
    assert gallery(client, "?color=Navy") == ["navy", "detail"]
    assert gallery(client, "?color=Green") == ["detail"]
    assert names(client.get("/products/?q=dress").text) == ["red", "detail"]
    for query in ("color=Blue", "q=blue+dress"):
        assert names(client.get(f"/products/?{query}").text) == ["navy", "detail"]
    assert names(client.get("/search/?q=blue+dress", headers={"HX-Request": "1"}).text) == ["navy"]
    shopper.call("add_to_cart", productId="slip", size="M", color="Navy")
    assert names(client.get("/cart/").text)[0] == "navy"
    images = shopper.call("get_product_details", productId="slip")["product"]["imageByColor"]
    assert {color: url.rpartition("/")[2] for color, url in images.items()} == {
        "Navy": "navy.webp",
        "Red": "red.webp",
    }


def test_staff_set_a_colour_which_outlasts_its_renaming(slip, edit, client):
    url = f"/admin/catalog/product/{slip.pk}/change/"
    assert edit(url, photos__2__color="Purple").status_code == 200
    edit(url, photos__2__color="Red")
    assert gallery(client, "?color=Navy") == ["navy"]
    spelling = Spelling.objects.get(written="navy")
    edit(f"/admin/catalog/spelling/{spelling.pk}/change/", meaning="Midnight")
    assert gallery(client, "?color=Midnight") == ["navy"]
    row = [variant.option2 for variant in slip.variants.all()].index("Red")
    edit(url, **{f"variants__{row}__option2": "Ruby"})
    assert gallery(client, "?color=Ruby") == ["red", "detail"]
    assert gallery(client, "?color=Midnight") == ["navy"]


def test_zooming_swiping_and_reordering(open_browser, slip, owner, live_server):
    Image.new("RGB", (900, 1200), "navy").save(file := io.BytesIO(), "PNG")
    stored = pictures.store(file.getvalue())
    for photo in Photo.objects.all():
        photo.file, photo.renditions = stored.name, stored.renditions
        photo.save()
    page = open_browser(viewport={"width": 390, "height": 800})
    page.goto("/products/slip/")
    page.locator(".gallery").hover()
    page.mouse.wheel(390, 0)
    expect(page.locator(".gallery-position")).to_have_text("2 / 2")
    link = page.locator(".gallery a").last
    link.press("Enter")
    dialog = page.get_by_role("dialog", name="Pictures")
    expect(dialog.get_by_role("status")).to_have_text("2 / 2")
    page.keyboard.press("ArrowLeft")
    expect(dialog.get_by_role("status")).to_have_text("1 / 2")
    dialog.get_by_role("button", name="Zoom").click()
    assert dialog.locator("img").first.bounding_box()["width"] > 2 * 390
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(link).to_be_focused()

    cookies = owner.cookies.values()
    page.context.add_cookies(
        [{"name": c.key, "value": c.value, "url": live_server.url} for c in cookies]
    )
    page.goto(f"/admin/catalog/product/{slip.pk}/change/")
    page.locator("[data-handle]").last.press("Home")
    page.get_by_role("button", name="Save", exact=True).first.click()
    page.wait_for_url("**/product/")
    assert [photo.color for photo in slip.photos.all()] == ["", "Red", "navy"]

    collection = Collection.objects.create(name="Edit", slug="edit")
    collection_picks.add(collection, Product.objects.order_by("pk").values_list("pk", flat=True))
    page.goto(f"/admin/catalog/collection/{collection.pk}/change/")
    page.get_by_role("button", name="Move Hat").drag_to(
        page.get_by_role("button", name="Move Slip")
    )
    page.get_by_role("button", name="Save", exact=True).click()
    page.wait_for_url("**/collection/")
    assert [pick.product.slug for pick in collection.picks.all()] == ["hat", "slip"]
