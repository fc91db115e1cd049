"""What the shelf remembers, what a change costs, and what shows while it catches up."""

import random
import re
import threading
from datetime import timedelta

import pytest
from django.template import Context, Template
from django.utils import timezone

from catalog import changes, shelf
from catalog.models import Brand, Campaign, CampaignPrice, Product, Variant
from catalog.search.finding import find
from catalog.search.query import Query
from catalog.services import stock
from catalog.shelf import loading
from catalog.shelf.current import live
from catalog.shelf.index import MAX_TIERS
from shop import languages
from shop.current import visit
from shop.models import Change, Shop
from tests.helpers import BLOUSE
from tests.storefront.reading import cards, words

pytestmark = pytest.mark.usefixtures("demo")

PAGE = f"/products/{BLOUSE}/"
JEANS = "/products/?q=jeans"


def templates_of(response):
    return [template.name for template in response.templates]


def reprice(price, **which):
    with changes.changing():
        variants = Variant.objects.filter(**which)
        changes.touch(variants.values_list("product", flat=True))
        variants.update(price=price, compare_at=None)


def start_afresh():
    with live.lock:
        live.follow(None)


@pytest.fixture
def products_read(monkeypatch):
    """Lists the ids that the shelf reads from the database."""
    ids, read = [], loading.read
    monkeypatch.setattr(loading, "read", lambda some, *rest: ids.extend(some) or read(some, *rest))
    return ids


@pytest.fixture
def serving(client, monkeypatch):
    """A warm shelf as in a web process, whose backlog the test works off by itself."""
    client.get("/products/")
    monkeypatch.setattr("catalog.shelf.shelf.MAX_INDEXED_IN_REQUEST", 5)
    monkeypatch.setattr("catalog.shelf.shelf.BACKLOG_BATCH", 20)
    monkeypatch.setattr("catalog.shelf.shelf.MAX_WAIT_SECONDS", 0)
    live.on_backlog = threading.Event()
    yield
    live.on_backlog = None
    start_afresh()


def work_off():
    while live.is_behind:
        live.work_off_backlog()


def test_a_sale_draws_again_only_what_shows_that_piece(client, variant):
    for url in (JEANS, "/products/?q=blouse") * 2:
        client.get(url)
        stock.move({variant(BLOUSE, "S").pk: 1}, reason=stock.Reason.COUNTED)
    client.get(JEANS)
    variant(BLOUSE, "M", price=9900)
    assert not {"catalog/filters.html", "catalog/card.html", "storefront/footer.html"} & set(
        templates_of(client.get(JEANS))
    )
    blouses = client.get("/products/?q=blouse")
    assert "$99.00" in blouses.text and templates_of(blouses).count("catalog/card.html") == 1


def test_listings_with_other_filters_share_cards_and_link_to_their_own_size(client):
    client.get("/products/?q=garnet")
    sized = client.get("/products/?q=garnet&size=M")
    assert "catalog/card.html" not in templates_of(sized) and f'"{PAGE}?size=M"' in sized.text


def test_a_change_of_settings_shows_without_reading_a_product(client, products_read):
    client.get(PAGE)
    products_read.clear()
    shop = Shop.objects.get()
    shop.currency = "EUR"
    shop.save()
    page = client.get(PAGE).text
    assert "€185.00" in page and "USD" not in page and not re.search(r"\$\d", page)
    assert not products_read


@pytest.mark.parametrize(
    ("source", "given"),
    [
        ("{{ piece.cheapest.price }}", lambda: {"piece": shelf.current().piece(BLOUSE)}),
        ("{{ price }}", lambda: {"price": shelf.current().piece(BLOUSE).cheapest.price}),
        ("{{ rows.0.price }}", lambda: {"rows": Variant.objects.order_by("price")}),
        ("{{ row.price }}", lambda: {"row": Variant.objects.order_by("price").first()}),
        ("{{ found.pieces.0.cheapest.price }}", lambda: {"found": find(Query(max_price=100))}),
    ],
)
def test_a_merchants_block_follows_the_catalogue_however_it_read_it(variant, source, given):
    template = Template("{% remember 'key' %}" + source + " {{ turn }}{% endremember %}")

    def render(turn):
        with visit():
            return template.render(Context({**given(), "turn": turn}))

    assert render(1) == render(2)
    variant(BLOUSE, "M", price=100)
    assert render(3) == "100 3"


def test_a_block_marked_only_does_not_see_the_pages_variables():
    template = Template("{% remember only %}[{{ piece.name }}]{% endremember %}")
    assert template.render(Context({"piece": shelf.current().piece(BLOUSE)})) == "[]"


