from django.contrib import admin

from agentia.agents.ucp.models import Session
from webmcp.admin import RecordAdmin


@admin.register(Session)
class SessionAdmin(RecordAdmin):
    """Staff see that a platform has begun a cart or a checkout, and what came of it."""

    fields = list_display = ("created_at", "kind", "platform", "signed", "canceled", "order")
    list_filter = ("kind", "signed")
    list_select_related = ["order"]
