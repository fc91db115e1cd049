"""The shop's own profile, at /.well-known/ucp."""

from django.conf import settings
from django.urls import reverse

from agentia.agents.ucp import protocol, signatures
from agentia.agents.ucp.protocol import VERSION, Json, present

RELEASE = f"https://ucp.dev/{VERSION}"
#: Each capability's page of the specification, and its schema.
PUBLISHED = {
    protocol.SEARCH: ("shopping/catalog/search", "shopping/catalog_search"),
    protocol.LOOKUP: ("shopping/catalog/lookup", "shopping/catalog_lookup"),
    protocol.CART: ("shopping/cart", "shopping/cart"),
    protocol.CHECKOUT: ("shopping/checkout", "shopping/checkout"),
    protocol.FULFILLMENT: ("fulfillment", "shopping/fulfillment"),
    protocol.DISCOUNT: ("discount", "shopping/discount"),
    protocol.ORDER: ("shopping/order", "shopping/order"),
    protocol.PERMALINK: ("permalink", "shopping/permalink"),
    protocol.IDENTITY: ("common/identity-linking", "common/identity_linking"),
}
SCOPE_DESCRIPTIONS = {
    protocol.ORDER: "Read the account's orders, however they were placed.",
    protocol.CART: "Fill a cart. This shop is for members only.",
    protocol.CHECKOUT: "Prepare a checkout for the member to confirm.",
}


def describe(origin: str) -> Json:
    configs = {
        protocol.PERMALINK: {"endpoint": origin + reverse("ucp_permalink")},
        protocol.IDENTITY: {"scopes": _gated_scopes()},
    }
    capabilities = {
        name: [
            present(
                version=VERSION,
                spec=f"{RELEASE}/specification/{PUBLISHED[name][0]}",
                schema=schema_url(name),
                extends=list(parents),
                config=configs.get(name),
            )
        ]
        for name, parents in protocol.CAPABILITIES.items()
    }
    mcp = origin + reverse("ucp_mcp")
    services = [
        _service("rest", "rest.openapi.json", mcp.removesuffix("/mcp")),
        _service("mcp", "mcp.openrpc.json", mcp),
    ]
    return {
        "ucp": {
            "version": VERSION,
            "services": {"dev.ucp.shopping": services},
            "capabilities": capabilities,
            "payment_handlers": {},
        },
        "keys": [signatures.public_key()],
    }


def schema_url(capability: str) -> str:
    return f"{RELEASE}/schemas/{PUBLISHED[capability][1]}.json"


def _service(transport: str, schema: str, endpoint: str) -> Json:
    return {
        "version": VERSION,
        "spec": f"{RELEASE}/specification/overview",
        "transport": transport,
        "schema": f"{RELEASE}/services/shopping/{schema}",
        "endpoint": endpoint,
    }


def _gated_scopes() -> Json:
    gated = SCOPE_DESCRIPTIONS if settings.MEMBERS_ONLY else [protocol.ORDER]
    return {
        protocol.SCOPES[name]: {"description": {"plain": SCOPE_DESCRIPTIONS[name]}}
        for name in gated
    }
