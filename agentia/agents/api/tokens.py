"""Making, checking and revoking API tokens. The shop keeps only a digest of each."""

import secrets
from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from agentia.accounts import staff_scopes
from agentia.agents.api.models import Token
from agentia.agents.oauth.models import digest
from webmcp import handover
from webmcp.errors import Refusal

PREFIX = "agt_"  # so that people and scanners of leaked secrets can tell what it is
LAST_USE_STEP = timedelta(minutes=1)  # so that most reads write nothing here


def create(
    *, user: Any, name: str, scopes: Collection[str], days: int | None = None, **fields: Any
) -> tuple[Token, str]:
    """Return a new token and its secret, which cannot be had again. Every token may read."""
    if not (user.is_active and user.is_staff):
        raise Refusal("INVALID_INPUT", f"{user.email} is not an active staff account.")
    secret = PREFIX + secrets.token_hex(24)
    token = Token.objects.create(
        user=user,
        name=name,
        scopes=[scope for scope in staff_scopes.SCOPES if scope in {staff_scopes.READ, *scopes}],
        digest=digest(secret),
        last_characters=secret[-4:],
        expires_at=timezone.now() + timedelta(days=days) if days else None,
        **fields,
    )
    return token, secret


def authenticate(secret: str | None) -> Token | None:
    """Return the token that this secret opens now, and note its use."""
    if not (secret and secret.startswith(PREFIX) and secret.isascii()):
        return None
    usable = Token.objects.filter(revoked_at=None, user__is_active=True, user__is_staff=True)
    token = usable.select_related("user").filter(digest=digest(secret)).first()
    if token is None or token.is_expired:
        return None
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > LAST_USE_STEP:
        Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token


@transaction.atomic
def revoke(tokens: QuerySet[Token]) -> int:
    """End these tokens, and close what they have asked for that still waits."""
    ending = list(tokens.filter(revoked_at=None))
    handover.withdraw(grant__in=[token.grant for token in ending])
    return Token.objects.filter(pk__in=[t.pk for t in ending]).update(revoked_at=timezone.now())