def test_each_language_has_its_own_fragments():
    with visit():
        for language in ("en", "fr"):
            with languages.using(language):
                assert shelf.remembered("word", languages.active) == language


def test_a_piece_with_many_prices_is_filtered_by_each_and_adds_no_tiers(agent):
    blouse = Product.objects.get(slug=BLOUSE)
    with changes.changing():
        Variant.objects.bulk_create(
            Variant(product=blouse, size="M", option3=str(n), price=1000 + 10 * n, stock=n % 2)
            for n in range(200)
        )
        changes.touch([blouse.pk])

    def total(low, high, **filters):
        return agent.call("filter_apparel", minPrice=low, maxPrice=high, **filters)["total"]

    assert [total(10.1, 10.1, size="M"), total(10.2, 10.2, size="M")] == [1, 0]  # only one is left
    assert [total(10.2, 10.2), total(10.21, 10.29), total(10, 29, size="S")] == [1, 0, 0]
    assert len(shelf.current().index.postings["tier"]) <= MAX_TIERS
    reprice(500, product=blouse, option3="1")
    assert [total(10.1, 10.1), total(5, 5)] == [0, 1]


def test_after_a_large_change_a_page_reads_only_what_it_shows(client, serving, products_read):
    cheap = "/products/?maxPrice=8"
    assert "Nothing quite matches" in words(client.get(cheap))
    products_read.clear()
    reprice(700)
    shown = client.get("/products/")
    assert set(re.findall(r"\$[\d.]+", words(shown))) == {"$7.00"}
    assert live.on_backlog.is_set() and len(products_read) < Product.objects.count() / 2
    work_off()
    assert "62 pieces" in words(client.get(cheap))


def test_a_large_withdrawal_and_its_undoing_hold_at_once(agent, serving):
    for published in (False, True):
        with changes.changing():
            Product.objects.update(published=published)
            changes.touch(Product.objects.values_list("pk", flat=True))
        assert agent.client.get(PAGE).status_code == (200 if published else 404)
        assert agent.call("add_to_cart", productId=BLOUSE, size="M")["success"] == published
        assert not cards(agent.client.get("/products/")) and agent.call("filter_apparel")["success"]
        work_off()
    assert len(cards(agent.client.get("/products/"))) == 24


def test_a_small_change_is_indexed_at_once_beside_a_backlog(client, serving, variant):
    reprice(70000)
    variant(BLOUSE, "M", price=100)
    assert cards(client.get("/products/?maxPrice=1")) == [BLOUSE] and live.is_behind


def test_a_change_made_while_a_batch_is_read_is_not_lost(client, serving, monkeypatch):
    reprice(700)
    client.get("/products/")
    read = loading.read

    def read_then_change(*arguments):
        found = list(read(*arguments))
        monkeypatch.setattr(loading, "read", read)
        reprice(900)
        client.get("/llms.txt")
        return found

    monkeypatch.setattr(loading, "read", read_then_change)
    work_off()
    assert "62 pieces" in words(client.get("/products/?minPrice=9"))
    assert "$7.00" not in client.get("/products/").text


def test_a_restored_log_shows_its_prices_at_once_without_a_rebuild(client, serving, products_read):
    Variant.objects.update(price=700, compare_at=None)
    Change.objects.all().delete()
    assert "$7.00" in client.get(PAGE).text and len(products_read) < Product.objects.count() / 2
    work_off()
    assert "62 pieces" in words(client.get("/products/?maxPrice=7"))


@pytest.mark.parametrize("listed", [10, 10_000])
def test_a_large_campaign_shows_its_prices_when_it_starts(client, serving, monkeypatch, listed):
    monkeypatch.setattr("catalog.shelf.shelf.MAX_LISTED_PRICES", listed)
    now = timezone.now()
    sale = Campaign.objects.create(name="Sale", starts=now + timedelta(1), ends=now + timedelta(3))
    CampaignPrice.objects.bulk_create(
        CampaignPrice(campaign=sale, variant=variant, price=700)
        for variant in Variant.objects.all()
    )
    assert "$7.00" not in client.get(PAGE).text
    monkeypatch.setattr(timezone, "now", lambda: now + timedelta(2))
    assert "$7.00" in client.get(PAGE).text and live.is_behind
    work_off()
    assert "62 pieces" in words(client.get("/products/?maxPrice=7"))


