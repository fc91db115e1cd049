"""A platform's side of UCP, by either transport. `ucp-sdk` validates every reply that it gets."""

import base64
import hashlib
import json
import re
from html.parser import HTMLParser

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from django.test import Client
from jsonschema import Draft202012Validator
from ucp_sdk.models.schemas.common.types.error_response import ErrorResponse
from ucp_sdk.models.schemas.shopping import catalog_lookup, catalog_search, discount, fulfillment
from ucp_sdk.models.schemas.shopping.order import Order
from ucp_sdk.models.schemas.shopping.types.location_destination import BusinessLocationDestination
from ucp_sdk.models.schemas.shopping.types.shipping_destination import ShippingDestination

from agentia.agents.ucp import operations
from agentia.agents.ucp.protocol import CAPABILITIES, ORDER, VERSION
from agentia.agents.ucp.replies.shapes import output_schema
from catalog.models import Variant

CART, CHECKOUT = [discount.Cart], [discount.Checkout, fulfillment.Checkout]
#: By operation: its REST method and path, its MCP argument, and the SDK's models of its reply.
OPERATIONS = {
    "search_catalog": ("POST", "catalog/search", "catalog", [catalog_search.SearchResponse]),
    "lookup_catalog": ("POST", "catalog/lookup", "catalog", [catalog_lookup.LookupResponse]),
    "get_product": ("POST", "catalog/product", "catalog", [catalog_lookup.GetProductResponse]),
    "create_cart": ("POST", "carts", "cart", CART),
    "get_cart": ("GET", "carts/{}", "", CART),
    "update_cart": ("PUT", "carts/{}", "cart", CART),
    "cancel_cart": ("POST", "carts/{}/cancel", "", CART),
    "create_checkout": ("POST", "checkout-sessions", "checkout", CHECKOUT),
    "get_checkout": ("GET", "checkout-sessions/{}", "", CHECKOUT),
    "update_checkout": ("PUT", "checkout-sessions/{}", "checkout", CHECKOUT),
    "complete_checkout": ("POST", "checkout-sessions/{}/complete", "checkout", CHECKOUT),
    "cancel_checkout": ("POST", "checkout-sessions/{}/cancel", "", CHECKOUT),
    "get_order": ("GET", "orders/{}", "", [Order]),
}
DESTINATIONS = {
    "shipping_address": ShippingDestination,
    "business_location": BusinessLocationDestination,
}
BUYER = {"first_name": "Sample", "last_name": "Shopper", "email": "guest@example.com"}
MILAN = {"address_country": "IT", "postal_code": "20121"}
#: What the `profiles` fixture serves, by address.
PROFILES = {}


def lines(*variants):
    """Return line items of variants, each alone or with its quantity."""
    pairs = (each if isinstance(each, tuple) else (each, 1) for each in variants)
    return [{"item": {"id": str(getattr(v, "pk", v))}, "quantity": n} for v, n in pairs]


def variant(slug, size="M"):
    return Variant.objects.get(product__slug=slug, size=size)


def shipped(where=MILAN, option=None, **more):
    address = {"street_address": "1 Example Street", "address_locality": "Sample", **where, **more}
    groups = [{"id": "parcel", "selected_option_id": option}] if option else []
    return {"methods": [{"type": "shipping", "destinations": [address], "groups": groups}]}


def sums(reply):
    return {row["type"]: row["amount"] for row in reply["totals"]}


def said(reply):
    """Return each message's code, with its path if it has one."""
    return [" ".join(filter(None, [m["code"], m.get("path")])) for m in reply.get("messages", [])]


def validate(name, reply):
    failed = reply["ucp"]["status"] == "error"
    for model in [ErrorResponse] if failed else OPERATIONS[name][3]:
        model.model_validate_json(json.dumps(reply), strict=True)
    Draft202012Validator(output_schema(operations.OPERATIONS[name].capability)).validate(reply)
    for method in reply.get("fulfillment", {}).get("methods", []):
        for destination in method.get("destinations", []):
            DESTINATIONS[destination["type"]].model_validate(destination)
    for part in [reply, *reply["line_items"]] if "totals" in reply else []:
        *rows, total = part["totals"]
        assert sum(row["amount"] for row in rows) == total["amount"]
    return reply


def signature_base(parameters, method, url, headers):
    """RFC 9421's base, written out here so that the shop's library is not checked by itself."""
    authority, path, query = re.fullmatch(r"\w+://([^/]+)([^?]*)(.*)", url).groups()
    known = {"@method": method, "@authority": authority, "@path": path, "@query": query}
    known |= {name.lower(): value for name, value in headers.items()}
    names = re.findall(r'"([^"]+)"', parameters.partition(")")[0])
    rows = [f'"{name}": {known[name]}' for name in names]
    return "\n".join([*rows, f'"@signature-params": {parameters}']).encode()


def digest_of(body):
    return f"sha-256=:{base64.b64encode(hashlib.sha256(body).digest()).decode()}:"


