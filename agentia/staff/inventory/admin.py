"""The lists of stock bookings and suppliers. The work itself has pages of its own."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from catalog.models import StockBooking, Supplier, SupplierItem, SupplierSheet
from shop import formats
from shop.admin.base import ReadOnlyAdmin, ShopAdmin


@admin.register(StockBooking)
class StockBookingAdmin(ReadOnlyAdmin):
    list_display = ["entered", "reason", "note", "units", "by"]
    list_display_links = None
    list_filter = ["reason", "at"]
    list_select_related = ["by"]
    search_fields = ["note"]
    fields = ["entered", "reason", "note", "units", "by"]

    @admin.display(ordering="at")
    def entered(self, booking: StockBooking) -> str:
        url = reverse("inventory_booking", args=[booking.pk])
        return format_html('<a href="{}">{}</a>', url, formats.moment(booking.at))


@admin.register(Supplier)
class SupplierAdmin(ShopAdmin):
    list_display = ["name", "brand"]
    search_fields = ["name"]


@admin.register(SupplierItem)
class SupplierItemAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "supplier", "product", "variant"]
    list_filter = ["supplier"]
    list_select_related = ["supplier", "variant__product"]
    search_fields = ["article", "variant__product__name"]
    ordering = ["-pk"]

    def product(self, item: SupplierItem) -> str:
        return item.variant.product.name

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Deleting one undoes a wrong match."""
        return request.user.has_perm("catalog.delete_supplieritem")


@admin.register(SupplierSheet)
class SupplierSheetAdmin(ReadOnlyAdmin):
    list_display = ["file", "supplier", "uploaded_at", "by", "imported_at"]
    list_display_links = None
    list_filter = ["supplier"]
    list_select_related = ["supplier", "by"]
    search_fields = ["name", "supplier__name"]
    fields = ["file", "supplier", "uploaded_at", "by", "imported_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[SupplierSheet]:
        return super().get_queryset(request).defer("content")

    @admin.display(ordering="name")
    def file(self, sheet: SupplierSheet) -> str:
        return format_html('<a href="{}">{}</a>', reverse("supplier_sheet", args=[sheet.pk]), sheet)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("catalog.add_suppliersheet")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("catalog.delete_suppliersheet")

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        return redirect("supplier_sheets")
