from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from agentia.accounts import signin
from tests import untidy
from tests.helpers import Agent, assert_accessible
from tests.pages.editor import ADD, photograph

FILE = {"name": "scene.png", "mimeType": "image/png", "buffer": photograph()}


def test_she_builds_previews_and_publishes_a_page(open_browser, untidy_shop, live_server):
    page = open_browser(webmcp=False)
    token = signin.issue_token(Agent().sign_in(untidy.OWNER).user)
    page.context.add_cookies([{"name": signin.COOKIE, "value": token, "url": live_server.url}])
    page.goto(ADD)

    def add(kind):
        page.get_by_role("group", name="Add a section").get_by_text(kind, exact=True).click()
        return page.locator(".page-section").last

    add("Categories").get_by_role("button", name="Remove", exact=True).click()
    text = add("Text")
    text.get_by_role("textbox", name="Text").fill("Our atelier")
    text.get_by_role("button", name="Heading", exact=True).click()
    text.locator("[type=file]").set_input_files(FILE)
    look = add("Shoppable look")
    look.get_by_label("Picture", exact=True).set_input_files(FILE)
    look.get_by_role("searchbox").fill("foulard")
    look.locator(".found button").first.click()
    picture = look.get_by_alt_text("The chosen picture")
    expect(picture).to_have_js_property("naturalWidth", 800)
    box = picture.bounding_box()
    picture.click(position={"x": box["width"] / 4, "y": box["height"] / 2})
    page.keyboard.press("Shift+ArrowRight")
    look.get_by_role("button", name="Move Shoppable look").press("Home")
    assert Axe().run(page, options={"preload": False}).violations_count == 0

    page.get_by_role("button", name="Save and preview").click()
    page.get_by_label("Title").fill("The look")  # it was missing, and all else is kept
    page.get_by_role("button", name="Save and preview").click()
    phone = page.frame_locator("[title='At phone width']")
    expect(phone.locator("main h2")).to_have_text(["Shop the look", "Our atelier"])
    expect(phone.locator("main .prose img")).to_have_count(1)
    page.get_by_role("button", name="Publish").click()
    page.get_by_role("link", name="View on the shop").click()
    assert_accessible(page)

    mark, frame = page.locator(".look-picture a"), page.locator(".look-picture img").bounding_box()
    spot = mark.bounding_box()
    assert round(100 * (spot["x"] + spot["width"] / 2 - frame["x"]) / frame["width"]) == 35
    mark.click()
    expect(page).to_have_url(f"{live_server.url}/products/{untidy.SCARF}/")
