from playwright.sync_api import expect

from tests.helpers import BLOUSE, call, outcome, start
from tests.languages.pseudo import garbled

MICROPHONE = "window.SpeechRecognition = class { start() { window.heardAs = this.lang; } }"


def test_a_shopper_switches_language_and_everything_follows(open_page, pseudo):
    def button(name):
        return page.get_by_role("button", name=garbled(name), exact=True)

    page = open_page(locale="it-CH")
    page.add_init_script(MICROPHONE)
    page.goto(f"/products/{BLOUSE}/")
    page.locator("label:has([data-size=M])").click()
    page.get_by_role("link", name="Italiano").click()
    page.wait_for_url(f"**/it/products/{BLOUSE}/?*size=M*")
    page.locator("#add-to-bag").click()
    expect(page.locator("#bag")).to_contain_text("185,00")
    page.keyboard.press("Escape")

    assert call(page, "navigate_to_page", page="cart")["url"] == "/it/cart/"
    start(page, "clear_cart")
    button("Confirm").click()
    assert outcome(page)["success"]

    button("Stylist").click()
    button("Speak into the microphone").click()
    expect(page.locator("#stylist [role=status]")).to_have_text(garbled("Listening"))
    assert page.evaluate("heardAs") == "it-CH"

    page.evaluate("void webmcp.go('/de/products/')")  # as a link in a merchant's text would
    expect(page.locator("html")).to_have_attribute("lang", "de")