@pytest.mark.parametrize("from_list", [False, True])
def test_deleting_a_campaign_ends_its_prices_without_a_query_for_each(
    staff, django_assert_max_num_queries, from_list
):
    now, url = timezone.now(), "/admin/catalog/campaign/"
    sale = Campaign.objects.create(name="Sale", starts=now, ends=now + timedelta(3))
    prices = [CampaignPrice(campaign=sale, variant=v, price=700) for v in Variant.objects.all()]
    CampaignPrice.objects.bulk_create(prices)
    assert "$7.00" in staff.client.get(PAGE).text
    assert f"Campaign prices: {len(prices)}" in words(staff.client.get(f"{url}{sale.pk}/delete/"))
    answer = {"post": "yes", "action": "delete_selected", "_selected_action": sale.pk}
    with django_assert_max_num_queries(40):
        staff.client.post(url if from_list else f"{url}{sale.pk}/delete/", answer)
    assert len(prices) > 40 and "$7.00" not in staff.client.get(PAGE).text


@pytest.mark.django_db(transaction=True)
def test_the_next_page_waits_for_the_thread_to_index_a_short_backlog(client, serving, monkeypatch):
    monkeypatch.setattr("catalog.shelf.shelf.MAX_WAIT_SECONDS", 60)
    stopping = threading.Event()
    thread = shelf.follow_in_background(stopping)
    try:
        reprice(700)
        assert "62 pieces" in words(client.get("/products/?maxPrice=7"))
    finally:
        stopping.set()
        live.on_backlog.set()
        thread.join()


def test_no_page_waits_for_a_long_backlog(client, serving, monkeypatch):
    monkeypatch.setattr("catalog.shelf.shelf.MAX_WAIT_SECONDS", 60)
    monkeypatch.setattr("catalog.shelf.shelf.MAX_AWAITED", 10)
    monkeypatch.setattr(live._worked_off, "wait", lambda seconds: pytest.fail("The page waited."))
    reprice(700)
    assert "$7.00" in client.get(PAGE).text and live.is_behind


def change_something(chance):
    variant = chance.choice(Variant.objects.select_related("product").order_by("pk"))
    product = variant.product
    match chance.randrange(8):
        case 0:
            reprice(chance.randrange(1000, 40000), pk=variant.pk)
        case 1:
            for other in product.variants.all():
                stock.count(other.pk, stock=chance.choice([0, 0, 3]))
        case 2:
            stock.count(variant.pk, stock=50)
            stock.move({variant.pk: -50}, reason=stock.Reason.SOLD)
        case 3:
            product.published = not product.published
            product.save()
        case 4:
            product.name = f"{chance.choice(['Silk', 'Linen'])} Piece {product.pk}"
            product.featured = not product.featured
            product.save()
        case 5:
            product.brand = Brand.objects.get_or_create(name=f"Label {chance.randrange(3)}")[0]
            product.save()
        case 6:
            reprice(chance.randrange(1000, 40000), product__category=product.category)
        case 7:
            Variant.objects.create(product=product, size=f"{variant.pk}R", price=5000, stock=1)


@pytest.mark.parametrize("seed", range(3))
def test_after_random_changes_pages_show_what_a_fresh_shelf_would(agent, serving, seed):
    chance = random.Random(seed)
    some = chance.sample(list(Product.objects.order_by("pk").values_list("slug", flat=True)), 3)
    agent.call("add_to_cart", productId=BLOUSE, size="M")
    urls = [
        *("/", "/cart/", "/products/", "/products/?page=3", f"/compare/?ids={','.join(some)}"),
        *(
            f"/products/?{query}"
            for query in ("q=silk", "size=M&maxPrice=150", "sortBy=popularity")
        ),
        *(f"/products/{slug}/" for slug in some),
    ]

    def pages():
        return [re.sub(r"\b\w{64}\b", "token", agent.client.get(url).text) for url in urls]

    for _ in range(3):
        pages()
        for _ in range(4):
            change_something(chance)
            agent.client.get(chance.choice(urls))
        work_off()
        shown = pages()
        live.on_backlog, waking = None, live.on_backlog
        start_afresh()
        assert shown == pages()
        live.on_backlog = waking


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Marinière « L’Été »", "mariniere ete"),
        ("Marinière « L’Été »", "l'été"),
        ("L'Agence Coat", "lagence"),
        ("रेशमी साड़ी", "साड़ी"),
    ],
)
def test_words_are_found_past_an_elision_and_with_their_vowel_signs(client, name, text):
    for product, new in zip(Product.objects.order_by("pk"), (name, "सीड़ा"), strict=False):
        product.name = new
        product.save()
    first = Product.objects.order_by("pk").first()
    assert cards(client.get("/products/", {"q": text})) == [first.slug]
