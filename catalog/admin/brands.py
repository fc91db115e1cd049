"""Brands, with who makes their pieces."""

from typing import Any

from django.contrib import admin
from django.db.models import BooleanField, ExpressionWrapper, QuerySet
from django.http import HttpRequest

from catalog.admin.groupings import GroupingAdmin
from catalog.models import Brand
from catalog.services import safety


class LackingFilter(admin.SimpleListFilter):
    title, parameter_name = "what needs a look", "needs"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("maker", "The maker’s details")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Brand]) -> QuerySet[Brand]:
        return queryset.filter(pk__in=safety.brands_lacking()) if self.value() else queryset


@admin.register(Brand)
class BrandAdmin(GroupingAdmin):
    list_display = [*GroupingAdmin.list_display, "described"]
    list_filter = [LackingFilter]
    fieldsets = [
        (None, {"fields": ["name"]}),
        (
            "Maker",
            {
                "fields": [*safety.MAKER],
                "description": "Shown on each of the brand’s pieces, as EU law asks.",
            },
        ),
        (
            "EU representative",
            {
                "fields": [*safety.REPRESENTATIVE],
                "description": "Needed when the maker is outside the EU. It may be the importer.",
            },
        ),
        ("Safety", {"fields": ["warnings"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        lacking = ExpressionWrapper(safety.lacking(), output_field=BooleanField())
        return super().get_queryset(request).annotate(lacking=lacking)

    @admin.display(description="maker’s details", boolean=True, ordering="lacking")
    def described(self, brand: Any) -> bool:
        return not brand.lacking
