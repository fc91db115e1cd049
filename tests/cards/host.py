"""An assistant's window: it shows cards in a sandbox, under the policy that they declare."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests
from playwright.sync_api import expect

POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
    "img-src {0}; font-src {0}"
)
MOUNT = """async ([html, input, result]) => {
  const frame = document.createElement("iframe");
  frame.sandbox = "allow-scripts";
  frame.style = "display: block; width: 100%; border: 0";
  document.body.style.margin = 0;
  document.body.append(frame);
  await attach(frame, input, result);
  frame.srcdoc = html;
}"""


class Blank(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b'<!DOCTYPE html><meta name="viewport" content="width=device-width">')

    def log_message(self, *args):
        pass


class Host:
    def __init__(self, page, shop_url, bridge, own_url):
        self.page, self.shop_url, self.bridge, self.own_url = page, shop_url, bridge, own_url
        page.expose_function("rpc", self.rpc)

    def rpc(self, method, params):
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return requests.post(f"{self.shop_url}/mcp", json=body, timeout=30).json()["result"]

    def call(self, tool, **arguments):
        return self.rpc("tools/call", {"name": tool, "arguments": arguments})

    def show(self, tool, **arguments):
        """Call a tool as the model would, and return the frame that shows its result."""
        (listed,) = (each for each in self.rpc("tools/list", {})["tools"] if each["name"] == tool)
        uri = listed["_meta"]["ui"]["resourceUri"]
        (document,) = self.rpc("resources/read", {"uri": uri})["contents"]
        policy = POLICY.format(" ".join(document["_meta"]["ui"]["csp"]["resourceDomains"]))
        guard = f'<head><meta http-equiv="Content-Security-Policy" content="{policy}">'
        self.page.goto(self.own_url)
        self.page.add_script_tag(content=self.bridge)
        html = document["text"].replace("<head>", guard, 1)
        self.page.evaluate(MOUNT, [html, arguments, self.call(tool, **arguments)])
        return self.page.frame_locator("iframe")

    def latest(self, name):
        return self.page.wait_for_function(f"window.{name}").json_value()


@contextmanager
def hosting(page, shop_url, bridge):
    with ThreadingHTTPServer(("127.0.0.1", 0), Blank) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield Host(page, shop_url, bridge, f"http://127.0.0.1:{server.server_port}/")
        finally:
            server.shutdown()


def shop_from_the_cards(host, *, query, name, size, held):
    """She has `held` in her bag, adds a piece from a search's cards, and opens the checkout."""
    cart_id = host.call("add_to_cart", **held)["structuredContent"]["cart"]["cartId"]
    cards = host.show("search_products", query=query, cartId=cart_id)
    cards.get_by_role("button", name=name).click()
    expect(cards.get_by_role("button", name="Choose a size")).to_be_disabled()
    cards.get_by_text(size, exact=True).click()
    cards.get_by_role("button", name="Add to bag").evaluate("b => { b.click(); b.click() }")
    line = cards.get_by_role("listitem").filter(has_text=name)
    expect(line.locator(".stepper span")).to_have_text("1")
    assert cart_id in host.latest("told")
    line.get_by_role("button", name="One more").click()
    expect(line.locator(".stepper span")).to_have_text("2")
    cards.get_by_role("button", name="Checkout").click()
    cart = host.call("get_cart", cartId=cart_id)["structuredContent"]["cart"]
    assert [line["quantity"] for line in cart["lines"]] == [1, 2]
    assert cart["lines"][1]["size"] == size
    host.page.goto(host.latest("opened"))
    expect(host.page.locator("main")).to_contain_text(name)
    return cart
