import csv
import io

import pytest
from django.core.management.base import CommandError

from agentia.operations import queue
from catalog import shelf, upkeep
from catalog.facts.origin import country_code
from catalog.facts.reading import read
from catalog.models import Product
from catalog.services import details
from shop import languages

WOOL = "<p>A coat with a relaxed fit. 90% Wool, 10% Cashmere, Lining 100% Cupro. Made in Italy.</p>"


def shopify(description=WOOL, **columns):
    row = {"Handle": "coat", "Title": "Coat", "Body (HTML)": description, "Variant Price": "500"}
    row |= {f"{n.title()} (product.metafields.custom.{n})": v for n, v in columns.items()}
    out = io.StringIO()
    csv.writer(out).writerows([row, row.values()])
    return out.getvalue()


@pytest.fixture
def coat(shopper):
    return lambda: shopper.call("get_product_details", productId="coat")["product"]


@pytest.mark.parametrize(
    ("description", "fabric"),
    [
        ("Colour Sand.80% Linen, 20% Silk Made in Peru", "80% Linen, 20% Silk"),
        ("100% Leather, 100% Linen Lining.", "100% Leather; Lining: 100% Linen"),
        ("Shell: 100% silk<br>Lining:<br>100% cupro", "Shell: 100% Silk; Lining: 100% Cupro"),
        ("<ul><li>70% wool</li><li>30% yak</li></ul>", "70% Wool, 30% Yak"),
        ("100% Fur Felt. A 100% fur felt hat.", "100% Fur Felt"),
        ("70%WO 30%PA", "70% Wool, 30% Polyamide"),
        ("95% Seacell, 5% Elastane", "95% Seacell, 5% Elastane"),
        (
            "Lana vergine 90%, cashmere 10%. Fodera: viscosa 100%",
            "90% Lana vergine, 10% Cashmere; Fodera: 100% Viscosa",
        ),
        (
            "Obermaterial: 97,5 % Baumwolle, 2,5 % Elasthan",
            "Obermaterial: 97,5% Baumwolle, 2,5% Elasthan",
        ),
        (
            "80 % de laine et 20 % de soie ; doublure : 100 % coton",
            "80% Laine, 20% Soie; Doublure: 100% Coton",
        ),
        (
            "100% algodón orgánico. Forro 100% poliéster",
            "100% Algodón orgánico; Forro: 100% Poliéster",
        ),
        ("<table><tr><th>Material</th><td>brushed cotton</td></tr></table>", "Brushed cotton"),
        ("Now 20% off wool coats. 30% di sconto su lana. 100% handmade, 100% you.", ""),
        ("Pair it with our 100% silk scarf.", ""),
    ],
)
def test_a_composition_is_read_with_its_parts(description, fabric):
    assert read(description)["fabric"] == fabric


@pytest.mark.parametrize(
    ("description", "origin", "code"),
    [
        ("Made in the U.S.A. Ida wears a small.", "United States", "US"),
        ("Designed in Paris, handmade in Florence, Italy.", "Italy", "IT"),
        ("Knitted in Scotland", "Scotland, United Kingdom", "GB"),
        ("Realizzato a mano in Italia.", "Italy", "IT"),
        ("In Portugal gefertigt.", "Portugal", "PT"),
        ("Fabriqué aux États-Unis", "United States", "US"),
        ("País de origen: España", "Spain", "ES"),
        ("Made in the EU.", "European Union", ""),
        ("Fabric made in Japan. Italian leather. Made in jersey.", "", ""),
        ("Made in Italy or Portugal.", "", ""),
    ],
)
def test_an_origin_is_where_the_piece_was_made(description, origin, code):
    assert read(description)["origin"] == origin
    assert country_code(origin) == code


def test_an_origin_that_staff_typed_has_a_country_code():
    typed = [
        "IT",
        "made in italy",
        "Italien",
        "Cut in France, made in Italy",
        "New Mexico",
        "Peru, Chile",
    ]
    assert list(map(country_code, typed)) == ["IT", "IT", "IT", "IT", "US", ""]


