"""Opening an account."""

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from agentia.accounts.models import User
from agentia.accounts.services import confirming
from shop.actors import Actor
from webmcp import limits
from webmcp.errors import Refusal

NEW_ACCOUNTS = limits.Limit("register", each=20, crowd=25, seconds=600)


def register(actor: Actor, *, email: str, name: str, password: str) -> User:
    if NEW_ACCOUNTS.exceeded(actor):
        raise Refusal(
            "RATE_LIMITED", _("Too many new accounts from here. Try again in ten minutes.")
        )
    user = User(email=email, name=name, language=actor.market.language)
    user.set_password(password)  # slow, so not while the database is locked
    try:
        with transaction.atomic():
            user.save()
            confirming.send_link(user)
    except IntegrityError:
        message = _("This address has an account already. Sign in, or reset its password.")
        raise Refusal("INVALID_INPUT", message, field="email") from None
    return user
