import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from agentia.staff.merchandising import upkeep
from agentia.staff.merchandising.models import ChangeSet
from agentia.staff.merchandising.services import staging
from catalog import changes
from catalog.models import Product, Variant
from tests.helpers import Agent
from tests.merchandising.desk import (
    COWL,
    DESK,
    LINEN,
    approve,
    begin,
    campaign,
    clerk,
    everything,
    ok,
    press,
    seen,
    shown,
)
from webmcp.registry import in_groups


def test_one_call_marks_down_a_band_category_brand_or_tag(staff):
    cases = [
        ({"seller": "slow"}, 18),
        ({"category": "jeans"}, 8),
        ({"brand": "Kestwick"}, Product.objects.filter(brand__name="Kestwick").count()),
        ({"tag": "Linen"}, Product.objects.filter(tags__regex=r"(^|, )linen(,|$)").count()),
        ({"seller": "slow", "category": "Jeans"}, 1),
    ]
    for filters, count in cases:
        begin(staff)
        assert staff.call("stage_markdown", percent=25, **filters)["staged"] == count > 0
        changes = everything(staff, "get_changeset", "changes")
        assert len({change["productId"] for change in changes}) == count
        assert all(float(c["after"]) == float(c["before"]) * 0.75 for c in changes)


def test_staff_and_agent_edit_the_same_set(staff):
    press(staff, "begin", title="By hand", goal="Try it")
    ok(staff.call("stage_price_change", productId=COWL, newPrice=120, reason="<b>Slow</b>"))
    page = press(staff, "price", productId=LINEN, newPrice="99")
    assert 'value="120.00"' in page and "&lt;b&gt;Slow" in page
    press(staff, "feature", productId=COWL, featured="true")
    press(staff, "campaign", name="Sale", starts="2090-01-01T09:00", ends="2090-01-02T09:00")
    result = staff.call("get_changeset")
    assert [change["kind"] for change in result["changes"]] == [
        *("campaign", "price", "price", "featured")
    ]
    assert result["revision"] == 5
    assert staff.call("unstage_change", productId=COWL)["total"] == 2
    assert staff.call("unstage_change", kind="campaign")["total"] == 1
    assert "discarded" in press(staff, "discard", **seen())
    assert staff.call("get_changeset")["changes"] == []


def test_a_new_set_loses_nobodys_work_and_a_resumed_one_needs_approval_again(staff):
    begin(staff, {COWL: 120}, title="First")
    approve(staff)
    first = seen()["changesetId"]
    assert staff.call("begin_changeset", title="Second", goal="Other")["replaces"] == "First"
    press(staff, "resume", changesetId=first)
    resumed = staff.call("get_changeset")
    assert (resumed["title"], resumed["total"], resumed["status"]) == ("First", 1, "draft")


def test_bad_input_is_refused_and_changes_nothing(staff, monkeypatch):
    assert "begin_changeset" in staff.call("stage_featured_product", productId=COWL)["message"]
    begin(staff)
    monkeypatch.setattr(staging, "MAX_CHANGES", 10)
    for tool, arguments in [
        ("stage_price_change", {"productId": COWL, "newPrice": 99.999}),
        ("stage_price_change", {"productId": COWL, "newPrice": 1e300}),
        ("stage_price_change", {"productId": COWL, "newPrice": 99, "variantIds": [10**9]}),
        ("stage_markdown", {"percent": 10}),
        ("stage_markdown", {"percent": 101, "seller": "slow"}),
        ("stage_markdown", {"percent": 10, "tag": "nothing"}),
        ("stage_markdown", {"percent": 10, "seller": "slow"}),
        ("stage_campaign", {"name": "x", "starts": "soon", "ends": "2090-02-30"}),
        ("stage_campaign", {"name": "x", "starts": "0001-01-01", "ends": "9999-12-31"}),
        ("unstage_change", {}),
        ("unstage_change", {"productId": COWL}),
        ("begin_rollback", {"commitId": 10**30}),
        ("begin_rollback", {"commitId": 999999}),
        ("request_commit", {}),
    ]:
        assert staff.call(tool, **arguments)["error"] == "INVALID_INPUT", (tool, arguments)
    missing = staff.call("stage_price_change", productId="nothing", newPrice=5)
    assert missing["error"] == "PRODUCT_NOT_FOUND"
    page = press(staff, "campaign", name="Kept", starts="soon", ends="")
    assert "Nothing was changed" in page and 'value="Kept"' in page
    assert staff.client.post(DESK, {"do": "nothing"}).status_code == 400
    assert staff.client.get(DESK, {"page": "x", "tag": "\0", "changes": "-1"}).status_code == 200
    assert ChangeSet.objects.get().revision == 1


