"""An account's passkeys, its requirement of one, and the way back when they are lost."""

from datetime import timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from agentia.accounts.models import Passkey, User
from agentia.accounts.security import ceremonies, factors, notices
from agentia.accounts.security.party import Party
from webmcp.errors import Refusal

MAX_PASSKEYS = 10
# Whoever reports the loss may also read her mail, so only time and the passkey can be trusted.
RECOVERY_WAIT = timedelta(days=7)


def check_room(user: User) -> None:
    if user.passkeys.count() >= MAX_PASSKEYS:
        message = _("An account can have %(count)s passkeys. Remove one first.")
        raise Refusal("POLICY_BLOCKED", message % {"count": MAX_PASSKEYS})


def add(*, user: User, party: Party, answer: str, name: str) -> None:
    passkey = ceremonies.created(party, user, answer)
    try:
        with factors.editing(user):
            check_room(user)
            passkey.name = name
            passkey.save()
            notices.send(user, notices.PASSKEY_ADDED)
    except IntegrityError:
        raise Refusal("INVALID_INPUT", _("That passkey has been added already.")) from None


def rename(*, passkey: Passkey, name: str) -> None:
    Passkey.objects.filter(pk=passkey.pk).update(name=name)


def check_removable(user: User) -> None:
    if user.passkey_required and user.passkeys.count() == 1:
        message = _("This is your only passkey. Add another, or stop requiring one, first.")
        raise Refusal("POLICY_BLOCKED", message)


def remove(*, user: User, passkey: Passkey) -> None:
    with factors.editing(user):
        if user.passkeys.filter(pk=passkey.pk).exists():
            check_removable(user)
            passkey.delete()
            factors.check_one_is_left(user)
            notices.send(user, notices.PASSKEY_REMOVED)


def forget_unproven(*, user: User) -> None:
    """Remove a shopper's passkeys if a reset link is the first proof of her address.

    They may be those of a stranger who registered it, and who would now gain her orders.
    """
    if user.has_second_factor and not (user.email_confirmed or user.is_staff or user.is_superuser):
        factors.reset(user=user)


def verify(party: Party, purpose: str, answer: str, user: User | None = None) -> User | None:
    """Return the account whose passkey has answered. That proves it is not lost."""
    signer = ceremonies.signer(party, purpose, answer, user)
    if signer and signer.passkey_lapses_at:
        with factors.editing(signer):
            if signer.passkey_lapses_at:
                signer.passkey_lapses_at = None
                notices.send(signer, notices.FOUND)
    return signer


def check_requirable(user: User) -> None:
    if not user.passkeys.exists():
        raise Refusal("POLICY_BLOCKED", _("Add a passkey first."))


def set_required(*, user: User, required: bool) -> None:
    with factors.editing(user):
        if required:
            check_requirable(user)
        elif user.passkey_required:
            notices.send(user, notices.NOT_REQUIRED)
        user.passkey_required, user.passkey_lapses_at = required, None


def report_lost(*, user: User) -> None:
    """Start the wait after which the requirement lapses. A second report does not move its end."""
    with factors.editing(user):
        if user.passkey_required and not user.passkey_lapses_at:
            user.passkey_lapses_at = timezone.now() + RECOVERY_WAIT
            notices.send(user, notices.REPORTED_LOST, days=RECOVERY_WAIT.days)


def lapse_overdue() -> None:
    """End the requirements whose wait is over. Passkeys stay, so staff keep their second step."""
    overdue = User.objects.filter(passkey_lapses_at__lte=timezone.now())
    for user in overdue:
        with transaction.atomic():
            if overdue.filter(pk=user.pk).update(passkey_required=False, passkey_lapses_at=None):
                notices.send(user, notices.NOT_REQUIRED)
