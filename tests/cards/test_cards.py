"""Results as product cards and a bag, in a host that has MCP Apps."""

from pathlib import Path

from django.contrib.staticfiles.handlers import StaticFilesHandler
from playwright.sync_api import expect

from agentia.agents.cards.display import VIEWS
from agentia.agents.cards.endpoint import DISPLAY_KEY, MIME_TYPE, URI
from catalog.look.models import Look
from catalog.models import Product, Variant
from shop.models import Shop
from tests.cards.host import hosting, shop_from_the_cards
from tests.remote.client import Remote
from tests.untidy import COAT, SCARF, TOP

BRIDGE = Path(__file__).with_name("plain_host.js").read_text()
MARKUP = '<img src=x onerror="throw 1"> & </script>'


def change(model, lookup=None, **values):
    row = model.objects.get(**lookup or {})
    vars(row).update(values)
    row.save()


def read(remote, uri=URI):
    return remote.send("resources/read", headers={"Mcp-Name": uri}, uri=uri).json()


def test_tools_name_a_document_that_has_the_shops_look(untidy_shop, settings):
    remote = Remote()
    shown = {name: tool for name, tool in remote.tools().items() if "ui" in tool["_meta"]}
    assert set(shown) == set(VIEWS)
    assert all("cartId" in tool["inputSchema"]["properties"] for tool in shown.values())
    assert [
        each["uri"] for each in remote.send("resources/list").json()["result"]["resources"]
    ] == [URI]
    assert read(remote, "ui://agentia/other.html")["error"]["code"] == -32602
    settings.PICTURES_URL = "https://pictures.example/shop"
    change(Shop, name=MARKUP)
    Look.objects.create(pairing="couture")
    (document,) = read(remote)["result"]["contents"]
    assert document["mimeType"] == MIME_TYPE
    allowed = document["_meta"]["ui"]["csp"]["resourceDomains"]
    assert allowed == ["http://testserver", "https://pictures.example"]
    assert 'url("http://testserver/static/fonts/bodoni-moda.woff2")' in document["text"]
    assert "<img src=x" not in document["text"]


def test_the_bag_is_written_as_its_page_writes_it_in_the_results_language(untidy_shop):
    change(Shop, other_languages=["de"])
    answer = Remote().respond("add_to_cart", productId=SCARF, quantity=2, language="de").json()
    display = answer["result"]["_meta"][DISPLAY_KEY]
    assert (display["language"], display["lines"][0]["amount"]) == ("de", "170,00\xa0€")
    assert display["totals"][-1] == ["Gesamt", "178,90\xa0€"]
    assert '"total":"178.90"' in answer["result"]["content"][0]["text"]


def test_she_shops_from_the_cards(open_browser, untidy_shop, live_server, monkeypatch):
    change(Shop, other_languages=["de"])
    change(Product, {"slug": TOP}, name=f"Marinière {MARKUP}")
    # The test server would hand out the fonts itself, without the shop's leave for other origins.
    monkeypatch.setattr(StaticFilesHandler, "_should_handle", lambda self, path: False)
    with hosting(open_browser(), live_server.url, BRIDGE) as host:
        shop_from_the_cards(host, query="hauts", name=MARKUP, size="M", held={"productId": SCARF})

        cards = host.show("get_product_details", productId=COAT)
        cards.get_by_text("Camel").click()
        expect(cards.get_by_role("radio", name="Court / M")).to_be_disabled()
        cards.get_by_text("Court / L").click()
        expect(cards.locator(".price")).to_have_text("€510.00", use_inner_text=True)
        change(Variant, {"sku": "MC-L-CA-C"}, stock=0)
        cards.get_by_role("button", name="Add to bag").click()
        expect(cards.get_by_role("alert")).to_have_text("We have no more of that size.")

        cards = host.show("get_product_details", productId=SCARF, language="de")
        cards.locator(".button").click()
        expect(cards.locator(".totals")).to_contain_text("93,90")
        cards.get_by_role("button", name="Entfernen").click()
        expect(cards.locator(".cards-empty")).to_be_visible()

        host.show("get_product_details", productId="no-such-piece")
        expect(host.page.locator("iframe")).to_have_attribute("height", "0")
