from django.db import models

MAX_PHRASE_LENGTH = 80


class MissedSearch(models.Model):
    """Words that found nothing, or only something near. Nothing says who searched."""

    phrase = models.CharField(max_length=MAX_PHRASE_LENGTH, unique=True)
    left_out = models.CharField(
        max_length=200, blank=True, help_text="What was dropped to find anything. Else empty."
    )
    by_shoppers = models.PositiveIntegerField("shoppers", default=0)
    by_agents = models.PositiveIntegerField("agents", default=0)
    last_day = models.DateField("last searched", db_index=True)

    class Meta:
        verbose_name_plural = "missed searches"

    def __str__(self) -> str:
        return self.phrase
