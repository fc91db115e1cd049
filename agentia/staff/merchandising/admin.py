"""The desk's thresholds, and read-only lists of its records. Edits happen on the desk."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from agentia.staff.merchandising.models import Change, ChangeSet, Commit, Rules
from shop.admin.base import ReadOnlyAdmin, ShopAdmin


@admin.register(Rules)
class RulesAdmin(ShopAdmin):
    fieldsets = [
        ("Prices", {"fields": ["least_margin", "protect_strong", "deep_cut"]}),
        ("Seller bands", {"fields": ["weeks", "slow_up_to", "strong_from"]}),
        ("Forecast", {"fields": ["sensitivity"]}),
        ("Approval", {"fields": ["needs_passkey"]}),
    ]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        # Such an account signs each form that it saves, so no click alone lifts the rule.
        return [] if getattr(request.user, "passkey_required", False) else ["needs_passkey"]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:merchandising_rules_change", Rules.objects.get_or_create(pk=1)[0].pk)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(ChangeSet)
class ChangeSetAdmin(ReadOnlyAdmin):
    list_display = ["title", "status", "revision", "begun_by", "begun_at"]
    list_filter = ["status"]
    search_fields = ["title", "goal"]


@admin.register(Change)
class ChangeAdmin(ReadOnlyAdmin):
    list_display = ["name", "kind", "changeset", "staged_by"]
    list_select_related = ["changeset"]
    search_fields = ["name", "changeset__title"]
    exclude = ["product"]
    ordering = ["-id"]


@admin.register(Commit)
class CommitAdmin(ReadOnlyAdmin):
    list_display = ["title", "committed_at", "staged_by", "approved_by", "before_and_after"]
    search_fields = ["title", "approved_by"]
    exclude = ["records"]
    readonly_fields = ["before_and_after"]

    def before_and_after(self, commit: Commit) -> str:
        url = reverse("desk_commit", args=[commit.pk])
        return format_html('<a href="{}">Changes: {}</a>', url, commit.size)
