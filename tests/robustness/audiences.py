"""Whom each route and tool is for. One that is not named here fails `test_wrong_person`.

All under `admin/` is for staff with a permission, unless it is named.
"""

ROUTES = {
    "anyone": """
        /gift-cards/
        /filters/<str:name>/ /collections/<str:slug>/ /designers/ /designers/<str:slug>/
        / /products/ /products/<str:slug>/ /products/compare/ /compare/ /search/ /size-guide/
        /checkout/regions/ /back-in-stock/ /withdraw/ /withdraw/confirm/ /withdraw/done/
        /withdraw/terms/ /guarantee/ /guarantee/<str:name>
        /pages/<slug:slug>/
        /policies/<slug:slug>/ /fitting/ /inspector/ /inspector/states /inspector/availability
        /look/<slug:digest>.css /look/<slug:digest>.svg /favicon.ico
        /feeds/google.xml /feeds/openai.jsonl.gz
        /llms.txt /robots.txt /sitemap.xml /sitemap-<int:number>.xml
        /account/login/ /account/login/demo/<slug:role>/ /account/register/ /account/logout/
        /account/login/passkey/ /account/login/code/ /account/login/set-up/
        /account/reset/ /admin/login/ /admin/logout/
        /.well-known/oauth-authorization-server /.well-known/oauth-protected-resource
        /.well-known/oauth-protected-resource/<path:path> /oauth/register /oauth/token /oauth/revoke
        /stylist/ /stylist/log /stylist/message /stylist/outcome /stylist/clear /stylist/stop
        /.well-known/ucp /buy /buy/ /buy/<str:items>
        /webmcp/state /webmcp/tools/<str:name> /mcp /mcp/ /api/openapi.json
    """,
    # Guests too, unless the shop is for members only.
    "shoppers": """
        /cart/ /cart/add/ /cart/update/ /cart/restore/ /cart/coupon/ /checkout/ /checkout/summary/
        /wishlist/ /wishlist/add/ /wishlist/remove/ /checkout/gift-cards/
    """,
    "members": """
        /account/ /account/password/ /account/data/ /account/delete/ /account/orders/
        /account/confirm/ /account/confirm/<str:token>/
        /account/addresses/ /products/<str:slug>/review/
        /oauth/authorize /account/assistants/
        /account/passkeys/ /account/passkeys/add/ /account/passkeys/require/
        /account/passkeys/lost/
        /admin/password_change/
    """,
    "its owner": """
        /account/passkeys/<int:passkey_id>/name/ /account/passkeys/<int:passkey_id>/remove/
        /account/orders/<slug:number>/ /account/orders/<slug:number>/cancel/
        /account/orders/<slug:number>/change/ /account/orders/<slug:number>/return/
        /account/orders/<slug:number>/pay/ /account/orders/<slug:number>/paid/
        /account/orders/<slug:number>/back/ /account/orders/<slug:number>/send-link/
        /account/orders/<slug:number>/return-to-bag/ /account/orders/<slug:number>/terms/
        /account/orders/<slug:number>/documents/<int:document_id>/
        /account/orders/<slug:number>/billing/
        /account/addresses/<int:address_id>/delete/
        /account/assistants/<int:link_id>/ /account/assistants/<int:link_id>/end/
        /webmcp/consents/<uuid:consent_id>/confirm /webmcp/consents/<uuid:consent_id>/decline
        /webmcp/consents/<uuid:consent_id>/withdraw
    """,
    "who holds the link": """
        /checkout/continue/<str:token>/
        /fitting/<str:token>/ /fitting/<str:token>/fitting.ics
        /account/orders/<slug:number>/confirm/ /back-in-stock/<uuid:key>/
        /account/orders/<slug:number>/payment/
        /approve/<str:key>/ /cart/open/<str:key>/
        /account/reset/<slug:uidb64>/<slug:token>/
    """,
    "who holds a token": """
        /api/tools/<str:name> /api/approvals/<str:approval_id> /admin/mcp /admin/mcp/
    """,
    # They read no cookie. tests/ucp/test_wrong_person.py tries other platforms and accounts.
    "a platform": """
        /ucp/mcp /ucp/catalog/search /ucp/catalog/lookup /ucp/catalog/product
        /ucp/carts /ucp/carts/<str:token> /ucp/carts/<str:token>/cancel /ucp/orders/<str:token>
        /ucp/checkout-sessions /ucp/checkout-sessions/<str:token>
        /ucp/checkout-sessions/<str:token>/complete /ucp/checkout-sessions/<str:token>/cancel
    """,
    # The demo has no gateway, so it refuses everyone.
    "the gateway": "/payments/stripe/",
    "any staff": """
        /admin/ /admin/agent/ /admin/jsi18n/ /admin/password_change/done/
        /account/authenticator/ /account/authenticator/remove/ /account/recovery-codes/
    """,
    "permitted staff": """
        /account/staff-rule/
        /webmcp/definitions/<slug:group>.<slug:digest>.json /preview/<int:page_id>/
    """,
}

TOOLS = {
    "anyone": """
        search_products filter_apparel filter_products sort_products filter_listing
        get_product_recommendations get_product_details get_available_product_variants
        check_product_stock compare_products view_product_page view_comparison_page
        search_policies get_apparel_size_guide find_my_size get_current_promotions
        get_shipping_estimate login register get_account_info navigate_to_page get_page_context
        get_fitting_slots book_fitting notify_when_in_stock
    """,
    "shoppers": """
        add_to_cart add_items_to_cart get_cart update_cart_quantity remove_from_cart clear_cart
        apply_coupon create_order get_wishlist add_to_wishlist remove_from_wishlist
    """,
    "members": """
        get_saved_addresses update_shipping_address get_order_history write_review logout
    """,
    "its owner": """
        get_order_details cancel_order change_order_item request_return withdraw_from_order
        cancel_fitting
    """,
    "any staff": "get_admin_page ask_for_client_details",
}
#: The groups of tools that are for permitted staff.
STAFF_GROUPS = {"admin", "desk", "lab"}


def _named(table, name):
    return next((audience for audience, names in table.items() if name in names.split()), None)


def of_route(route):
    return _named(ROUTES, f"/{route}") or (route.startswith("admin/") and "permitted staff")


def of_tool(item):
    return _named(TOOLS, item.name) or (item.group in STAFF_GROUPS and "permitted staff")
