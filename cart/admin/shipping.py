"""Shipping zones with their rates, and collection in the boutique."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.widgets import FilteredSelectMultiple
from django.db.models import QuerySet
from django.http import HttpRequest
from django_countries import countries

from cart import zones
from cart.models import Pickup, ShippingRate, ShippingZone
from shop.admin.base import ShopAdmin, TableInline


class ShippingRateInline(TableInline):
    model = ShippingRate
    fields = ["name", "price", "free_above", "max_grams", "min_days", "max_days"]
    extra = 0
    min_num = 1


class ShippingZoneForm(forms.ModelForm):
    countries = forms.MultipleChoiceField(
        choices=countries,
        required=False,
        widget=FilteredSelectMultiple("countries", is_stacked=False),
        help_text="None means every country that no other zone names.",
    )

    class Media:
        css = {"all": ["css/cart-admin.css"]}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["countries"] = list(map(str, self.instance.countries))


def _all_zones() -> QuerySet[ShippingZone]:
    return ShippingZone.objects.prefetch_related("rates")


@admin.register(ShippingZone)
class ShippingZoneAdmin(ShopAdmin):
    form = ShippingZoneForm
    list_display = ["name", "destinations", "overlaps"]
    inlines = [ShippingRateInline]

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        listing = super().get_changelist_instance(request)
        everyone = _all_zones().in_bulk()
        for zone in listing.result_list:
            zone.overlaps = " ".join(zones.overlaps(everyone[zone.pk], everyone.values()))
        return listing

    def destinations(self, zone: ShippingZone) -> str:
        return ", ".join(countries.name(code) for code in zone.countries) or "Every other country"

    def overlaps(self, zone: Any) -> str | None:
        return zone.overlaps or None

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        everyone = _all_zones().in_bulk()
        for warning in zones.overlaps(everyone[form.instance.pk], everyone.values()):
            self.message_user(request, warning, messages.WARNING)


@admin.register(Pickup)
class PickupAdmin(ShopAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return super().has_add_permission(request) and not Pickup.objects.exists()

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
