"""The merchant's own texts in other languages."""

import pytest
from django.contrib.auth.models import Group
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agentia.demo.translating import translate
from cart.models import ShippingRate, ShippingZone
from catalog.models import Phrase, Policy, PolicyTranslation, Product, ProductTranslation
from catalog.models.translations import phrase_digest
from catalog.services import phrases
from orders.models import Order, PaymentMethod
from orders.services import exchanges
from shop.models import Shop
from tests.helpers import ADDRESS, BLOUSE, Agent
from tests.orders.counter import emails
from tests.storefront.reading import link, words

PHRASES = "/admin/catalog/phrase/"
HEADER = "Type,Identification,Field,Locale,Default content,Translated content\n"


def speak(*others):
    shop = Shop.objects.get()
    shop.other_languages = list(others)
    shop.save()


def call(client, tool, prefix="/de", **arguments):
    return client.post(f"{prefix}/webmcp/tools/{tool}", arguments, "application/json").json()


@pytest.fixture
def shop(load, settings):
    settings.DEMO = False
    load()
    speak("de", "fr")
    Policy.objects.create(slug="returns", title="Returns", body="Within 30 days.")
    zone = ShippingZone.objects.create(name="Everywhere")
    ShippingRate.objects.create(zone=zone, name="Courier", price=900)
    PaymentMethod.objects.create(code="BANK_TRANSFER", instructions="Pay within a week.")


@pytest.fixture
def imported(shop, load, file):
    return load(file("translations.csv"), command="import_translations")


def test_shopifys_file_is_read_and_says_what_it_left_out(imported, load, file):
    assert imported.splitlines() == [
        "Row 8: Left out: no one product of the shop's is “Sold Long Ago”.",
        "Left out 1 row of PRODUCT that the shop has no place for.",
        "Left out 1 row of ONLINE_STORE_THEME that the shop has no place for.",
        "Left out 1 row for one market only.",
        "Left out 1 row in pt-BR, which the shop does not speak.",
        "Translations changed: 2 of products, 1 of policies, 4 of short texts.",
    ]
    body = "# Frist\nBinnen 30 Tagen & frei.\n\n- Etikett\n- Karton"
    assert PolicyTranslation.objects.get().body == body
    again = load(file("translations.csv"), command="import_translations")
    assert "0 of products, 0 of policies, 0 of short texts" in again


def test_each_language_gets_its_own_words_and_the_same_filters(imported, client):
    for _ in range(2):  # the second time from the caches
        for prefix, name, color in (
            ("/de", "Wickelkleid Quirinal", "Nachthimmel"),
            ("", "Crêpe Wrap Dress", "Navy"),
            ("/fr", "Crêpe Wrap Dress", "Navy"),
        ):
            page = words(client.get(f"{prefix}/products/wrap-dress/"))
            assert name in page and color in page
            assert ("federleicht" in page) == ("Rückgabe" in page) == (prefix == "/de")
            assert name in words(client.get(f"{prefix}/products/"))
            piece = call(client, "get_product_details", prefix, productId="wrap-dress")["result"]
            assert (piece["product"]["name"], piece["product"]["color"]) == (name, color)
    listing = client.get("/de/products/")
    assert link(listing, "Roben für Festtage 2") == "/de/products/?category=Dresses"
    assert link(listing, "Blau 1") == "/de/products/?color=Blue"
    assert "Plain & long" in words(client.get("/de/products/column-dress/"))
    found = call(client, "search_policies", query="Frist")["result"]["passages"]
    assert found[0]["url"] == "/de/policies/returns/"


def test_search_finds_the_translations_while_their_language_is_on(imported, client):
    def found(text, prefix="/de"):
        result = call(client, "search_products", prefix, query=text)["result"]
        return [piece["productId"] for piece in result["products"]]

    for text in ("Quirinal", "federleicht", "Nachthimmel"):
        assert found(text) == ["wrap-dress"], text
    phrases.save({("de", "Navy"): "Tiefseeton"})
    assert found("Tiefseeton") == ["wrap-dress"] and found("Nachthimmel") == []
    speak()
    with CaptureQueriesContext(connection) as queries:
        assert found("Quirinal", "") == []
        client.get("/products/wrap-dress/")
    assert not [q for q in queries if "translation" in q["sql"] or "catalog_phrase" in q["sql"]]
    speak("de")
    assert found("Quirinal") == ["wrap-dress"]


