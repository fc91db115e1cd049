"""A reduction is from the lowest price of the 30 days before it, whoever wrote the prices."""

import io
from datetime import timedelta
from decimal import Decimal
from unittest.mock import patch

import pytest
from django.utils import timezone

from catalog import bulk, changes
from catalog.models import Campaign, PricePeriod, Product, Variant
from catalog.services import campaigns
from catalog.transfer.importing import import_products
from shop.models import Market
from tests.helpers import Agent
from tests.law.boutique import words
from tests.merchandising import desk


@pytest.fixture
def wait():
    """Gives a function that lets so many days pass."""
    real, passed = timezone.now, []
    with patch("django.utils.timezone.now", lambda: real() + timedelta(days=sum(passed))):
        yield passed.append


def load(price, compare_at=""):
    rows = "Handle,Title,Variant Price,Variant Compare At Price,Variant Inventory Qty\n"
    rows += f"coat,Coat,{price},{compare_at},5\n"
    return import_products(io.BytesIO(rows.encode()), fetch_pictures=False)


def reprice(**fields):
    variant = Variant.objects.get()
    for name, value in fields.items():
        setattr(variant, name, value)
    variant.save()


def shown(country=""):
    """Return the coat's price and "was" price, once the tool, the pages and the filter agree."""
    agent = Agent()
    card = words(agent.client.get("/products/", {"country": country} if country else {}).text)
    product = agent.call("get_product_details", productId="coat")["product"]
    price, was = product["price"], product.get("was")
    page = agent.client.get("/products/coat/").text
    assert ("<s>" in page) == ("StrikethroughPrice" in page) == bool(was)
    assert f"Reduced {int(bool(was))} piece" in words(
        agent.client.get("/products/?reduced=on").text
    )
    if was:
        assert f"−{round(100 - 100 * Decimal(price) / Decimal(was))}%" in card
        assert was in card and was in words(page)
    return price, was


def campaign(price, *, starts, ends):
    start, end = (timezone.now() + timedelta(days=days) for days in (starts, ends))
    made = Campaign.objects.create(name="Sale", starts=start, ends=end)
    made.prices.create(variant=Variant.objects.get(), price=price)
    return made


def test_a_price_that_is_raised_and_then_cut_is_no_reduction(milan, wait):
    load("551.60")
    wait(40)
    reprice(price=80000)
    wait(7)
    owner = Agent().sign_in("owner@example.com")
    owner.client.defaults["HTTP_X_WEBMCP_PAGE"] = "/admin/merchandising/desk/"
    owner.call("begin_changeset", title="Sale", goal="Sell")
    owner.call("stage_price_change", productId="coat", newPrice=560)
    warnings = str(owner.call("validate_changeset")["violations"])
    assert "€551.60, so in the EU €560.00 is no reduction" in warnings
    load("560.00", "800.00")
    assert shown() == ("560.00", None)
    load("500.00", "800.00")
    assert shown() == ("500.00", "551.60")
    wait(45)
    assert shown() == ("500.00", "551.60")
    with changes.changing():
        Variant.objects.update(price=40000)
        changes.touch(Product.objects.values_list("pk", flat=True))
    assert shown() == ("400.00", "500.00")


def by_admin(owner, price, compare_at=""):
    url = f"/admin/catalog/variant/{Variant.objects.get().pk}/change/"
    context = owner.client.get(url).context
    forms = [context["adminform"].form]
    forms += [inline.formset.management_form for inline in context["inline_admin_formsets"]]
    data = {field.html_name: field.value() for form in forms for field in form}
    data = {name: value for name, value in data.items() if value not in (None, False)}
    data |= dict.fromkeys(data.keys() & {f"{form.prefix}-TOTAL_FORMS" for form in forms}, 0)
    assert owner.client.post(url, data | {"price": price, "compare_at": compare_at}).url


def by_import(owner, price, compare_at=""):
    load(price, compare_at)


def by_desk(owner, price, compare_at=""):
    desk.begin(owner, {"coat": price})
    assert ("prior_price" in desk.violations(owner)) == bool(compare_at)
    desk.commit(owner)


def by_campaign(owner, price, compare_at=""):
    desk.begin(owner, {"coat": price})
    if compare_at:
        desk.campaign(owner)
    assert ("prior_price" in desk.violations(owner)) == bool(compare_at)
    desk.commit(owner)


