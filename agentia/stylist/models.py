from django.conf import settings
from django.db import models
from django.utils import timezone


class Conversation(models.Model):
    """One browser's talk with the stylist."""

    visitor = models.CharField(max_length=32, unique=True)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+"
    )
    entries = models.JSONField(default=list, help_text="What the shopper sees.")
    history = models.JSONField(default=list, help_text="What the model is sent.")
    notes = models.JSONField(default=list, help_text="What the model is told next time.")
    heard_at = models.DateTimeField(
        default=timezone.now, help_text="Dialogs answered before this are accounted for."
    )
    busy_until = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Conversation {self.pk}"


class Usage(models.Model):
    """How much of an allowance is spent. In the database, so that it holds across processes."""

    who = models.CharField(max_length=48)
    since = models.DateTimeField(db_index=True)
    count = models.PositiveIntegerField("requests", default=0)
    input_tokens = models.PositiveBigIntegerField(default=0)
    output_tokens = models.PositiveBigIntegerField(default=0)

    class Meta:
        verbose_name_plural = "usage"
        constraints = [models.UniqueConstraint(fields=["who", "since"], name="one_usage_a_period")]

    def __str__(self) -> str:
        return f"{self.who} since {self.since:%Y-%m-%d %H:%M}"
