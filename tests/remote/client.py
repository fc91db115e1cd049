"""An MCP client by hand, and the shopper's side of the links that it hands over."""

from urllib.parse import urlsplit

from django.test import Client

from tests.outputs import check_output
from tests.untidy import SCARF
from webmcp import budget

MODERN = "2026-07-28"
META = "io.modelcontextprotocol/"
ORDER = {
    "fullName": "Sample Shopper",
    "street": "1 rue de l’Exemple",
    "city": "Paris",
    "zipCode": "75001",
    "email": "guest@example.com",
}
_output_schemas = {}


class Remote:
    """Calls /mcp as a platform would. Like a model, it passes on the cartId that it is given."""

    def __init__(self, token=None, *, name="Sample Assistant", address="203.0.113.9", **more):
        self.client = Client(enforce_csrf_checks=True, REMOTE_ADDR=address)
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.meta = {
            f"{META}protocolVersion": MODERN,
            f"{META}clientInfo": {"name": name, "version": "1"},
            f"{META}clientCapabilities": more.get("capabilities", {}),
        }
        self.path, self.cart_id = more.get("path", "/mcp"), None

    def send(self, method, /, headers=None, **params):
        usual = {"MCP-Protocol-Version": MODERN, "Mcp-Method": method}
        usual |= {"Mcp-Name": params["name"]} if "name" in params else {}
        body = {"jsonrpc": "2.0", "id": 1, "method": method}
        body["params"] = {"_meta": self.meta, **params}
        sent = {k: v for k, v in (usual | self.headers | (headers or {})).items() if v is not None}
        response = self.client.post(self.path, body, "application/json", headers=sent)
        assert not response.cookies
        return response

    def tools(self):
        return {each["name"]: each for each in self.send("tools/list").json()["result"]["tools"]}

    def respond(self, tool, /, **arguments):
        held = {"cartId": self.cart_id} if self.cart_id else {}
        return self.send("tools/call", name=tool, arguments=held | arguments)

    def call(self, tool, /, **arguments):
        answer = self.respond(tool, **arguments).json()["result"]
        result = answer["structuredContent"]
        assert answer["isError"] is not result["success"]
        assert budget.size(result) <= budget.REMOTE_RESULT
        if tool not in _output_schemas:
            _output_schemas.update({k: v["outputSchema"] for k, v in self.tools().items()})
        check_output(_output_schemas[tool], result)
        self.cart_id = self.cart_id or result.get("cart", result).get("cartId")
        return result

    def ask(self, tool, /, **arguments):
        """Make a call that needs consent, and return its link."""
        result = self.call(tool, **arguments)
        assert result.get("error") == "CONFIRMATION_REQUIRED", result
        return path_of(result["approvalUrl"])

    def confirm(self, browser, tool, /, **arguments):
        assert answer(browser, self.ask(tool, **arguments)).status_code == 302
        return self.call(tool, **arguments)

    def add(self, product=SCARF, **more):
        result = self.call("add_to_cart", productId=product, **more)
        assert result["success"], result
        return result["cart"]

    def buy(self, browser=None, **more):
        self.add()
        return self.confirm(browser or Client(), "create_order", **ORDER | more)["order"]


def path_of(url):
    parts = urlsplit(url)
    assert parts.scheme and parts.netloc
    return parts._replace(scheme="", netloc="").geturl()


def answer(browser, link, button="confirm", **more):
    return browser.post(link, {"answer": button, **more})
