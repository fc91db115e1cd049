from django.conf import settings
from django.db import models
from django.utils import timezone

from catalog.models.products import Product


class Review(models.Model):
    product = models.ForeignKey(Product, models.CASCADE, related_name="reviews")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    signature = models.CharField(max_length=60, blank=True)
    rating = models.PositiveSmallIntegerField()
    title = models.CharField(max_length=80, blank=True)
    body = models.TextField(max_length=1000)
    published = models.BooleanField(default=True)
    is_sample = models.BooleanField(default=False, editable=False)
    written_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-written_at", "-id"]
        constraints = [
            models.CheckConstraint(condition=models.Q(rating__range=(1, 5)), name="one_to_five"),
            models.UniqueConstraint(fields=["product", "author"], name="one_review_each"),
        ]

    def __str__(self) -> str:
        return f"{self.rating}/5 {self.title}"
