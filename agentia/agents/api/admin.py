from typing import Any, ClassVar

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from agentia.accounts.staff_scopes import SCOPES
from agentia.agents.api import tokens
from agentia.agents.api.forms import TokenForm
from agentia.agents.api.models import Token
from shop.admin.base import ReadOnlyAdmin


@admin.register(Token)
class TokenAdmin(ReadOnlyAdmin):
    """An owner sees every token, and other staff their own. Whoever sees one may revoke it."""

    list_display: Any = ["__str__", "user", "scope_names", "state", "last_used_at", "created_at"]
    list_select_related = ["user"]
    search_fields = ["name", "user__email", "last_characters"]
    actions = ["revoke"]
    fields: ClassVar[Any] = [
        *("name", "user", "allowed", "state"),
        *("created_at", "last_used_at", "expires_at", "revoked_at"),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Token]:
        rows = super().get_queryset(request)
        return rows if request.user.is_superuser else rows.filter(user=request.user)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("api.add_token")

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_view_permission(request, obj) or self.has_add_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Let tokens go with their account. By themselves they stay, to explain the log."""
        match = request.resolver_match
        is_own_page = bool(match and (match.url_name or "").startswith("api_token_"))
        return request.user.is_superuser and not is_own_page

    def has_revoke_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    @admin.display(description="scopes")
    def scope_names(self, token: Token) -> str:
        return ", ".join(token.scopes)

    @admin.display(description="it may")
    def allowed(self, token: Token) -> str:
        return "\n".join(words for scope, words in SCOPES.items() if scope in token.scopes)

    def state(self, token: Token) -> str:
        states = {
            "Revoked": token.revoked_at,
            "Expired": token.is_expired,
            "Its account is not staff": not (token.user.is_staff and token.user.is_active),
        }
        return next((name for name, holds in states.items() if holds), "Active")

    @admin.action(description="Revoke", permissions=["revoke"])
    def revoke(self, request: HttpRequest, chosen: QuerySet[Token]) -> None:
        for token in chosen.filter(revoked_at=None):
            self.log_change(request, token, "Revoked.")
        self.message_user(request, f"Revoked: {tokens.revoke(chosen)}.")

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = TokenForm(request.user, request.POST or None)
        if not form.is_valid():
            return self._page(request, "add", "Make a token", form=form)
        if known := Token.objects.filter(reference=form.cleaned_data["reference"]).first():
            again = f"That form had already made {known}. If you missed its secret, revoke it."
            messages.warning(request, again)
            return redirect("admin:api_token_changelist")
        maker: Any = request.user
        by_password_of = None if maker.has_second_factor else maker
        token, secret = tokens.create(**form.cleaned_data, by_password_of=by_password_of)
        self.log_addition(request, token, "Made.")
        addresses = {
            name: request.build_absolute_uri(reverse(name)) for name in ("openapi", "staff_mcp")
        }
        return self._page(request, "secret", token.name, secret=secret, **addresses)

    def _page(self, request: HttpRequest, name: str, title: str, **context: Any) -> HttpResponse:
        context |= self.admin_site.each_context(request) | {"title": title, "opts": self.opts}
        return render(request, f"admin/api/token/{name}.html", context)
