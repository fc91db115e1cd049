"""Setting tax up: the command, the rates, the classes and the checklist."""

from decimal import Decimal

import pytest
from django.contrib.auth.models import Group
from django.core.management import call_command
from eu_vat_rates_data import get_standard_rate

from agentia.accounts.models import User
from cart.models import TaxRate
from catalog.models import Product, TaxClass
from shop.models import Shop
from tests.helpers import Agent
from tests.operations.machines import SETUP
from tests.orders.counter import refund, said
from tests.tax.house import BERLIN, LONDON, NEW_YORK, PARIS, RATES


def standard(country):
    return Decimal(str(get_standard_rate(country)))


@pytest.mark.parametrize(("country", "rated"), [("IT", "IT"), ("GB", "GB"), ("MC", "FR")])
def test_setup_starts_an_eu_or_uk_shop_with_its_vat_inside_prices(db, country, rated):
    call_command(*SETUP, f"--country={country}")
    shop = Shop.objects.get()
    assert (shop.prices_include_tax, shop.export_prices) == (True, "net")
    assert list(TaxRate.objects.values_list("country", "percent")) == [(rated, standard(rated))]
    page = Agent().sign_in(shop.email).client.get(f"/admin/shop/shop/{shop.pk}/change/")
    assert 'name="currency"' in page.text


def test_setup_leaves_tax_to_the_owner_elsewhere(db):
    call_command(*SETUP, "--country=US")
    assert not (Shop.objects.get().prices_include_tax or TaxRate.objects.exists())


def test_one_click_adds_the_eus_rates_and_keeps_the_owners(paris):
    coat, client = paris.rate("IT", 10).piece(120), paris.owner.client
    assert paris.estimate(BERLIN, coat) == ("22.00", "132.00")
    assert "Add the rates of 25 EU countries" in client.get(RATES).text
    assert client.get(f"{RATES}add-eu/").status_code == 405
    for _ in range(2):
        page = client.post(f"{RATES}add-eu/", follow=True).text
    rates = dict(TaxRate.objects.values_list("country", "percent"))
    assert (len(rates), rates["IT"], rates["FI"]) == (27, 10, standard("FI"))
    assert "Add the rate" not in page
    assert paris.estimate(BERLIN, coat) == ("21.08", "132.00")


def test_only_those_who_may_change_tax_use_its_buttons(paris):
    colleague = User.objects.create_user("colleague@example.com", is_staff=True)
    colleague.groups.set(Group.objects.filter(name="Merchandiser"))
    client = Agent().sign_in(colleague.email).client
    for button in ("add-eu", "export-prices"):
        assert client.post(f"{RATES}{button}/", {"export_prices": "same"}).status_code == 403
    assert paris.owner.client.post(f"{RATES}export-prices/").status_code == 400


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"country": "FR"}, "already has such a rate"),
        ({"country": "DE", "price_below": 100}, "needs a tax class"),
        ({"country": "", "parcel_limit": 100}, "a country’s standard rate"),
    ],
)
def test_a_rate_that_cannot_work_is_refused(paris, data, message):
    assert message in paris.owner.client.post(f"{RATES}add/", {"percent": 5, **data}).text
    assert TaxRate.objects.count() == 1


def test_changing_only_the_percent_keeps_the_rest_of_a_rate(paris):
    paris.rate("GB", 20, shipping="untaxed", parcel_limit=155)
    rate = TaxRate.objects.get(country="GB")
    data = {"country": "GB", "region": "", "percent": "17,5"}
    said(paris.owner.client.post(f"{RATES}{rate.pk}/change/", data))
    rate.refresh_from_db()
    assert (rate.percent, rate.shipping, rate.parcel_limit) == (17.5, "untaxed", 15500)


def test_products_are_classed_and_exempted_in_bulk(london):
    slugs = [london.piece(120), london.piece(120)]
    children = TaxClass.objects.get(kind="childrens_clothing")
    TaxClass.objects.create(name="Reduced, 5%")
    assert "Tax class: Reduced, 5%" in london.owner.client.get("/admin/catalog/product/").text
    for action, tax in (
        (f"tax_class_{children.pk}", "0.00"),
        ("tax_class_standard", "41.50"),
        ("charge_no_tax", "0.00"),
        ("charge_tax", "41.50"),
    ):
        data = {"action": action, "_selected_action": [p.pk for p in Product.objects.all()]}
        assert "2 of the products" in said(
            london.owner.client.post("/admin/catalog/product/", data)
        )
        assert london.estimate(LONDON, *slugs) == (tax, "249.00")


@pytest.mark.parametrize(("choice", "total"), [("net", "112.00"), ("same", "132.00")])
def test_net_export_prices_wait_for_the_owners_word_on_the_checklist(paris, choice, total):
    paris.change(export_prices="unconfirmed")
    coat, client = paris.piece(120), paris.owner.client
    assert paris.estimate(NEW_YORK, coat) == ("0.00", "132.00")
    assert "Confirm your export prices" in client.get("/admin/").text
    home = client.post(f"{RATES}export-prices/", {"export_prices": choice}, follow=True)
    assert "Confirm your export prices" not in home.text
    assert paris.estimate(NEW_YORK, coat) == ("0.00", total)


def test_the_checklist_asks_for_the_uks_limit_in_another_currency(paris):
    client = paris.owner.client
    assert "parcel limit" not in client.get("/admin/").text
    assert "£135" in said(client.post(f"{RATES}add/", {"country": "GB", "percent": 20}))
    assert "Set the UK’s parcel limit" in client.get("/admin/").text


def test_todays_sales_are_net_of_refunds(paris):
    coat = paris.piece(120)
    kept, cancelled, old = (paris.sell(PARIS, coat, coat) for _ in range(3))
    old.payments.update(received_at=old.placed_at.replace(year=2020, day=1))
    for order, units in ((kept, 1), (cancelled, 2), (old, 1)):
        refund(paris.owner, order, **{f"line{order.lines.get().pk}": units})
    home = paris.owner.client.get("/admin/")
    assert home.context["trade"].today.total == 1200
    assert "After €492.00 in refunds" in home.text


@pytest.mark.parametrize("where", [{"region": "New York"}, {"region": "", "postcode": "10013"}])
def test_a_collection_is_taxed_however_the_shops_own_state_is_written(new_york, where):
    new_york.change(**where)
    order = new_york.sell(NEW_YORK, new_york.piece(200), method="ON_COLLECTION")
    assert order.totals[1:] == [("Collection", "Free"), ("Tax", "$17.75"), ("Total", "$217.75")]
    assert "state or province" not in new_york.owner.client.get("/admin/").text


@pytest.mark.parametrize("region", ["", "Manhattan"])
def test_the_checklist_asks_for_the_shops_state_once_tax_goes_by_state(new_york, region):
    new_york.change(region=region)
    assert "Give the shop’s state or province" in new_york.owner.client.get("/admin/").text


def test_a_shop_with_vat_is_told_that_a_rate_for_every_country_leaves_out_exports(london):
    client = london.owner.client
    assert "does not tax exports" in said(client.post(f"{RATES}add/", {"percent": 20}))
    assert "Every other country, except exports" in client.get(RATES).text
    assert london.estimate(NEW_YORK, london.piece(120)) == ("0.00", "109.00")
