"""Reading a permalink, such as /buy/12:1,15:2?discounts/codes/0=SPRING&continue_to=/products/."""

import base64
import re
from collections import Counter
from typing import Any, NamedTuple
from urllib.parse import urljoin

from django.http import QueryDict
from django.utils.encoding import iri_to_uri
from django.utils.http import urlsafe_base64_encode

from agentia.agents.ucp import schemas, variants
from agentia.agents.ucp.protocol import Json, ProtocolError

PAIR = re.compile(r"(~[\w-]+|[\w.-]+):([1-9][0-9]{0,8})", re.ASCII)
OWN_PATH = re.compile(r"/(?!/)[^\\\s\x00-\x1f\x7f]*")
#: The members that a link can set, and those of a checkout that it cannot.
SETTABLE = {"line_items", "buyer", "context", "discounts", "fulfillment"}
UNSETTABLE = {
    *("ucp", "id", "cart_id", "status", "currency", "totals", "messages", "links", "policies"),
    *("actions", "signals", "payment", "order", "expires_at", "continue_url"),
}
SENSITIVE = re.compile(r"token|secret|passw|key|auth|session|cookie|mail|phone|card|sig", re.I)
MAX_DEPTH = 6
MAX_PASSED_ON = 20


class Malformed(Exception):
    """The link cannot be read, or says one thing twice."""


class Permalink(NamedTuple):
    asked: schemas.Checkout
    #: A path of this shop, or nothing.
    continue_to: str
    #: The parameters that are not UCP's, such as a campaign's, for the page that it ends on.
    passed_on: dict[str, str]


def read(items: str, query: QueryDict) -> Permalink:
    pairs = [(name.removeprefix("/"), v) for name, values in query.lists() for v in values]
    counts = Counter(name for name, _ in pairs)
    given: Json = {}
    passed_on: dict[str, str] = {}
    for name, value in pairs:
        root, *steps = name.split("/")
        if counts[name] > 1 and root in {*SETTABLE, "continue_to"}:
            raise Malformed
        if root in SETTABLE and 0 < len(steps) < MAX_DEPTH:
            _put(given, [root, *steps], value)
        elif root not in {*SETTABLE, *UNSETTABLE, "continue_to"}:
            plain = name.removeprefix("attribution/")
            if not SENSITIVE.search(plain) and "@" not in value and len(passed_on) < MAX_PASSED_ON:
                passed_on[plain] = value
    given = _with_lists(given)
    if items or "line_items" not in given:  # the path overrules the query
        given["line_items"] = [_line(pair) for pair in items.split(",") if items]
    try:
        asked = schemas.read(schemas.Checkout, given)
    except ProtocolError:
        raise Malformed from None
    _resolve_products(asked)
    return Permalink(asked, own_path(query.get("continue_to", "")), passed_on)


def own_path(path: str) -> str:
    """Return a path of this shop without its dot segments, or nothing for any other address."""
    resolved = urljoin("/", path) if OWN_PATH.fullmatch(path) else ""
    return iri_to_uri(resolved) if OWN_PATH.fullmatch(resolved) else ""


def _put(node: Any, steps: list[str], value: str) -> None:
    for step in steps[:-1]:
        if not isinstance(node := node.setdefault(step, {}), dict):
            raise Malformed
    if steps[-1] in node:
        raise Malformed
    is_count = steps[-1] == "quantity" and re.fullmatch(r"[0-9]{1,9}", value)
    node[steps[-1]] = int(value) if is_count else value


def _with_lists(node: Any) -> Any:
    """Turn each object whose members are all positions into a list."""
    if not isinstance(node, dict):
        return node
    if node and all(re.fullmatch(r"[0-9]{1,3}", step) for step in node):
        return [_with_lists(node[step]) for step in sorted(node, key=int)]
    return {step: _with_lists(value) for step, value in node.items()}


def _line(pair: str) -> Json:
    if not (match := PAIR.fullmatch(pair)):
        raise Malformed
    return {"item": {"id": _decoded(match[1])}, "quantity": int(match[2])}


def _decoded(token: str) -> str:
    if not token.startswith("~"):
        return token
    try:
        text = base64.urlsafe_b64decode(f"{token[1:]}==").decode()
    except ValueError:
        raise Malformed from None
    if urlsafe_base64_encode(text.encode()) != token[1:] or not text.isprintable():
        raise Malformed
    return text


def _resolve_products(asked: schemas.Checkout) -> None:
    """Let a product's id stand for its variant, where it has only one."""
    pieces = variants.pieces_by_id([line.item.id for line in asked.line_items])
    for line in asked.line_items:
        if (piece := pieces.get(line.item.id)) and len(piece.items) == 1:
            line.item.id = str(piece.items[0].id)
