from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from agentia.accounts import signin
from tests.helpers import assert_accessible, call, outcome, start
from tests.merchandising.desk import COWL, DESK, begin, ok, prices, shown

FIELD = "Staged price of Cobalt Silk Cowl Blouse"


@pytest.fixture
def open_desk(open_page, live_server, staff):
    def open_desk(**options):
        page = open_page(**options)
        token = signin.issue_token(staff.user)
        page.context.add_cookies([{"name": signin.COOKIE, "value": token, "url": live_server.url}])
        page.goto(DESK)
        return page

    return open_desk


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_state(page, state):
    expect(page.locator("#decision-heading")).to_have_text(state)


def test_the_weekend_clearance_from_request_to_rollback(open_desk, staff):
    page, today = open_desk(), timezone.localdate()
    slow = ok(call(page, "list_products", seller="slow"))["products"]
    ok(call(page, "begin_changeset", title="Weekend clearance", goal="Clear slow stock"))
    ok(call(page, "stage_markdown", percent=25, seller="slow"))
    for piece in slow[:5]:
        ok(call(page, "stage_featured_product", productId=piece["productId"]))
    dates = {"starts": str(today - timedelta(days=1)), "ends": str(today + timedelta(days=2))}
    ok(call(page, "stage_campaign", name="Weekend Clearance", **dates))
    ok(call(page, "stage_price_change", productId=COWL, newPrice=80))
    expect(page.get_by_text("margin of 12.5%").first).to_be_visible()
    expect(page.get_by_role("button", name="Approve")).to_be_disabled()
    assert call(page, "request_commit")["error"] == "POLICY_BLOCKED"
    expect(page.locator("#calls")).to_contain_text("POLICY_BLOCKED")
    assert_accessible(page)

    page.get_by_label(FIELD).fill("109")
    page.keyboard.press("Enter")
    expect_state(page, "Ready for review")
    expect(page.get_by_label(FIELD)).to_be_focused()
    assert call(page, "request_commit")["revision"] == 10
    click(page, "Approve")
    expect_state(page, "Ready to commit")
    commit_id = ok(call(page, "commit_approved_changes"))["commitId"]
    assert shown(staff, COWL) == "109.00"

    ok(call(page, "begin_rollback", commitId=commit_id))
    click(page, "Approve")
    click(page, "Commit")
    expect(page.locator("#history")).to_contain_text("Roll back: Weekend clearance")
    assert shown(staff, COWL) == "148.00"
    start(page, "reset_demo")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert_accessible(page)
    click(page, "Confirm")
    ok(outcome(page))
    page.get_by_role("link", name="Weekend clearance", exact=True).click()
    assert_accessible(page)


def test_edits_from_elsewhere_arrive_without_losing_what_is_typed(open_desk, staff):
    begin(staff)
    page = open_desk(webmcp=False, viewport={"width": 375, "height": 740})
    page.get_by_label("Percent off").fill("15")
    ok(staff.call("stage_price_change", productId=COWL, newPrice=120))
    expect(page.get_by_label(FIELD)).to_have_value("120.00")
    expect(page.get_by_label("Percent off")).to_have_value("15")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert_accessible(page)
    page.get_by_label(FIELD).fill("110")
    page.get_by_role("button", name="Approve").click(delay=0)
    expect(page.locator(".decision")).to_contain_text("Revision 3")
    assert staff.call("get_changeset")["changes"][0]["after"] == "110.00"


def test_the_desk_works_without_javascript(open_desk):
    page = open_desk(webmcp=False, java_script_enabled=False)
    click(page, "Start the walkthrough")
    click(page, "Use $93.34")
    page.get_by_label(FIELD).fill("115")
    page.keyboard.press("Enter")
    expect(page.locator(".decision")).to_contain_text("Revision 4")
    click(page, "Approve")
    click(page, "Commit")
    expect(page.locator("#history")).to_contain_text("Walkthrough")
    assert prices(COWL) == {11500}
