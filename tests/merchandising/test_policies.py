from decimal import Decimal
from fractions import Fraction

import pytest
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from agentia.demo.sources import data
from agentia.staff.merchandising.models import Rules
from agentia.staff.merchandising.services.margins import Margins
from cart.models import Coupon
from catalog import changes
from catalog.models import Product
from orders.models import Payment
from shop.models import Shop
from tests.merchandising.desk import (
    COWL,
    DESK,
    LINEN,
    STRONG,
    begin,
    campaign,
    commit,
    everything,
    ok,
    prices,
    variants,
    violations,
)


def test_bands_come_from_orders_that_were_paid(staff):
    listed = {p["productId"]: p for p in everything(staff, "list_products", "products")}
    demand = {piece["slug"]: piece["demand"] for piece in data("pieces")["piece"]}
    assert {slug: piece["seller"] for slug, piece in listed.items()} == demand
    cowl, strong = listed[COWL], listed[STRONG]
    assert (cowl["price"], cowl["cost"], cowl["floor"]) == ("148.00", "70.00", "93.34")
    assert (cowl["margin"], cowl["stock"], cowl["bestPrice"]) == (52.7, 27, "111.00")
    assert strong["weeksOfCover"] == round(40 * 8 / strong["sold"])
    assert "bestPrice" not in strong
    Payment.objects.update(accepted=False)
    call_command("rebuild_reports")
    changes.touch(Product.objects.values_list("pk", flat=True))
    assert staff.call("get_store_summary")["sellers"] == {"slow": 62, "steady": 0, "strong": 0}


def test_a_blocked_price_is_staged_with_its_numbers_and_can_be_corrected(staff):
    begin(staff)
    staged = ok(staff.call("stage_price_change", productId=COWL, newPrice=80))
    [found] = staged["violations"]
    assert (found["severity"], found["margin"], found["nearestAllowed"]) == ("block", 12.5, "93.34")
    assert staff.call("request_commit")["error"] == "POLICY_BLOCKED"
    for price, valid in [(93.33, False), (93.34, True), (109, True)]:
        assert staff.call("stage_price_change", productId=COWL, newPrice=price)["valid"] is valid
    [change] = staff.call("get_changeset")["changes"]
    assert (change["after"], change["breakEven"]["percent"]) == ("109.00", 100)
    assert staff.call("request_commit")["status"] == "requested"
    assert prices(COWL) == {14800}


@pytest.mark.parametrize(
    ("slug", "price", "rule", "severity", "nearest"),
    [
        (STRONG, 184, "strong_seller", "block", "185.00"),
        (COWL, 0, "price_not_positive", "block", "93.34"),
        (COWL, -5, "price_not_positive", "block", "93.34"),
        (LINEN, 58, "deep_cut", "warn", "59.00"),
        (COWL, 109, "coupon_margin", "warn", "133.35"),  # 30% off leaves $93.345
    ],
)
def test_each_policy_names_the_nearest_allowed_price(staff, slug, price, rule, severity, nearest):
    begin(staff, {slug: price})
    found = violations(staff)[rule]
    assert (found["severity"], found["nearestAllowed"]) == (severity, nearest)
    assert rule not in {
        v["rule"]
        for v in staff.call("stage_price_change", productId=slug, newPrice=float(nearest))[
            "violations"
        ]
    }


def test_variants_are_each_checked_and_priced(staff):
    dear, unknown, *_ = variants(COWL)
    variants(COWL).filter(pk=dear.pk).update(cost=9000)
    variants(COWL).filter(pk=unknown.pk).update(cost=None)
    Coupon.objects.update(active=False)
    begin(staff, {COWL: 109})
    found = violations(staff)
    assert found["margin_floor"]["variantIds"] == [dear.pk]
    assert found["margin_floor"]["nearestAllowed"] == "120.00"
    assert found["unknown_cost"]["variantIds"] == [unknown.pk]
    fixed = staff.call("stage_price_change", productId=COWL, newPrice=120, variantIds=[dear.pk])
    assert fixed["valid"]
    assert (fixed["change"]["after"], fixed["change"]["afterTo"]) == ("109.00", "120.00")


