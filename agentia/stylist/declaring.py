"""Which tools one request declares. Models choose better among fewer; the rest still run."""

import re
from collections.abc import Sequence

from django.http import HttpRequest

from agentia.stylist.providers import Message
from agentia.stylist.providers.base import Declaration
from agentia.stylist.safety import may_call
from webmcp.page import page_of
from webmcp.registry import Tool
from webmcp.schema import Schema, form_schema

MOST = 20
ALWAYS = "search_products filter_apparel get_product_details add_to_cart get_cart"
#: Added when the words name no topic, as in another language.
OTHERWISE = "get_apparel_size_guide navigate_to_page search_policies"
#: Words of the shopper's, and the tools that they call for.
TOPICS = {
    r"bust|chest|waist|hips?|measure|chart|fits?\b|(what|which|my) size": "get_apparel_size_guide",
    r"return|refund|polic|ship|deliver|wash": "search_policies",
    r"open|go to|take me|page|check ?out|buy|order|pay|address|(sign|log) ?in": "navigate_to_page",
    r"check ?out|buy|order|purchase|pay": "create_order get_saved_addresses",
    r"order|cancel|track|parcel": "get_order_history get_order_details cancel_order",
    r"return|exchange|swap": "request_return change_order_item",
    r"remove|take .*(out|off)|delete|empty|clear": "remove_from_cart clear_cart",
    r"quantity|make (it|that)|instead|change": "update_cart_quantity",
    r"coupon|code|promo|discount|sale|offer": "apply_coupon get_current_promotions",
    r"compar|versus|vs|differ": "compare_products view_comparison_page",
    r"cheap|expensive|best|popular|new|sort": "sort_products",
    r"brand|label|rat(ed|ing)|stars": "filter_products",
    r"recommend|suggest|goes? with|similar|gift|wear": "get_product_recommendations",
    r"stock|availab|left|sizes|colou?rs": "check_product_stock get_available_product_variants",
    r"ship|deliver|arriv": "get_shipping_estimate get_saved_addresses",
    r"wish|save|favou?rite": "add_to_wishlist get_wishlist remove_from_wishlist",
    r"account|my size|address": "get_account_info get_saved_addresses",
    r"(sign|log)( me)? ?out": "logout",
    r"open|view": "view_product_page",
    r"these|this page|looking at": "get_page_context",
    r"both|outfit|all of": "add_items_to_cart",
    r"fitting|appointment": "get_fitting_slots cancel_fitting",
}
#: Words that ask for another page of results.
MORE = r"more|next|other|else|rest\b|all\b"
#: The shopper types these into the page's own form.
PERSONAL = {"fullName", "street", "city", "phone", "email"}
#: Small models fill these in with inventions, and the stylist does well without them.
SPARE = {"limit", "variantId", "inStockOnly", "weight"}
#: Limits that only cost tokens: dispatch enforces them, and its message gives them.
UNSAID = {"additionalProperties", "maxLength", "minLength", "minimum", "maximum"}


def declared(request: HttpRequest, history: Sequence[Message]) -> list[Declaration]:
    return choose(page_of(request).available(), history)


def choose(available: Sequence[Tool], history: Sequence[Message]) -> list[Declaration]:
    offered = {item.name: item for item in available if may_call(item.name)}
    said = [message.text for message in history if message.role == "user"]
    recent = said[:-4:-1]  # the latest first, so that its tools are the last to be left out
    topical = [names for words in recent for topic, names in TOPICS.items() if _says(topic, words)]
    wanted = " ".join([ALWAYS, *(topical or [OTHERWISE])]).split()
    chosen = [offered[name] for name in dict.fromkeys(wanted) if name in offered]
    paging = any(_says(MORE, words) for words in recent)
    hidden = PERSONAL | SPARE | (set() if paging else {"offset"})
    return [_declaration(item, hidden) for item in chosen[:MOST]]


def _says(pattern: str, words: str) -> bool:
    return bool(re.search(rf"\b(?:{pattern})", words, re.IGNORECASE))


def _declaration(item: Tool, hidden: set[str]) -> Declaration:
    schema = _lean(form_schema(item.form), hidden)
    return {"name": item.name, "description": item.description, "inputSchema": schema}


def _lean(schema: Schema, hidden: set[str], name: str = "") -> Schema:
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
