"""The product list's action and filter for HS codes and countries of origin."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from catalog import bulk
from catalog.models import Product
from catalog.services import customs

FIELDS = ("hs_code", "made_in")


class CustomsForm(forms.ModelForm):
    class Meta:
        model = Product
        fields = FIELDS


class CustomsFilter(admin.SimpleListFilter):
    title = parameter_name = "customs"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("hs_code", "No HS code"), ("made_in", "No origin")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Product]) -> QuerySet[Product]:
        lacking = customs.LACKING.get(self.value() or "")
        return queryset.filter(lacking) if lacking else queryset


@admin.action(description="Set HS code or origin", permissions=["change"])
def set_customs(
    modeladmin: admin.ModelAdmin, request: HttpRequest, products: QuerySet[Product]
) -> HttpResponse | None:
    form = CustomsForm(request.POST if "confirmed" in request.POST else None)
    if form.is_valid():
        given = {name: value for name in FIELDS if (value := getattr(form.instance, name))}
        count = bulk.update("Setting customs details", products, **given) if given else 0
        modeladmin.message_user(request, f"Changed {count:,} of the products.")
        return None
    kept = (ACTION_CHECKBOX_NAME, "select_across")
    context = {
        **modeladmin.admin_site.each_context(request),
        "title": "Set HS code or origin",
        "opts": modeladmin.opts,
        "form": form,
        "count": products.count(),
        "carried": [(name, value) for name in kept for value in request.POST.getlist(name)],
    }
    return TemplateResponse(request, "admin/catalog/customs.html", context)
