from typing import Any

import oauth2_provider.admin  # noqa: F401  It registers the pages that are replaced below.
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from oauth2_provider.models import AccessToken, Grant, IDToken, RefreshToken

from agentia.agents.oauth import links
from agentia.agents.oauth.models import Client, Link
from shop.admin.base import ReadOnlyAdmin

admin.site.unregister([Client, AccessToken, Grant, IDToken, RefreshToken])


@admin.register(Link)
class LinkAdmin(admin.ModelAdmin):
    """Deleting a row ends that agent's access."""

    list_display = ["name", "host", "user", "linked_at"]
    list_select_related = ["user"]
    fields = ["user", "name", "host", "client", "scopes", "grant", "linked_at"]
    search_fields = ["user__email", "name", "host"]
    ordering = ["-pk"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def delete_model(self, request: HttpRequest, obj: Link) -> None:
        links.end(Link.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Link]) -> None:
        links.end(queryset)


@admin.register(Client)
class ClientAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "registration_source", "redirect_uris", "created"]
    fields = ["name", "client_id", "registration_source", "redirect_uris", "created", "kept_until"]
    search_fields = ["name", "client_id"]
    ordering = ["-pk"]
