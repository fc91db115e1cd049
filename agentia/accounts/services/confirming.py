"""Proving that an account's holder reads the mail sent to its address."""

from datetime import timedelta

from django.core import signing
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _

from agentia.accounts.models import User
from orders.services.guests import claim_orders
from shop import mail
from shop.current import get_shop
from shop.mail_layout import Layout
from webmcp.errors import Refusal

LINK_LIFETIME = timedelta(days=7)


def _signer(user: User) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"accounts.confirm {user.email}")


def send_link(user: User) -> bool:
    """Mail the confirming link, and return False if that mailbox has had too much mail."""
    shop = get_shop()
    with user.in_own_language():
        link = mail.absolute(reverse("email_confirm", args=[_signer(user).sign(str(user.pk))]))
        context = {"shop": shop, "link": link, "days": LINK_LIFETIME.days}
        subject = _("Confirm your e-mail address at %(shop)s") % {"shop": shop.name}
        body = render_to_string("accounts/confirm.txt", context)
        layout = Layout(link=link, button=_("Confirm your e-mail address"))
    return mail.send(to=user.email, subject=subject, body=body, layout=layout, limited=True)


def confirm_by_link(user: User, token: str) -> None:
    """Confirm the address, but only if the link is the signed-in account's own.

    Otherwise anyone could register a stranger's address, and gain her orders when she clicks.
    """
    try:
        own = _signer(user).unsign(token, LINK_LIFETIME) == str(user.pk)
    except signing.BadSignature:
        own = False
    if not own:
        raise Refusal("INVALID_INPUT", _("That link has expired, or is for another account."))
    confirm(user)


def confirm(user: User) -> None:
    user.email_confirmed = True
    user.save(update_fields=["email_confirmed"])
    claim_orders(user)
