from playwright.sync_api import expect

from tests.accounts.people import EMAIL, PASSWORD
from tests.helpers import BLOUSE, assert_accessible, call, outcome, start, tool_names


def test_an_agent_opens_the_dialog_and_the_person_does_the_rest(page):
    page.goto("/account/login/")
    dialog = page.get_by_role("dialog")
    start(page, "login")
    dialog.get_by_role("button", name="Not now").click()
    assert outcome(page)["error"] == "CONFIRMATION_DECLINED"

    page.goto("/")
    start(page, "login", email=EMAIL)
    expect(dialog.get_by_label("Password")).to_be_focused()
    page.keyboard.type("wrong\n")
    expect(dialog.get_by_role("alert")).to_contain_text("do not match")
    expect(dialog.get_by_label("Password")).to_be_focused()
    assert_accessible(page)
    dialog.get_by_role("link", name="Create an account").click()
    expect(dialog.get_by_label("Name")).to_be_focused()
    with page.expect_request_finished(lambda request: request.url.endswith("/tools/login")):
        start(page, "login", email=EMAIL)  # as an agent does whose 20 seconds have passed
    for text, key in (("Ada", "Tab"), (EMAIL, "Tab"), (PASSWORD, "Enter")):
        page.keyboard.insert_text(text)
        page.keyboard.press(key)
    assert outcome(page)["signedIn"]
    assert page.evaluate("location.pathname") == "/"
    assert "logout" in tool_names(page)

    call(page, "navigate_to_page", page="account")
    assert_accessible(page)
    start(page, "logout")
    page.get_by_role("button", name="Confirm").click()
    assert outcome(page) == {"success": True, "signedIn": False}
    assert "logout" not in tool_names(page)
    assert EMAIL not in page.content()


def test_back_and_a_second_tab_show_nothing_of_one_who_signed_out(page):
    page.goto("/account/login/")
    assert_accessible(page)
    page.get_by_role("button", name="Demo shopper").click()
    page.wait_for_url("**/account/")
    call(page, "add_to_cart", productId=BLOUSE, size="M")
    other = page.context.new_page()
    other.goto("/account/")
    page.get_by_role("navigation", name="Account").get_by_role("link", name="Addresses").click()
    page.wait_for_url("**/addresses/")
    page.get_by_role("main").get_by_role("button", name="Sign out").click()
    page.wait_for_url(lambda url: "/account/" not in url)
    for tab in (page, page, other):
        if tab is page:
            page.go_back()
        expect(tab.get_by_role("heading", name="Sign in")).to_be_visible()
        assert "Sample Shopper" not in tab.content()
        assert call(tab, "get_cart")["cart"]["lines"] == []
        assert "logout" not in tool_names(tab)


def test_an_account_works_without_javascript(open_page):
    page = open_page(webmcp=False, java_script_enabled=False)
    page.goto("/account/register/")
    page.get_by_label("E-mail").fill(EMAIL)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.get_by_label("Waist").fill("28")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Your details are saved.")).to_be_visible()
    expect(page.get_by_label("Waist")).to_have_value("28")
