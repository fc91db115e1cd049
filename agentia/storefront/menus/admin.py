"""The menu editor: one page for each menu, whose rows are sent in their order."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path

from agentia.storefront.menus import services, targets
from agentia.storefront.menus.forms import EntryForm
from agentia.storefront.menus.models import Entry, Menu, MenuItem
from shop.admin.base import ShopAdmin
from webmcp.errors import Refusal

MAX_ITEMS = 200  # each has four fields, and Django takes 1,000


@admin.register(MenuItem)
class MenuAdmin(ShopAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_urls(self) -> list[Any]:
        view = self.admin_site.admin_view(self.edit)
        return [path("", view, name="menus_menuitem_changelist")]

    def edit(self, request: HttpRequest) -> HttpResponse:
        sent = request.method == "POST"
        if not (self.has_change_permission if sent else self.has_view_permission)(request):
            raise PermissionDenied
        menu = Menu.FOOTER if request.GET.get("menu") == Menu.FOOTER else Menu.MAIN
        groups = [(name, group) for name, group in targets.choices() if group]
        names = {target: name for _, group in groups for target, name in group.items()}
        shown = _sent(request) if sent else [each._asdict() for each in services.entries(menu)]
        rows = [EntryForm(row, names=names, is_first=not n) for n, row in enumerate(shown)]
        problem = ""
        if sent and not (problem := _save(request, menu, rows)):
            return redirect(request.get_full_path())
        stored = services.stored(menu)
        context = {
            **self.admin_site.each_context(request),
            "title": menu.label,
            "menu": menu,
            "menus": list(Menu),
            "rows": rows,
            "blank": EntryForm(Entry("")._asdict(), names=names),
            "groups": groups,
            "problem": problem,
            "is_own": bool(stored),
            "version": services.version(stored),
            "may_change": self.has_change_permission(request),
        }
        return TemplateResponse(request, "admin/menus/editor.html", context)


def _sent(request: HttpRequest) -> list[dict[str, Any]]:
    columns = (request.POST.getlist(name) for name in Entry._fields)
    return [dict(zip(Entry._fields, row, strict=True)) for row in zip(*columns, strict=False)]


def _save(request: HttpRequest, menu: Menu, rows: list[EntryForm]) -> str:
    """Save what was sent, or return why not."""
    if "_reset" in request.POST:
        items, done = [], f"{menu.label}: it is made from the catalogue again."
    elif not 0 < len(rows) <= MAX_ITEMS:
        return f"A menu has from 1 to {MAX_ITEMS} items."
    elif not all(row.is_valid() for row in rows):
        return "Nothing was saved. Correct the items that are marked below."
    else:
        items, done = [row.entry for row in rows], f"{menu.label}: saved."
    try:
        services.save(menu, items, opened=request.POST.get("version", ""))
    except Refusal as refusal:
        return refusal.messages[0]
    messages.success(request, done)
    return ""
