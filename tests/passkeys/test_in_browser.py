"""Chromium's virtual authenticator stands in for her device, and for whether she unlocks it."""

from playwright.sync_api import expect

from agentia.accounts.models import User
from agentia.staff.merchandising.models import ChangeSet
from catalog.models import Brand
from orders.models import Order
from tests.helpers import assert_accessible, call, outcome, start
from tests.remote.client import ORDER, Remote
from tests.untidy import MEMBER, OWNER, PASSWORD, SCARF

NOT_GIVEN = "No passkey was given"


class Authenticator:
    def __init__(self, page):
        self.devtools = page.context.new_cdp_session(page)
        self.devtools.send("WebAuthn.enable")
        options = {"protocol": "ctap2", "transport": "internal", "hasResidentKey": True}
        options |= {"hasUserVerification": True, "isUserVerified": True}
        self.id = self.devtools.send("WebAuthn.addVirtualAuthenticator", {"options": options})

    def unlocks(self, verified):
        self.devtools.send("WebAuthn.setUserVerified", self.id | {"isUserVerified": verified})


def press(page, name):
    button = page.get_by_role("button", name=name, exact=True)
    button.wait_for()
    page.wait_for_load_state()  # a button is drawn before the scripts that ask for the passkey run
    button.click()


def add_passkey(page, email):
    device = Authenticator(page)
    page.goto("/account/passkeys/")
    page.get_by_label("E-mail").fill(email)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    press(page, "Add a passkey")
    expect(page.get_by_text("Your passkey is added.")).to_be_visible()
    return device


def require(page):
    press(page, "Require my passkey")
    expect(page.get_by_text("Your passkey is required.")).to_be_visible()


def refused_then_given(page, device, button, *, nothing_done):
    """Click with the device locked, as an agent would, and then as she does."""
    device.unlocks(False)
    press(page, button)
    expect(page.get_by_text(NOT_GIVEN)).to_be_visible()
    assert nothing_done()
    device.unlocks(True)
    press(page, button)


def test_clicks_alone_order_nothing_and_do_not_turn_it_off(open_browser, untidy_shop):
    page = open_browser()
    device = add_passkey(page, MEMBER)
    require(page)
    assert_accessible(page)

    press(page, "Sign out")
    page.wait_for_url("/")
    assert not page.evaluate(
        "performance.getEntriesByType('resource').some(({name}) => name.includes('passkeys'))"
    )
    start(page, "login")
    press(page, "Use a passkey")
    assert outcome(page)["signedIn"]

    call(page, "add_to_cart", productId=SCARF)
    start(page, "create_order")
    button = page.locator("dialog [data-passkey]").text_content().strip()
    refused_then_given(page, device, button, nothing_done=lambda: not Order.objects.exists())
    page.wait_for_url("/account/orders/*/")

    call(page, "add_to_cart", productId=SCARF)
    page.goto("/checkout/")
    page.locator("#order-button").click()
    expect(page.get_by_role("heading", name="Place this order?")).to_be_visible()
    refused_then_given(page, device, button, nothing_done=lambda: Order.objects.count() == 1)
    page.wait_for_url("/account/orders/*/")
    assert Order.objects.count() == 2

    remote = Remote()
    remote.add(SCARF)
    page.goto(remote.ask("create_order", **ORDER))
    refused_then_given(page, device, button, nothing_done=lambda: Order.objects.count() == 2)
    page.wait_for_url("/account/orders/*/")

    page.goto("/account/passkeys/")
    press(page, "Stop requiring it")
    required = User.objects.filter(passkey_required=True)
    refused_then_given(page, device, "Confirm", nothing_done=required.exists)
    expect(page.get_by_text("Your passkey is no longer required.")).to_be_visible()


def test_staff_sign_in_and_sign_the_admins_forms_and_the_desks_approval(open_browser, untidy_shop):
    page = open_browser()
    device = add_passkey(page, OWNER)
    page.get_by_role("link", name="I have kept them").click()
    require(page)

    press(page, "Sign out")
    page.wait_for_url("/")
    page.goto("/admin/catalog/brand/add/")
    page.get_by_label("E-mail").fill(OWNER)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    expect(page.get_by_role("heading", name="One more step")).to_be_visible()
    press(page, "Use a passkey")

    page.locator("#id_name").fill("Sample House")
    page.locator("textarea").first.fill("Two\nlines")
    brand = Brand.objects.filter(name="Sample House")
    refused_then_given(page, device, "Save", nothing_done=lambda: not brand.exists())
    expect(page.get_by_text("was added successfully")).to_be_visible()

    page.goto("/admin/merchandising/desk/")
    call(page, "begin_changeset", title="Scarf", goal="Try a price")
    call(page, "stage_price_change", productId=SCARF, newPrice=90)
    approved = ChangeSet.objects.exclude(approved_by=None)
    refused_then_given(page, device, "Approve", nothing_done=lambda: not approved.exists())
    expect(page.get_by_text("You have approved this revision.")).to_be_visible()
