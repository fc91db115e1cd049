from django.conf import settings
from django.db import models
from django.utils import timezone

from webmcp.models import AppendOnly


class Terms(AppendOnly):
    """The seller, her policies and the withdrawal terms, as they stood when an order was placed."""

    digest = models.CharField(max_length=64, unique=True)
    language = models.CharField(max_length=2, choices=settings.LANGUAGES)
    sections = models.JSONField(help_text="Each is a title and its text.")
    withdrawal = models.TextField(blank=True, help_text="Empty where the law gives no such right.")
    first_used = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = "version of the terms"
        verbose_name_plural = "versions of the terms"

    def __str__(self) -> str:
        return f"Terms {self.digest[:8]}"
