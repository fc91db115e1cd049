"""Signing a browser in and out."""

from django.conf import settings
from django.contrib.auth import authenticate, user_logged_in, user_logged_out
from django.http import HttpRequest
from django.middleware.csrf import rotate_token
from django.utils.translation import gettext as _

from agentia.accounts import signin
from agentia.accounts.models import User
from agentia.accounts.security import ceremonies, codes, passkeys
from agentia.accounts.security.party import party_of
from cart.bags import merge_into_account
from shop import languages
from shop.actors import actor_of
from webmcp import visitor
from webmcp.errors import Refusal

DEMO_ACCOUNTS = {"shopper": "demo@example.com", "staff": "staff@example.com"}


def verify(request: HttpRequest, *, email: str, password: str) -> User | None:
    """Return the account that these credentials open. Every miss counts towards a lockout."""
    user = authenticate(request, username=User.normalize_username(email), password=password)
    if getattr(request, "axes_locked_out", False):
        minutes = int(settings.AXES_COOLOFF_TIME.total_seconds() // 60)
        message = _("Too many attempts. Wait %(minutes)s minutes, or reset your password.") % {
            "minutes": minutes
        }
        raise Refusal("RATE_LIMITED", message)
    return user


def confirm_identity(request: HttpRequest, *, password: str) -> User:
    """Return the signed-in account if this is its password, or refuse."""
    user = verify(request, email=request.user.get_username(), password=password)
    if user is None:
        raise Refusal("INVALID_INPUT", _("That is not your current password."), field="password")
    return user


def sign_in_with_password(request: HttpRequest, *, email: str, password: str) -> None:
    user = verify(request, email=email, password=password)
    if user is None:
        raise Refusal(
            "AUTHENTICATION_REQUIRED", _("That e-mail address and password do not match.")
        )
    sign_in(request, user)


def _passkey_purpose(request: HttpRequest) -> str:
    return f"sign in {visitor.visitor_id(request)}"


def passkey_offer(request: HttpRequest) -> ceremonies.Offer:
    """Return the challenge by which this browser may sign in."""
    waiting = signin.waiting_user(request)
    return ceremonies.offer_to_sign(party_of(request), _passkey_purpose(request), waiting)


def sign_in_with_passkey(request: HttpRequest, answer: str) -> None:
    """A passkey needs no password: its device is one factor, and unlocking it is another."""
    user = passkeys.verify(party_of(request), _passkey_purpose(request), answer)
    if user is None:
        message = _("That passkey did not sign you in. Try again, or use your password.")
        raise Refusal("AUTHENTICATION_REQUIRED", message)
    sign_in(request, user, verified=True)


def sign_in_with_code(request: HttpRequest, user: User, *, code: str) -> None:
    """Finish the sign-in of `signin.waiting_user`."""
    codes.verify(user=user, code=code)
    sign_in(request, user, verified=True)


def sign_in(request: HttpRequest, user: User, *, verified: bool = False) -> None:
    """Sign the browser in, or leave it waiting for a second factor that the account needs."""
    waits = not verified and signin.needs_second_factor(user)
    if request.user.is_authenticated and (waits or request.user != user):
        sign_out(request)
    if waits:
        signin.switch(request, user)
        return
    merge_into_account(actor_of(request), user)
    if not user.language:  # as for an imported account
        user.language = languages.active()
        user.save(update_fields=["language"])
    signin.switch(request, user, verified=verified)
    former = visitor.visitor_id(request)
    # Whoever knew this browser's cookies as a guest must gain nothing by them now.
    visitor.forget(request)
    rotate_token(request)
    user_logged_in.send(User, request=request, user=user, former_visitor=former)


def sign_out(request: HttpRequest) -> None:
    if not request.user.is_authenticated:
        if signin.waiting_user(request):
            signin.switch(request, None)
        return
    user_logged_out.send(User, request=request, user=request.user)
    signin.switch(request, None)
    request.session.flush()
    visitor.forget(request)
