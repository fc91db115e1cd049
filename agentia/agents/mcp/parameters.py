"""The parameters that only remote calls have. They stand for what a browser keeps in cookies."""

from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import parse_qs, urlsplit

from cart import places
from orders.services import access
from shop import languages
from webmcp import remote
from webmcp.errors import Refusal
from webmcp.forms import wire_name
from webmcp.registry import Tool, signed_in

MAX_LENGTH = 500
CART_ID = "A guest's cartId from an earlier result. It holds her bag, orders and fittings."
ORDER_URL = "For a guest's order made elsewhere: the link in its confirmation e-mail."
COUNTRY = "The shopper's country, as a name or code. It decides prices and currency."
LANGUAGE = "The shopper's language, for names, messages and the pages that links open."


@dataclass(frozen=True)
class Given:
    handle: str = ""
    #: The number of the order whose signed link was given.
    order: str = ""
    country: str = ""
    language: str = ""


def is_for_guests(item: Tool) -> bool:
    """Tell whether a tool may concern what a guest has. A merchant's own tool always may."""
    return item.available is not signed_in and (item.is_extra or item.scope not in ("", "profile"))


def is_for_orders(item: Tool) -> bool:
    return is_for_guests(item) and item.scope.startswith("orders:")


def _gives_prices(item: Tool) -> bool:
    return item.is_extra or bool(item.output.keys() & {"currency", "cart", "product"})


def schemas(item: Tool) -> dict[str, Any]:
    """Return those that matter to a tool. The others are accepted too, since models add them."""
    offered: dict[str, Any] = {}
    if is_for_guests(item) or _gives_prices(item):  # a product's card adds to that bag
        offered["cartId"] = {"type": "string", "description": CART_ID}
    if is_for_orders(item):
        offered["orderUrl"] = {"type": "string", "description": ORDER_URL}
    if _gives_prices(item):
        offered["country"] = {"type": "string", "description": COUNTRY}
    if len(codes := languages.offered()) > 1:
        offered["language"] = {"type": "string", "description": LANGUAGE, "enum": list(codes)}
    return {name: schema for name, schema in offered.items() if name not in _own(item)}


@cache
def _own(item: Tool) -> frozenset[str]:
    """Return the names of a tool's own parameters, which go before these."""
    return frozenset(map(wire_name, item.form().fields))


def split(item: Tool, arguments: dict[str, Any]) -> tuple[Given, dict[str, Any]]:
    """Return these parameters, checked, and the arguments that are left for the tool."""
    names = {"cartId", "country", "language", *(["orderUrl"] if is_for_orders(item) else [])}
    names -= _own(item)
    texts = {name: _text(name, arguments.get(name)) for name in sorted(names)}
    given = Given(
        handle=_handle(texts.get("cartId", "")),
        order=_order(texts.get("orderUrl", "")),
        country=_country(texts["country"]) if "country" in texts else _destination(arguments),
        language=_language(texts.get("language", "")),
    )
    return given, {name: value for name, value in arguments.items() if name not in names}


def _invalid(name: str, message: str) -> Refusal:
    return Refusal("INVALID_INPUT", f"{name}: {message}", field=name)


def _text(name: str, value: Any) -> str:
    if value is None:
        return ""
    if not isinstance(value, str) or len(value) > MAX_LENGTH or not value.strip().isprintable():
        raise _invalid(name, f"Must be one line of at most {MAX_LENGTH} characters.")
    return value.strip()


def _handle(text: str) -> str:
    if text and not remote.is_handle(text):
        message = "This shop gave no such cartId. Copy it exactly, or leave it out for a new bag."
        raise _invalid("cartId", message)
    return text


def _order(url: str) -> str:
    if not url:
        return ""
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    number = parts.path.rstrip("/").rpartition("/")[2]
    if not access.is_key(number, parse_qs(parts.query).get("key", [""])[0]):
        message = "That link opens no order. Give the whole link from the e-mail, with its key."
        raise Refusal("ORDER_NOT_FOUND", message, field="orderUrl")
    return number


def _country(text: str) -> str:
    return text and places.country_code(text)


def _destination(arguments: dict[str, Any]) -> str:
    """Return the market of a tool's own `country`. The tool itself refuses a wrong one."""
    try:
        return _country(_text("country", arguments.get("country")))
    except Refusal:
        return ""


def _language(text: str) -> str:
    """Return the language's code. One that the shop does not speak counts as none."""
    code = text.lower().replace("_", "-").partition("-")[0]
    return code if code in languages.offered() else ""
