"""The official Python MCP client links an account by its own OAuth flow, and she uses Chromium."""

from contextlib import contextmanager
from queue import Queue

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.oauth import BrowserAuth
from playwright.sync_api import expect

from orders.models import Order
from tests.helpers import assert_accessible
from tests.remote.client import ORDER
from tests.untidy import OWNER, PASSWORD, SCARF


class Official:
    """Runs the client beside the test. The pages that it would open are handed over instead."""

    def __init__(self, portal, url):
        self.portal, self.opened = portal, Queue()
        auth = BrowserAuth("Sample Assistant", open_url=self._open)
        self.connect = lambda: Client(url, auth=auth)

    async def _open(self, url):
        self.opened.put(url)

    async def _call(self, tool, arguments):
        async with self.connect() as client:
            return (await client.call_tool(tool, arguments)).structured_content

    def start(self, tool, **arguments):
        return self.portal.start_task_soon(self._call, tool, arguments)

    def call(self, tool, **arguments):
        return self.start(tool, **arguments).result(timeout=60)


@contextmanager
def official(url):
    with start_blocking_portal() as portal:
        try:
            yield Official(portal, url)
        finally:
            portal.call(portal.stop, True)


@pytest.fixture
def page(open_browser, untidy_shop):
    page = open_browser()
    yield page
    page.close()
    # The client stops listening once it has its code, so the browser finds no icon there.
    page.errors[:] = [error for error in page.errors if "CONNECTION_REFUSED" not in error]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_she_registers_on_the_way_orders_and_ends_the_access(page, live_server):
    with official(f"{live_server.url}/mcp") as agent:
        history = agent.start("get_order_history")
        page.goto(agent.opened.get(timeout=60))
        page.locator("main").get_by_role("link", name="Create an account").click()
        page.get_by_label("Name").fill("Sample Shopper")
        page.get_by_label("E-mail").fill("new@example.com")
        page.get_by_label("Password").fill("a long sample phrase")
        press(page, "Create account")
        page.get_by_label("Book fittings").uncheck()
        assert_accessible(page)
        press(page, "Allow")
        assert history.result(timeout=60)["orders"] == []

        assert agent.call("add_to_cart", productId=SCARF)["success"]
        address = {name: value for name, value in ORDER.items() if name != "email"}
        page.goto(agent.call("create_order", **address)["approvalUrl"])
        page.locator("button[value=confirm]").click()
        expect(page.locator("button[value=confirm]")).to_have_count(0, timeout=30_000)
        placed = agent.call("create_order", **address)["order"]
        order = Order.objects.get(number=placed["orderId"])
        assert (order.user.email, order.channel) == ("new@example.com", "mcp")
        assert order.agent == "Sample Assistant (localhost)"

        page.goto("/account/")
        page.get_by_role("link", name="Assistants").click()
        expect(page.locator("main")).to_contain_text("See and change your bag")
        expect(page.locator("main")).not_to_contain_text("Book fittings")
        page.get_by_role("link", name="See what it has done").click()
        expect(page.locator("main")).to_contain_text("Asked to place an order")
        assert_accessible(page)
        press(page, "End access")
        expect(page.get_by_text("No assistant is linked")).to_be_visible()
        refused = agent.start("get_order_history")
        page.goto(agent.opened.get(timeout=60))
        press(page, "Decline")
        assert refused.exception(timeout=60)


def test_the_owner_links_the_back_office(page, live_server):
    with official(f"{live_server.url}/admin/mcp") as agent:
        listed = agent.start("list_products")
        page.goto(agent.opened.get(timeout=60))
        page.get_by_label("E-mail").fill(OWNER)
        page.get_by_label("Password").fill(PASSWORD)
        press(page, "Sign in")
        expect(page.get_by_label("See clients’ names")).not_to_be_checked()
        press(page, "Allow")
        assert listed.result(timeout=60)["success"]
