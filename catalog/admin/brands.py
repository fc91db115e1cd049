"""Brands, with their pages and who makes their pieces."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import BooleanField, ExpressionWrapper, QuerySet
from django.http import HttpRequest

from catalog.admin.groupings import GroupingAdmin
from catalog.models import Brand
from catalog.services import safety, slugs


class LackingFilter(admin.SimpleListFilter):
    title, parameter_name = "what needs a look", "needs"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("maker", "The maker’s details")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Brand]) -> QuerySet[Brand]:
        return queryset.filter(pk__in=safety.brands_lacking()) if self.value() else queryset


class BrandForm(forms.ModelForm):
    class Meta:
        widgets = {"description": forms.Textarea({"rows": 4, "class": "vLargeTextField"})}

    def clean_slug(self) -> str:
        return self.cleaned_data["slug"].lower()


@admin.register(Brand)
class BrandAdmin(GroupingAdmin):
    form = BrandForm
    list_display = [*GroupingAdmin.list_display, "described"]
    list_filter = [LackingFilter]
    fieldsets = [
        (None, {"fields": ["name"]}),
        ("The designer’s page", {"fields": ["slug", "description", "picture"]}),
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

    def view_on_site(self, brand: Brand) -> str:
        return brand.get_absolute_url()

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if change:
            slugs.record_change(obj, former=form.initial["slug"])

    @admin.display(description="maker’s details", boolean=True, ordering="lacking")
    def described(self, brand: Any) -> bool:
        return not brand.lacking
