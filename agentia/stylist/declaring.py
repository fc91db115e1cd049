"""What one request declares: the tools that the conversation calls for, with lean schemas."""

import re
from collections.abc import Sequence

from django.http import HttpRequest

from agentia.stylist import topics
from agentia.stylist.providers import Message
from agentia.stylist.providers.base import Declaration
from agentia.stylist.safety import may_call
from catalog.search.finding import askable_sizes
from catalog.search.naming import mentioned
from catalog.search.query import Query, understand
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
    "search_products": {"category"},  # its query can say that
    "navigate_to_page": {"category", "productIds"},
    "create_order": {"state", "zipCode", "country"},
}
#: Parameters that are declared once a result has shown what could go in them.
SHOWN_BY = {"variantId": '"style":', "addressId": '"addressId":', "lineId": '"lineId":'}
#: Limits that only cost tokens: dispatch enforces them, and its message gives them.
UNSAID = {"additionalProperties", "maxLength", "minLength", "minimum", "maximum"}
SIZE = "Only a size that the shopper gave"
SEVERAL_COLORS = re.compile(r'"color":"[^"]*, |a color: |"style":')


class Talk:
    """What a conversation has brought up. A small model fills in any parameter that it is shown."""

    def __init__(self, recent: Sequence[str], results: str) -> None:
        latest = recent[0] if recent else ""
        self.pieces = mentioned(latest)[:MOST_HINTED]
        self.asked = understand(Query(text=latest), askable_sizes())
        self.words, self.results = " ".join(recent), results

    def hidden(self, item: Tool, schema: Schema) -> set[str]:
        unseen = {name for name, sign in SHOWN_BY.items() if sign not in self.results}
        of_a_piece = bool({"productId", "items"} & schema["properties"].keys())
        unasked = {
            "offset": not topics.says(MORE, self.words),
            "bust": topics.says("chest", self.words) and not topics.says("bust", self.words),
            "color": of_a_piece and not self._has_colors(),
            "category": item.name == "get_product_recommendations" and bool(self.pieces),
            "size": item.name == "search_products" and not self.asked.size,
            "maxPrice": item.name == "search_products" and self.asked.max_price is None,
        }
        spare = PERSONAL | SPARE | SPARE_OF.get(item.name, set())
        return spare | unseen | {name for name, holds in unasked.items() if holds}

    def _has_colors(self) -> bool:
        """Whether a piece in sight comes in more than one."""
        named = any(len(piece.colors) > 1 for piece in self.pieces)
        return named or bool(SEVERAL_COLORS.search(self.results))

    def hints(self) -> dict[str, str]:
        """Descriptions that replace the forms' own."""
        hints = {"size": f"E.g. {self.asked.size}" if self.asked.size else SIZE}
        if ids := ", ".join(piece.slug for piece in self.pieces):
            hints["productId"] = hints["productIds"] = f"E.g. {ids}"
        return hints


def declared(request: HttpRequest, history: Sequence[Message]) -> list[Declaration]:
    return choose(page_of(request).available(), history)


def choose(available: Sequence[Tool], history: Sequence[Message]) -> list[Declaration]:
    offered = {item.name: item for item in available if may_call(item.name)}
    said = [topics.plain(message.text) for message in history if message.role == "user"]
    recent = said[:-4:-1]  # the latest first, so that its tools are the last to be left out
    talk = Talk(recent, compact([call.result for message in history for call in message.calls]))
    chosen = [offered[name] for name in topics.wanted(recent) if name in offered]
    return [_declaration(item, talk) for item in chosen[:MOST]]


def _declaration(item: Tool, talk: Talk) -> Declaration:
    schema = form_schema(item.form)
    lean = _lean(schema, talk.hidden(item, schema), talk.hints())
    return {"name": item.name, "description": item.description, "inputSchema": lean}


def _lean(schema: Schema, hidden: set[str], hints: dict[str, str], name: str = "") -> Schema:
    lean = {key: value for key, value in schema.items() if key not in UNSAID}
    if name in hints:
        lean["description"] = hints[name]
        lean.pop("enum", None)  # shown a list of sizes, a small model picks one unasked
    if name and lean.get("description", "").lower() == name:
        del lean["description"]
    if "items" in schema:
        lean["items"] = _lean(schema["items"], hidden, hints)
    if "properties" in schema:
        lean["properties"] = {
            key: _lean(part, hidden, hints, key)
            for key, part in schema["properties"].items()
            if key not in hidden or key in schema.get("required", ())
        }
    return lean
