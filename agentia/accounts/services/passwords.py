"""Changing a password, and replacing one that is forgotten or was never set."""

from axes.utils import reset as lift_lockout
from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from agentia.accounts.models import User
from shop import mail
from shop.actors import Actor
from shop.current import get_shop
from shop.mail_layout import Layout
from webmcp import limits
from webmcp.errors import Refusal

HOUR = 60 * 60
RESETS = limits.Limit("reset", each=20, crowd=25, seconds=HOUR)
MAILBOX_RESETS = ((3, HOUR), (10, 24 * HOUR))


def set_password(*, user: User, password: str) -> None:
    """Set the password, and end every sign-in of the account and any lockout."""
    user.set_password(password)
    with transaction.atomic():
        user.save(update_fields=["password"])
        user.sign_ins.all().delete()
        lift_lockout(username=user.email)


def request_reset(actor: Actor, *, email: str) -> None:
    """Mail a reset link, and answer alike whether or not the address has an account."""
    if RESETS.exceeded(actor):
        raise Refusal("RATE_LIMITED", _("Too many requests from here. Try again in an hour."))
    # Counted apart from other mail, so that no flood of that keeps anyone from their account.
    mailbox = f"reset:{mail.mailbox_digest(email)}"
    if any(limits.exceeded(mailbox, limit=n, seconds=seconds) for n, seconds in MAILBOX_RESETS):
        message = _("That address was asked for several times. Use the last link, or try later.")
        raise Refusal("RATE_LIMITED", message)
    if user := User.objects.filter(email=email, is_active=True).first():
        user.language = user.language or actor.market.language  # for this mail alone
        send_reset_link(user=user)


def send_reset_link(*, user: User) -> None:
    key = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    with user.in_own_language():
        link, subject = (
            mail.absolute(reverse("password_choose", args=key)),
            _("Choose your password"),
        )
        context = {
            "shop": get_shop(),
            "link": link,
            "hours": settings.PASSWORD_RESET_TIMEOUT // HOUR,
        }
        body = render_to_string("accounts/choose_password.txt", context)
        mail.send(to=user.email, subject=subject, body=body, layout=Layout(link, subject))