@pytest.mark.parametrize("write", [by_admin, by_import, by_desk, by_campaign])
def test_no_writer_makes_a_reduction_of_a_price_that_it_has_just_raised(milan, wait, write):
    def owner():
        agent = Agent().sign_in("owner@example.com")
        agent.client.defaults["HTTP_X_WEBMCP_PAGE"] = desk.DESK
        return agent

    load("551.60")
    wait(40)
    write(owner(), "800.00")
    assert shown() == ("800.00", None)
    wait(7)
    write(owner(), "560.00", "800.00")
    assert shown() == ("560.00", None)
    assert "−30%" not in Agent().client.get("/products/").text


def test_a_campaign_counts_for_30_days_after_it_ends_or_is_withdrawn(milan, wait):
    load("800.00")
    campaign(60000, starts=1, ends=3)
    campaigns.withdraw(campaign(10000, starts=1, ends=3))  # nobody ever saw this one
    wait(2)
    assert shown() == ("600.00", "800.00")
    wait(20)
    assert shown() == ("800.00", None)
    second = campaign(50000, starts=-15, ends=100)  # an early start rewrites no history
    assert shown() == ("500.00", "600.00")
    wait(1)
    campaigns.withdraw(second)
    wait(29)
    third = campaign(70000, starts=0, ends=100)
    assert shown() == ("700.00", None)
    third.delete()
    wait(31)
    campaign(70000, starts=0, ends=100)
    assert shown() == ("700.00", "800.00")


def test_an_imported_compare_at_price_shows_in_the_eu_once_staff_vouch_for_it(milan):
    assert "Vouch for compare-at prices" in load("560.00", "800.00").notes[0]
    assert shown() == ("560.00", None)
    chosen = {"action": "vouch_for_reductions", "_selected_action": Product.objects.get().pk}
    assert "I vouch" in milan.owner.client.post("/admin/catalog/product/", chosen).text
    for _ in "twice":
        milan.owner.client.post("/admin/catalog/product/", chosen | {"vouch": "yes"})
    load("560.00", "800.00")
    assert shown() == ("560.00", "800.00") and PricePeriod.objects.count() == 2
    history = milan.owner.client.get(f"/admin/catalog/variant/{Variant.objects.get().pk}/change/")
    assert "as staff vouched" in history.text


def test_neither_a_drafts_price_nor_a_late_compare_at_price_makes_a_reduction(milan, wait):
    product = Product.objects.create(slug="coat", name="Coat", published=False)
    product.variants.create(price=80000, tracked=False)
    reprice(price=56000, compare_at=80000)
    product.published = True
    product.save()
    assert shown() == ("560.00", None)
    reprice(price=50000, compare_at=None)
    wait(10)
    reprice(compare_at=80000)
    assert shown() == ("500.00", None)


def test_each_buyer_of_a_us_shop_gets_her_own_was_price(new_york, wait):
    load("600.00")
    reprice(price=50000, compare_at=90000)
    assert (shown(), shown("DE")) == (("500.00", "900.00"), ("500.00", "600.00"))
    euros = Market.objects.create(name="France", countries=["FR"], currency="EUR", rate="0.5")
    assert shown("FR") == ("250.00", "300.00")
    wait(40)
    for price, compare_at in ((20000, None), (40000, None), (18000, 40000)):
        reprice(market_prices={str(euros.pk): [price, compare_at]})
    assert (shown("FR"), shown("DE")) == (("180.00", "200.00"), ("500.00", "600.00"))


def test_a_staged_job_writes_the_history_too(transactional_db, milan, monkeypatch):
    monkeypatch.setattr(bulk.batches, "MAX_ROWS", 1)
    load("600.00")
    with bulk.Job("Cut") as job:
        job.set(Variant.objects.get(), price=50000, compare_at=90000)
        job.set(Product.objects.get(), featured=True)
        job.go_live()
        assert shown() == ("500.00", "600.00")  # before it is folded in
    assert shown() == ("500.00", "600.00")
    assert list(PricePeriod.objects.order_by("pk").values_list("price", flat=True)) == [
        60000,
        50000,
    ]


def test_raising_a_markets_rate_before_a_cut_does_not_raise_its_was_price(milan, wait):
    sweden = Market.objects.create(name="Sweden", countries=["SE"], currency="SEK", rate=10)
    load("80.00")
    wait(40)
    sweden.rate = 11
    sweden.save()
    wait(7)
    reprice(price=5000, compare_at=8000)
    assert shown("SE") == ("550.00", "800.00")
    wait(1)
    sweden.rate = 9  # nor is a lower rate a deeper reduction
    sweden.save()
    assert shown("SE") == ("450.00", "720.00")
