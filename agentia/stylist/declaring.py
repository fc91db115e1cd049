"""Which tools one request declares. Models choose better among fewer; the rest still run."""

import re
from collections.abc import Sequence

from django.http import HttpRequest

from agentia.stylist.providers import Message
from agentia.stylist.providers.base import Declaration
from agentia.stylist.safety import may_call
from webmcp.budget import compact
from webmcp.page import page_of
from webmcp.registry import Tool
from webmcp.schema import Schema, form_schema

MOST = 20
ALWAYS = "search_products filter_apparel get_product_details add_to_cart get_cart search_policies"
#: Words of the shopper's, and the tools that they call for.
TOPICS = {
    r"bust|chest|waist|hips?\b|measur|chart|fits?\b|(what|which|my) size": "get_apparel_size_guide",
    r"check ?out|buy\b|order\b|purchase|pay": "create_order get_saved_addresses navigate_to_page",
    r"(my|last|latest|past|that) order|orders|ordered|cancel|track|parcel": (
        "get_order_history get_order_details cancel_order"
    ),
    r"go to|take me|page|address|(sign|log) ?in": "navigate_to_page",
    r"return|exchange|swap": "request_return change_order_item",
    r"remove|take .*(out|off)\b|delete": "remove_from_cart",
    r"empty|clear|everything|start (over|again)": "clear_cart",
    r"quantity|make (it|that)|instead|change": "update_cart_quantity",
    r"coupon|code|voucher|apply": "apply_coupon",
    r"coupon|promo|discount|sale|offer|deal|reduced": "get_current_promotions",
    r"compar|versus|vs|differ|side by side": "compare_products view_comparison_page",
    r"cheapest|dearest|expensive|best|most|popular|new(est)?\b|sort": "sort_products",
    r"brand|label|rat(ed|ing)|stars": "filter_products",
    r"recommend|suggest|go(es)? (well )?with|similar|gift|wear": "get_product_recommendations",
    r"stock|availab|left|sizes|colou?rs": "check_product_stock get_available_product_variants",
    r"ship|deliver|arriv": "get_shipping_estimate",
    r"wish|save\b|favou?rite": "add_to_wishlist get_wishlist remove_from_wishlist",
    r"account|my size|address": "get_account_info get_saved_addresses",
    r"(sign|log)( me)? ?out": "logout",
    r"open|view": "view_product_page",
    r"these|this page|looking at": "get_page_context",
    r"both|outfit|all of": "add_items_to_cart",
    r"fitting|appointment": "get_fitting_slots cancel_fitting",
}
#: The topics are in English, so a sentence with none of these words gets a tool of most kinds.
ENGLISH = (
    r"(the|and|my|you|your|it|for|with|what|this|that|any|some|please|have|need|show|add|are)\b"
)
ANY_LANGUAGE = """get_apparel_size_guide navigate_to_page create_order get_saved_addresses
get_order_history cancel_order remove_from_cart update_cart_quantity apply_coupon compare_products
sort_products get_product_recommendations get_shipping_estimate"""
SENTENCE = 12  # characters; a greeting or a size is shorter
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
#: Limits that only cost tokens: dispatch enforces them, and its message gives them.
UNSAID = {"additionalProperties", "maxLength", "minLength", "minimum", "maximum"}
#: Shown a list of sizes, a small model picks one unasked.
SIZE = {"type": "string", "description": "Only a size that the shopper gave"}


def declared(request: HttpRequest, history: Sequence[Message]) -> list[Declaration]:
    return choose(page_of(request).available(), history)


def choose(available: Sequence[Tool], history: Sequence[Message]) -> list[Declaration]:
    offered = {item.name: item for item in available if may_call(item.name)}
    said = [re.sub(r"</?\w+>", " ", m.text).strip() for m in history if m.role == "user"]
    recent = said[:-4:-1]  # the latest first, so that its tools are the last to be left out
    wanted = " ".join([ALWAYS, *map(_called_for, recent)]).split()
    chosen = [offered[name] for name in dict.fromkeys(wanted) if name in offered]
    hidden = PERSONAL | SPARE
    if not any(_says(MORE, words) for words in recent):
        hidden |= {"offset"}
    results = compact([call.result for message in history for call in message.calls])
    if '"style":' not in results:  # size and colour name every variant seen so far
        hidden |= {"variantId"}
    return [_declaration(item, hidden | SPARE_OF.get(item.name, set())) for item in chosen[:MOST]]


def _says(pattern: str, words: str) -> bool:
    return bool(re.search(rf"\b(?:{pattern})", words, re.IGNORECASE))


def _called_for(words: str) -> str:
    names = [names for topic, names in TOPICS.items() if _says(topic, words)]
    foreign = len(words) > SENTENCE and not _says(ENGLISH, words)
    return " ".join(names) or (ANY_LANGUAGE if foreign else "")


def _declaration(item: Tool, hidden: set[str]) -> Declaration:
    schema = _lean(form_schema(item.form), hidden)
    return {"name": item.name, "description": item.description, "inputSchema": schema}


def _lean(schema: Schema, hidden: set[str], name: str = "") -> Schema:
    if name == "size":
        return dict(SIZE)
    lean = {key: value for key, value in schema.items() if key not in UNSAID}
    if name and lean.get("description", "").lower() == name:
        del lean["description"]
    if "items" in schema:
        lean["items"] = _lean(schema["items"], hidden)
    if "properties" in schema:
        lean["properties"] = {
            key: _lean(part, hidden, key)
            for key, part in schema["properties"].items()
            if key not in hidden or key in schema.get("required", ())
        }
    return lean