def test_the_longest_names_fit_the_budget_and_a_renamed_piece_can_be_unstaged(staff):
    slug = "x" * 255
    Product.objects.filter(slug=COWL).update(slug=slug, name="N" * 255)
    ok(staff.call("begin_changeset", title="T" * 120, goal="G" * 500))
    assert not staff.call("stage_price_change", productId=slug, newPrice=9, reason="R" * 200)[
        "valid"
    ]
    assert staff.call("get_changeset")["changes"][0]["productId"] == slug
    assert staff.call("validate_changeset")["violations"][0]["nearestAllowed"] == "93.34"
    Product.objects.filter(slug=slug).update(slug=COWL)
    assert staff.call("unstage_change", productId=COWL)["total"] == 0


def test_only_staff_with_the_permission_see_or_call_the_tools(agent, member):
    names = [tool.name for tool in in_groups(["desk"])]
    assert len(names) == 18 and not any(name.startswith("approve") for name in names)
    for caller, error, status in [
        (agent, "AUTHENTICATION_REQUIRED", 302),
        (member, "UNAUTHORIZED_ACCESS", 302),
        (clerk("view_changeset"), "UNAUTHORIZED_ACCESS", 403),
    ]:
        assert {caller.call(name)["error"] for name in names} == {error}
        for path in ("", "version/", "commits/1/"):
            assert caller.client.get(DESK + path).status_code == status
        assert caller.client.post(DESK, {"do": "reset"}).status_code == 403
        state = caller.client.get("/webmcp/state", headers={"X-WebMCP-Page": DESK}).json()["state"]
        assert state["tools"] == []
        assert "stage_markdown" not in caller.client.get(state["definitions"]).text


def test_a_preview_is_for_staff_alone_and_never_reaches_the_bag(staff):
    shopper, page = Agent(), f"/products/{COWL}/"
    begin(staff, {COWL: 109})
    campaign(staff, starts=24, name="Quiet Sale")
    assert "$109.00" not in staff.client.get(page).text
    staff.client.post(f"{DESK}preview/")
    response = staff.client.get(page)
    assert "$109.00" in response.text and "Leave the preview" in response.text
    assert "Quiet Sale" in response.text and "no-store" in response["Cache-Control"]
    assert COWL in staff.client.get("/products/?category=Tops&color=Blue&maxPrice=110").text
    shopper.client.cookies["desk_preview"] = staff.client.cookies["desk_preview"].value
    assert "$109.00" not in shopper.client.get(page).text and shown(shopper, COWL) == "148.00"
    assert staff.call("add_to_cart", productId=COWL, size="M")["cart"]["subtotal"] == "148.00"
    for path in ("/cart/", "/checkout/"):
        assert "$109.00" not in staff.client.get(path).text
    staff.client.post(f"{DESK}preview/", {"leave": ""})
    assert "$109.00" not in staff.client.get(page).text


@pytest.mark.parametrize("with_campaign", [False, True])
def test_queries_do_not_grow_with_the_set(staff, with_campaign):
    # The history of prices is read once if any piece is reduced, so both sets have such pieces.
    Variant.objects.update(compare_at=F("price") * 2)
    changes.touch(Product.objects.values_list("pk", flat=True))

    def queries(**filters):
        upkeep.run()
        begin(staff)
        if with_campaign:
            campaign(staff)
        with CaptureQueriesContext(connection) as working:
            ok(staff.call("stage_markdown", percent=5, seller="slow", **filters))
            staff.client.post(DESK, {"do": "approve", **seen()})
            done = ok(staff.call("commit_approved_changes"))
        count = len(working)
        begin(staff)
        ok(staff.call("stage_markdown", percent=5, seller="slow", **filters))
        staff.client.get(DESK)
        with CaptureQueriesContext(connection) as looking:
            staff.client.get(DESK)
        count = count, len(looking)
        staff.call("begin_rollback", commitId=done["commitId"])
        approve(staff)
        with CaptureQueriesContext(connection) as undoing:
            ok(staff.call("commit_approved_changes"))
        return count, len(undoing)

    queries(category="Jeans")
    assert queries(category="Tops") == queries(category="Jeans")
