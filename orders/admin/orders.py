"""The list of orders, and the page on which one is worked."""

from collections import Counter
from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path
from django.utils import timezone

from catalog.admin.base import ReadOnlyAdmin, amount
from catalog.shelf import shop
from catalog.transfer.tables import csv_response
from orders import export
from orders.admin import steps
from orders.models import Method, Order
from orders.payments import payouts
from orders.services import overview, paying, refunds, returns, status

MOST_AT_ONCE = 200
Status = Order.Status


class MethodFilter(admin.SimpleListFilter):
    title = "payment method"
    parameter_name = "method"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [pair for pair in Method.choices if settings.DEMO or pair[0] != Method.DEMO_CARD]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Order]) -> QuerySet[Order]:
        return queryset.filter(payment_method=self.value()) if self.value() else queryset


@admin.register(Order)
class OrderAdmin(ReadOnlyAdmin):
    list_display = [
        "number",
        "placed_at",
        "full_name",
        "status",
        amount("total"),
        "payment_method",
        "channel",
    ]
    list_filter = ["status", "placed_at", MethodFilter]
    search_fields = ["number"]
    search_help_text = "An order number, e-mail address, name or tracking number."
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50
    actions = ["export_csv", "packing_slips", "mark_paid", "mark_shipped", "mark_delivered"]

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        term = search_term.strip()[:254]
        if "@" in term:
            return queryset.filter(email=term.lower()), False
        if not term:
            return queryset, False
        numbered = queryset.filter(number=term.upper().lstrip("#"))
        others = queryset.filter(Q(full_name__icontains=term) | Q(tracking_number=term))
        return numbered if numbered.exists() else others, False

    def get_urls(self) -> list[URLPattern]:
        slip = self.admin_site.admin_view(self.slip_view)
        return [path("<int:pk>/slip/", slip, name="orders_order_slip"), *super().get_urls()]

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        order = self.get_object(request, object_id)
        if order is None:
            raise Http404
        if request.method == "POST":
            self._take_step(request, order, request.POST.get("step", ""))
            return redirect(request.path)
        return render(request, "admin/orders/order/work.html", self._context(request, order))

    def _take_step(self, request: HttpRequest, order: Order, name: str) -> None:
        if name not in steps.STEPS:
            raise Http404
        try:
            with status.locked(order) as order:
                if not request.user.has_perm(steps.permission_for(name, order)):
                    raise PermissionDenied
                done = steps.STEPS[name].run(order, request.POST)
                self.log_change(request, order, done)
        except ValidationError as refusal:
            messages.error(request, f"{refusal.messages[0]} Nothing was changed.")
        else:
            messages.success(request, done)

    def _context(self, request: HttpRequest, order: Order) -> dict[str, Any]:
        rows, paid = overview.rows(order), order.status in refunds.PAID
        made = list(order.refunds.select_related("payment"))
        fitting = {
            "mark_paid": paying.may_mark_paid(order),
            "ship": status.may_become(order, Status.SHIPPED) or order.status == Status.SHIPPED,
            "deliver": status.may_become(order, Status.DELIVERED),
            "readdress": status.cancellable(order),
            "cancel": status.cancellable(order),
            "refund": paid and any(row.line.left for row in rows),
            "open_return": order.status in returns.SENT,
        }
        return self.admin_site.each_context(request) | {
            "title": f"Order {order}",
            "opts": self.opts,
            "order": order,
            "rows": rows,
            "returns": [(asked, row) for row in rows for asked in row.line.returns.all()],
            "payments": order.payments.all(),
            "refunds": [(refund, payouts.by_hand(refund)) for refund in made],
            "shipping_left": refunds.shipping_left(order),
            "address_form": steps.ReaddressForm(initial=vars(order)),
            "ship_form": steps.ShipForm(initial=vars(order)),
            "may": {
                name: fitting.get(name, True)
                and request.user.has_perm(steps.permission_for(name, order))
                for name in steps.STEPS
            },
        }

    def slip_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return self.packing_slips(
            request, Order.objects.filter(pk=get_object_or_404(Order, pk=pk).pk)
        )

    def has_fulfil_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(steps.FULFIL)

    def _few(self, request: HttpRequest, orders: QuerySet[Order]) -> list[Order]:
        """In id order, so that two batches take their locks alike."""
        chosen = list(orders.order_by("pk").prefetch_related("lines")[: MOST_AT_ONCE + 1])
        if len(chosen) <= MOST_AT_ONCE:
            return chosen
        messages.error(request, f"Choose at most {MOST_AT_ONCE} orders at a time.")
        return []

    @admin.action(description="Export as CSV", permissions=["view"])
    def export_csv(self, request: HttpRequest, orders: QuerySet[Order]) -> HttpResponseBase:
        rows = export.rows(orders, timezone.get_current_timezone())
        return csv_response(f"orders-{timezone.localdate()}.csv", rows)

    @admin.action(description="Print packing slips", permissions=["view"])
    def packing_slips(self, request: HttpRequest, orders: QuerySet[Order]) -> HttpResponse:
        if not (chosen := self._few(request, orders)):
            return redirect(request.get_full_path())
        return render(request, "admin/orders/order/slips.html", {"orders": chosen, "shop": shop()})

    @admin.action(description="Mark paid", permissions=["fulfil"])
    def mark_paid(self, request: HttpRequest, orders: QuerySet[Order]) -> None:
        self._each(request, orders, "mark_paid")

    @admin.action(description="Mark shipped, without tracking", permissions=["fulfil"])
    def mark_shipped(self, request: HttpRequest, orders: QuerySet[Order]) -> None:
        self._each(request, orders.exclude(status=Status.SHIPPED), "ship")

    @admin.action(description="Mark delivered", permissions=["fulfil"])
    def mark_delivered(self, request: HttpRequest, orders: QuerySet[Order]) -> None:
        self._each(request, orders, "deliver")

    def _each(self, request: HttpRequest, orders: QuerySet[Order], name: str) -> None:
        """One refusal undoes the whole batch."""
        outcomes: Counter[str] = Counter()
        for order in self._few(request, orders):
            done = steps.STEPS[name].run(order, QueryDict())
            self.log_change(request, order, done)
            outcomes[done] += 1
        for done, count in outcomes.items():
            messages.success(request, f"{count} of the orders: {done}")
