"""The pages on which an account's holder keeps her passkeys and, if she is staff, her codes."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from agentia.accounts import sessions, signin
from agentia.accounts.forms import CurrentPasswordForm
from agentia.accounts.models import AuthenticatorApp, User
from agentia.accounts.security import ceremonies, codes, factors, guard, passkeys
from agentia.accounts.security.forms import AppForm, PasskeyNameForm
from agentia.accounts.security.party import party_of
from agentia.accounts.views.auth import next_of, onward
from agentia.accounts.views.submitting import form_page, posted, submitted
from cart.views import cleaned
from shop.actors import actor_of
from webmcp.consent import Row, Summary
from webmcp.errors import Refusal

View = Callable[..., HttpResponse]


def _newcomer(request: HttpRequest) -> User | None:
    """Return the member of staff who has given her password, and must now set up a factor."""
    user = signin.waiting_user(request)
    return user if user and not user.has_second_factor else None


def _holder(*, staff: bool = False, newcomers: bool = False) -> Callable[[Any], View]:
    """Give a view the account. A refusal, or no response, leads back to the account's page."""

    def decorate(view: Callable[..., HttpResponse | None]) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            member = request.user if isinstance(request.user, User) else None
            user = member or (_newcomer(request) if newcomers else None)
            if user is None:
                return redirect_to_login(reverse("security"))
            if staff and not user.is_staff:
                raise PermissionDenied
            try:
                if response := view(request, user, **kwargs):
                    return response
            except ValidationError as refusal:
                if guard.is_asking(request):
                    return guard.offering({"failed": refusal.messages[0]})
                messages.error(request, refusal.messages[0])
            return redirect("security" if member else onward(request, "second_factor_setup"))

        return guarded

    return decorate


def _is_unlocked(request: HttpRequest, user: User) -> bool:
    return user.passkey_required or signin.is_recent(request)


def _check_unlocked(request: HttpRequest, user: User) -> None:
    if not _is_unlocked(request, user):
        raise Refusal("AUTHENTICATION_REQUIRED", _("Enter your password first, then try again."))


def _authorize(request: HttpRequest, user: User, title: str, *facts: Row) -> None:
    """A change needs the passkey where the account requires it, and else a recent sign-in."""
    _check_unlocked(request, user)
    if user.passkey_required:
        guard.require(request, user, Summary(title, facts=facts))


@form_page
@_holder()
def security(request: HttpRequest, user: User) -> HttpResponse | None:
    form = CurrentPasswordForm(posted(request))
    if submitted(form, partial(sessions.confirm_identity, request)):
        signin.renew(request, user)
        return None
    context: dict[str, Any] = {
        "form": form,
        "unlocked": _is_unlocked(request, user),
        "passkeys": user.passkeys.all(),
        "party": party_of(request),
        "days": passkeys.RECOVERY_WAIT.days,
    }
    if user.is_staff:
        context["app"] = AuthenticatorApp.objects.filter(user=user).first()
        context["codes_left"] = user.recovery_codes.count()
    if user.is_superuser:
        lacking = User.objects.filter(is_staff=True, is_active=True, has_second_factor=False)
        context["lacking"] = lacking.order_by("email")
    return render(request, "accounts/security/overview.html", context)


@require_safe
def set_up(request: HttpRequest) -> HttpResponse:
    """Where staff who must have a second factor, and have none, are led after their password."""
    if _newcomer(request) is None:
        return redirect(onward(request, "login"))
    context = {"party": party_of(request), "next": next_of(request)}
    return render(request, "accounts/security/set_up.html", context)


def _added(request: HttpRequest, user: User, success: str) -> HttpResponse:
    """Count this sign-in as having passed, and show staff their first recovery codes."""
    after = next_of(request) or reverse("security" if request.user.pk else "admin:index")
    if request.user.pk:
        signin.switch(request, user, verified=True)
    else:
        sessions.sign_in(request, user, verified=True)
    messages.success(request, success)
    if user.is_staff and (made := codes.new_recovery_codes(user=user, replace=False)):
        return _show_codes(request, made, after)
    return redirect(after)


