from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminUserCreationForm
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from agentia.accounts.models import ErasedAddress, SignIn, User
from agentia.accounts.security import admin as security_admin  # noqa: F401
from agentia.accounts.security import factors
from agentia.accounts.services import passwords, personal_data
from shop.admin.base import ReadOnlyAdmin
from webmcp.errors import Refusal

POWERS = ("is_staff", "is_superuser", "groups", "user_permissions")
SECURITY = ("has_second_factor", "passkey_required", "passkey_lapses_at")


class NewAccountForm(AdminUserCreationForm):
    class Meta:
        model = User
        fields = ("email", "name")


def _is_owner(request: HttpRequest) -> bool:
    return getattr(request.user, "is_superuser", False)


@admin.register(User)
class AccountAdmin(UserAdmin):
    add_form = NewAccountForm
    add_fieldsets = [
        (None, {"fields": ["email", "name", "usable_password", "password1", "password2"]})
    ]
    fieldsets = [
        (
            None,
            {
                "fields": [
                    "email",
                    "email_confirmed",
                    "name",
                    "language",
                    "password",
                    "is_active",
                    "sizes",
                ]
            },
        ),
        ("Staff", {"fields": POWERS}),
        ("Passkeys and codes", {"fields": SECURITY}),
        ("Dates", {"fields": ["joined_at", "last_login"]}),
    ]
    list_display = ["email", "name", "is_staff", "is_active", "joined_at"]
    list_filter = ["is_staff", "is_active", "has_second_factor", "groups"]
    search_fields = ["email", "name"]
    ordering = ["email"]
    actions = ["send_password_link", "sign_out_everywhere", "reset_passkeys"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        fixed = ["email_confirmed", "sizes", "joined_at", "last_login", *SECURITY]
        if not _is_owner(request):
            return [*fixed, *POWERS]
        # So that the last owner cannot shut themselves out.
        return [*fixed, "is_active", "is_staff", "is_superuser"] if obj == request.user else fixed

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # Whoever can set a colleague's password or address has that colleague's powers.
        if obj and (obj.is_staff or obj.is_superuser) and not _is_owner(request):
            return False
        return super().has_change_permission(request, obj)

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        actions = super().get_actions(request)
        actions.pop("delete_selected", None)  # it would bypass `personal_data.erase`
        return actions

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """The permission to delete an account covers what hangs from it."""
        listed, counts, _, protected = super().get_deleted_objects(objs, request)
        told = [text for user in objs for text in personal_data.warnings(user=user)]
        listed += [f"The client is told: {text}" for text in told]
        return listed, counts, set(), protected

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if "email" in form.changed_data:
            obj.email_confirmed = False
        super().save_model(request, obj, form, change)

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        personal_data.erase(user=obj)

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().delete_view(request, *args, **kwargs)
        except Refusal as refusal:
            self.message_user(request, refusal.message, messages.ERROR)
            return HttpResponseRedirect(request.path)

    @admin.action(description="Send a link to choose a password", permissions=["change"])
    def send_password_link(self, request: HttpRequest, accounts: QuerySet[User]) -> None:
        active = accounts.filter(is_active=True)
        for user in active:
            passwords.send_reset_link(user=user)
        self.message_user(request, f"Links sent: {len(active)}.")

    @admin.action(description="Sign out everywhere", permissions=["change"])
    def sign_out_everywhere(self, request: HttpRequest, accounts: QuerySet[User]) -> None:
        ended, _ = SignIn.objects.filter(user__in=accounts).delete()
        self.message_user(request, f"Sign-ins ended: {ended}.")

    def has_reset_permission(self, request: HttpRequest) -> bool:
        return _is_owner(request)

    @admin.action(description="Remove passkeys and one-time codes", permissions=["reset"])
    def reset_passkeys(self, request: HttpRequest, accounts: QuerySet[User]) -> None:
        if len(chosen := accounts[:2]) > 1:
            raise Refusal("INVALID_INPUT", "Choose one account, once you know who is asking.")
        for user in chosen:
            factors.reset(user=user)
            self.log_change(request, user, "Removed its passkeys and one-time codes.")
            self.message_user(request, f"{user} is signed out, and now signs in by password.")


@admin.register(SignIn)
class SignInAdmin(admin.ModelAdmin):
    """Deleting a row signs that browser out."""

    list_display = ["user", "started_at", "expires_at"]
    list_select_related = ["user"]
    search_fields = ["user__email"]
    ordering = ["-started_at"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


admin.site.register(ErasedAddress, ReadOnlyAdmin)
