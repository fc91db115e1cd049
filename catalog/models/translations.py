from hashlib import sha256

from django.conf import settings
from django.db import models

from catalog.models.content import Policy
from catalog.models.products import Product


def phrase_key(text: str) -> str:
    """Return what texts share that differ only in letter case and spacing."""
    return " ".join(text.casefold().split())


def phrase_digest(text: str) -> str:
    return sha256(phrase_key(text).encode()).hexdigest()


class Translation(models.Model):
    language = models.CharField(max_length=2, choices=settings.LANGUAGES)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.get_language_display()


class ProductTranslation(Translation):
    """A product's name and description in another language. An empty field falls back."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="translations")
    name = models.CharField(max_length=255, blank=True)
    description = models.TextField(blank=True)

    class Meta:
        verbose_name = "translation"
        ordering = ["language"]
        unique_together = [("product", "language")]


class PolicyTranslation(Translation):
    """A policy in another language. An empty field falls back."""

    policy = models.ForeignKey(Policy, models.CASCADE, related_name="translations")
    title = models.CharField(max_length=120, blank=True)
    body = models.TextField(blank=True)

    class Meta:
        verbose_name = "translation"
        ordering = ["language"]
        unique_together = [("policy", "language")]


class Phrase(Translation):
    """A short text of the shop's in another language, wherever that text stands.

    It goes by the wording, so a text that staff change is not shown in its old translation.
    """

    source = models.TextField()
    digest = models.CharField(max_length=64, editable=False)  # of the source, which may be long
    text = models.TextField()

    class Meta:
        verbose_name = "translation"
        unique_together = [("digest", "language")]

    def __str__(self) -> str:
        return self.text
