"""What a shopper has typed at checkout, kept in her browser while she signs in or pays.

It has a cookie of its own, because a slow reply that rewrote the session's would undo newer
changes to it. The session holds its salt, so signing out makes it unreadable to the shop.
"""

import secrets
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from orders.models import ADDRESS_FIELDS
from orders.services import billing

COOKIE = "checkout"
LIFETIME = timedelta(hours=2)
FIELDS = (
    *ADDRESS_FIELDS,
    *billing.FIELDS,
    "email",
    "payment_method",
    "collect",
    "shipping_method",
    "address_id",
    "save_address",
    "keep_credit",
    "gift_email",
    "gift_message",
)


def _salt(request: HttpRequest) -> str:
    return request.session.setdefault(COOKIE, secrets.token_urlsafe(12))


def read(request: HttpRequest) -> dict[str, Any]:
    """Return the fields that were last kept, if any."""
    try:
        return signing.loads(request.COOKIES.get(COOKIE, ""), salt=_salt(request), max_age=LIFETIME)
    except signing.BadSignature:
        return {}


def keep(request: HttpRequest, response: HttpResponse, values: Mapping[str, Any]) -> None:
    """Make the next checkout page start from these values."""
    kept = {name: values[name] for name in FIELDS if name in values}
    response.set_cookie(
        COOKIE,
        signing.dumps(kept, salt=_salt(request), compress=True),
        LIFETIME,
        path=reverse("checkout"),
        secure=settings.SESSION_COOKIE_SECURE or request.is_secure(),
        httponly=True,
        samesite="Lax",
    )


def discard(response: HttpResponse) -> None:
    response.delete_cookie(COOKIE, path=reverse("checkout"), samesite="Lax")
