"""The MCP tools' output schemas: a reply's main members, without references to UCP's own schemas.

MCP clients check each result against its tool's schema, and most cannot follow a remote reference.
"""

from agentia.agents.ucp import profile, protocol
from agentia.agents.ucp.protocol import Json
from webmcp.output import URL, Shape, described, mapping, one_of

AMOUNT = described(int, "In minor units.")
PRICE = {"amount": AMOUNT, "currency": str}
TOTALS = [{"type": str, "display_text": str, "amount": AMOUNT}]
ITEM = {"id": str, "title": str, "price": AMOUNT}
UNITS = [{"id": str, "quantity": int}]
ORDER_NAMES = {"id": str, "label": str, "permalink_url": URL}
HAPPENING = {"id": str, "type": str, "occurred_at": str, "line_items": UNITS}

#: What a failure has too.
ENVELOPE = {
    "ucp": {
        "version": str,
        "status": one_of("success", "error"),
        "capabilities": mapping([{"version": str}]),
    },
    "messages": [{"type": str, "code": str, "content": str, "path": str, "severity": str}],
    "continue_url": URL,
}
VARIANT = {
    "id": described(str, "A line item's item.id."),
    "title": str,
    "url": URL,
    "price": PRICE,
    "list_price": PRICE,
    "availability": {"available": bool, "status": str},
    "options": [{"name": str, "label": str}],
}
PRODUCT = {
    "id": str,
    "title": str,
    "description": {"plain": str},
    "url": URL,
    "price_range": {"min": PRICE, "max": PRICE},
    "media": [{"type": str, "url": URL}],
    "variants": [VARIANT],
}
CART = {
    "id": str,
    "currency": str,
    "line_items": [{"id": str, "item": ITEM, "quantity": int, "totals": TOTALS}],
    "totals": TOTALS,
    "discounts": {"codes": [str], "applied": [{"code": str, "title": str, "amount": AMOUNT}]},
    "expires_at": str,
}
GROUP = {"id": str, "options": [{"id": str, "totals": TOTALS}], "selected_option_id": str}
METHOD = {"id": str, "type": str, "selected_destination_id": str, "groups": [GROUP]}
STATUSES = ("incomplete", "requires_escalation", "complete_in_progress", "completed", "canceled")
QUANTITY = {"original": int, "total": int, "fulfilled": int}

SHAPES: dict[str, dict[str, Shape]] = {
    protocol.SEARCH: {
        "products": [PRODUCT],
        "pagination": {"has_next_page": bool, "cursor": str, "total_count": int},
    },
    protocol.LOOKUP: {"products": [PRODUCT], "product": PRODUCT},
    protocol.CART: CART,
    protocol.CHECKOUT: {
        **CART,
        "status": one_of(*STATUSES),
        "fulfillment": {"methods": [METHOD]},
        "order": ORDER_NAMES,
    },
    protocol.ORDER: {
        **ORDER_NAMES,
        "checkout_id": str,
        "currency": str,
        "line_items": [{"id": str, "item": ITEM, "quantity": QUANTITY, "status": str}],
        "fulfillment": {"events": [{**HAPPENING, "carrier": str, "tracking_number": str}]},
        "adjustments": [{**HAPPENING, "status": str, "totals": TOTALS}],
        "totals": TOTALS,
    },
}


def output_schema(capability: str) -> Json:
    """Return the schema of every reply, success or failure, of a capability's operations."""
    whole = f"The whole schema is {profile.schema_url(capability)}"
    return described(ENVELOPE | SHAPES[capability], whole) | {"required": ["ucp"]}
