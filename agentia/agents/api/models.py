from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone


class Token(models.Model):
    """Lets a program or an agent call staff tools for an account, within its scopes."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens", verbose_name="account"
    )
    name = models.CharField(max_length=60)
    scopes = models.JSONField()
    digest = models.CharField(max_length=64, unique=True, editable=False)
    last_characters = models.CharField(max_length=4, editable=False)
    reference = models.UUIDField(
        default=uuid4, unique=True, editable=False, help_text="Of the form that made it."
    )
    by_password_of = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        editable=False,
        related_name="+",
        help_text="Who made it in the admin, if she had no second factor.",
    )
    created_at = models.DateTimeField("made", default=timezone.now)
    expires_at = models.DateTimeField("expires", null=True, blank=True)
    last_used_at = models.DateTimeField("last used", null=True, blank=True)
    revoked_at = models.DateTimeField("revoked", null=True, blank=True)

    class Meta:
        ordering = ["-id"]
        default_permissions = ("add", "view")

    def __str__(self) -> str:
        return f"{self.name} (…{self.last_characters})"

    @property
    def grant(self) -> str:
        """Names it in the log of calls, in limits, and in the approvals that it asks for."""
        return f"token-{self.pk}"

    @property
    def is_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()
