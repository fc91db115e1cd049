"""A whole purchase by Shopify's `ucp` command, with every address on loopback."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.operations.machines import Browser, eventually
from tests.ucp.platform import BUYER, Platform, fields_of, lines, shipped, sums, validate

COMMAND = "node_modules/@shopify/ucp-cli/dist/bin.js"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(json.dumps(self.server.profile).encode())

    def do_POST(self):
        self.server.heard.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.answer(b"")

    def answer(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def platform():
    """Serves the command's profile, and takes its webhooks."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.heard = f"http://127.0.0.1:{server.server_port}", []
        server.profile = Platform(webhook_url=f"{server.url}/orders").profile
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def ucp(served, node, platform):
    variables = {
        "UCP_BUSINESS": served.url,
        "UCP_DEFAULT_CATALOG": served.url,
        "UCP_AGENT_PROFILE_URL": f"{platform.url}/profile",
        "UCP_TEST_ALLOW_INSECURE_LOCALHOST": "true",
        "UCP_STRICT_SCHEMA": "1",
        "NO_UPDATE_NOTIFIER": "1",
    }

    def run(operation, command, *ids, **body):
        given = ["--input", json.dumps(body)] if body else []
        done = node(COMMAND, *command.split(), *ids, *given, "--format", "json", **variables)
        assert done.returncode == 0, done.stdout + done.stderr
        said = json.loads(done.stdout)
        return validate(operation, {"ucp": said["ucp"], **said["result"]})

    return run


def test_shopifys_command_buys(served, ucp, platform):
    found = ucp("search_catalog", "catalog search", query="garnet silk bow blouse")["products"][0]
    in_m = [{"name": "Size", "label": "M"}]
    product = ucp("get_product", "catalog get_product", found["id"], selected=in_m)["product"]
    wanted = lines(product["variants"][0]["id"])
    assert ucp("lookup_catalog", "catalog lookup", ids=[wanted[0]["item"]["id"]])["products"]
    cart = ucp("create_cart", "cart create", line_items=wanted, discounts={"codes": ["WELCOME10"]})
    begun = ucp("create_checkout", "checkout create", cart_id=cart["id"], line_items=[])
    way = shipped({"address_country": "US", "postal_code": "10001"})
    whole = {"line_items": wanted, "buyer": BUYER, "fulfillment": way}
    ucp("update_checkout", "checkout update", begun["id"], **whole)
    ready = ucp("complete_checkout", "checkout complete", begun["id"])
    assert (ready["status"], sums(ready)["total"]) == ("requires_escalation", 17982)

    browser = Browser()
    page = browser.get(ready["continue_url"])
    placed = browser.post(page.url, fields_of(page))
    done = ucp("get_checkout", "checkout get", begun["id"])
    assert done["status"] == "completed"
    assert done["order"]["label"] == re.search(r"/orders/([\w-]+)/", placed.url)[1]
    order = ucp("get_order", "order get", done["order"]["id"])
    assert order["totals"] == ready["totals"]
    assert eventually(lambda: platform.heard, 30)[0]["id"] == order["id"]