def is_the_shops(base, headers):
    """Tell whether a message's signature of that base is by the key in the shop's profile."""
    [key] = Client().get("/.well-known/ucp").json()["keys"]
    assert f'keyid="{key["kid"]}"' in headers["Signature-Input"]
    signature = base64.b64decode(headers["Signature"].split(":")[1])
    return jwt.get_algorithm_by_name("ES256").verify(base, jwt.PyJWK(key).key, signature)


class Platform:
    def __init__(self, host="platform.example", *, transport="rest", signs=False, **profile):
        self.url, self.transport, self.signs = f"https://{host}/profile", transport, signs
        self.token, self.client = "", Client(enforce_csrf_checks=True)
        self.algorithm, self.key = "ES256", ec.generate_private_key(ec.SECP256R1())
        self.publish(**profile)

    def publish(self, *, without=(), webhook_url="", version=VERSION, kid="one"):
        offered = {name: [{"version": version}] for name in CAPABILITIES if name not in without}
        if webhook_url:
            offered[ORDER][0]["config"] = {"webhook_url": webhook_url}
        jwk = jwt.get_algorithm_by_name(self.algorithm).to_jwk(self.key.public_key(), as_dict=True)
        self.kid = kid
        self.profile = PROFILES[self.url] = {
            "ucp": {"version": version, "services": {}, "capabilities": offered},
            "keys": [jwk | {"kid": kid}],
        }

    def request(self, name, resource_id="", *, key="", **payload):
        """Return the method, path, body and headers of a call."""
        method, path, member, _ = OPERATIONS[name]
        headers = {
            "UCP-Agent": f'profile="{self.url}"',
            **({"Idempotency-Key": key} if key else {}),
        }
        if self.transport == "mcp":
            meta = {"ucp-agent": {"profile": self.url}, "idempotency-key": key or None}
            arguments = {"meta": meta, "id": resource_id, **({member: payload} if member else {})}
            params = {"name": name, "arguments": arguments}
            payload = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
            method, path, headers = "POST", "mcp", {}
        body = b"" if method == "GET" else json.dumps(payload).encode()
        return method, f"/ucp/{path.format(resource_id)}", body, headers

    def sign(self, method, path, body, headers, *, omit=(), more=""):
        if body:
            headers |= {"Content-Digest": digest_of(body), "Content-Type": "application/json"}
        names = ["@method", "@authority", "@path", *map(str.lower, headers)]
        covered = " ".join(f'"{name}"' for name in names if name not in omit)
        parameters = f'({covered});keyid="{self.kid}"{more}'
        base = signature_base(parameters, method, f"http://testserver{path}", headers)
        value = base64.b64encode(jwt.get_algorithm_by_name(self.algorithm).sign(base, self.key))
        headers |= {
            "Signature-Input": f"sig1={parameters}",
            "Signature": f"sig1=:{value.decode()}:",
        }

    def deliver(self, method, path, body, headers):
        headers = headers | ({"Authorization": f"Bearer {self.token}"} if self.token else {})
        response = self.client.generic(method, path, body, "application/json", headers=headers)
        assert not response.cookies
        return response

    def send(self, *args, **kwargs):
        request = self.request(*args, **kwargs)
        if self.signs:
            self.sign(*request)
        return self.deliver(*request)

    def call(self, name, *args, **kwargs):
        response = self.send(name, *args, **kwargs)
        assert response.status_code in (200, 201), response.text
        reply = response.json()
        return validate(name, reply["result"]["structuredContent"] if "jsonrpc" in reply else reply)

    def refused(self, *args, **kwargs):
        """Return a protocol error's HTTP status and code."""
        return refusal(self.send(*args, **kwargs))

    def checkout(self, *variants, **more):
        """Create a checkout that lacks only the buyer's click."""
        payload = {"line_items": lines(*variants), "buyer": BUYER, "fulfillment": shipped()}
        return self.call("create_checkout", **payload | more)


def refusal(response):
    body = response.json()
    return response.status_code, (body["error"]["data"] if "jsonrpc" in body else body)["code"]


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values, self.select = {}, ""

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        is_choice = found.get("type") in ("radio", "checkbox")
        if tag == "select":
            self.select = found["name"]
        elif tag == "option" and "selected" in found:
            self.values[self.select] = found["value"]
        elif tag == "input" and "name" in found and ("checked" in found or not is_choice):
            self.values[found["name"]] = found.get("value", "on" if is_choice else "")


def fields_of(page):
    """Return what a browser would send from the checkout page, untouched."""
    parser = _Fields()
    parser.feed(page.text.partition("<main")[2].partition("</main>")[0])
    return parser.values


def place(shopper, url, **typed):
    """Open a link, press the checkout page's button, and return the order's number."""
    page = shopper.client.get(url, follow=True)
    assert page.request["PATH_INFO"].endswith("/checkout/"), page.request["PATH_INFO"]
    placed = shopper.client.post(page.request["PATH_INFO"], fields_of(page) | typed)
    assert placed.status_code == 302, placed.context["form"].errors
    return re.search(r"/orders/([\w-]+)/", placed.url)[1]
