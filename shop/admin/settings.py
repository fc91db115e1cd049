"""The shop's settings, and the change log."""

from typing import Any

from django import forms
from django.apps import apps
from django.conf import settings
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from shop import markets
from shop.admin.base import ReadOnlyAdmin, ShopAdmin
from shop.current import get_shop
from shop.fields import MoneyField
from shop.models import Change, Shop, WaysIn


def holds_amounts() -> bool:
    """Amounts are stored without a currency, so changing it would change what they mean."""
    return any(
        model._default_manager.exclude(**dict.fromkeys(amounts)).exists()
        for model in apps.get_models()
        if (amounts := [f.name for f in model._meta.fields if isinstance(f, MoneyField)])
    )


class OneRowAdmin(ShopAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Shop)
class SettingsAdmin(OneRowAdmin):
    fieldsets = [
        (
            None,
            {
                "fields": [
                    "name",
                    "headline",
                    "introduction",
                    "email",
                    "phone",
                    "address",
                    "opening_hours",
                ]
            },
        ),
        (
            "Seller",
            {
                "fields": [
                    "legal_name",
                    "registered_address",
                    "vat_number",
                    "other_tax_numbers",
                    "company_register",
                    "eori",
                    "exemption_reason",
                ],
                "description": "For invoices and receipts. One that is issued never changes.",
            },
        ),
        ("Place", {"fields": ["country", "region", "postcode", "time_zone"]}),
        (
            "Languages",
            {
                "fields": ["main_language", "other_languages"],
                "description": "The shop's own words were translated by a language model. Have a "
                "native speaker read them, above all the legal texts.",
            },
        ),
        (
            "Money",
            {
                "fields": ["currency", "prices_include_tax", "export_prices"],
                "description": "The currency is fixed once there is a price, a rate or a coupon.",
            },
        ),
        (
            "Service",
            {"fields": ["return_days", "pays_return_postage", "packaging_registered", "low_stock"]},
        ),
    ]
    radio_fields = {"export_prices": admin.VERTICAL}

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["currency"] if markets.defined() or holds_amounts() else []

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "other_languages":
            return forms.MultipleChoiceField(
                choices=settings.LANGUAGES,
                required=False,
                widget=forms.CheckboxSelectMultiple,
                help_text=db_field.help_text,
            )
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def formfield_for_choice_field(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "export_prices":
            prices = Shop.ExportPrices
            kwargs["choices"] = [(choice, choice.label) for choice in (prices.NET, prices.SAME)]
        return super().formfield_for_choice_field(db_field, request, **kwargs)

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("admin:shop_shop_change", get_shop().pk)


@admin.register(WaysIn)
class WaysInAdmin(OneRowAdmin):
    fieldsets = [
        (
            "Open to",
            {
                "fields": ["browser", "stylist", "mcp", "ucp", "feeds", "staff"],
                "description": "Clear a box to close that way at once. Your pages stay open to "
                "people, and so do the links that agents have already handed them.",
            },
        )
    ]

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_view_or_change_permission(request):
            raise PermissionDenied
        return redirect("admin:shop_waysin_change", WaysIn.objects.get_or_create(pk=1)[0].pk)


@admin.register(Change)
class ChangeAdmin(ReadOnlyAdmin):
    list_display = ["revision", "settings"]
