from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from catalog.models import MissedSearch, Synonym
from catalog.search import missed
from tests.storefront.reading import cards, words

LIST = "/admin/catalog/missedsearch/"


@pytest.fixture(autouse=True)
def _shop(load):
    load()
    missed.write()  # what earlier tests searched for
    MissedSearch.objects.all().delete()


def counted():
    missed.write()
    rows = MissedSearch.objects.values_list("phrase", "left_out", "by_shoppers", "by_agents")
    return sorted(rows)


def test_misses_are_counted_and_no_page_waits_for_a_write(client, shopper):
    with CaptureQueriesContext(connection) as queries:
        for phrase in ("Umbrella", " umbrella", "Umbrella", "yellow dress", "dress"):
            client.get("/products/", {"q": phrase})
    assert not [query for query in queries if not query["sql"].startswith("SELECT")]
    client.get("/search/?q=umbre", headers={"HX-Request": "true"})
    client.get("/products/?q=umbrella&sortBy=newest")
    shopper.call("search_products", query="umbrella")
    shopper.call("search_products", query="dress", maxPrice=1)  # the words are not why
    assert counted() == [("umbrella", "", 3, 1), ("yellow dress", "Yellow", 1, 0)]


def test_nothing_personal_is_kept(client):
    for phrase in (
        "Ada Example ada@example.com",
        "ada at example.com",
        "call +39 02 12 34 56 78",
        "(212) 555-0142",
        "4111 1111 1111 1111",
        "where is order K7M2P-QX9RT",
        "order abcde-fghjk",
        "k7m2pqx9rt",
        "umbrella " * 20,
    ):
        assert client.get("/products/", {"q": phrase}).status_code == 200
    assert counted() == []


def test_the_list_is_bounded_in_age_and_size(monkeypatch):
    monkeypatch.setattr(missed, "MAX_KEPT", 2)
    for phrase, times, age in (("old", 9, 90), ("rare", 1, 0), ("a", 2, 89), ("b", 3, 0)):
        day = timezone.localdate() - timedelta(days=age)
        MissedSearch.objects.create(phrase=phrase, by_shoppers=times, last_day=day)
    missed.prune()
    assert [row[0] for row in counted()] == ["a", "b"]


@pytest.mark.django_db(transaction=True)  # the page reports what it has committed
def test_staff_add_a_synonym_and_the_search_then_finds(client, owner, edit):
    assert "0 pieces" in words(client.get("/products/?q=zorbit+little+number"))
    assert "zorbit little number Found nothing 1 0" in words(owner.get(LIST))
    url = f"{LIST}{MissedSearch.objects.get().pk}/change/"
    assert "That finds nothing either" in edit(url, meaning="umbrella").text
    assert edit(url, meaning="wrap dress").url == LIST
    assert "now finds" in owner.get(LIST).text
    found = client.get("/products/?q=zorbit+little+number")
    assert cards(found)[0] == "wrap-dress" and "Nothing" not in words(found)
    assert counted() == [] and Synonym.objects.filter(meaning="wrap dress").count() == 1
