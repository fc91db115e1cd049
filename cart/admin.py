from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django_countries import countries

from cart import coupons, models
from catalog.admin.base import ReadOnlyAdmin, ShopAdmin


@admin.register(models.Coupon)
class CouponAdmin(ShopAdmin):
    list_display = ["code", "offer", "uses", "max_uses", "public", "active"]
    list_filter = ["active", "public", "kind"]
    search_fields = ["code"]
    readonly_fields = ["uses"]

    def offer(self, coupon: models.Coupon) -> str:
        return coupons.describe(coupon)

    def save_model(self, request: HttpRequest, obj: models.Coupon, form: Any, change: bool) -> None:
        # Orders count uses meanwhile, so an edit writes only what was edited.
        obj.save(update_fields=form.changed_data if change else None)


class ShippingRateInline(admin.TabularInline):
    model = models.ShippingRate
    extra = 0
    min_num = 1


@admin.register(models.ShippingZone)
class ShippingZoneAdmin(ShopAdmin):
    list_display = ["name", "destinations"]
    inlines = [ShippingRateInline]

    def destinations(self, zone: models.ShippingZone) -> str:
        return ", ".join(countries.name(code) for code in zone.countries) or "Every other country"


@admin.register(models.TaxRate)
class TaxRateAdmin(ShopAdmin):
    list_display = ["__str__", "country", "region", "percent"]


@admin.register(models.CouponUse)
class CouponUseAdmin(ReadOnlyAdmin):
    list_display = ["order_number", "coupon"]
    search_fields = ["=order_number", "=coupon__code"]


@admin.register(models.Bag)
class BagAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "user", "coupon_code", "changed_at"]
    list_select_related = ["user"]
    exclude = ["state", "visitor"]


@admin.register(models.WishlistItem)
class WishlistItemAdmin(ReadOnlyAdmin):
    list_display = ["product", "user", "added_at"]
