import re
from pathlib import Path

from django.contrib.auth import get_user_model
from django.core.management import call_command
from playwright.sync_api import expect

from agentia.accounts import signin
from tests.helpers import BLOUSE, assert_accessible, call, outcome, start, tool_names
from webmcp.registry import in_groups, tools


def open_tool(page, name):
    page.locator(f"#{name} summary").click()
    return page.locator(f"#{name}")


def run(tool):
    tool.get_by_role("button", name="Run").click()
    return tool.get_by_role("status")


def test_a_real_shop_shows_the_badge_to_staff_and_a_sign_while_an_agent_acts(
    open_browser, untidy_shop, live_server
):
    clerk = get_user_model().objects.create_user("clerk@example.com", None, is_staff=True)
    staff, page = open_browser(), open_browser()
    cookie = {"name": signin.COOKIE, "value": signin.issue_token(clerk), "url": live_server.url}
    staff.context.add_cookies([cookie])
    staff.goto("/")
    expect(staff.locator("#agent-badge")).to_be_visible()

    page.goto("/")
    page.get_by_role("button", name="Stylist").click()
    page.get_by_role("textbox", name="Message").fill("linen")
    page.keyboard.press("Enter")
    expect(page.get_by_role("log")).to_contain_text("Catalogue search found")
    expect(page.locator("#agent-badge")).to_be_hidden()
    page.clock.install()
    call(page, "get_cart")
    expect(page.get_by_text("Your agent is at work")).to_be_visible()
    page.clock.fast_forward(6000)
    expect(page.locator("#agent-badge")).to_be_hidden()


def test_the_badge_counts_and_the_panel_explains_and_logs(page):
    loaded = []
    page.on("request", lambda request: loaded.append(request.url))
    page.goto("/")
    call(page, "get_cart")
    badge, total = page.locator("#agent-badge"), len(in_groups(["site"]))
    expect(badge).to_have_text(f"{len(tool_names(page))} of {total} agent tools")
    assert not [url for url in loaded if re.search(r"/(panel|inspector|runner)\.", url)]

    badge.click()
    panel = page.get_by_role("dialog", name="What agents see")
    expect(panel.locator("[data-tool=get_order_history]")).to_contain_text("needs an account")
    expect(panel.locator("[data-tool=create_order]")).to_contain_text("Unavailable")
    call(page, "add_to_cart", productId=BLOUSE, size="M")
    call(page, "get_product_details", productId="<img src=x>")
    expect(panel.locator("[data-tool=create_order]")).to_have_text("create_order Available")
    expect(badge).to_have_text(f"{len(tool_names(page))} of {total} agent tools")
    page.get_by_role("link", name="Book a fitting").last.press("Enter")  # no call, so not logged
    expect(panel.locator("[data-tool=book_fitting]")).to_be_attached()
    expect(panel.get_by_role("log").locator("summary")).to_have_text(
        ["get_product_details PRODUCT_NOT_FOUND", "add_to_cart OK", "get_cart OK"]
    )
    expect(panel.locator("img")).to_have_count(0)
    assert_accessible(page)
    panel.get_by_role("button", name="Close").press("Escape")
    expect(badge).to_be_focused()


def test_signing_out_empties_the_log(page, member, live_server):
    cookies = [{"name": n, "value": c.value} for n, c in member.client.cookies.items()]
    page.context.add_cookies([cookie | {"url": live_server.url} for cookie in cookies])
    page.goto("/inspector/")
    expect(run(open_tool(page, "get_saved_addresses"))).to_contain_text("OK")
    run(open_tool(page, "logout"))
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("#get_saved_addresses summary")).to_contain_text("Unavailable")
    expect(page.locator("#get_saved_addresses[open]")).to_have_count(0)  # the page is redrawn
    expect(open_tool(page, "get_saved_addresses").get_by_role("status")).to_be_empty()
    page.locator("#agent-badge").click()
    expect(page.get_by_role("log", name="Tool calls").locator("summary")).to_have_text(
        ["logout OK"]
    )


