from importlib.util import find_spec

from django.conf import settings
from django.contrib import admin
from django.urls import include, path

_ours = [
    app for app in settings.INSTALLED_APPS if app.startswith("agentia.") and ".apps." not in app
]
_modules = [f"{app}.urls" for app in ("catalog", "cart", "orders", *_ours)]

urlpatterns = [
    path("webmcp/", include("webmcp.urls")),
    *(path("", include(module)) for module in _modules if find_spec(module)),
    path("admin/", admin.site.urls),
]

handler400 = "agentia.storefront.errors.bad_request"
handler403 = "agentia.storefront.errors.forbidden"
handler404 = "agentia.storefront.errors.not_found"
handler500 = "agentia.storefront.errors.server_error"
