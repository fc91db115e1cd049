"""Records only. Their holders change them on the account's pages, and no secret is shown."""

from django.contrib import admin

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


@admin.register(Passkey)
class PasskeyAdmin(HeldAdmin):
    list_display = fields = ["user", "name", "added_at", "last_used_at"]


@admin.register(AuthenticatorApp)
class AuthenticatorAppAdmin(HeldAdmin):
    list_display = fields = ["user", "added_at"]


@admin.register(RecoveryCode)
class RecoveryCodeAdmin(HeldAdmin):
    list_display = fields = ["user", "made_at"]


@admin.register(CodeGuess)
class CodeGuessAdmin(HeldAdmin):
    list_display = fields = ["user", "at"]


admin.site.register(SpentChallenge, ReadOnlyAdmin)
