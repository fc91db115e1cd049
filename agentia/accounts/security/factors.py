"""What passkeys and the authenticator app share: either is a second factor for staff."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.dispatch import Signal
from django.utils.translation import gettext as _

from agentia.accounts.models import AuthenticatorApp, User
from agentia.accounts.security import notices
from shop.actors import Actor
from shop.changelog import changing
from shop.current import get_shop
from shop.models import Shop
from webmcp.errors import Refusal

FLAGS = ["has_second_factor", "passkey_required", "passkey_lapses_at"]

#: Sent with `user`, a member of staff whose password has just stopped being enough. What was
#: granted with that password alone must end.
became_needed = Signal()


@contextmanager
def editing(user: User) -> Iterator[None]:
    """Lock the account while its factors change, then bring its flags up to date."""
    with transaction.atomic():
        user.refresh_from_db(fields=FLAGS, from_queryset=User.objects.select_for_update())
        had_one = user.has_second_factor
        yield
        apps = AuthenticatorApp.objects.filter(user=user)
        user.has_second_factor = user.passkeys.exists() or apps.exists()
        if not user.has_second_factor:
            user.recovery_codes.all().delete()
        user.save(update_fields=FLAGS)
        if user.is_staff and user.has_second_factor and not had_one:
            became_needed.send(User, user=user)


def check_one_is_left(user: User) -> None:
    """Refuse a removal that has taken the last factor of staff who must have one."""
    left = user.passkeys.exists() or AuthenticatorApp.objects.filter(user=user).exists()
    if user.is_staff and get_shop().staff_second_factor and not left:
        message = _("The shop requires a second factor of all staff. Add another one first.")
        raise Refusal("POLICY_BLOCKED", message)


def require_of_staff(actor: Actor, *, required: bool) -> None:
    if not actor.user.is_superuser:
        raise PermissionDenied
    if required and not actor.user.has_second_factor:
        raise Refusal("POLICY_BLOCKED", _("Add a passkey or an authenticator app yourself first."))
    with changing():
        shop = Shop.objects.first() or Shop()
        shop.staff_second_factor = required
        shop.save(update_fields=["staff_second_factor"] if shop.pk else None)
        if required:
            for user in User.objects.filter(is_staff=True, has_second_factor=False):
                became_needed.send(User, user=user)


def reset(*, user: User) -> None:
    """Remove every factor, the requirement and every sign-in, for someone who is locked out."""
    with editing(user):
        user.passkeys.all().delete()
        AuthenticatorApp.objects.filter(user=user).delete()
        user.code_guesses.all().delete()
        user.sign_ins.all().delete()
        user.passkey_required, user.passkey_lapses_at = False, None
        notices.send(user, notices.RESET)
