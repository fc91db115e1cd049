import json
import re
from html import unescape
from urllib.robotparser import RobotFileParser
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from agentia.storefront.discovery import sitemap
from catalog import changes
from catalog.models import Product, Review, Variant
from catalog.services.reviews import recount
from tests.helpers import BLOUSE, call
from webmcp.registry import tools

SITE = "https://shop.example"
PAGE = f"/products/{BLOUSE}/"


@pytest.fixture(autouse=True)
def _public_address(settings, demo):
    settings.SITE_URL = SITE


def data_of(client, path):
    html = client.get(path).text
    return json.loads(re.search(r'"application/ld\+json">(.*?)</script>', html)[1])


def locations(client, path):
    root = ElementTree.fromstring(client.get(path).content)
    return [element.text.removeprefix(SITE) for element in root.findall(".//{*}loc")]


def test_a_piece_lists_each_variant_with_its_live_offer(client):
    client.get(PAGE)
    variant = Variant.objects.get(product__slug=BLOUSE, size="M")
    variant.stock, variant.price, variant.compare_at = 0, 15000, 18500
    variant.save()
    offers = {v["size"]: v["offers"] for v in data_of(client, PAGE)["hasVariant"]}
    assert (offers["S"]["price"], offers["S"]["priceCurrency"]) == ("185.00", "USD")
    assert offers["S"]["availability"] == "https://schema.org/InStock"
    assert (offers["M"]["price"], offers["M"]["priceSpecification"]["price"]) == (
        "150.00",
        "185.00",
    )
    assert offers["M"]["availability"] == "https://schema.org/OutOfStock"


def test_a_piece_of_one_variant_is_a_plain_product(client, member):
    product = Product.objects.create(slug="silk-scarf", name="Silk Scarf")
    Variant.objects.create(product=product, price=9000, tracked=False)
    data = data_of(client, "/products/silk-scarf/")
    assert (data["@type"], data["offers"]["price"]) == ("Product", "90.00")


def test_only_shoppers_own_published_reviews_make_a_rating(client):
    product = Product.objects.filter(review_count__gt=0).first()
    assert "aggregateRating" not in data_of(client, f"/products/{product.slug}/")
    for rating, published in ((2, True), (5, True), (1, False)):
        Review.objects.create(product=product, rating=rating, body="Words", published=published)
    recount(product.pk)
    rating = data_of(client, f"/products/{product.slug}/")["aggregateRating"]
    assert (rating["ratingValue"], rating["reviewCount"]) == (3.5, 2)


def test_a_name_stays_text_in_json_ld_and_open_graph(client):
    product = Product.objects.get(slug=BLOUSE)
    product.name = '"></script><script>alert(1)</script>'
    product.description = "<p>Silk &amp; wool</p><p><b>S</b>oft</p>"
    product.save()
    html, data = client.get(PAGE).text, data_of(client, PAGE)
    assert "<script>alert" not in html
    assert (data["name"], data["description"]) == (product.name, "Silk & wool Soft")
    assert unescape(re.search(r'"og:title" content="(.*?)"', html)[1]) == product.name
    assert f'"og:image" content="{SITE}/' in html


def test_the_home_page_and_a_listing_describe_themselves(client):
    assert data_of(client, "/")["potentialAction"]["target"].startswith(f"{SITE}/products/?q=")
    entries = data_of(client, "/products/?category=Jeans")["itemListElement"]
    assert [entry["position"] for entry in entries] == list(range(1, 9))


@pytest.mark.parametrize(
    ("path", "canonical"),
    [
        ("/?utm_source=mail", "/"),
        (f"{PAGE}?size=M", PAGE),
        ("/products/?page=1", "/products/"),
        ("/products/?category=tops&page=2&q=", "/products/?category=Tops&page=2"),
        ("/products/?category=Tops&sortBy=rating&page=2", "/products/?category=Tops"),
        ("/products/compare/", "/compare/"),
    ],
)
def test_each_page_has_one_address(client, path, canonical):
    found = re.findall(r'rel="canonical" href="(.*?)"', client.get(path).text)
    assert list(map(unescape, found)) == [SITE + canonical]


def test_a_soft_navigation_drops_the_first_pages_address(live_server, page):
    page.goto("/")
    expect(page.locator("[rel=canonical]")).to_have_count(1)
    call(page, "view_product_page", productId=BLOUSE)
    expect(page.locator("[rel=canonical]")).to_have_count(0)


def test_the_sitemap_has_what_is_published_and_its_pages_open(client):
    product = Product.objects.get(slug=BLOUSE)
    product.published = False
    product.save()
    paths = locations(client, "/sitemap.xml")
    pieces = {f"/products/{p.slug}/" for p in Product.objects.filter(published=True)}
    assert pieces < set(paths) and PAGE not in paths
    assert {client.get(path).status_code for path in set(paths) - pieces} == {200}


def test_a_shop_with_no_products_has_a_sitemap(client):
    with changes.changing():
        Product.objects.update(published=False)
        changes.touch(Product.objects.values_list("pk", flat=True))
    paths = locations(client, "/sitemap.xml")
    assert "/" in paths and PAGE not in paths


def test_a_large_sitemap_is_an_index_of_parts(client, monkeypatch):
    whole = locations(client, "/sitemap.xml")
    monkeypatch.setattr(sitemap.ProductSitemap, "limit", 125)  # 25 products in five languages
    parts = locations(client, "/sitemap.xml")
    assert len(parts) == 3
    assert [path for part in parts for path in locations(client, part)] == whole
    assert {client.get(f"/sitemap-{n}.xml").status_code for n in (0, 4)} == {404}


def test_robots_may_read_the_catalogue_but_not_an_account(client):
    robots = RobotFileParser()
    robots.parse(client.get("/robots.txt").text.splitlines())
    assert robots.can_fetch("*", PAGE) and not robots.can_fetch("*", "/account/orders/")
    assert not robots.can_fetch("*", "/it/checkout/")
    assert robots.site_maps() == [f"{SITE}/sitemap.xml"]


def test_llms_txt_names_the_public_tools_and_its_links_open(client):
    text = client.get("/llms.txt").text
    assert text.startswith("# Agentia\n\n> ")
    assert set(re.findall(r"^- `(\w+)`", text, re.M)) == {
        n for n, t in tools.items() if not t.private
    }
    assert "- `clear_cart` (asks)" in text
    links = re.findall(rf"\]\({SITE}(.*?)\)", text)
    assert {client.head(link).status_code for link in links} == {200}
