"""Records only. Their holders change them on the account's pages, and no secret is shown."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from agentia.accounts.models import (
    AuthenticatorApp,
    CodeGuess,
    Passkey,
    RecoveryCode,
    SpentChallenge,
)
from shop.admin.base import ReadOnlyAdmin


class HeldAdmin(ReadOnlyAdmin):
    list_select_related = ["user"]
    search_fields = ["user__email"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.list_display


@admin.register(Passkey)
class PasskeyAdmin(HeldAdmin):
    list_display = ["user", "name", "added_at", "last_used_at"]


@admin.register(AuthenticatorApp)
class AuthenticatorAppAdmin(HeldAdmin):
    list_display = ["user", "added_at"]


@admin.register(RecoveryCode)
class RecoveryCodeAdmin(HeldAdmin):
    list_display = ["user", "made_at"]


@admin.register(CodeGuess)
class CodeGuessAdmin(HeldAdmin):
    list_display = ["user", "at"]


admin.site.register(SpentChallenge, ReadOnlyAdmin)
