import gzip
import re
from datetime import timedelta

import pytest
from django.conf import settings
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from catalog import changes
from catalog.models import Campaign, Policy, Product, Variant
from tests.helpers import BLOUSE, Agent
from tests.storefront.reading import cards, link, words

PAGES = [
    "/",
    "/products/",
    "/products/?q=silk",
    f"/products/{BLOUSE}/",
    f"/compare/?ids={BLOUSE},chalk-heavyweight-t-shirt",
    "/size-guide/",
    "/cart/",
]


@pytest.mark.parametrize("who", ["agent", "member"])
def test_a_warm_page_makes_few_queries_and_writes_nothing(request, who):
    visitor = request.getfixturevalue(who)
    visitor.call("add_to_cart", productId=BLOUSE, size="M")
    for url in PAGES:
        visitor.client.get(url)
        with CaptureQueriesContext(connection) as queries:
            page = visitor.client.get(url)
        assert page["Cache-Control"] == "private, no-store"
        assert len(queries) <= 6, url
        assert all(query["sql"].startswith("SELECT") for query in queries), url


def test_nothing_of_one_visitor_is_remembered_for_the_next(member):
    member.call("add_to_cart", productId=BLOUSE, size="M", quantity=7)
    for url in PAGES:
        assert "Account Bag" in words(member.client.get(url))
        assert "Sign in Bag 0" in words(Agent().client.get(url))


def test_a_shop_with_nothing_in_it_still_opens(client, db):
    for url in ("/", "/products/"):
        assert "The first pieces are on their way" in words(client.get(url))
    assert "no size charts" in words(client.get("/size-guide/"))
    assert "Choose two or more pieces" in words(client.get("/compare/"))


def test_a_soft_navigation_gets_only_the_page(client, demo):
    page = client.get("/products/", headers={"HX-Request": "true", "HX-Boosted": "true"}).text
    assert page.lstrip().startswith("<title>The collection · Agentia</title>")
    assert 'id="webmcp-state"' in page
    assert 'id="page"' not in page


def test_a_campaign_has_a_banner_and_leads_the_home_page(client, demo):
    now, last = timezone.now(), Product.objects.latest("pk")
    with changes.changing():
        running = Campaign.objects.create(name="Linen week", starts=now, ends=now + timedelta(1))
        running.featured.add(last)
        Campaign.objects.create(name="Later", starts=now + timedelta(1), ends=now + timedelta(2))
    home = client.get("/")
    assert "Linen week · until" in words(home)
    assert "Later · until" not in words(home)
    featured = cards(home)[:-7]  # the look and the chosen pieces follow
    assert (featured[0], len(featured)) == (last.slug, 12)


def test_a_policy_is_linked_and_shown_as_text(client, demo):
    Policy.objects.create(slug="gifts", title="Gifts", body="# Wrapping\nIn <b>paper</b>.")
    page = client.get(link(client.get("/"), "Gifts"))
    assert "<h2>Wrapping</h2>" in page.text
    assert "In <b>paper</b>." in words(page)
    assert client.get("/policies/none/").status_code == 404


def test_a_line_that_sold_out_is_flagged_and_checkout_waits(agent):
    agent.call("add_to_cart", productId=BLOUSE, size="M")
    with changes.changing():
        Variant.objects.filter(product__slug=BLOUSE, size="M").update(stock=0)
        changes.touch([Product.objects.get(slug=BLOUSE).pk])
    page = agent.client.get("/cart/")
    assert "in M has sold out. Also in stock: XS, S, L, XL." in words(page)
    assert 'href="/checkout/"' not in page.text


def test_a_missing_csrf_token_is_explained_to_people_and_agents(demo):
    client = Client(enforce_csrf_checks=True)
    form = client.post("/cart/add/")
    assert (form.status_code, "That form has expired" in words(form)) == (403, True)
    call = client.post("/webmcp/tools/get_cart", {}, "application/json")
    assert call.json()["result"]["error"] == "UNAUTHORIZED_ACCESS"


def test_failures_get_pages_in_the_house_style(demo, monkeypatch):
    client = Client(raise_request_exception=False)
    refused = client.get("/", headers={"Host": "not a host"})
    assert (refused.status_code, "We could not read that" in words(refused)) == (400, True)
    monkeypatch.setattr("catalog.views.listing.find", lambda *args, **kwargs: 1 / 0)
    failed = client.get("/products/")
    assert (failed.status_code, "Something went wrong" in words(failed)) == (500, True)


def test_the_storefronts_scripts_are_small():
    folder, names = settings.STATICFILES_DIRS[0] / "js", ("shop.js", "navigation.js", "choosing.js")
    assert sum(len(gzip.compress((folder / name).read_bytes())) for name in names) < 5000


def test_a_remembered_form_carries_each_visitors_own_token(demo):
    variant = Variant.objects.get(product__slug=BLOUSE, size="M")
    for client in (Client(enforce_csrf_checks=True), Client(enforce_csrf_checks=True)):
        for url, action, fields in (
            (f"/products/{BLOUSE}/", "/cart/add/", {"productId": BLOUSE, "size": "M"}),
            ("/cart/", "/cart/update/", {"lineId": variant.pk, "quantity": 3}),
        ):
            token = re.findall(r'csrfmiddlewaretoken" value="(\w+)"', client.get(url).text)[0]
            assert client.post(action, {**fields, "csrfmiddlewaretoken": token}).status_code == 302
        assert "Total $599.40" in words(client.get("/cart/"))
