from django.db import models
from django.utils import timezone


class UsedKey(models.Model):
    """An idempotency key, and the answer that a repeat of its request gets."""

    digest = models.CharField(max_length=64, primary_key=True, help_text="Of its owner and itself.")
    request = models.CharField(max_length=64, help_text="A digest of what was asked.")
    answer = models.TextField(help_text="JSON, encrypted with the key.")
    used_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.digest
