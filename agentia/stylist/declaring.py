"""What one request declares: the tools that the conversation calls for, with lean schemas."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.http import HttpRequest

from agentia.stylist import topics
from agentia.stylist.providers import Message
from agentia.stylist.providers.base import Declaration
from agentia.stylist.safety import may_call
from catalog.search.naming import mentioned
from webmcp.budget import compact
from webmcp.page import page_of
from webmcp.registry import Tool
from webmcp.schema import Schema, form_schema

MOST = 20
MOST_HINTED = 4
MORE = r"more|next|other|else|rest\b"

#: The shopper types these into the page's own form.
PERSONAL = {"fullName", "street", "city", "phone", "email"}
#: Small models fill these in with inventions, and the stylist does as well without them.
SPARE = {"limit", "inStockOnly", "weight", "view", "searchQuery"}
SPARE_OF = {
    "search_products": {"category", "size", "maxPrice"},  # its query can say all three
    "navigate_to_page": {"category", "productIds"},
    "create_order": {"state", "zipCode", "country"},
}
#: Parameters that are declared once a result has shown what could go in them.
SHOWN_BY = {"variantId": '"style":', "addressId": '"addressId":', "lineId": '"lineId":'}
#: Limits that only cost tokens: dispatch enforces them, and its message gives them.
UNSAID = {"additionalProperties", "maxLength", "minLength", "minimum", "maximum"}
#: Shown a list of sizes, a small model picks one unasked.
SIZE = {"type": "string", "description": "Only a size that the shopper gave"}


@dataclass(frozen=True)
class Talk:
    """What a conversation has brought up so far."""

    hidden: set[str]
    #: The productIds of the pieces that the shopper has just named.
    named: list[str]
    #: Whether any piece in sight comes in more than one colour.
    colorful: bool


def declared(request: HttpRequest, history: Sequence[Message]) -> list[Declaration]:
    return choose(page_of(request).available(), history)


def choose(available: Sequence[Tool], history: Sequence[Message]) -> list[Declaration]:
    offered = {item.name: item for item in available if may_call(item.name)}
    said = [re.sub(r"</?\w+>", " ", m.text).strip() for m in history if m.role == "user"]
    recent = said[:-4:-1]  # the latest first, so that its tools are the last to be left out
    talk = _talk(recent, compact([call.result for message in history for call in message.calls]))
    chosen = [offered[name] for name in topics.wanted(recent) if name in offered]
    return [_declaration(item, talk) for item in chosen[:MOST]]


def _talk(recent: Sequence[str], results: str) -> Talk:
    hidden = PERSONAL | SPARE | {name for name, sign in SHOWN_BY.items() if sign not in results}
    if not any(topics.says(MORE, words) for words in recent):
        hidden |= {"offset"}
    pieces = mentioned(recent[0])[:MOST_HINTED] if recent else []
    colorful = any(len(piece.colors) > 1 for piece in pieces) or bool(
        re.search(r'"color":"[^"]*, |a color: ', results)
    )
    return Talk(hidden, [piece.slug for piece in pieces], colorful)


def _declaration(item: Tool, talk: Talk) -> Declaration:
    schema = form_schema(item.form)
    hidden = talk.hidden | SPARE_OF.get(item.name, set())
    if "productId" in str(schema) and not talk.colorful:
        hidden |= {"color"}
    lean = _lean(schema, hidden, talk.named)
    return {"name": item.name, "description": item.description, "inputSchema": lean}


def _lean(schema: Schema, hidden: set[str], named: list[str], name: str = "") -> Schema:
    if name == "size":
        return dict(SIZE)
    lean = {key: value for key, value in schema.items() if key not in UNSAID}
    if name in ("productId", "productIds") and named:
        lean["description"] = f"E.g. {', '.join(named)}"
    if name and lean.get("description", "").lower() == name:
        del lean["description"]
    if "items" in schema:
        lean["items"] = _lean(schema["items"], hidden, named)
    if "properties" in schema:
        lean["properties"] = {
            key: _lean(part, hidden, named, key)
            for key, part in schema["properties"].items()
            if key not in hidden or key in schema.get("required", ())
        }
    return lean
