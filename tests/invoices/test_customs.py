"""HS codes and origin, from the admin or a file to an export's customs invoice."""

import io

from django.core.management import call_command

from cart.models import Coupon, ShippingZone
from catalog.models import Category, Product, Variant
from tests.invoices.books import ZURICH, assert_says, text_of
from tests.orders.counter import refund

PRODUCTS = "/admin/catalog/product/"


def declared():
    return list(Product.objects.order_by("pk").values_list("hs_code", "made_in"))


def load(tmp_path, content):
    (path := tmp_path / "file.csv").write_text(content)
    call_command("import_products", str(path), stdout=(out := io.StringIO()), stderr=out)
    return out.getvalue()


def test_what_is_missing_is_named_and_then_printed(paris):
    get, post = paris.owner.client.get, paris.owner.client.post
    Coupon.objects.create(code="TEN", percent=10)
    coat, scarf = paris.piece(1200), paris.piece(120)
    order = paris.order(coat, scarf, scarf, couponCode="TEN", **ZURICH)
    page = f"/admin/orders/order/{order.pk}"
    assert "your EORI number; the HS code, origin and weight of" in get(f"{page}/change/").text
    assert "HS codes; countries of origin" in get("/admin/").text
    assert_says(text_of(get(f"{page}/customs/").getvalue()), "________", "DAP", "The buyer pays")

    paris.change(eori="FR40303265045000")
    Variant.objects.update(grams=400)
    scarves = Category.objects.create(name="Scarves", hs_code="621410", made_in="FR")
    Product.objects.filter(slug=scarf).update(category=scarves, origin="Made in Italy")
    (lacking,) = get(PRODUCTS, {"customs": "hs_code"}).context["cl"].result_list
    action = {"action": "set_customs", "_selected_action": lacking.pk}
    assert "For 1 product." in post(PRODUCTS, action).text
    action |= {"confirmed": "yes", "made_in": "PT"}
    assert "6 to 10 digits" in post(PRODUCTS, action | {"hs_code": "6202"}).text
    post(PRODUCTS, action | {"hs_code": "6202.20 00"})
    refund(paris.owner, order, **{f"line{order.lines.last().pk}": 1})
    assert "leaves blanks" not in get(f"{page}/change/").text
    assert "Prepare for customs" not in get("/admin/").text
    assert_says(
        text_of(get(f"{page}/customs/").getvalue()),
        *("6202.20.00 PT 0.400 kg 1 €1,000.00", "6214.10 IT 0.400 kg 1 €100.00", "0.800 kg"),
        *("EORI FR40303265045000", "INV-0001", "€110.00", "Total, EUR €1,002.00"),
    )


def test_only_an_export_has_one_and_it_says_when_the_shop_pays_duty(paris):
    ShippingZone.objects.update(duty_paid=True)
    ShippingZone.objects.get().save()
    home, abroad = (paris.order(paris.piece(120), **where) for where in ({}, ZURICH))
    none, found = (
        paris.owner.client.get(f"/admin/orders/order/{order.pk}/customs/")
        for order in (home, abroad)
    )
    assert none.status_code == 404
    assert_says(text_of(found.getvalue()), "DDP Zürich", "The seller pays")


def test_product_and_inventory_files_give_them_and_an_export_keeps_them(paris, tmp_path):
    said = load(
        tmp_path,
        "Handle,Title,Option1 Value,Variant Price,Variant HS Code,Variant Country of Origin\n"
        "coat,Coat,S,900,6202.20,Italy\ncoat,,M,900,620230,it\nscarf,Scarf,S,90,6214.1,Atlantis\n",
    )
    assert declared() == [("620220", "IT"), ("", "")]
    assert_says(said, "keeps one for all sizes", "is no HS code", "is no country")
    counts = "Handle,Option1 Value,HS Code,COO,Available\ncoat,S,,,1\nscarf,S,621410.0,FR,2\n"
    load(tmp_path, counts)
    load(tmp_path, "Handle,HS Code\ncoat,'0620220\n")
    assert declared() == [("0620220", "IT"), ("621410", "FR")]
    call_command("export_products", stdout=(out := io.StringIO()))
    Product.objects.update(hs_code="", made_in="")
    load(tmp_path, out.getvalue())
    assert declared() == [("0620220", "IT"), ("621410", "FR")]
