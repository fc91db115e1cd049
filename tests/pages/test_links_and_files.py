"""Where a page's links lead, and its texts in a translation file."""

import io

from django.core.management import call_command

from agentia.storefront.menus import services as menus
from agentia.storefront.menus.models import Entry
from catalog.models import Collection, CollectionPick, Phrase, Product
from shop import mail
from shop.models import Shop
from tests.pages.editor import product_id, send, text
from tests.storefront.reading import words
from tests.untidy import COAT

SHOPIFY = """Type,Identification,Field,Locale,Default content,Translated content
PAGE,'1,handle,de,about-us,
PAGE,'1,title,de,About us,Über uns
PAGE,'1,body_html,de,<h2>Story</h2><p>Since <b>1998</b>.</p><h2>Wool</h2><p>From Biella.</p>,\
<h2>Geschichte</h2><p>Seit 1998.</p><h2>Wolle</h2><p>Aus Biella.</p>
PAGE,'2,title,de,Careers,Karriere
COLLECTION,'3,body_html,de,<p>After seven.</p>,<p>Nach sieben.</p>
"""


def speak_german():
    shop = Shop.objects.get()
    shop.other_languages = ["de"]
    shop.save()


def test_links_keep_the_language_and_wait_for_what_they_lead_to(owner, client):
    speak_german()
    evening = Collection.objects.create(name="Evening", slug="evening")
    designer = Product.objects.get(slug=COAT).brand
    waiting = ["/pages/story/", "/collections/evening/", f"/designers/{designer.slug}/"]
    for product in designer.products.all():
        product.published = False
        product.save()
    send(owner, text("Soon."), title="Story", action="draft")
    typed = [*waiting, mail.absolute("/cart/?from=us"), "/llms.txt"]
    send(owner, text(" ".join(f"[here]({address})" for address in typed)))
    items = [Entry(target="address", nested=False, label="Here", address=a) for a in waiting]
    menus.save("footer", items, opened=menus.version([]))

    def page():
        main, footer = client.get("/de/pages/about-us/").text.split("<main")[1].split("</main>")
        return main, footer

    main, footer = page()
    assert 'href="/de/cart/?from=us"' in main and 'href="/llms.txt"' in main
    assert main.count("<a>here</a>") == 3 and not any(address in footer for address in waiting)
    send(owner, text("Now."), at="story", title="Story")
    coat = Product.objects.get(slug=COAT)
    coat.published = True
    coat.save()
    CollectionPick.objects.create(collection=evening, product_id=product_id(COAT))
    assert all(f'href="/de{address}"' in part for address in waiting for part in page())


def test_pages_are_translated_by_shopifys_file_and_by_the_shops_own(owner, client, tmp_path):
    def run(*arguments):
        call_command(*arguments, stdout=(out := io.StringIO()))
        return out.getvalue()

    def load(content):
        (path := tmp_path / "translations.csv").write_text(content, encoding="utf-8")
        return run("import_translations", str(path))

    speak_german()
    Collection.objects.create(name="Evening", slug="evening", description="After seven.")
    send(owner, ("text", {"heading": "Story", "text": "Since **1998**.\n\n# Wool\nFrom Biella."}))
    assert "no one page or policy of the shop's is “Careers”" in load(SHOPIFY)
    wanted = "Über uns Geschichte Seit 1998. Wolle Aus Biella."
    page = client.get("/de/pages/about-us/")
    assert wanted in words(page) and "<h3>Wolle</h3>" in page.text
    assert "Nach sieben." in words(client.get("/de/collections/evening/"))
    exported = run("export_translations")
    Phrase.objects.all().delete()
    load(exported)
    assert wanted in words(client.get("/de/pages/about-us/"))
