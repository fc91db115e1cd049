"""The list of withdrawals. Each is worked on its order's page."""

from typing import Any, ClassVar

from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest

from orders.admin.amounts import charged
from orders.admin.records import RecordAdmin
from orders.models import Withdrawal, WithdrawnLine
from orders.services import withdrawals
from shop import formats
from shop.admin.base import ReadOnly


class UnsettledFilter(admin.SimpleListFilter):
    title, parameter_name = "waiting for", "waiting"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("refund", "Its refund")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(is_open=True) if self.value() else queryset


class WithdrawnLineInline(ReadOnly, admin.TabularInline):
    model = WithdrawnLine
    fields = readonly_fields = ("piece", "quantity")

    def piece(self, part: WithdrawnLine) -> str:
        return part.staff_title


@admin.register(Withdrawal)
class WithdrawalAdmin(RecordAdmin):
    list_display = ["made_at", "its_order", "name", "whole", "late", charged("amount"), "refund_by"]
    readonly_fields: ClassVar[Any] = [*list_display, charged("shipping")]
    list_filter = [UnsettledFilter]
    inlines = [WithdrawnLineInline]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        is_open = Exists(withdrawals.unsettled().filter(pk=OuterRef("pk")))
        return super().get_queryset(request).annotate(is_open=is_open)

    @admin.display(ordering="made_at")
    def refund_by(self, row: Any) -> str:
        return formats.date(row.due) if row.is_open else "Nothing is owed"