def test_availability_follows_the_bag_and_keeps_what_was_typed(page):
    page.goto("/inspector/")
    order = open_tool(page, "create_order")
    order.get_by_label("fullName").fill("Ada")
    expect(order.locator("summary")).to_contain_text("Unavailable")
    call(page, "add_to_cart", productId=BLOUSE, size="M")
    expect(order.locator("summary")).to_contain_text("Asks first")
    expect(order.get_by_text("bag is empty")).to_be_hidden()
    call(page, "remove_from_cart", productId=BLOUSE)
    expect(order.get_by_text("bag is empty")).to_be_visible()
    expect(order.get_by_label("fullName")).to_have_value("Ada")


def test_the_log_shows_a_late_answer_and_the_stylists_calls(page, settings):
    settings.GEMINI_API_KEY = settings.OPENAI_API_KEY = settings.OPENAI_BASE_URL = ""
    page.clock.install()
    page.goto("/")
    call(page, "add_to_cart", productId=BLOUSE, size="M")
    start(page, "clear_cart")
    expect(page.get_by_role("button", name="Confirm")).to_be_visible()
    page.clock.fast_forward(21_000)
    assert outcome(page)["error"] == "CONFIRMATION_REQUIRED"
    page.get_by_role("button", name="Confirm").click()
    page.locator("#agent-badge").click()
    rows = page.get_by_role("log", name="Tool calls").locator("summary")
    expect(rows).to_have_text(["clear_cart OK", "add_to_cart OK"])
    page.get_by_role("button", name="Stylist").click()
    page.get_by_role("textbox", name="Message").fill("linen")
    page.keyboard.press("Enter")
    expect(rows).to_have_text(["search_products OK", "clear_cart OK", "add_to_cart OK"])


def test_the_inspector_builds_a_form_and_runs_it_natively(page):
    page.goto("/")
    page.locator("footer").get_by_role("link", name="Agent tools").click()
    tool = open_tool(page, "add_items_to_cart")
    tool.get_by_role("button", name="Add to items").click()
    for row, size in zip(tool.locator("fieldset").all(), "SM", strict=True):
        row.get_by_label("productId").fill(BLOUSE)
        row.get_by_label("size").fill(size)
        row.get_by_label("quantity").fill("1")
    status = run(tool)
    expect(status).to_contain_text("through the browser’s WebMCP API")
    expect(status).to_contain_text('"subtotal": "370.00"')

    tool = open_tool(page, "filter_apparel")
    tool.get_by_label("color").select_option("Red")
    tool.get_by_label("inStockOnly").select_option("false")
    expect(run(tool)).to_contain_text('"total": 10')
    expect(page).to_have_url("/inspector/")


def test_without_webmcp_it_says_how_to_get_it_and_still_runs_tools(open_page):
    page = open_page(webmcp=False)
    page.goto("/inspector/")
    tool = open_tool(page, "compare_products")
    tool.get_by_label("productIds").fill(BLOUSE)
    expect(run(tool)).to_contain_text(re.compile("INVALID_INPUT.*straight to the shop"))
    assert_accessible(page)
    page.get_by_role("button", name="No WebMCP in this browser").click()
    expect(page.get_by_role("dialog").get_by_text("chrome://flags")).to_be_visible()


def test_every_public_tool_is_shown_and_no_staff_tool(client, demo):
    shown = re.findall(r'class="tool" id="(\w+)"', client.get("/inspector/").text)
    assert set(shown) == {name for name, tool in tools.items() if not tool.private}
    desk = client.get("/inspector/states", headers={"X-WebMCP-Page": "/admin/merchandising/desk/"})
    assert not [name for name, tool in tools.items() if tool.private and name in desk.text]


def test_the_reference_has_every_tool_and_needs_no_database(capsys):
    call_command("tool_reference")
    text = capsys.readouterr().out
    assert set(re.findall(r"^### `(\w+)`", text, re.M)) == set(tools)
    assert "| `items[].productId`* | string; up to 255 characters |" in text
    assert "`price_asc`, `price_desc`" in text


def test_the_manuals_reference_is_current(capsys, settings):
    settings.DEMO = False
    call_command("tool_reference")
    assert capsys.readouterr().out == (Path(__file__).parents[2] / "docs/tools.md").read_text()
