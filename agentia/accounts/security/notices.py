"""Telling an account's holder of each change to how it is protected."""

from typing import Any

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agentia.accounts.models import User
from shop import mail
from shop.current import get_shop
from shop.mail_layout import Layout

PASSKEY_ADDED = gettext_lazy("A passkey was added to your account.")
PASSKEY_REMOVED = gettext_lazy("A passkey was removed from your account.")
NOT_REQUIRED = gettext_lazy("Your account no longer asks for a passkey before orders and changes.")
REPORTED_LOST = gettext_lazy(
    "Your passkey was reported lost. In %(days)s days your account will stop asking for it. "
    "If you still have it, use it once before then, and nothing will change."
)
FOUND = gettext_lazy("Your passkey was used after it was reported lost, so it is still required.")
APP_ADDED = gettext_lazy("An authenticator app was set up for your account.")
APP_REMOVED = gettext_lazy("The authenticator app was removed from your account.")
NEW_CODES = gettext_lazy("Your account has new recovery codes. The old ones no longer work.")
CODE_USED = gettext_lazy("A recovery code was used to sign in to your account.")
RESET = gettext_lazy("The shop has removed your account’s passkeys and one-time codes.")


def send(user: User, event: Promise, **values: Any) -> None:
    shop = get_shop()
    with user.in_own_language():
        link = mail.absolute(reverse("security"))
        context = {"event": str(event) % values, "link": link}
        mail.send(
            to=user.email,
            subject=_("The security of your account at %(shop)s") % {"shop": shop.name},
            body=render_to_string("accounts/security/notice.txt", context),
            layout=Layout(link=link, button=_("Review your account")),
        )
