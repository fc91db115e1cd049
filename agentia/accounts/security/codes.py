"""One-time codes for staff: from an authenticator app (RFC 6238), or a list kept for recovery."""

import secrets
from base64 import b32encode, urlsafe_b64encode
from datetime import timedelta
from hashlib import sha256
from typing import NamedTuple

from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import constant_time_compare, get_random_string, salted_hmac
from django.utils.translation import gettext as _

from agentia.accounts.models import AuthenticatorApp, CodeGuess, RecoveryCode, User
from agentia.accounts.security import factors, notices
from shop.current import get_shop
from webmcp.errors import Refusal

DIGITS, STEP_SECONDS, SECRET_BYTES = 6, 30, 20
RECOVERY_CODES, RECOVERY_LENGTH = 10, 16
RECOVERY_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is taken for another
#: So many wrong codes in so long, for one account from anywhere.
GUESS_LIMITS = ((5, timedelta(minutes=15)), (20, timedelta(days=1)))


class Setup(NamedTuple):
    """A secret that is offered to an account, in the forms that its page needs."""

    sealed: str
    typed: str
    uri: str


def _cipher(user: User) -> Fernet:
    key = salted_hmac(__name__, str(user.pk), algorithm="sha256").digest()
    return Fernet(urlsafe_b64encode(key))


def _unseal(user: User, sealed: str) -> bytes | None:
    try:
        return _cipher(user).decrypt(sealed.encode())
    except InvalidToken:
        return None


def _totp(secret: bytes) -> TOTP:
    return TOTP(secret, DIGITS, SHA1(), STEP_SECONDS)  # the only hash that every app has


def _in_fours(text: str, between: str) -> str:
    return between.join(text[start : start + 4] for start in range(0, len(text), 4))


def _plain(code: str) -> str:
    return "".join(filter(str.isalnum, code)).lower()


def _step_of(user: User, sealed: str, code: str) -> int | None:
    """Return the time step that has this code: the present one or a neighbour."""
    if secret := _unseal(user, sealed):
        now = int(timezone.now().timestamp()) // STEP_SECONDS
        for step in (now + 1, now, now - 1):
            if constant_time_compare(_totp(secret).generate(step * STEP_SECONDS), _plain(code)):
                return step
    return None


def setup(user: User, sealed: str = "") -> Setup:
    """Return a new secret, or the one that a form has sent back. Nothing is stored yet."""
    secret = _unseal(user, sealed) or secrets.token_bytes(SECRET_BYTES)
    return Setup(
        _cipher(user).encrypt(secret).decode(),
        _in_fours(b32encode(secret).decode(), " "),
        _totp(secret).get_provisioning_uri(user.email, get_shop().name.replace(":", " ")),
    )


def add_app(*, user: User, sealed: str, code: str) -> None:
    """Keep the secret, in place of any earlier one, once a code shows that the app has it."""
    step = _step_of(user, sealed, code)
    if step is None:
        message = _("That is not the code that the app shows now. Check its clock, and try again.")
        raise Refusal("INVALID_INPUT", message, field="code")
    with factors.editing(user):
        values = {"sealed_secret": sealed, "last_step": step, "added_at": timezone.now()}
        if not AuthenticatorApp.objects.filter(user=user, sealed_secret=sealed).exists():
            AuthenticatorApp.objects.update_or_create(user=user, defaults=values)
            notices.send(user, notices.APP_ADDED)


def remove_app(*, user: User) -> None:
    with factors.editing(user):
        if AuthenticatorApp.objects.filter(user=user).delete()[0]:
            factors.check_one_is_left(user)
            notices.send(user, notices.APP_REMOVED)


def _digest(code: str) -> str:
    # Not keyed, so that recovery codes outlive a change of the secret key. Each has 79 bits.
    return sha256(_plain(code).encode()).hexdigest()


def new_recovery_codes(*, user: User, replace: bool) -> list[str]:
    """Return new codes, which cannot be shown again. Without `replace`, only if none is left."""
    with factors.editing(user):
        if not user.has_second_factor:
            message = _("Add a passkey or an authenticator app yourself first.")
            raise Refusal("POLICY_BLOCKED", message)
        if user.recovery_codes.exists():
            if not replace:
                return []
            user.recovery_codes.all().delete()
            notices.send(user, notices.NEW_CODES)
        made = [
            get_random_string(RECOVERY_LENGTH, RECOVERY_ALPHABET) for _n in range(RECOVERY_CODES)
        ]
        RecoveryCode.objects.bulk_create(RecoveryCode(user=user, digest=_digest(c)) for c in made)
    return [_in_fours(code, "-") for code in made]


def verify(*, user: User, code: str) -> None:
    """Spend a code of either kind, or refuse."""
    # Counted before it is checked, so that guesses sent together cannot pass the limit.
    guess = CodeGuess.objects.create(user=user)
    guesses = user.code_guesses.all()
    if any(guesses.filter(at__gt=guess.at - span).count() > n for n, span in GUESS_LIMITS):
        guess.delete()
        raise Refusal("RATE_LIMITED", _("Too many wrong codes. Try later, or use a passkey."))
    if not (_spend_app_code(user, code) or _spend_recovery_code(user, code)):
        message = _("That code is wrong, or has been used. Each code works once.")
        raise Refusal("INVALID_INPUT", message, field="code")
    guesses.delete()


def _spend_app_code(user: User, code: str) -> bool:
    apps = AuthenticatorApp.objects.filter(user=user)
    step = _step_of(user, app.sealed_secret, code) if (app := apps.first()) else None
    return step is not None and bool(apps.filter(last_step__lt=step).update(last_step=step))


@transaction.atomic
def _spend_recovery_code(user: User, code: str) -> bool:
    spent = bool(user.recovery_codes.filter(digest=_digest(code)).delete()[0])
    if spent:
        notices.send(user, notices.CODE_USED)
    return spent


def prune() -> None:
    CodeGuess.objects.filter(at__lt=timezone.now() - GUESS_LIMITS[-1][1]).delete()
