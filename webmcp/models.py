import uuid
from typing import Any, NoReturn

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone


class AppendOnlyQuerySet(models.QuerySet):
    def update(self, **kwargs: Any) -> NoReturn:
        raise TypeError("These rows are append-only.")

    def delete(self) -> NoReturn:
        raise TypeError("These rows are append-only.")

    def expire(self) -> int:
        """Delete for retention's sake, which is the only reason to."""
        return super().delete()[0]


class AppendOnly(models.Model):
    """A record of something that happened. It is written once."""

    objects = AppendOnlyQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("These rows are append-only.")
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("These rows are append-only.")


class ToolCall(AppendOnly):
    """One row of the audit log."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    tool = models.CharField(max_length=64)
    caller = models.CharField(max_length=20)
    visitor = models.CharField(max_length=32, db_index=True)
    account = models.CharField(max_length=40, blank=True, help_text="The signed-in user's id.")
    agent = models.CharField(max_length=80, blank=True, help_text="A remote agent's name.")
    grant = models.CharField(max_length=64, blank=True, help_text="The token that it called with.")
    arguments = models.TextField(help_text="Redacted JSON.")
    outcome = models.CharField(max_length=40, help_text="OK, or an error code.")
    milliseconds = models.FloatField()
    flag = models.CharField(max_length=40, blank=True, help_text="Why it deserves a look.")

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["grant", "-id"], name="calls_by_grant")]

    def __str__(self) -> str:
        return f"{self.tool}: {self.outcome}"


class Consent(models.Model):
    """A call that waits for, or has had, the person's answer."""

    class Status(models.TextChoices):
        PENDING = "pending"
        ANSWERED = "answered"
        WITHDRAWN = "withdrawn"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.CharField(max_length=80, db_index=True)
    tool = models.CharField(max_length=64)
    caller = models.CharField(max_length=20)
    page = models.TextField(blank=True)
    arguments = models.JSONField()
    call = models.CharField(max_length=64, help_text="Digest of the tool and its arguments.")
    shown = models.CharField(max_length=64, help_text="Digest of the summary and the state.")
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    reply = models.JSONField(null=True, blank=True)
    replay_state = models.CharField(
        max_length=64,
        blank=True,
        help_text="While the state has this digest, a retry gets `reply`.",
    )
    asked_at = models.DateTimeField(default=timezone.now, db_index=True)
    answered_at = models.DateTimeField(null=True, blank=True)
    # The rest is for a remote call, which the person answers by a link.
    expires_at = models.DateTimeField(null=True, blank=True)
    account = models.CharField(max_length=40, blank=True, db_index=True)
    grant = models.CharField(max_length=64, blank=True)
    handover = models.JSONField(
        default=dict, encoder=DjangoJSONEncoder, help_text="Who asked, and what the page shows."
    )
    answered_by = models.CharField(max_length=32, blank=True, help_text="That browser's visitor.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["owner", "call", "shown"],
                condition=models.Q(status="pending"),
                name="one_dialog_per_call",
            )
        ]

    def __str__(self) -> str:
        return f"{self.tool} ({self.status})"
