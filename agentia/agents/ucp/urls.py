from django.urls import URLPattern, path

from agentia.agents.ucp import views


def _rest(route: str, **by_method: str) -> URLPattern:
    return path(f"ucp/{route}", views.rest, {"by_method": by_method})


urlpatterns = [
    path(".well-known/ucp", views.profile),
    path("ucp/mcp", views.mcp, name="ucp_mcp"),
    _rest("catalog/search", POST="search_catalog"),
    _rest("catalog/lookup", POST="lookup_catalog"),
    _rest("catalog/product", POST="get_product"),
    _rest("carts", POST="create_cart"),
    _rest("carts/<str:token>", GET="get_cart", PUT="update_cart"),
    _rest("carts/<str:token>/cancel", POST="cancel_cart"),
    _rest("checkout-sessions", POST="create_checkout"),
    _rest("checkout-sessions/<str:token>", GET="get_checkout", PUT="update_checkout"),
    _rest("checkout-sessions/<str:token>/complete", POST="complete_checkout"),
    _rest("checkout-sessions/<str:token>/cancel", POST="cancel_checkout"),
    _rest("orders/<str:token>", GET="get_order"),
    path("buy", views.permalink, name="ucp_permalink"),
    path("buy/", views.permalink),
    path("buy/<str:items>", views.permalink),
    path("checkout/continue/<str:token>/", views.continuing, name="ucp_continue"),
]