def _show_codes(request: HttpRequest, made: list[str], after: str) -> HttpResponse:
    return render(request, "accounts/security/codes.html", {"codes": made, "next": after})


@require_POST
@_holder(newcomers=True)
def add_passkey(request: HttpRequest, user: User) -> HttpResponse:
    name, party = cleaned(PasskeyNameForm(request.POST))["name"], party_of(request)
    _check_unlocked(request, user)
    passkeys.check_room(user)
    if guard.is_asking(request):
        return guard.offering(ceremonies.offer_to_create(party, user))
    # The new passkey is among the fields, so a required one vouches for this very key.
    _authorize(request, user, _("Add this passkey?"), (_("Name"), name or _("Passkey")))
    passkeys.add(user=user, party=party, answer=request.POST.get("created", ""), name=name)
    return _added(request, user, _("Your passkey is added."))


@require_POST
@_holder()
def rename_passkey(request: HttpRequest, user: User, passkey_id: int) -> None:
    passkey = get_object_or_404(user.passkeys, pk=passkey_id)
    passkeys.rename(passkey=passkey, **cleaned(PasskeyNameForm(request.POST)))
    messages.success(request, _("The name is saved."))


@require_POST
@_holder()
def remove_passkey(request: HttpRequest, user: User, passkey_id: int) -> None:
    passkey = get_object_or_404(user.passkeys, pk=passkey_id)
    passkeys.check_removable(user)
    _authorize(request, user, _("Remove this passkey?"), (_("Name"), str(passkey)))
    passkeys.remove(user=user, passkey=passkey)
    messages.success(request, _("The passkey is removed. You can delete it from your device too."))


@require_POST
@_holder()
def require_passkey(request: HttpRequest, user: User) -> None:
    """Turning it on takes the passkey too, which shows that it works."""
    required = request.POST.get("required") == "yes"
    if required:
        passkeys.check_requirable(user)
        guard.require(request, user, Summary(_("Require your passkey from now on?")))
    elif user.passkey_required:
        guard.require(request, user, Summary(_("Stop requiring your passkey?")))
    passkeys.set_required(user=user, required=required)
    on, off = _("Your passkey is required."), _("Your passkey is no longer required.")
    messages.success(request, on if required else off)


@require_POST
@_holder()
def report_lost(request: HttpRequest, user: User) -> None:
    passkeys.report_lost(user=user)


@form_page
@_holder(staff=True, newcomers=True)
def add_app(request: HttpRequest, user: User) -> HttpResponse:
    import segno

    def add(*, sealed: str, code: str) -> None:
        _authorize(request, user, _("Use this authenticator app?"))
        codes.add_app(user=user, sealed=sealed, code=code)

    _check_unlocked(request, user)
    form = AppForm(posted(request))
    if submitted(form, add):
        return _added(request, user, _("Your authenticator app is set up."))
    setup = codes.setup(user, request.POST.get("sealed", ""))
    picture = segno.make(setup.uri).svg_inline(omitsize=True, light="#fff")
    context = {"form": form, "setup": setup, "picture": picture, "next": next_of(request)}
    return render(request, "accounts/security/app.html", context)


@require_POST
@_holder(staff=True)
def remove_app(request: HttpRequest, user: User) -> None:
    _authorize(request, user, _("Remove your authenticator app?"))
    codes.remove_app(user=user)
    messages.success(request, _("The authenticator app is removed."))


@require_POST
@_holder(staff=True)
def new_codes(request: HttpRequest, user: User) -> HttpResponse:
    _authorize(request, user, _("Replace your recovery codes?"))
    made = codes.new_recovery_codes(user=user, replace=True)
    return _show_codes(request, made, reverse("security"))


@require_POST
@_holder(staff=True)
def require_of_staff(request: HttpRequest, user: User) -> None:
    required = request.POST.get("required") == "yes"
    on, off = _("Require a second factor of all staff?"), _("Let staff sign in by password alone?")
    _authorize(request, user, on if required else off)
    factors.require_of_staff(actor_of(request), required=required)
    on, off = _("All staff now need a second factor."), _("Staff now choose for themselves.")
    messages.success(request, on if required else off)
