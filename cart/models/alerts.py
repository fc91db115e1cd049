from uuid import uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from catalog.models import Variant


class StockAlert(models.Model):
    """A request for one e-mail when a variant is back. It is deleted once that is sent."""

    variant = models.ForeignKey(Variant, models.CASCADE, related_name="alerts")
    email = models.EmailField(db_index=True)
    confirmed = models.BooleanField(default=False)
    key = models.UUIDField(default=uuid4, unique=True, help_text="Names it in its link.")
    language = models.CharField(max_length=2, choices=settings.LANGUAGES)
    country = models.CharField(max_length=2)
    asked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["variant", "email"], name="one_alert_for_a_variant")
        ]

    def __str__(self) -> str:
        return f"Alert for {self.variant}"

    def get_absolute_url(self) -> str:
        return reverse("stock_alert", args=[self.key])
