"""Which tools one request declares. Models choose better among fewer; the rest still run."""

import re
from collections.abc import Sequence

from django.http import HttpRequest

from agentia.stylist.providers import Message
from agentia.stylist.providers.base import Declaration
from agentia.stylist.safety import may_call
from webmcp.definitions import definition
from webmcp.page import page_of
from webmcp.registry import Tool

MOST = 20
ALWAYS = (
    "search_products",
    "filter_apparel",
    "get_product_details",
    "get_apparel_size_guide",
    "add_to_cart",
    "get_cart",
    "navigate_to_page",
    "search_policies",
)
#: Words of the shopper's, and the tools that they call for.
TOPICS = {
    r"check ?out|buy|order|purchase|pay": "create_order get_saved_addresses",
    r"order|cancel|track|parcel": "get_order_history get_order_details cancel_order",
    r"return|exchange|swap": "request_return change_order_item",
    r"remove|take|delete|empty|clear": "remove_from_cart clear_cart",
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
    r"open|show|see|view": "view_product_page",
    r"this|these|page": "get_page_context",
    r"both|outfit|all of": "add_items_to_cart",
    r"fitting|appointment": "get_fitting_slots cancel_fitting",
}
#: The shopper types these into the page's own form.
PERSONAL = {"fullName", "street", "city", "phone", "email"}


def declared(request: HttpRequest, history: Sequence[Message]) -> list[Declaration]:
    return choose(page_of(request).available(), history)


def choose(available: Sequence[Tool], history: Sequence[Message]) -> list[Declaration]:
    offered = {item.name: item for item in available if may_call(item.name)}
    said = [message.text for message in history if message.role == "user"]
    wanted = list(ALWAYS)
    for words in reversed(said[-3:]):
        for pattern, names in TOPICS.items():
            if re.search(rf"\b(?:{pattern})", words, re.IGNORECASE):
                wanted += names.split()
    chosen = [offered[name] for name in dict.fromkeys(wanted) if name in offered]
    return [declaration(item) for item in chosen[:MOST]]


def declaration(item: Tool) -> Declaration:
    schema = definition(item)["inputSchema"]
    hidden = PERSONAL - set(schema.get("required", ()))
    schema["properties"] = {k: v for k, v in schema["properties"].items() if k not in hidden}
    return {"name": item.name, "description": item.description, "inputSchema": schema}
