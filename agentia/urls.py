"""The shop's addresses. Each app's `urls.py` spells out its own."""

from django.apps import AppConfig
from django.conf import settings
from django.contrib import admin
from django.urls import include, path, re_path
from django.utils.module_loading import module_has_submodule

urlpatterns = [
    path("webmcp/", include("webmcp.urls")),
    path("", include("agentia.storefront.urls")),  # /, /policies/
    path("", include("catalog.urls")),  # /products/, /search/, /compare/, /size-guide/
    path("", include("catalog.look.urls")),  # /look/, /favicon.ico
    path("", include("cart.urls")),  # /cart/, /wishlist/
    path("", include("orders.urls")),  # /checkout/, /account/orders/, /payments/
    path("", include("agentia.accounts.urls")),  # /account/
    path("", include("agentia.storefront.discovery.urls")),  # /llms.txt, /robots.txt, sitemaps
    path("", include("agentia.fittings.urls")),  # /fitting/
    path("", include("agentia.agents.mcp.urls")),  # /mcp
    path("", include("agentia.agents.approvals.urls")),  # /approve/
    path("", include("agentia.agents.api.urls")),  # /api/, /admin/mcp
    path("", include("agentia.agents.oauth.urls")),  # /oauth/, /account/assistants/
    path("", include("agentia.agents.ucp.urls")),  # /.well-known/ucp, /ucp/, /buy/
    path("", include("agentia.agents.stylist.urls")),  # /stylist/
    path("", include("agentia.agents.inspector.urls")),  # /inspector/
    path("", include("agentia.staff.counter.urls")),  # /admin/counter/
    path("", include("agentia.staff.inventory.urls")),  # /admin/inventory/
    path("", include("agentia.staff.merchandising.urls")),  # /admin/merchandising/desk/
    path("", include("agentia.staff.toolkit.urls")),  # /admin/agent/, /admin/approvals/
    path("", include("agentia.staff.reports.urls")),  # /admin/reports/
    path("", include("agentia.staff.clients.urls")),  # /admin/clients/
    path("", include("agentia.staff.lab.urls")),  # /admin/lab/studio/
    path("admin/", admin.site.urls),
    *(
        path("", include(f"{app.name}.urls"))
        for app in map(AppConfig.create, settings.EXTRA_APPS)
        if module_has_submodule(app.module, "urls")
    ),
    # The admin's own last resort, moved here so that a merchant's app can add pages under /admin/.
    re_path(r"^admin/(?P<url>.*)$", admin.site.admin_view(admin.site.catch_all_view)),
]

handler400 = "agentia.storefront.errors.bad_request"
handler403 = "agentia.storefront.errors.forbidden"
handler404 = "agentia.storefront.errors.not_found"
handler500 = "agentia.storefront.errors.server_error"
