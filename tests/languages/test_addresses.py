"""Each language has its own addresses, and no cache mixes them."""

import re

import pytest
from django.core.management import CommandError, call_command

from agentia.storefront.redirects.models import Redirect
from catalog import changes
from catalog.models import Product, Variant
from shop import languages
from tests.languages.pseudo import garbled

SITE = "http://testserver"
PAGE = "/products/scarf/"


@pytest.fixture
def scarf(db):
    with changes.changing():
        product = Product.objects.create(slug="scarf", name="Scarf", published=True)
        Variant.objects.create(product=product, price=123450, stock=3)


def alternates(response):
    return dict(re.findall(r'rel="alternate" hreflang="([\w-]+)" href="([^"]+)"', response.text))


def test_a_new_shop_speaks_english_alone(client, scarf):
    page = client.get(PAGE, headers={"Accept-Language": "it"})
    assert '<html lang="en">' in page.text and "hreflang" not in page.text
    assert client.get("/it/").status_code == 404


def test_setup_takes_the_languages_with_the_main_one_first(db, client):
    owner = ["--name=House", "--email=owner@example.com", "--password=a long sample phrase"]
    with pytest.raises(CommandError, match="Choose from en, it, de, fr, es"):
        call_command("setup", *owner, "--languages=it,xx")
    call_command("setup", *owner, "--languages=IT, en")
    assert languages.offered() == ("it", "en")
    spoken = {path: client.get(path).get("Content-Language") for path in ("/", "/en/")}
    assert spoken == {"/": "it", "/en/": "en"}
    assert client.get("/de/").status_code == 404


def test_the_admin_sets_the_languages_and_stays_english(speak, owner, pseudo):
    speak("en")
    url = owner.get("/admin/shop/shop/").url
    form = owner.get(url).context["adminform"].form
    values = {field.name: field.value() for field in form if field.value() is not None}
    chosen = {"main_language": "it", "other_languages": ["it", "de"]}
    assert owner.post(url, values | chosen).status_code == 302
    assert languages.offered() == ("it", "de")
    assert 'value="Save"' in owner.get(url).text
    assert owner.get("/de/admin/").url == "/admin/"
    from_the_desk = {"X-WebMCP-Page": "/admin/merchandising/desk/"}
    assert owner.get("/webmcp/state", headers=from_the_desk)["Content-Language"] == "en"


@pytest.mark.parametrize(
    ("asked", "given"),
    [
        ("/en/products/?q=a", "/products/?q=a"),
        ("/en//example.com/", "/example.com/"),
        ("/de", "/de/"),
        ("/de/products", "/de/products/"),
        ("/de/account/", "/de/account/login/?next=/de/account/"),
        ("/de/pages/old", "/de/size-guide/"),
        ("/de/product/scarf", "/de/products/scarf/"),
    ],
)
def test_a_redirect_keeps_the_language(client, speak, scarf, asked, given):
    speak("en", "de")
    Redirect.objects.create(old="/pages/old", new="/size-guide/")
    assert client.get(asked).url == given


def test_a_page_names_its_other_languages_and_the_switch_keeps_its_query(client, speak, scarf):
    speak("it", "en")
    page = client.get(f"/en{PAGE}?size=M&x=%22")
    assert f'rel="canonical" href="{SITE}/en{PAGE}"' in page.text
    both = {"it": SITE + PAGE, "en": f"{SITE}/en{PAGE}", "x-default": SITE + PAGE}
    assert alternates(page) == alternates(client.get(PAGE)) == both
    assert f'<a href="{PAGE}?size=M&amp;x=%22"' in page.text
    assert '<a href="//' not in client.get("/en//example.com/").text
    assert '"inLanguage": "it"' in client.get("/").text
    sitemap = client.get("/sitemap.xml").text
    for url in both.values():
        assert f"<loc>{url}</loc>" in sitemap
    assert sitemap.count(f'hreflang="en" href="{SITE}/en{PAGE}"') == 2


def test_no_cache_gives_one_language_to_another(client, speak, scarf, pseudo):
    def check(prefix, price, words):
        for path in ("", "products/", "products/scarf/"):
            text = client.get(prefix + path).text
            assert price in text and words in text and f'href="{prefix}cart/"' in text
            assert f'"definitions": "{prefix}webmcp/' in text
        assert f'href="{prefix}products/scarf/' in client.get(f"{prefix}products/").text

    english, italian = (
        ("$1,234.50", "Skip to content"),
        ("1.234,50\xa0USD", garbled("Skip to content")),
    )
    speak("en", "it")
    for _ in range(2):
        check("/", *english)
        check("/it/", *italian)
    speak("it", "en")
    check("/", *italian)
    check("/en/", *english)


def test_tools_answer_in_the_pages_language_under_english_names(client, speak, scarf, pseudo):
    def call(tool, **arguments):
        headers = {"X-WebMCP-Page": f"/it{PAGE}"}
        url = f"/it/webmcp/tools/{tool}"
        return client.post(url, arguments, "application/json", headers=headers).json()

    def definitions(prefix):
        return client.get(
            client.get(f"{prefix}webmcp/state", headers=home).json()["state"]["definitions"]
        ).json()

    speak("en", "it")
    home = {"X-WebMCP-Page": "/"}
    assert definitions("/it/") == definitions("/")
    assert call("navigate_to_page", page="cart")["navigate"] == "/it/cart/"
    seen = call("get_page_context")["result"]
    assert (seen["page"], seen["product"]["price"]) == ("product_detail", "1234.50")
    refused = call("get_order_history")["result"]
    assert refused["error"] == "AUTHENTICATION_REQUIRED"
    assert refused["message"] == garbled("This needs an account.") + " Call login, then try again."
