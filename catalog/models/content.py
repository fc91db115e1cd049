from django.db import models
from django.urls import reverse


class Policy(models.Model):
    slug = models.SlugField(max_length=255, unique=True)
    title = models.CharField(max_length=120)
    body = models.TextField(
        help_text="Plain text, with a blank line between paragraphs. A line that starts with # is "
        "a heading, and one that starts with - or 1. is an item of a list."
    )
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]
        verbose_name_plural = "policies"

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("policy", args=[self.slug])


class Synonym(models.Model):
    words = models.CharField(
        max_length=300, help_text="Words that search treats alike, with commas between them."
    )
    meaning = models.CharField(
        "search instead for",
        max_length=200,
        blank=True,
        help_text="Empty to treat the words alike. Or a phrase that each of them stands for, such "
        "as “waxed jacket” or “silk dress or jumpsuit”. That works in one direction only.",
    )

    def __str__(self) -> str:
        return f"{self.words} → {self.meaning}" if self.meaning else self.words
