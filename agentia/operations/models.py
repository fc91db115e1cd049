from django.db import models


class Round(models.Model):
    """A minute whose upkeep a node has taken. The key lets only one node take it."""

    minute = models.DateTimeField(primary_key=True)

    class Meta:
        ordering = ["-minute"]
        verbose_name = "upkeep round"

    def __str__(self) -> str:
        return f"{self.minute:%Y-%m-%d %H:%M}"
