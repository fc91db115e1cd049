from django.test import Client

from agentia.fittings import sample as fittings
from catalog import changes
from catalog.models import Collection, CollectionPick, Product, Variant
from catalog.services import phrases
from shop.models import Shop
from tests.helpers import Agent
from tests.pages.editor import admin_url, product_id, send, text
from tests.storefront.reading import cards, words
from tests.untidy import COAT, SCARF, TOP


def test_the_automatic_home_page_has_her_words_and_promises_only_what_is_set_up(owner, client):
    with changes.changing():
        Shop.objects.update(headline="Winter", introduction="Coats from Paris.")
        changes.touch(settings=True)
    home = client.get("/")
    assert "<h1>Winter</h1>" in home.text and "Coats from Paris." in words(home)
    assert COAT in cards(home)
    assert "name your size" not in home.text and "Simply ask" not in home.text
    assert 'value="Winter"' in owner.get(admin_url("")).text

    def offers_fittings():
        paths = ("/", f"/products/{COAT}/", "/llms.txt", "/sitemap.xml")
        return {"/fitting/" in client.get(path).text.split("</main>")[0] for path in paths}

    assert offers_fittings() == {False}
    with changes.changing():
        fittings.load()
        changes.touch(settings=True)
    assert offers_fittings() == {True}


def test_sections_follow_the_catalogue_and_cost_no_query(owner, client, django_assert_num_queries):
    evening = Collection.objects.create(name="Evening", slug="evening")
    CollectionPick.objects.create(collection=evening, product_id=product_id(COAT))
    send(
        owner,
        ("pieces", {"heading": "Ours", "picks": [product_id(SCARF), product_id(TOP)]}),
        ("collection", {"source": evening.pk, "count": 4}),
        ("text", {"text": "Come by.", "link": "/fitting/", "link_label": "Try it on"}),
        at="",
    )
    home = client.get("/")
    assert cards(home) == [SCARF, TOP, COAT] and "Evening" in words(home)
    assert "Come by." in words(home) and "Try it on" not in words(home)
    Client().get("/")
    with django_assert_num_queries(1):  # the change log, as on every page
        Client().get("/")

    with changes.changing():
        Variant.objects.filter(product__slug=SCARF).update(price=7700)
        changes.touch([product_id(SCARF)])
    assert "€77.00" in words(client.get("/"))
    for product in Product.objects.filter(slug__in=[SCARF, TOP]):
        product.published = False
        product.save()
    evening.delete()
    home = client.get("/")
    assert cards(home) == [] and "Ours" not in words(home)
    editor = words(owner.get(admin_url("")))
    assert editor.count("shoppers do not see it") == 2 and "Not on sale" in editor


def test_a_page_is_translated_listed_and_searched(owner, client):
    with changes.changing():
        Shop.objects.update(other_languages=["it"])
        changes.touch(settings=True)
    first = "We *embroider* monograms. [Coats](/products/)"
    send(owner, text(f"{first}\n\nIn a week."))
    assert {"About us", first, "In a week."} == set(phrases.sources("Pages").values())
    phrases.save({("it", "About us"): "Chi siamo", ("it", first): "Ricamiamo. [Capi](/products/)"})

    italian = client.get("/it/pages/about-us/")
    for part in (
        "<h1>Chi siamo</h1>",
        '<a href="/it/products/">Capi</a>',
        "In a week.",
        'content="Ricamiamo. Capi"',
        '<link rel="canonical" href="http://testserver/it/pages/about-us/">',
        'hreflang="en" href="http://testserver/pages/about-us/"',
    ):
        assert part in italian.text
    assert "/it/pages/about-us/</loc>" in client.get("/sitemap.xml").text
    assert "[About us](http://testserver/pages/about-us/)" in client.get("/llms.txt").text
    [found] = Agent().call("search_policies", query="monogram")["passages"]
    assert (found["text"], found["url"]) == ("We embroider monograms. Coats", "/pages/about-us/")