def test_the_bag_the_order_and_its_mail_are_in_her_language(imported, client, owner):
    named = {"productId": "Wickelkleid Quirinal", "color": "Nachthimmel", "size": "M"}
    line = call(client, "add_to_cart", **named)["result"]["cart"]["lines"][0]
    assert (line["name"], line["color"]) == ("Wickelkleid Quirinal", "Nachthimmel")
    assert "Nachthimmel / M" in words(client.get("/de/cart/"))
    assert "Crêpe Wrap Dress Navy / M" in words(client.get("/cart/"))
    asked = call(client, "create_order", **ADDRESS, email="guest@example.com")
    assert client.post(asked["confirm"]["url"]).json()["result"]["success"]
    mail = emails("guest@example.com")[0]
    for text in ("Wickelkleid Quirinal", "Nachthimmel", "Kurier"):
        assert text in mail.body

    order, own_title = Order.objects.get(), "Crêpe Wrap Dress, Navy / M"
    assert own_title in next(mail.body for mail in emails("owner@example.com"))
    assert own_title in owner.get(f"/admin/orders/order/{order.pk}/change/").text
    told = call(client, "get_order_details", orderId=order.number)["result"]["order"]
    assert told["lines"][0]["color"] == "Nachthimmel"
    line = order.lines.get()
    change = call(client, "change_order_item", "", lineId=told["lines"][0]["lineId"], size="S")
    assert "Nachthimmel / S" in change["confirm"]["html"]
    exchanges.relabel(line, exchanges.substitute(line, 0, size="S"))  # as staff do, in English
    assert (line.label, line.staff_title) == ("Nachthimmel / S", "Crêpe Wrap Dress, Navy / S")


def test_a_changed_text_is_not_shown_in_its_old_translation(shop, client):
    phrases.save({("de", "The new collection"): "Die neue Kollektion"})
    assert "Die neue Kollektion" in client.get("/de/").text
    settings = Shop.objects.get()
    settings.headline = "Closed in August"
    settings.save()
    assert "Closed in August" in client.get("/de/").text


def test_changed_terms_are_not_shown_in_their_old_translation(imported, owner, edit, client):
    url = f"/admin/catalog/policy/{Policy.objects.get().pk}/change/"

    def german():
        return words(client.get("/de/policies/returns/"))

    edit(url, body="Within\r\n30  days.")
    assert "Binnen 30 Tagen" in german()
    edit(url, body="Within 14 days.")
    assert "Deutsch translation. Outdated: body." in owner.get("/admin/catalog/policy/").text
    assert "Rückgabe" in german() and "Within 14 days." in german() and "Binnen" not in german()
    assert "Revise your translated policies" in owner.get("/admin/").text
    edit(url, translations__0__body="Binnen 14 Tagen.")
    assert "Binnen 14 Tagen." in german()
    edit(url, body="Within fourteen days.", translations__0__still_right="on")
    assert "Binnen 14 Tagen." in german()
    assert "Revise your translated policies" not in owner.get("/admin/").text


def test_whoever_changes_a_product_outdates_its_translation(shop, owner, edit, load, run, sample):
    def german():
        return words(owner.get("/de/products/column-dress/"))

    def outdated():
        listed = owner.get("/admin/catalog/producttranslation/?state=outdated").context["cl"]
        assert list(listed.result_list) == [
            row for row in ProductTranslation.objects.order_by("-pk") if row.outdated
        ]
        return [row.outdated for row in listed.result_list]

    product = Product.objects.get(slug="column-dress")
    added = {"translations__TOTAL_FORMS": 1, "translations__0__language": "de"}
    url = f"/admin/catalog/product/{product.pk}/change/"
    edit(url, **added, translations__0__description="Schlicht", description="Plain,\r\n é long")
    assert outdated() == [] and "Schlicht" in german()
    load(sample.replace("Plain & long", "Short"))
    assert outdated() == [["description"]]
    assert "Short" in german() and "Schlicht" not in german()
    exported = run("export_translations", "--language", "de")
    assert "column-dress,body_html,de,,outdated,Short,Schlicht" in exported
    load(exported, command="import_translations")
    assert outdated() == [["description"]]
    load(exported.replace("Schlicht", "Kurz"), command="import_translations")
    assert outdated() == [] and "Kurz" in german()
    old = f"{HEADER}PRODUCT,column-dress,title,de,Old Name,Alt\n"
    assert "show once you confirm them: 1." in load(old, command="import_translations")
    assert outdated() == [["name"]]
    own_page = f"/admin/catalog/producttranslation/{ProductTranslation.objects.get().pk}/change/"
    edit(own_page, still_right="on")
    assert outdated() == []


