"""The audit log and the consents, for staff to read."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import BadRequest, PermissionDenied
from django.db.models import Avg, Count, Max, Q, QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.urls import URLPattern, path, re_path
from django.utils import timezone

from webmcp import spreadsheets
from webmcp.budget import compact
from webmcp.export import COLUMNS, json_lines, spreadsheet_rows
from webmcp.models import Consent, ToolCall
from webmcp.redact import redact
from webmcp.registry import tools

#: Waiting for a person, or being told no by one, is not a tool's fault.
FAILED = ~Q(outcome__in=["OK", "FLAGGED", "CONFIRMATION_REQUIRED", "CONFIRMATION_DECLINED"])
SUMMARISED = 50_000  # of the latest calls, so that a long log opens as fast as a short one
MAX_ROWS = 80


class RecordAdmin(admin.ModelAdmin):
    """For rows that only the site itself writes."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


class ToolFilter(admin.SimpleListFilter):
    """Offers the registered names, since the log also holds any name that a caller made up."""

    title = parameter_name = "tool"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name) for name in sorted(tools)]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.filter(tool=self.value()) if self.value() else queryset


class DateFilter(admin.DateFieldListFilter):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.title = "date"  # in place of "By at"


class AttentionFilter(admin.SimpleListFilter):
    title = parameter_name = "attention"
    conditions = {"failed": FAILED, "flagged": ~Q(flag="")}

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name.capitalize()) for name in self.conditions]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.filter(self.conditions.get(self.value() or "", Q()))


def by_tool(calls: QuerySet[ToolCall]) -> list[dict[str, Any]]:
    calls = calls.exclude(outcome="FLAGGED")
    older = calls.order_by("-id").values_list("id", flat=True)[SUMMARISED : SUMMARISED + 1]
    rows = (
        calls.filter(id__gt=next(iter(older), 0))
        .values("tool")
        .annotate(
            calls=Count("id"),
            errors=Count("id", filter=FAILED),
            mean=Avg("milliseconds"),
            slowest=Max("milliseconds"),
        )
        .order_by("-calls", "tool")
    )
    return [{**row, "rate": 100 * row["errors"] / row["calls"]} for row in rows[:MAX_ROWS]]


@admin.register(ToolCall)
class ToolCallAdmin(RecordAdmin):
    list_display = (*COLUMNS[:3], "agent", *COLUMNS[3:6])
    fields = (*COLUMNS, "grant", "arguments")
    list_filter = [AttentionFilter, ("at", DateFilter), "caller", "outcome", ToolFilter]
    search_fields = ["tool", "=visitor", "=account", "agent", "flag", "arguments"]
    show_full_result_count = False

    def get_urls(self) -> list[URLPattern]:
        export = self.admin_site.admin_view(self.export)
        return [
            path("export/", export, name="webmcp_toolcall_export"),
            re_path(r"^export/(?P<kind>csv|xlsx)/$", export, name="webmcp_toolcall_export"),
            *super().get_urls(),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        response = super().changelist_view(request, {"title": "Audit log", **(extra_context or {})})
        context = getattr(response, "context_data", None) or {}
        if "cl" in context:
            context.update(by_tool=by_tool(context["cl"].queryset), summarised=SUMMARISED)
        return response

    def export(self, request: HttpRequest, kind: str = "") -> StreamingHttpResponse:
        """Return the calls that the list's filters select: for a spreadsheet, or as JSON lines."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        try:
            calls = self.get_changelist_instance(request).queryset
        except IncorrectLookupParameters as error:
            raise BadRequest("Unknown filter") from error
        if kind:
            respond = spreadsheets.csv_response if kind == "csv" else spreadsheets.xlsx_response
            rows = spreadsheet_rows(calls, timezone.get_current_timezone())
            return respond(f"audit-log.{kind}", rows)
        headers = {"Content-Disposition": 'attachment; filename="audit-log.jsonl"'}
        return StreamingHttpResponse(json_lines(calls), "application/x-ndjson", headers=headers)


@admin.register(Consent)
class ConsentAdmin(RecordAdmin):
    list_display = ("asked_at", "tool", "caller", "status", "outcome")
    fields = (*list_display, "answered_at", "asked_with")
    list_filter = ["status", "caller"]
    ordering = ["-asked_at"]

    @admin.display
    def outcome(self, consent: Consent) -> str:
        return consent.reply["result"].get("error", "OK") if consent.reply else ""

    @admin.display(description="Arguments")
    def asked_with(self, consent: Consent) -> str:
        return compact(redact(consent.arguments))
