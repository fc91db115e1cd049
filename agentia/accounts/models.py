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
