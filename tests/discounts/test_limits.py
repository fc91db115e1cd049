"""A discount covers only the pieces that it names."""

from datetime import timedelta

from django.utils import timezone

from cart.models import Coupon
from catalog.models import Brand, Campaign, Category, Collection, Product, Variant
from tests.discounts.store import MILAN, off
from tests.merchandising.desk import begin, campaign, violations
from tests.orders.counter import refund
from tests.tax.house import by_rate


def test_only_the_covered_lines_are_discounted_and_refunded_for_less(store):
    store.discount(code="ALBA", percent=10, brands=["Alba"], excludes_reduced="on")
    order = store.sell(MILAN, "coat", "cardigan", "scarf", coupon="alba")
    coat, cardigan, scarf = order.lines.order_by("pk")
    assert (coat.discount, cardigan.discount, scarf.discount, order.total) == (5000, 0, 0, 76200)
    assert by_rate(order) == {22: ("624.59", "137.41")}
    for line in (cardigan, coat):
        refund(store.owner, order, **{f"line{line.pk}": 1})
    assert [each.amount for each in order.refunds.order_by("pk")] == [20000, 45000]


def test_a_code_that_covers_too_little_says_why(store):
    store.discount(
        code="ALBA", percent=50, cap=260, minimum=600, brands=["Alba"], excludes_reduced="on"
    )
    assert off("cardigan", code="ALBA") == "ALBA is only for Alba, and your bag has none."
    assert "already reduced" in off("cardigan", "scarf", code="ALBA")
    assert "pieces that it covers: €100.00 more" in off("coat", "cardigan", code="ALBA")
    assert off("coat", "coat", "cardigan", code="ALBA") == "260.00"
    now = timezone.now()
    sale = Campaign.objects.create(name="Sale", starts=now, ends=now + timedelta(days=1))
    sale.prices.create(variant=Variant.objects.get(product__slug="coat"), price=40000)
    assert "already reduced" in off("coat", "coat", code="ALBA")


def test_a_category_holds_what_nests_under_it_and_a_collection_follows_its_rules(store):
    knitwear = Category.objects.create(name="Knitwear")
    edit = Collection.objects.create(name="Secret", slug="secret", published=False)
    store.discount(code="EDIT", percent=10, categories=[knitwear.pk], collections=[edit.pk])
    assert off("coat", "cardigan", "scarf", code="EDIT") == "20.00"
    assert off("coat", code="EDIT") == "EDIT is only for selected pieces, and your bag has none."
    edit.rules.create(subject="min_price", value="40000")
    assert off("coat", "cardigan", "scarf", code="EDIT") == "70.00"


def test_limits_survive_renames_and_merges_and_never_widen(store):
    post, old = store.owner.client.post, Brand.objects.create(name="Old Bruma")
    coupon = store.discount(code="KNIT", percent=10, brands=["Old Bruma"])
    bruma = Brand.objects.get(name="Bruma")
    merge = {"action": "merge", "_selected_action": [old.pk, bruma.pk], "keep": bruma.pk}
    post("/admin/catalog/brand/", merge)
    assert off("coat", "cardigan", code="KNIT") == "20.00"
    assert post(f"/admin/catalog/brand/{bruma.pk}/change/", {"name": "Nebbia"}).status_code == 302
    assert off("coat", "cardigan", code="KNIT") == "20.00"
    assert "only for Nebbia" in off("coat", code="KNIT")
    page, terms = f"coupon/{coupon.pk}/change", {"code": "KNIT", "percent": 10}
    assert "or else the whole shop" in store.submit(page, **terms).text
    assert "also remove" in store.submit(page, ["Nebbia"], applies_to="everything", **terms).text
    Product.objects.filter(slug="cardigan").delete()
    assert post(f"/admin/catalog/brand/{bruma.pk}/delete/", {"post": "yes"}).status_code == 302
    assert "your bag has none" in off("coat", code="KNIT")
    assert "Covers nothing" in store.owner.client.get("/admin/cart/coupon/").text
    assert store.submit(page, applies_to="everything", **terms).status_code == 302
    assert off("coat", code="KNIT") == "50.00"
    assert store.submit(page, ["Alba"], applies_to="everything", **terms).status_code == 302
    assert Coupon.objects.get().is_limited
    assert "That code exists" in store.submit("coupon/add", code="knit", percent=5).text


def test_the_desk_judges_each_piece_by_its_own_worst_discount(store):
    def warned():
        return violations(store.owner).get("coupon_margin", {}).get("message", "")

    store.discount(name="Bruma week", percent=50, brands=["Bruma"])
    store.discount(name="Everything", percent=10)
    store.discount(code="TEN", percent=10)
    begin(store.owner, {"coat": 460})  # its floor is 406.67, so 10% twice would break it
    assert not warned()
    store.discount(name="Full price", percent=20, excludes_reduced="on")
    assert warned().startswith("Full price could take it to €368.00")
    campaign(store.owner)
    assert not warned()
    cheap = Collection.objects.create(name="Under 480", slug="under")
    cheap.rules.create(subject="max_price", value="48000")
    store.discount(code="CHEAP", percent=30, collections=[cheap.pk])
    assert warned().startswith("CHEAP could take it to €322.00")
