import uuid
from contextlib import AbstractContextManager
from hashlib import sha256
from typing import Any, ClassVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext as _

from shop import languages, mail


class UserManager(BaseUserManager["User"]):
    @classmethod
    def normalize_email(cls, email: str | None) -> str:
        return mail.readable_address((email or "").strip().lower())

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=User.normalize_username(username or ""))

    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(email=User.normalize_username(email), **fields)
        user.set_password(password)
        user.save(using=self._db)
        return user

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> "User":
        return self.create_user(
            email, password, **fields | {"is_staff": True, "is_superuser": True}
        )


class User(AbstractBaseUser, PermissionsMixin):
    email = models.EmailField("e-mail", unique=True)
    email_confirmed = models.BooleanField(
        "e-mail confirmed", default=False, help_text="Its holder has opened a link sent to it."
    )
    name = models.CharField(max_length=120, blank=True)
    sizes = models.JSONField(
        default=dict, blank=True, help_text="Saved sizes, and bust, chest, waist, hips and unit."
    )
    language = models.CharField(
        max_length=2,
        choices=settings.LANGUAGES,
        blank=True,
        default="",
        help_text="Of mail about the account. Without one, the shop's main language.",
    )
    is_staff = models.BooleanField("staff", default=False, help_text="May open the admin.")
    is_active = models.BooleanField("active", default=True, help_text="May sign in.")
    joined_at = models.DateTimeField("joined", default=timezone.now, editable=False)
    # Kept on the row by `security.factors`, so that no page needs a query to know them.
    has_second_factor = models.BooleanField(
        default=False, editable=False, help_text="Has a passkey or an authenticator app."
    )
    passkey_required = models.BooleanField(
        default=False, editable=False, help_text="A click is not enough for what is consequential."
    )
    passkey_lapses_at = models.DateTimeField(
        "requirement lapses",
        null=True,
        editable=False,
        db_index=True,
        help_text="Set while the passkey is reported lost.",
    )

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        verbose_name = "account"
        constraints = [
            models.CheckConstraint(
                condition=models.Q(email=Lower("email")), name="email_in_lower_case"
            )
        ]

    def __str__(self) -> str:
        return self.email

    @classmethod
    def normalize_username(cls, username: Any) -> Any:
        return UserManager.normalize_email(super().normalize_username(username))

    def in_own_language(self) -> AbstractContextManager[None]:
        """Return a context in which to write mail to this person."""
        return languages.for_staff() if self.is_staff else languages.using(self.language)

    def get_full_name(self) -> str:
        return self.name

    def get_short_name(self) -> str:
        return self.name.partition(" ")[0]


class SignIn(models.Model):
    """One browser's sign-in. Its token works only while this row exists."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="sign_ins")
    started_at = models.DateTimeField("started", default=timezone.now)
    expires_at = models.DateTimeField("expires", db_index=True)

    class Meta:
        verbose_name = "sign-in"

    def __str__(self) -> str:
        return f"Sign-in of {self.started_at:%Y-%m-%d}"


class Passkey(models.Model):
    MAX_ID = 1364  # WebAuthn's 1,023 bytes, in base64

    user = models.ForeignKey(User, models.CASCADE, related_name="passkeys")
    name = models.CharField(max_length=60, blank=True)
    credential_id = models.CharField(max_length=MAX_ID, unique=True)
    public_key = models.TextField()
    sign_count = models.PositiveBigIntegerField(default=0)
    transports = models.JSONField(default=list)
    added_at = models.DateTimeField("added", default=timezone.now)
    last_used_at = models.DateTimeField("last used", null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name or _("Passkey")


class SpentChallenge(models.Model):
    """A passkey's challenge that has been answered, kept until it would have expired."""

    nonce = models.CharField(max_length=32, primary_key=True)
    spent_at = models.DateTimeField("spent", default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Challenge of {self.spent_at:%Y-%m-%d %H:%M}"


class AuthenticatorApp(models.Model):
    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    sealed_secret = models.TextField(help_text="Encrypted with the shop's secret key.")
    last_step = models.PositiveBigIntegerField(help_text="No code this old or older is taken.")
    added_at = models.DateTimeField("added", default=timezone.now)

    def __str__(self) -> str:
        return f"App added on {self.added_at:%Y-%m-%d}"


class RecoveryCode(models.Model):
    """A code that has not been used yet."""

    user = models.ForeignKey(User, models.CASCADE, related_name="recovery_codes")
    digest = models.CharField(max_length=64)
    made_at = models.DateTimeField("made", default=timezone.now)

    def __str__(self) -> str:
        return f"Code made on {self.made_at:%Y-%m-%d}"


class CodeGuess(models.Model):
    """A wrong code, given after the right password."""

    user = models.ForeignKey(User, models.CASCADE, related_name="code_guesses")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = "wrong code"

    def __str__(self) -> str:
        return f"Wrong code of {self.at:%Y-%m-%d %H:%M}"


class ErasedAddress(models.Model):
    """Keeps an old customer file from bringing back someone who deleted their account."""

    digest = models.CharField(max_length=64, primary_key=True, help_text="Of the e-mail address.")
    erased_at = models.DateTimeField("erased", default=timezone.now)

    class Meta:
        verbose_name_plural = "erased addresses"

    def __str__(self) -> str:
        return f"Erased on {self.erased_at:%Y-%m-%d}"

    @staticmethod
    def digest_of(email: str) -> str:
        return sha256(email.encode()).hexdigest()
