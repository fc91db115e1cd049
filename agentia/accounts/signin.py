"""The sign-in cookie: a JWT that names a `SignIn` row, so that the server can revoke it.

Staff who need a second factor are nobody until their token says that they gave it. That one rule,
in `user_of`, closes every page and tool to a password alone.
"""

from datetime import timedelta
from typing import Any

import jwt
from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db import connection
from django.http import HttpRequest, HttpResponse, parse_cookie
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from agentia.accounts.models import SignIn, User
from catalog import shelf
from shop.current import get_shop

COOKIE = "signin"
ALGORITHM = "HS256"
#: For this long after it is given, a password leads on to the second step or opens the passkeys.
RECENT = timedelta(minutes=15)
# Each of a member's requests asks, and the ORM would take longer to write this than to run it.
HOLDER = (
    "SELECT * FROM accounts_user"
    " WHERE is_active AND id = (SELECT user_id FROM accounts_signin WHERE id = %s)"
)


def _key() -> bytes:
    return salted_hmac(__name__, COOKIE, algorithm="sha256").digest()


def issue_token(user: User, *, verified: bool = False) -> str:
    """Return a new sign-in's token. `verified` says that a passkey or a code was given."""
    row = SignIn.objects.create(user=user, expires_at=timezone.now() + settings.SIGN_IN_LIFETIME)
    # With `pwd`, a new password ends every sign-in, whichever page or command set it.
    claims = {"jti": row.pk.hex, "exp": row.expires_at, "pwd": user.get_session_auth_hash()}
    return jwt.encode(claims | {"mfa": verified}, _key(), ALGORITHM)


def _claims(request: HttpRequest) -> dict[str, Any]:
    token = request.COOKIES.get(COOKIE)
    if not token:
        return {}
    try:
        return jwt.decode(token, _key(), [ALGORITHM], options={"require": ["jti", "exp", "pwd"]})
    except jwt.InvalidTokenError:
        return {}


def _holder(claims: dict[str, Any]) -> User | None:
    if claims:
        sign_in = SignIn._meta.pk.get_db_prep_value(claims["jti"], connection)
        with shelf.personal():
            user = next(iter(User.objects.raw(HOLDER, [sign_in])), None)
        if user and constant_time_compare(claims["pwd"], user.get_session_auth_hash()):
            return user
    return None


def needs_second_factor(user: User) -> bool:
    if not (user.is_staff or user.is_superuser):
        return False
    return user.has_second_factor or get_shop().staff_second_factor


def _admitted(user: User | None, *, verified: bool) -> User | AnonymousUser:
    return user if user and (verified or not needs_second_factor(user)) else AnonymousUser()


def user_of(request: HttpRequest) -> User | AnonymousUser:
    claims = _claims(request)
    return _admitted(_holder(claims), verified=claims.get("mfa", False))


def is_recent(request: HttpRequest) -> bool:
    """Tell whether this browser's holder has shown who she is in the last few minutes."""
    expires = _claims(request).get("exp", 0)
    return expires > (timezone.now() + settings.SIGN_IN_LIFETIME - RECENT).timestamp()


def waiting_user(request: HttpRequest) -> User | None:
    """Return the member of staff who has just given her password, and no second factor yet."""
    if request.user.is_authenticated or not is_recent(request):
        return None
    return _holder(_claims(request))


def renew(request: HttpRequest, user: User) -> None:
    """Give a signed-in browser a new token, which has passed whatever the last one had."""
    switch(request, user, verified=_claims(request).get("mfa", False))


def switch(request: HttpRequest, user: User | None, *, verified: bool = False) -> None:
    """Revoke this browser's token, and give it one for `user`, if any."""
    if claims := _claims(request):
        SignIn.objects.filter(pk=claims["jti"]).delete()
    request.COOKIES[COOKIE] = issue_token(user, verified=verified) if user else ""
    request.user = _admitted(user, verified=verified)


def write_cookie(request: HttpRequest, response: HttpResponse) -> None:
    """Send the browser the token that `switch` has given it, or take its token away."""
    token = request.COOKIES.get(COOKIE)
    if token and token != parse_cookie(request.META.get("HTTP_COOKIE", "")).get(COOKIE):
        secure = settings.SESSION_COOKIE_SECURE or request.is_secure()
        response.set_cookie(
            COOKIE, token, settings.SIGN_IN_LIFETIME, httponly=True, samesite="Lax", secure=secure
        )
    # Only a sign-out clears it: a slow reply to a dead token must not erase a newer one.
    elif token == "":
        response.delete_cookie(COOKIE, samesite="Lax")
