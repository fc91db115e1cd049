import pytest
from playwright.sync_api import expect

from agentia.fittings.models import Fitting
from tests.helpers import assert_accessible, call, outcome, start, tool_names
from webmcp import budget, survey

# Chromium has no switch for forms alone, so this is how a browser without them is played.
WITHOUT_FORMS = "delete SubmitEvent.prototype.agentInvoked"


def rewrite(page, old, new):
    def answer(route):
        response = route.fetch()
        route.fulfill(response=response, body=response.text().replace(old, new))

    page.route("**/fitting/", answer)


def submit(page):
    page.get_by_role("button", name="Book the fitting").click()


def test_an_agent_fills_the_form_and_the_person_submits_it(page, booking):
    page.goto("/")
    call(page, "navigate_to_page", page="fitting")
    start(page, "book_fitting", **booking, guests=2, notes="The red blouse")
    expect(page.locator("form:tool-form-active :tool-submit-active")).to_be_visible()
    expect(page.locator("#toast")).to_contain_text("has filled in a form")
    assert not Fitting.objects.exists()

    submit(page)
    assert outcome(page)["fitting"]["guests"] == 2
    expect(page.get_by_role("region", name="Your fitting")).to_contain_text("at 11:00")
    expect(page.get_by_label("Notes")).to_be_empty()
    assert tool_names(page).count("book_fitting") == 1
    assert_accessible(page)


def test_the_agent_and_the_person_get_the_same_errors(page, booking):
    page.goto("/fitting/")
    start(page, "book_fitting", **booking | {"email": "nobody"})
    expect(page.get_by_label("E-mail").first).to_have_attribute("aria-invalid", "true")
    submit(page)
    [error] = outcome(page)["fields"]
    assert (error["field"], error["value"]) == ("email", "nobody")
    expect(page.locator(".errorlist")).to_have_text(error["message"])


def test_without_declarative_forms_it_is_an_imperative_tool(page, booking):
    page.add_init_script(WITHOUT_FORMS)
    rewrite(page, " toolname=", " data-was=")
    page.goto("/fitting/")
    code = call(page, "book_fitting", **booking)["fitting"]["fittingId"]
    expect(page.get_by_role("region", name="Your fitting")).to_be_visible()

    start(page, "cancel_fitting", fittingId=code)
    page.get_by_role("dialog").get_by_role("button", name="Confirm").click()
    assert outcome(page)["fitting"]["status"] == "CANCELLED"
    expect(page.get_by_role("region", name="Your fitting")).to_be_hidden()


def test_the_browsers_own_count_fits_the_budget(page):
    page.goto("/fitting/")
    call(page, "get_fitting_slots")
    form = page.evaluate(
        """async () => {
            const tools = await document.modelContext.getTools();
            const {name, description, inputSchema} = tools.find(t => t.name === "book_fitting");
            const schema = typeof inputSchema === "string" ? JSON.parse(inputSchema) : inputSchema;
            return {name, description, inputSchema: schema};
        }"""
    )
    assert form["inputSchema"]["required"] == ["name", "email", "date", "time"]
    everything = page.evaluate("webmcp.definitions()")
    page_tools = next(o.tools for o in survey.offers() if "fitting" in o.groups)
    others = {tool.name for tool in page_tools} - {"book_fitting"}
    listed = [definition for definition in everything if definition["name"] in others]
    assert budget.size([form, *listed]) <= budget.PAGE_DEFINITIONS


@pytest.mark.parametrize("scripts", [True, False])
def test_a_person_picks_a_time_and_books(open_page, booking, scripts):
    page = open_page(webmcp=False, java_script_enabled=scripts)
    page.goto(f"/fitting/?from={booking['date']}")
    page.get_by_role("link", name="15:00 on Monday").click()
    expect(page.locator("#id_time")).to_have_value("15:00")
    page.locator("#id_name").fill("Sample Guest")
    page.locator("#id_email").fill("guest@example.com")
    submit(page)
    expect(page.get_by_role("region", name="Your fitting")).to_contain_text("at 15:00")


def test_choosing_a_time_keeps_what_was_typed(page, booking):
    page.goto("/fitting/")
    page.locator("#id_name").fill("Sample Guest")
    page.get_by_role("link", name="17:00 on").last.click()
    expect(page.locator("#id_time")).to_have_value("17:00")
    expect(page.locator("#id_name")).to_have_value("Sample Guest")


def test_a_form_that_submits_itself_still_needs_consent(page, booking):
    form = (
        '<form toolname="cancel_fitting" tooldescription="Cancel" toolautosubmit>'
        '<input name="fittingId" toolparamdescription="Its id"></form></main>'
    )
    rewrite(page, "</main>", form)
    page.goto("/fitting/")
    start(page, "book_fitting", **booking)
    submit(page)
    code = outcome(page)["fitting"]["fittingId"]
    expect(page.get_by_role("region", name="Your fitting")).to_be_visible()

    start(page, "cancel_fitting", fittingId=code)
    page.get_by_role("dialog").get_by_role("button", name="Decline").click()
    assert outcome(page)["error"] == "CONFIRMATION_DECLINED"
    assert Fitting.objects.coming().exists()
