"""UCP's names, its messages, and its two kinds of failure."""

from collections.abc import Collection
from typing import Any

VERSION = "2026-08-25"
CHANNEL = "ucp"
PROFILE_PATH = "/.well-known/ucp"

SEARCH = "dev.ucp.shopping.catalog.search"
LOOKUP = "dev.ucp.shopping.catalog.lookup"
CART = "dev.ucp.shopping.cart"
CHECKOUT = "dev.ucp.shopping.checkout"
FULFILLMENT = "dev.ucp.shopping.fulfillment"
DISCOUNT = "dev.ucp.shopping.discount"
ORDER = "dev.ucp.shopping.order"
PERMALINK = "dev.ucp.shopping.permalink"
IDENTITY = "dev.ucp.common.identity_linking"

#: The shop's capabilities, each with those that it extends.
CAPABILITIES: dict[str, tuple[str, ...]] = {
    SEARCH: (),
    LOOKUP: (),
    CART: (),
    CHECKOUT: (),
    FULFILLMENT: (CHECKOUT,),
    DISCOUNT: (CART, CHECKOUT),
    ORDER: (),
    PERMALINK: (),
    IDENTITY: (),
}
#: The scope that lets a linked account use a capability.
SCOPES = {CART: f"{CART}:manage", CHECKOUT: f"{CHECKOUT}:manage", ORDER: f"{ORDER}:read"}

#: The HTTP status and the JSON-RPC code of each protocol error.
ERRORS = {
    "invalid_profile_url": (400, -32001),
    "profile_unreachable": (424, -32001),
    "profile_malformed": (422, -32001),
    "version_unsupported": (422, -32001),
    "signature_missing": (401, -32000),
    "signature_invalid": (401, -32000),
    "key_not_found": (401, -32000),
    "digest_mismatch": (400, -32600),
    "algorithm_unsupported": (400, -32600),
    "identity_required": (401, -32000),
    "insufficient_scope": (403, -32000),
    "invalid_request": (400, -32602),
    "request_too_large": (400, -32602),
    "method_not_allowed": (405, -32601),
    "idempotency_conflict": (409, -32000),
    "rate_limited": (429, -32000),
    "internal_error": (500, -32603),
}

Json = dict[str, Any]


class ProtocolError(Exception):
    """A request that no operation ran for. Its transport reports it as an error of its own."""

    def __init__(self, code: str, content: str, *, headers: dict[str, str] | None = None) -> None:
        super().__init__(content)
        self.code, self.content, self.headers = code, content, headers or {}
        self.status, self.rpc_code = ERRORS[code]

    def body(self, continue_url: str) -> Json:
        body: Json = {"code": self.code, "content": self.content, "continue_url": continue_url}
        if "WWW-Authenticate" in self.headers:
            body["messages"] = [error(self.code, self.content, severity="requires_buyer_review")]
        if "Retry-After" in self.headers:
            body["retry_after"] = int(self.headers["Retry-After"])
        return body


class Failure(Exception):
    """An operation that ran, and has no resource to return."""

    def __init__(self, *messages: Json) -> None:
        super().__init__()
        self.messages = [message | {"severity": "unrecoverable"} for message in messages]


def too_many() -> ProtocolError:
    content = "Too many calls. Wait a minute, then try again."
    return ProtocolError("rate_limited", content, headers={"Retry-After": "60"})


def present(**members: Any) -> Json:
    """Return an object without its empty members, which UCP leaves out rather than nulls."""
    return {name: value for name, value in members.items() if value not in (None, "", [], {})}


def error(code: str, content: str, path: str = "", *, severity: str = "recoverable") -> Json:
    return present(type="error", code=code, content=content, path=path, severity=severity)


def warning(code: str, content: str, path: str = "") -> Json:
    return present(type="warning", code=code, content=content, path=path)


def info(code: str, content: str, path: str = "") -> Json:
    return present(type="info", code=code, content=content, path=path)


def envelope(capability: str, agreed: Collection[str], status: str = "success") -> Json:
    """Return a reply's `ucp` member, with the agreed capabilities that bear on its operation."""
    active = [
        name
        for name, parents in CAPABILITIES.items()
        if name in agreed and capability in (name, *parents)
    ]
    return {
        "version": VERSION,
        "status": status,
        "capabilities": {name: [{"version": VERSION}] for name in active},
        **({"payment_handlers": {}} if capability == CHECKOUT else {}),
    }