@pytest.mark.parametrize(
    ("description", "fit", "care"),
    [
        (
            "Slim-fitting. Runs small. Do not dry clean. Hand wash cold.",
            "Slim, runs small",
            "Do not dry clean. Hand wash cold",
        ),
        ("Vestibilità morbida. Lavare a secco.", "Morbida", "Lavare a secco"),
        ("Locker geschnitten. Pflege: bei max. 30 °C waschen", "Locker", "Bei max. 30 °C waschen"),
        ("Coupe ajustée. Lavage à la main.", "Ajustée", "Lavage à la main"),
        ("Corte holgado. Lavar a mano.", "Holgado", "Lavar a mano"),
        ("Not a slim fit. Oversized pockets, a light wash, hand-washed silk.", "", ""),
    ],
)
def test_fit_and_care_are_read(description, fit, care):
    assert (read(description)["fit"], read(description)["care"]) == (fit, care)


def test_details_follow_the_description_until_staff_correct_them(load, coat, edit):
    load(shopify())
    assert coat()["fabric"] == "90% Wool, 10% Cashmere; Lining: 100% Cupro"
    assert (coat()["fit"], coat()["origin"]) == ("Relaxed", "Italy")
    page = f"/admin/catalog/product/{Product.objects.get().pk}/change/"
    edit(page, origin="San Marino", fit="")

    report = load(shopify("Slim fit. 100% Alpaca. Made in Peru.", origin="Peru"))
    assert "keeps the origin that staff gave it" in report
    assert (coat()["fabric"], coat()["origin"]) == ("100% Alpaca", "San Marino")
    assert "fit" not in coat()

    edit(page, description="Loose fit. 100% Mohair. Dry clean.")
    assert (coat()["fabric"], coat()["care"]) == ("100% Mohair", "Dry clean")
    assert "fit" not in coat()


def test_a_files_own_column_comes_before_the_description(load, coat, run):
    load(shopify(fabric="Double-faced wool", origin=""))
    load(shopify("100% Alpaca. Made in Peru."))
    assert (coat()["fabric"], coat()["origin"]) == ("Double-faced wool", "Peru")
    assert "1 unchanged" in load(run("export_products"))


def test_an_origin_is_shown_in_the_shoppers_language(load):
    load(shopify())
    with languages.using("de"):
        assert shelf.current().piece("coat").facts["origin"] == "Italien"


def test_a_woocommerce_description_is_read(load, coat):
    load(
        "Type,SKU,Name,Short description,Description,Regular price\n"
        'simple,C1,Coat,Warm.,"100% Wolle\\nHergestellt in Polen",90\n'
    )
    assert (coat()["fabric"], coat()["origin"]) == ("100% Wolle", "Poland")


def test_products_from_before_are_read_in_the_background(load, sample, coat, monkeypatch):
    load(shopify())
    load(sample)
    Product.objects.update(fabric="", fit="Typed by staff", origin="", details_unread=True)
    monkeypatch.setattr(details, "BATCH", 2)
    upkeep.run()
    while row := queue.claim("a worker"):
        queue.perform(row)
    assert (coat()["fit"], coat()["origin"]) == ("Typed by staff", "Italy")
    assert not Product.objects.filter(details_unread=True).exists()


def test_an_only_variant_does_not_repeat_the_name(load, shopper):
    load(
        "Handle,Title,Option1 Name,Option1 Value,Variant Price\n"
        "stool,Oak Stool,Title,Oak Stool,80\n"
    )
    [variant] = shopper.call("get_available_product_variants", productId="stool")["variants"]
    assert "style" not in variant


def test_a_picture_is_called_no_product_file(load, file):
    for name in ("grey16.png", "sideways.heic"):
        with pytest.raises(CommandError, match="not a product file") as refused:
            load(file(name))
        assert "encoding" not in str(refused.value)
