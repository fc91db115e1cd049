from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from catalog.services.omissions import OMISSIONS, Products


class OmissionFilter(admin.SimpleListFilter):
    title, parameter_name = "what EU law still needs", "lacks"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(value, name) for value, (name, _) in OMISSIONS.items()]

    def queryset(self, request: HttpRequest, queryset: Products) -> Products:
        found = OMISSIONS.get(self.value() or "")
        return found[1](queryset) if found else queryset