def test_an_export_imports_back_whole(imported, run, load):
    def stored():
        models = (ProductTranslation, PolicyTranslation, Phrase)
        return [{tuple(row)[1:] for row in model.objects.values_list()} for model in models]

    phrases.save({("fr", "Shoes"): "=Souliers"})
    before, exported = stored(), run("export_translations")
    assert "PRODUCT,derby,title,fr,,,Derby Shoe,\r\n" in exported and ",'=Souliers" in exported
    for model in (ProductTranslation, PolicyTranslation, Phrase):
        model.objects.all().delete()
    load(exported, "--dry-run", command="import_translations")
    assert not any(stored())
    load(exported, command="import_translations")
    assert stored() == before


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (f"PRODUCT,derby,title,fr,,{'x' * 256}", "Row 3, Translated content: A title has at most"),
        ("PRODUCT,derby,title,de,,Anders", "Row 2 translates the same text otherwise"),
        ("PRODUCT,derby,title,German,,Schuh", "Row 3, Locale"),
        ("PRODUCT,7E+12,handle,de,a,\nPRODUCT,7E+12,handle,de,b,", "may have rounded the ids"),
    ],
    ids=range(4),
)
def test_a_bad_row_changes_nothing(shop, load, rows, message):
    with pytest.raises(CommandError, match=message):
        load(f"{HEADER}PRODUCT,derby,title,de,,Derby\n{rows}\n", command="import_translations")
    assert not ProductTranslation.objects.exists()


def test_staff_translate_in_the_admin(shop, owner, edit, client, file):
    product = Product.objects.get(slug="derby")
    added = {"translations__TOTAL_FORMS": 1, "translations__0__language": "fr"}
    edit(f"/admin/catalog/product/{product.pk}/change/", **added, translations__0__name="Le derby")
    assert "Le derby" in client.get("/fr/products/derby/").text

    url, shoes, dresses = (
        f"{PHRASES}?language=fr&section=Categories",
        *map(phrase_digest, ("Shoes", "Dresses")),
    )
    assert "0 of 2 translated" in words(owner.get(url))
    phrases.save({("fr", "Dresses"): "Robes"})  # someone else, while the page is open
    owner.post(url, {shoes: "Souliers", dresses: "", f"initial-{dresses}": ""})
    assert {"Souliers", "Robes"} <= set(words(client.get("/fr/products/")).split())

    upload = SimpleUploadedFile("translations.csv", file("translations.csv"))
    assert "2 of products" in owner.post(f"{PHRASES}import/", {"file": upload}).text
    assert "Säulenkleid" in owner.get(f"{PHRASES}export/?language=de").getvalue().decode()


def test_a_merchandiser_cannot_reword_how_to_pay(shop, django_user_model):
    user = django_user_model.objects.create_user("buyer@example.com", is_staff=True)
    user.groups.add(Group.objects.get(name="Merchandiser"))
    staff = Agent().sign_in(user.email).client
    assert staff.get(PHRASES).status_code == 200
    assert staff.post(PHRASES, {phrase_digest("Pay within a week."): "Pay me"}).status_code == 403
    assert staff.get(f"{PHRASES}import/").status_code == 403


def test_the_demo_is_translated(demo, client):
    translate()
    assert ProductTranslation.objects.count() == 4 * Product.objects.count()
    assert PolicyTranslation.objects.count() == 4 * Policy.objects.count()
    assert not ProductTranslation.objects.filter(ProductTranslation.any_outdated()).exists()
    known = {key for section in phrases.SECTIONS for key in phrases.sources(section)}
    assert {row.digest for row in Phrase.objects.all()} <= set(map(phrase_digest, known))
    page = words(client.get(f"/it/products/{BLOUSE}/"))
    assert "Blusa in seta con fiocco" in page and "Lavaggio a secco" in page
    found = call(client, "search_products", query="Schluppenbluse Granat")["result"]["products"]
    assert found[0]["productId"] == BLOUSE
