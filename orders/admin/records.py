"""Payment methods, and the records that hang from orders. Those are worked on the order's page."""

from collections.abc import Callable
from typing import Any, ClassVar

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html

from orders import payments
from orders.admin.amounts import charged
from orders.admin.orders import whole_number
from orders.models import (
    Address,
    Dispute,
    GatewayRefusal,
    OrderEvent,
    OrderLine,
    OrderTax,
    Payment,
    PaymentMethod,
    Refund,
    RefundLine,
    RefundTax,
    ReturnRequest,
    SecondPayout,
    Shipment,
    ShipmentLine,
)
from orders.payments import refusals
from orders.services import waiting
from shop import mail
from shop.admin.base import ReadOnly, ReadOnlyAdmin, ShopAdmin


@admin.register(PaymentMethod)
class PaymentMethodAdmin(ShopAdmin):
    list_display = ["__str__", "hold_days", "active"]
    change_list_template = "admin/orders/payment_methods.html"

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        webhook = mail.absolute(reverse("stripe_webhook"))
        context = {
            "stripe_connected": payments.stripe_connected(),
            "stripe_warning": refusals.warning(),
            "webhook": webhook,
        }
        return super().changelist_view(request, context)


def waiting_filter(label: str, narrow: Callable[[Any], Any]) -> type[admin.SimpleListFilter]:
    """Return a filter with one choice: the rows that the admin's home counts as waiting."""

    class WaitingFilter(admin.SimpleListFilter):
        title, parameter_name = "waiting for", "waiting"

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            return [("staff", label)]

        def queryset(self, request: HttpRequest, queryset: Any) -> Any:
            return narrow(queryset) if self.value() else queryset

    return WaitingFilter


class RecordAdmin(ReadOnlyAdmin):
    ordering = ["-id"]
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50
    list_select_related = ["order"]
    #: The first leads to the order's number.
    search_fields = ["order__number", "order__full_name"]
    search_help_text = "An order number or a name."

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        if number := whole_number(search_term):
            return queryset.filter(**{self.search_fields[0]: number}), False
        return super().get_search_results(request, queryset, search_term)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.readonly_fields

    @admin.display(description="order")
    def its_order(self, row: Any) -> str:
        order = getattr(row, "line", row).order
        return format_html(
            '<a href="{}">{}</a>', reverse("admin:orders_order_change", args=[order.pk]), order
        )


@admin.register(OrderLine)
class OrderLineAdmin(RecordAdmin):
    list_display = [
        "name",
        "its_order",
        "label",
        "sku",
        "quantity",
        charged("unit_price"),
        "refunded",
    ]
    readonly_fields: ClassVar[Any] = [*list_display, charged("discount"), charged("tax")]
    search_fields = ["order__number", "name", "own_title", "sku"]
    search_help_text = "An order number, a piece's name or a SKU."


@admin.register(OrderTax)
class OrderTaxAdmin(RecordAdmin):
    list_display = ["__str__", "its_order", charged("base"), charged("tax")]
    readonly_fields: ClassVar[Any] = [*list_display[1:], "percent", "on_shipping", "exported"]


@admin.register(Payment)
class PaymentAdmin(RecordAdmin):
    list_display = [
        "reference",
        "its_order",
        "method",
        charged("amount"),
        "accepted",
        "received_at",
    ]
    readonly_fields: ClassVar[Any] = list_display
    list_filter = ["method", "accepted"]
    search_fields = [*RecordAdmin.search_fields, "reference"]
    search_help_text = "An order number, a name or a reference."


class RefundLineInline(ReadOnly, admin.TabularInline):
    model = RefundLine
    exclude = ["amount"]
    readonly_fields: ClassVar[Any] = ["line", "quantity", charged("amount"), "restocked"]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).select_related("line__order")


class RefundTaxInline(ReadOnly, admin.TabularInline):
    model = RefundTax
    exclude = ["order_tax", "base", "tax"]
    readonly_fields: ClassVar[Any] = [charged("base"), charged("tax")]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).select_related("order_tax__order")


@admin.register(Refund)
class RefundAdmin(RecordAdmin):
    list_display = ["made_at", "its_order", charged("amount"), "status", "problem"]
    readonly_fields: ClassVar[Any] = [
        *list_display,
        *map(charged, ("shipping", "to_cards", "to_credit")),
        "reason",
        "reference",
    ]
    list_filter = [waiting_filter("You to pay it back", waiting.to_pay_back), "status"]
    inlines = [RefundLineInline, RefundTaxInline]


@admin.register(SecondPayout)
class SecondPayoutAdmin(RecordAdmin):
    list_display = ["made_at", "its_order", charged("amount"), charged("recovered"), "reference"]
    readonly_fields: ClassVar[Any] = list_display


@admin.register(ReturnRequest)
class ReturnAdmin(RecordAdmin):
    list_display = [
        "its_order",
        "piece",
        "quantity",
        "status",
        "exchange_size",
        "reason",
        "requested_at",
    ]
    list_display_links = None
    readonly_fields: ClassVar[Any] = [*list_display, "restocked"]
    list_filter = [waiting_filter("Its parcel or your decision", waiting.to_settle), "status"]
    list_select_related = ["line__order"]
    search_fields = [
        "line__order__number",
        "line__order__full_name",
        "title",
        "own_title",
        "line__sku",
    ]
    search_help_text = "An order number, a name, a piece or a SKU."

    def piece(self, asked: ReturnRequest) -> str:
        return asked.staff_title


class ShipmentLineInline(ReadOnly, admin.TabularInline):
    model = ShipmentLine
    fields = ["title", "sku", "quantity"]


@admin.register(Shipment)
class ShipmentAdmin(RecordAdmin):
    list_display = ["shipped_at", "its_order", "carrier", "tracking_number", "delivered_at"]
    readonly_fields: ClassVar[Any] = [*list_display, "tracking_url", "replaces"]
    search_fields = [*RecordAdmin.search_fields, "tracking_number"]
    search_help_text = "An order number, a name or a tracking number."
    inlines = [ShipmentLineInline]


@admin.register(OrderEvent)
class OrderEventAdmin(RecordAdmin):
    list_display = ["at", "its_order", "text", "note", "who", "way_in"]
    readonly_fields: ClassVar[Any] = list_display
    list_filter = ["kind"]
    list_select_related = ["order", "by"]
    search_fields = ["order__number", "text", "note"]
    search_help_text = "An order number, or words of an entry or a note."


@admin.register(Dispute)
class DisputeAdmin(RecordAdmin):
    list_display = ["opened_at", "its_order", charged("amount"), "status", "reason", "respond_by"]
    readonly_fields: ClassVar[Any] = [*list_display, charged("booked"), "reference"]
    list_filter = [waiting_filter("Its outcome", waiting.undecided), "status"]


@admin.register(GatewayRefusal)
class GatewayRefusalAdmin(RecordAdmin):
    list_display = ["reason", "its_order", "seen_at", "resolved"]
    readonly_fields: ClassVar[Any] = list_display
    ordering = ["-seen_at"]
    search_fields = ["order__number", "reason"]
    search_help_text = "An order number, or words of the reason."


@admin.register(Address)
class AddressAdmin(ReadOnlyAdmin):
    """Members keep their own address books."""

    list_display = ["full_name", "user", "label", "city", "country"]
    list_select_related = ["user"]
    ordering = ["-id"]
    search_fields = ["full_name", "user__email"]
    show_full_result_count = False
