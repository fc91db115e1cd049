"""The search's optional model. One test fetches the real one from the hub."""

import logging
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django_tasks_db.models import DBTaskResult
from huggingface_hub import try_to_load_from_cache
from pyroaring import BitMap

from agentia.operations import queue
from catalog import meaning, shelf, upkeep
from catalog.models import Product, Variant, VectorSpace
from catalog.search.finding import find
from catalog.search.query import Query
from shop.current import visit
from tests.helpers import Agent

MODEL = "Xenova/all-MiniLM-L6-v2"
CATALOGUE = """\
Handle,Title,Body (HTML),Variant Price
parka,Quilted Parka,Filled with down against snow and frost.,600
sandal,Flat Sandal,For sand and sea.,200
ring,Signet Ring,Solid gold.,900
"""


@pytest.fixture(autouse=True)
def shop(db, tmp_path, monkeypatch):
    (path := tmp_path / "products.csv").write_text(CATALOGUE)
    call_command("import_products", path, stdout=StringIO())
    monkeypatch.setattr(meaning, "_vectors", None)


def index():
    call_command("index", stdout=(out := StringIO()))
    return out.getvalue()


def nearest(text):
    with visit():
        scores = meaning.scores(text, shelf.current().index.everything)
    return scores and Product.objects.get(pk=next(iter(scores))).slug


def in_background():
    upkeep.run()
    return queue.drain()


def test_the_model_ranks_by_meaning_and_follows_the_catalogue(settings, monkeypatch):
    settings.SEARCH_MODEL = MODEL
    assert nearest("cold winter") is None
    assert "3 products" in index()
    found = [nearest(text) for text in ("cold winter", "beachwear", "jewellery", "qzxv")]
    assert found == ["parka", "sandal", "ring", None]
    assert in_background() == 0
    with visit():
        assert [part.value for part in find(Query("something for Alaska")).parts] == ["Warm"]
        assert find(Query("rang")).total == 0  # a word in its own right, and so no slip
        assert find(Query("rimg")).total == 1

    serial = VectorSpace.objects.get().serial
    variant = Variant.objects.first()
    variant.price += 100
    variant.save()
    assert in_background() == 1 and VectorSpace.objects.get().serial == serial

    monkeypatch.setenv("HF_HUB_OFFLINE", "1")  # once fetched, it needs no network
    ring = Product.objects.get(slug="ring")
    ring.name, ring.description = "Vetiver Perfume", "A scent of bergamot."
    ring.save()
    Product.objects.filter(slug="sandal").get().delete()
    in_background()
    assert nearest("fragrance") == nearest("vetiver") == "ring"
    assert "2 products" in index()

    settings.SEARCH_MODEL = str(Path(try_to_load_from_cache(MODEL, "tokenizer.json")).parent)
    assert nearest("cold winter") is None  # another model's vectors are not used
    index()
    assert nearest("cold winter") == "parka" and VectorSpace.objects.count() == 1


def test_without_a_model_nothing_is_queued(django_assert_num_queries):
    assert "by words alone" in index()
    assert in_background() == 0
    with django_assert_num_queries(0):
        assert meaning.scores("coat", BitMap([1])) is None


def test_without_a_network_the_shop_is_quiet_and_the_command_says_why(
    settings, monkeypatch, tmp_path, caplog
):
    settings.SEARCH_MODEL = MODEL
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    with caplog.at_level(logging.WARNING):
        assert [in_background(), in_background()] == [1, 0]
    assert not caplog.records and not DBTaskResult.objects.failed()
    assert Agent().call("search_products", query="parka")["total"] == 1

    settings.SEARCH_MODEL = str(tmp_path)
    with pytest.raises(CommandError, match=r"has no tokenizer\.json"):
        index()
