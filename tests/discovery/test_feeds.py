import gzip
import json
import re
from datetime import date
from xml.etree import ElementTree

import pytest

from agentia.storefront.discovery.feeds import streaming, views
from catalog import changes
from catalog.models import Product, Variant
from shop.models import Market, Shop
from tests import untidy

SITE = "https://shop.example"
GOOGLE, OPENAI = "/feeds/google.xml", "/feeds/openai.jsonl.gz"


@pytest.fixture(autouse=True)
def _shop(settings, untidy_shop):
    settings.SITE_URL = SITE


def google(client, path=GOOGLE):
    items = ElementTree.fromstring(client.get(path).getvalue()).iter("item")
    rows = [
        {e.tag.partition("}")[2]: e.text or [p.text for p in e] for e in item} for item in items
    ]
    return {int(row["id"]): row for row in rows}


def openai(client, path=OPENAI):
    rows = map(json.loads, gzip.decompress(client.get(path).getvalue()).splitlines())
    return {int(row["item_id"]): row for row in rows}


def offers(html):
    data = json.loads(re.search(r'"application/ld\+json">(.*?)</script>', html)[1])
    return {each["offers"]["url"]: each for each in data.get("hasVariant", [data])}


def change(variant, **fields):
    with changes.changing():
        Variant.objects.filter(pk=variant.pk).update(**fields)
        changes.touch([variant.product_id])


def scarf():
    return Variant.objects.get(product__slug=untidy.SCARF)


@pytest.mark.parametrize(("query", "currency"), [("", "EUR"), ("?country=CH", "CHF")])
def test_every_rows_address_opens_its_variant_at_its_price(client, monkeypatch, query, currency):
    monkeypatch.setattr(streaming, "BATCH", 2)
    Market.objects.create(name="Switzerland", countries=["CH"], currency="CHF", rate="0.93")
    rows, others = google(client, GOOGLE + query), openai(client, OPENAI + query)
    published = Variant.objects.filter(product__published=True)
    assert rows.keys() == others.keys() == set(published.values_list("pk", flat=True))
    assert len({row["link"] for row in rows.values()}) == len(rows)
    assert {"in_stock", "out_of_stock"} <= {row["availability"] for row in rows.values()}
    for pk, row in rows.items():
        client.cookies.clear()
        page = client.get(row["link"].removeprefix(SITE))
        item, offer = page.context["showing"].item, offers(page.text)[row["link"]]["offers"]
        price = f"{item.price / 100:.2f}"
        shown = re.search(r'class="price.*?(\d[\d,]*\.\d\d)', page.text.split("<h1")[1], re.S)[1]
        assert (item.id, shown.replace(",", ""), offer["price"]) == (pk, price, price)
        assert row.get("sale_price", row["price"]) == f"{price} {currency}"
        assert (row["availability"] == "out_of_stock") == (not item.in_stock)
        same = ("price", "sale_price", "title", "brand", "gtin", "size", "color")
        assert [others[pk].get(name) for name in same] == [row.get(name) for name in same]
        assert others[pk]["url"] == row["link"]


def test_a_row_follows_a_reduction_a_pre_order_and_a_withdrawal(client):
    Shop.objects.update(country="US")
    with changes.changing():
        changes.touch(settings=True)
    variant = scarf()
    change(variant, price=6000, compare_at=8500, tracked=True, backorder=True, stock=0)
    row = google(client)[variant.pk]
    assert (row["price"], row["sale_price"]) == ("85.00 EUR", "60.00 EUR")
    assert row["availability"] == "backorder"
    change(variant, ships_on=date(2099, 3, 1))
    assert google(client)[variant.pk]["availability_date"] == "2099-03-01T00:00Z"
    assert openai(client)[variant.pk]["availability"] == "pre_order"
    variant.product.published = False
    variant.product.save()
    assert variant.pk not in google(client) | openai(client)


@pytest.mark.parametrize(
    ("barcode", "gtin"),
    [
        ("400-6381 333931", "4006381333931"),
        ("036000291452", "036000291452"),
        ("4006381333932", None),  # a wrong check digit
        ("2000000000008", None),  # for the shop's own tills
        ("0000000000000", None),
        ("none", None),
    ],
)
def test_only_a_real_gtin_is_given_and_else_the_sku(client, barcode, gtin):
    change(scarf(), barcode=barcode, sku="SCARF-1")
    row = google(client)[scarf().pk]
    [described] = offers(client.get(f"/products/{untidy.SCARF}/").text).values()
    assert (row.get("gtin"), described.get("gtin"), described["sku"]) == (gtin, gtin, "SCARF-1")
    assert row.get("mpn") == (None if gtin else "SCARF-1")


def test_offers_give_the_delivery_and_the_returns_of_the_country(client):
    rows = google(client, f"{GOOGLE}?country=DE").values()
    assert {tuple(row["shipping"][:3]) for row in rows} == {
        ("DE", "Colissimo", "8.90 EUR"),
        ("DE", "Colissimo", "0.00 EUR"),
    }
    assert not any("shipping" in row for row in google(client, f"{GOOGLE}?country=JP").values())
    shop = Shop.objects.get()
    shop.return_days = 0
    shop.save()
    page = client.get(f"/products/{untidy.TOP}/?country=FR").text
    first, *rest = (each["offers"] for each in offers(page).values())
    shipping, returns = first["shippingDetails"], first["hasMerchantReturnPolicy"]
    assert (shipping["shippingRate"]["value"], returns["merchantReturnDays"]) == ("8.90", 14)
    assert {offer["shippingDetails"]["@id"] for offer in rest} == {shipping["@id"]}


def test_a_name_stays_text_and_a_feed_is_in_its_language(client):
    shop, product = Shop.objects.get(), Product.objects.get(slug=untidy.SCARF)
    shop.other_languages, product.name = ["de"], "</g:title>]]> & \x0b\u2028 <b>"
    shop.save()
    product.save()
    product.translations.create(language="de", name="Tuch")
    assert google(client)[scarf().pk]["title"] == product.name.replace("\x0b", " ")
    assert openai(client)[scarf().pk]["title"] == product.name
    german = google(client, f"/de{GOOGLE}")[scarf().pk]
    assert (german["title"], german["link"].startswith(f"{SITE}/de/products/")) == ("Tuch", True)


def test_readers_take_turns_and_one_who_leaves_frees_her_place(client, monkeypatch, one_window):
    monkeypatch.setattr(views, "MAX_A_MINUTE", 4)
    unread = [client.get(GOOGLE), client.get(OPENAI)]
    assert client.get(GOOGLE).status_code == 503
    while unread:
        for close in unread.pop()._resource_closers:
            close()
    assert google(client)
    assert client.get(GOOGLE).status_code == 429