def test_thresholds_are_set_in_the_admin(staff):
    url = staff.client.get("/admin/merchandising/rules/").url
    values = {"deep_cut": 50, "weeks": 8, "slow_up_to": 3, "strong_from": 16, "sensitivity": 2}
    assert staff.client.post(url, {**values, "least_margin": 100}).status_code == 200
    assert staff.client.post(url, {**values, "least_margin": 10}).status_code == 302
    begin(staff, {COWL: 80, STRONG: 150})
    assert staff.call("validate_changeset")["valid"]
    assert staff.call("get_store_policies")["minMarginPercent"] == 10


def test_tax_inside_a_price_is_not_margin(staff):
    shop = Shop.objects.get()
    shop.prices_include_tax = True
    shop.save()
    begin(staff, {COWL: 100})
    assert violations(staff)["margin_floor"]["nearestAllowed"] == "100.80"


def test_a_campaign_must_end_after_it_starts_and_only_adds_placements(staff):
    begin(staff)
    assert not campaign(staff, starts=5, ends=2)["valid"]
    one_day = staff.call("stage_campaign", name="Day", starts="2090-05-01", ends="2090-05-01")
    assert one_day["valid"] and one_day["campaign"]["ends"].startswith("2090-05-02T00:00")
    staff.call("stage_featured_product", productId=STRONG, featured=False)
    assert set(violations(staff)) == {"campaign_placement"}


def test_the_forecast_follows_its_labelled_assumption(staff):
    begin(staff, {COWL: 111})
    usual = max(staff.call("list_products", query=COWL)["products"][0]["sold"], 1)
    variants(COWL).update(tracked=False)
    for sensitivity, each in [(0, 111), (2, 166.5)]:
        forecast = staff.call("validate_changeset", sensitivity=sensitivity)["forecast"]
        assert forecast["revenueBefore"] == f"{148 * usual:.2f}"
        assert forecast["expectedRevenue"] == f"{each * usual:.2f}"
        assert forecast["assumption"].startswith("Assumed, not measured")
    variants(COWL).update(tracked=True, stock=0)
    assert staff.call("get_changeset")["forecast"]["expectedRevenue"] == "0.00"


@pytest.mark.django_db
@given(cost=st.integers(1, 10**11), tenths=st.integers(0, 950))
def test_the_floor_is_the_lowest_price_that_keeps_the_margin(cost, tenths):
    margins, least = Margins(Rules(least_margin=Decimal(tenths) / 10)), Fraction(tenths, 1000)
    floor = margins.floor(cost)
    assert Fraction(floor - cost, floor) >= least
    assert floor == 1 or Fraction(floor - 1 - cost, floor - 1) < least
    assert floor == 1 or margins.margin(floor - 1, cost) < tenths / 10 <= margins.margin(
        floor, cost
    )


def test_a_large_rise_warns_unless_it_restores_a_price(staff):
    begin(staff, {COWL: 222})
    assert "steep_rise" not in violations(staff)
    staff.call("stage_price_change", productId=COWL, newPrice=4240)
    found = violations(staff)["steep_rise"]
    assert (found["severity"], found["nearestAllowed"]) == ("warn", "222.00")
    assert "A rise of 2,764.9%" in staff.client.get(DESK).text
    staff.call("stage_price_change", productId=COWL, newPrice=95)
    staff.call("begin_rollback", commitId=commit(staff))
    assert "steep_rise" not in violations(staff)


def test_rolling_back_a_large_rise_is_no_deep_cut(staff):
    begin(staff, {COWL: 4240})
    staff.call("begin_rollback", commitId=commit(staff))
    assert "deep_cut" not in violations(staff)


def test_a_rollback_forecasts_the_reverse_of_what_it_undoes(staff):
    begin(staff, {COWL: 99})
    cut = staff.call("get_changeset")["forecast"]
    staff.call("begin_rollback", commitId=commit(staff))
    undo = staff.call("get_changeset")["forecast"]
    assert undo["expectedRevenue"] == cut["revenueBefore"] != cut["expectedRevenue"]
    assert undo["revenueBefore"] == cut["expectedRevenue"]


def test_a_variant_that_is_not_taxed_keeps_its_whole_price(staff):
    shop = Shop.objects.get()
    shop.prices_include_tax = True
    shop.save()
    exempt = variants(COWL).first()
    variants(COWL).filter(pk=exempt.pk).update(taxable=False)
    begin(staff, {COWL: 100})
    assert exempt.pk not in violations(staff)["margin_floor"]["variantIds"]
    variants(COWL).update(taxable=False)
    assert staff.call("validate_changeset")["valid"]
    assert staff.call("list_products", query=COWL)["products"][0]["floor"] == "93.34"
