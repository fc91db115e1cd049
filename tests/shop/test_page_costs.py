"""What varied pages share, counted in templates rendered and questions put to the index."""

from catalog.recommending import service
from catalog.shelf import memo
from catalog.shelf.current import live
from tests.helpers import BLOUSE

PAGE = f"/products/{BLOUSE}/"


def drawn(response):
    return {template.name for template in response.templates}


def test_listings_share_their_form_paging_and_switches_and_each_has_its_own_values(client, demo):
    client.get("/products/?maxPrice=9000&sortBy=newest&note=first")
    other = client.get('/products/?maxPrice=8000.5&exclude="<{x}&sortBy=newest&note=a"b')
    shared = {"catalog/filters.html", "catalog/paging.html", "storefront/switches.html"}
    assert not shared & drawn(other)
    assert 'name="maxPrice" value="8000.50"' in other.text
    assert 'value="&quot;&lt;{x}"' in other.text
    assert '<input type="hidden" name="note" value="a&quot;b">' in other.text
    assert "exclude=%22%3C%7Bx%7D&amp;maxPrice=8000.50&amp;sortBy=newest&amp;page=2" in other.text
    assert "maxPrice=9000" not in other.text


def test_a_products_page_outlasts_many_listings_and_a_change_to_another_product(
    member, variant, monkeypatch
):
    monkeypatch.setattr(memo, "MAX_BYTES", 300_000)
    monkeypatch.setattr(memo, "MAX_ANSWERS", 5)
    with live.lock:
        live.follow(None)
    client = member.client
    other = next(piece for piece in live.pieces(live.index.everything) if piece.gender == "Men")
    for grams in (121, 122):  # a process's first page also reads the settings, and lasts less long
        variant(other.slug, other.items[0].size, grams=grams)
        client.get(PAGE)
    for price in range(9000, 9005):
        client.get(f"/products/?maxPrice={price}")
    variant(other.slug, other.items[0].size, grams=123)
    monkeypatch.setattr(service, "RANKERS", None)  # asking for recommendations again would fail
    assert not {"catalog/product_offer.html", "catalog/recommended.html"} & drawn(client.get(PAGE))
