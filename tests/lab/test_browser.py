import pytest
from django.contrib.auth import get_user_model
from playwright.sync_api import expect

from agentia.accounts import signin
from tests.helpers import assert_accessible, call, tool_names
from tests.lab.studio import ALWAYS, OUTAGE, REPLICAS, SCOPED, STUDIO, draft


@pytest.fixture
def open_studio(open_page, live_server):
    def open_studio(**options):
        page = open_page(**options)
        token = signin.issue_token(get_user_model().objects.get(email="staff@example.com"))
        page.context.add_cookies([{"name": signin.COOKIE, "value": token, "url": live_server.url}])
        page.goto(STUDIO)
        return page

    return open_studio


def button(page, name):
    return page.get_by_role("button", name=name)


def test_an_agent_studies_the_last_of_several_selections_and_a_person_applies(open_studio):
    page = open_studio()
    assert call(page, "get_architecture_summary")["selectedFlow"] is None
    assert set(tool_names(page)) == ALWAYS
    page.evaluate(
        "[2, 'none', 3, 'none', 1].forEach(n => document.getElementById(`flow-${n}`).click())"
    )
    expect(button(page, "Checkout flow")).to_have_attribute("aria-pressed", "true", timeout=30_000)
    result = call(page, "simulate_selected_flow", scenarioId=OUTAGE)
    assert result["bottleneck"]["utilization"] == 320
    assert set(tool_names(page)) == ALWAYS | SCOPED
    page.get_by_label("Notes").fill("Half typed")
    call(page, "propose_architecture_patch", **draft(REPLICAS))
    expect(page.get_by_label("Notes")).to_have_value("Half typed")
    expect(page.locator("#node-product_db")).to_contain_text("320%")
    assert_accessible(page)
    button(page, "Apply").click()
    expect(page.locator("#node-product_db")).to_contain_text("80%")
    button(page, "Clear selection").click()
    expect(page.get_by_text("Nothing is selected.")).to_be_visible()
    call(page, "get_architecture_summary")
    assert set(tool_names(page)) == ALWAYS


@pytest.mark.parametrize("scripts", [True, False])
def test_the_studio_works_by_keyboard_without_webmcp(open_studio, scripts):
    page = open_studio(webmcp=False, java_script_enabled=scripts)
    button(page, "Select Product database").press("Space")
    expect(page.locator("#seen")).to_contain_text("product_db")
    page.locator("#node-redis").press("Enter")
    expect(page.locator("#inspector h2")).to_have_text("Redis")
    page.get_by_label("Hit ratio").fill("0.5")
    page.get_by_label("Hit ratio").press("Enter")
    expect(page.get_by_text("The component is saved.")).to_be_visible()
    page.locator("#run-flash_sale").press("Enter")
    expect(page.locator("#node-product_db")).to_contain_text("160%")
