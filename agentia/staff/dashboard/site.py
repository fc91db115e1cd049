"""The admin site. Signing in and out is the shop's own: see the accounts app's URLs."""

from collections.abc import Iterable, Iterator
from functools import wraps
from inspect import isfunction
from typing import Any

from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.urls import URLResolver

# Daily work first, the machine's own records last, and any other app between them.
FIRST = ("orders", "catalog", "pages", "cart", "merchandising", "fittings", "accounts", "shop")
LAST = ("auth", "axes", "django_tasks_database", "operations")
RANKS = {label: n - len(FIRST) for n, label in enumerate(FIRST)} | {
    label: n + 1 for n, label in enumerate(LAST)
}
NAMES = {"auth": "Staff", "axes": "Lockouts", "django_tasks_database": "Background work"}


def _views(patterns: Iterable[Any]) -> Iterator[Any]:
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from _views(pattern.url_patterns)
        elif isfunction(pattern.callback):
            yield pattern.callback


def _offering_tools(view: Any) -> Any:
    """Give a page the staff tools, unless it names tools of its own."""
    from agentia.staff.toolkit.declaring import GROUP  # the site is made before the models
    from webmcp.registry import offers

    return view if hasattr(view, "webmcp_groups") else offers(GROUP)(view)


class ShopAdminSite(admin.AdminSite):
    index_title = "Today"
    empty_value_display = "–"
    final_catch_all_view = False  # agentia/urls.py has it, after a merchant's own addresses

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        """Put every admin on `ShopAdmin`, those of Django and other libraries too."""
        from shop.admin.base import ShopAdmin  # the site is made before the models are loaded

        if admin_class in (None, admin.ModelAdmin):
            admin_class = ShopAdmin
        elif not issubclass(admin_class, ShopAdmin):
            origin = {"__module__": admin_class.__module__}
            admin_class = type(admin_class.__name__, (admin_class, ShopAdmin), origin)
        super().register(model_or_iterable, admin_class, **options)

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        """Check a list's filters and ticked ids, as Django does not, and take each form once."""
        from agentia.staff.dashboard.ids import check_ids
        from agentia.staff.dashboard.submissions import once

        model: Any = getattr(getattr(view, "__self__", None), "model", None)

        @wraps(view)
        def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            if any("\0" in value for _, values in request.GET.lists() for value in values):
                raise BadRequest("A filter holds a null character.")
            check_ids(request, view.__self__, kwargs.get("object_id", ""))
            try:
                for ticked in request.POST.getlist(ACTION_CHECKBOX_NAME):
                    model._meta.pk.to_python(ticked)
            except ValidationError:
                raise BadRequest("A ticked row has no valid id.") from None
            return once(request, lambda: view(request, *args, **kwargs))

        return _offering_tools(super().admin_view(checked if model else view, cacheable))

    def get_urls(self) -> list[Any]:
        patterns = super().get_urls()
        for view in _views(patterns):  # most reach `admin_view` only when they are called
            _offering_tools(view)
        return patterns

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        found = super().get_app_list(request, app_label)
        for app in found:
            app["name"] = NAMES.get(app["app_label"], app["name"])
        return sorted(found, key=lambda app: RANKS.get(app["app_label"], 0))

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        from agentia.staff.dashboard import home  # the site is made before the models are loaded

        return super().index(request, home.context_for(request.user))
