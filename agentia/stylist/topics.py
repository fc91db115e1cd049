"""Which tools the shopper's words call for. Models choose better among fewer."""

import re
from collections.abc import Sequence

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


def plain(said: str) -> str:
    """The shopper's own words in a message of the history."""
    return re.sub(r"<shop>.*?</shop>|</?shopper>", "", said, flags=re.DOTALL).strip()


def says(pattern: str, words: str) -> bool:
    return bool(re.search(rf"\b(?:{pattern})", words, re.IGNORECASE))


def wanted(recent: Sequence[str]) -> list[str]:
    """The names of tools, the most needed first. `recent` starts with the latest message."""
    return list(dict.fromkeys(" ".join([ALWAYS, *map(_called_for, recent)]).split()))


def _called_for(words: str) -> str:
    names = [names for topic, names in TOPICS.items() if says(topic, words)]
    foreign = len(words) > SENTENCE and not says(ENGLISH, words)
    return " ".join(names) or (ANY_LANGUAGE if foreign else "")
