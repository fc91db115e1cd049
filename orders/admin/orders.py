"""The list of orders."""

from io import BytesIO
from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.formats import date_format

from orders.admin import actions, amounts, steps, work
from orders.documents import customs
from orders.models import Method, Order
from orders.services import fulfilment, packing, summaries, waiting
from shop.admin.base import ReadOnlyAdmin

Status = Order.Status


def whole_number(text: str) -> str:
    """Return the number of the order that a search names in full, which an index finds at once."""
    number = text.strip().upper().lstrip("#")[:254]
    return number if number and Order.objects.filter(number=number).exists() else ""


class MethodFilter(admin.SimpleListFilter):
    title = "payment method"
    parameter_name = "method"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [pair for pair in Method.choices if settings.DEMO or pair[0] != Method.DEMO_CARD]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Order]) -> QuerySet[Order]:
        return queryset.filter(payment_method=self.value()) if self.value() else queryset


class WaitingFilter(admin.SimpleListFilter):
    title = "waiting for"
    parameter_name = "waiting"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [
            ("shipping", "Shipping"),
            ("collection", "Collection"),
            ("dispute", "A dispute's outcome"),
            ("unreserved", "Payment, with nothing reserved"),
        ]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Order]) -> QuerySet[Order]:
        match self.value():
            case "shipping":
                return fulfilment.to_ship(queryset)
            case "collection":
                return waiting.to_collect(queryset)
            case "dispute":
                return summaries.disputed(queryset)
            case "unreserved":
                return queryset.filter(status=Status.PENDING, reserved=False)
        return queryset


class OrderList(ChangeList):
    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        summaries.load(self.result_list)


@admin.register(Order)
class OrderAdmin(ReadOnlyAdmin):
    list_display = [
        "number",
        "placed",
        "full_name",
        "standing",
        "delivery",
        amounts.total(),
        "payment",
        "channel",
    ]
    list_filter = ["status", WaitingFilter, "placed_at", MethodFilter]
    search_fields = ["number", "full_name", "email", "shipments__tracking_number", "lines__sku"]
    search_help_text = "An order number, name, e-mail address, tracking number or SKU."
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50
    actions = [
        actions.export_xlsx,
        actions.export_csv,
        actions.packing_slips,
        actions.mark_paid,
        actions.mark_shipped,
        actions.mark_delivered,
        actions.cancel_orders,
    ]
    own_transactions = ["mark_paid", "cancel_orders"]

    @admin.display(ordering="placed_at")
    def placed(self, order: Order) -> str:
        return date_format(timezone.localtime(order.placed_at), "j M Y, H:i")

    @admin.display(ordering="payment_method")
    def payment(self, order: Order) -> str:
        by_card = order.payment_method == Method.STRIPE
        return "Stripe" if by_card else order.get_payment_method_display()

    @admin.display(description="status", ordering="status")
    def standing(self, order: Order) -> str:
        return summaries.label(order)

    @admin.display(description="delivery")
    def delivery(self, order: Order) -> str:
        way = "Collection" if order.collected else order.shipping_name or "Parcel"
        way = "E-mail" if order.digital else way
        return f"{way}, pre-order" if order.preorder else way

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return OrderList

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        """A whole number or e-mail address is found by its index, without reading every order."""
        if "@" in search_term:
            written_to = queryset.filter(email=search_term.strip().lower()[:254])
            if written_to.exists():
                return written_to, False
        elif number := whole_number(search_term):
            return queryset.filter(number=number), False
        return super().get_search_results(request, queryset, search_term)

    def get_urls(self) -> list[URLPattern]:
        slip = self.admin_site.admin_view(self.slip_view)
        declaration = self.admin_site.admin_view(self.customs_view)
        return [
            path("<int:pk>/slip/", slip, name="orders_order_slip"),
            path("<int:pk>/customs/", declaration, name="orders_order_customs"),
            *super().get_urls(),
        ]

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("orders.add_order")

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        return redirect("counter")

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        order = self.get_object(request, object_id)
        if order is None:
            raise Http404
        return (work.take_step if request.method == "POST" else work.show)(self, request, order)

    def _packed(self, request: HttpRequest, pk: int) -> list[packing.Packing]:
        """Return the parcel that the address names, or else the order's present ones."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        order = get_object_or_404(Order, pk=pk)
        if (wanted := request.GET.get("parcel")) is None:
            return packing.current(order)
        found = [p for p in packing.of_parcels(order) if p.parcel and str(p.parcel.pk) == wanted]
        if not found:
            raise Http404
        return found

    def slip_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        return actions.slips(request, self._packed(request, pk))

    def customs_view(self, request: HttpRequest, pk: int) -> FileResponse:
        packed = self._packed(request, pk)[-1]
        if not customs.is_needed(packed.order):
            raise Http404
        return FileResponse(BytesIO(customs.draw(packed)), filename=f"customs-{packed.order}.pdf")

    def has_fulfil_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(steps.FULFIL)
