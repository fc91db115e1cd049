import io
import json
import re
from datetime import timedelta
from zipfile import ZipFile

from django.contrib.auth import get_user_model
from django.contrib.auth.models import Group
from django.core.files.storage import default_storage
from django.core.management import call_command
from PIL import Image

from agentia.operations import backups
from agentia.storefront.pages.models import Page
from catalog import pictures
from catalog.models import Collection
from tests.helpers import Agent
from tests.pages.editor import admin_url, photograph, send, text, upload
from tests.storefront.reading import words

URL = "/pages/about-us/"


def test_a_draft_is_for_staff_until_it_is_published_and_can_be_discarded(owner, client):
    send(owner, text("First words."), action="draft")
    page = Page.objects.get(slug="about-us")
    preview = f"/preview/{page.pk}/"
    assert (client.get(URL).status_code, client.get(preview).status_code) == (404, 403)
    owner.post(admin_url("about-us", "publish"), {"revision": page.revision})
    assert "First words." in words(client.get(URL))

    send(owner, text("Second words."), at="about-us", action="draft", slug="Notre Maison")
    shown = owner.get(preview)
    assert "Second words." in words(shown) and "no-store" in shown["Cache-Control"]
    assert "First words." in words(client.get(URL))
    assert client.get("/pages/notre-maison/").status_code == 404

    owner.post(admin_url("about-us", "discard"), {"revision": page.revision + 2})
    assert "First words." in words(owner.get(preview))
    owner.post(admin_url("about-us", "unpublish"), {"revision": page.revision + 3})
    assert client.get(URL).status_code == 404
    assert "First words." in words(owner.get(preview))


def test_old_addresses_lead_to_a_page_and_no_two_pages_share_one(owner, client):
    send(owner, text("Ours."))
    assert client.get("/pages/about-us")["Location"] == URL
    send(owner, text("Ours."), at="about-us", slug="https://old.example.com/pages/Éloïse")
    for old in (URL, "/pages/about-us", "/en-gb/pages/éloïse"):
        assert client.get(old)["Location"] == "/pages/eloise/"
    assert "already has the address" in words(send(owner, text("Theirs."), slug="eloise"))
    assert "Ours." in words(client.get("/pages/eloise/"))


def test_an_older_tab_undoes_nothing_and_keeps_what_was_entered(owner, client):
    send(owner, text("First."))
    older = Page.objects.get(slug="about-us").revision
    send(owner, text("Newer."), at="about-us", action="draft")
    refused = send(owner, text("Older."), at="about-us", revision=older)
    assert "Someone changed this page" in words(refused) and "Older." in refused.text
    for step in ("publish", "discard", "unpublish"):
        owner.post(admin_url("about-us", step), {"revision": older})
    assert "First." in words(client.get(URL))
    assert "Newer." in owner.get(admin_url("about-us")).text


def test_a_failed_form_keeps_its_pictures_and_says_what_is_wrong(owner):
    failed = send(
        owner,
        ("hero", {"picture": upload(), "link": "javascript:alert(1)", "link_label": "Go"}),
        ("look", {"picture": upload(b"not a picture")}),
        text("![Theirs](https://example.com/a.png)"),
        text("[Here](address)"),
    )
    for error in (
        "Give a path",
        "not a whole JPEG",
        "no picture of this page",
        "leads to “address”",
    ):
        assert error in words(failed)
    assert not Page.objects.filter(slug="about-us").exists()
    token = re.search(r'name="s0-picture"\s+value="([^"]+)"', failed.text)[1]
    send(owner, ("hero", {"picture": token, "focus": "90,50"}))

    [hero] = Page.objects.get(slug="about-us").versions()[0].sections
    with default_storage.open(hero.phone_crop.name) as file:
        crop = Image.open(file).convert("RGB")
    assert crop.size == (320, 400)
    assert crop.getpixel((5, 5))[2] > 240  # the blue half, where she clicked
    shown = owner.get(URL).text
    assert hero.phone_crop.srcset in shown and 'fetchpriority="high"' in shown


def test_text_has_headings_lists_links_and_pictures_and_stays_inert(owner, client):
    picture = owner.post("/admin/pictures/", {"file": upload()}).json()
    typed = (
        "#Atelier <script>alert(1)</script>\r\n• One\r\n• **Two**\r\n\r\n"
        "[Shop](products/) [Write](hello@example.com) [Bad](javascript:alert(1))\r\n\r\n"
        f'![A "room" <b>]({picture["name"]})'
    )
    send(owner, text(typed), text_pictures=picture["token"], title="<i>Us</i>", slug="about-us")
    html = client.get(URL).text
    for part in (
        "<h2>Atelier &lt;script&gt;",
        "<li><strong>Two</strong></li>",
        '<a href="/products/">Shop</a> <a href="mailto:hello@example.com">',
        'alt="A &quot;room&quot; &lt;b&gt;"',
    ):
        assert part in html
    assert 'href="javascript' not in html and "<i>Us" not in html
    assert client.get(picture["url"])["Content-Type"] == "image/webp" and picture["url"] in html


def test_pictures_in_use_are_backed_up_and_not_pruned(owner, monkeypatch):
    drafted, held, unused = (pictures.store(photograph((40, 40))) for _ in range(3))
    send(owner, ("picture_text", {"picture": drafted.token()}), action="draft")
    Collection.objects.create(name="Evening", slug="evening", picture=held)
    monkeypatch.setattr("catalog.management.commands.prune_photos.MIN_AGE", timedelta(0))
    call_command("prune_photos", stdout=io.StringIO())
    assert [default_storage.exists(p.name) for p in (drafted, held, unused)] == [True, True, False]

    with ZipFile(io.BytesIO(), "w") as archive:
        backups._write_table(archive, Collection)
        written = json.loads(archive.read("tables/catalog_collection.jsonl"))["picture"]
        Collection.objects.all().delete()
        backups._read_table(archive, Collection)
    assert written["width"] == 40 and Collection.objects.get().picture == held


def test_merchandisers_edit_pages_and_nobody_deletes_the_home_page(owner):
    assert owner.post(admin_url("", "delete"), {"post": "yes"}).status_code == 403
    for group, status in (("Merchandiser", 302), ("Fulfilment", 403)):
        user = get_user_model().objects.create_user(f"{status}@example.com", None, is_staff=True)
        user.groups.add(Group.objects.get(name=group))
        client = Agent().sign_in(user.email).client
        assert send(client, text("Hello."), at="").status_code == status
        assert client.post("/admin/pictures/").status_code == (400 if status == 302 else 403)
