"""The versions of the terms that orders were placed under."""

from typing import Any, ClassVar

from django.contrib import admin
from django.utils.html import format_html_join

from orders.models import Terms
from orders.services import terms
from shop.admin.base import ReadOnlyAdmin


@admin.register(Terms)
class TermsAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "language", "first_used"]
    ordering = ["-id"]
    fields = ["language", "first_used", "text"]
    readonly_fields: ClassVar[Any] = fields

    def text(self, version: Terms) -> str:
        return format_html_join("", "{}", ([part] for part in terms.as_html(version)))
