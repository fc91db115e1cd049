"""Revoking the tokens that someone who knew a password could have made."""

from typing import Any

from django.db import transaction
from django.db.models import Q
from django.template.loader import render_to_string
from django.urls import reverse

from agentia.accounts.models import User
from agentia.agents.api import tokens
from agentia.agents.api.models import Token
from shop import mail


def account_saved(instance: User, created: bool, **kwargs: Any) -> None:
    # Django sets `_password` for a new password, and not for a stronger hash of the same one.
    if not created and getattr(instance, "_password", None) is not None:
        _end(Q(user=instance) | Q(by_password_of=instance), instance, "has a new password")


def second_factor_needed(user: User, **kwargs: Any) -> None:
    _end(Q(by_password_of=user), user, "now needs a second factor")


@transaction.atomic
def _end(which: Q, user: User, reason: str) -> None:
    """Revoke the tokens, and tell her which, since a warehouse or a till may depend on one."""
    usable = Token.objects.filter(which, revoked_at=None)
    if ended := list(usable.select_related("user")):
        tokens.revoke(usable)
        link = mail.absolute(reverse("admin:api_token_changelist"))
        context = {"reason": reason, "tokens": ended, "link": link}
        body = render_to_string("api/revoked.txt", context)
        mail.send(to=user.email, subject="API tokens were revoked", body=body)
