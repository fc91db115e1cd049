from django.db import models

from catalog.models.collections import Collection
from catalog.models.content import Policy
from catalog.models.products import Brand, Product


class FormerSlug(models.Model):
    """A slug that a page once had, and by which links and files still know it."""

    slug = models.SlugField(max_length=255, allow_unicode=True)
    product = models.ForeignKey(Product, models.CASCADE, null=True, related_name="former_slugs")
    policy = models.ForeignKey(Policy, models.CASCADE, null=True, related_name="former_slugs")
    brand = models.ForeignKey(Brand, models.CASCADE, null=True, related_name="former_slugs")
    collection = models.ForeignKey(
        Collection, models.CASCADE, null=True, related_name="former_slugs"
    )

    def __str__(self) -> str:
        return self.slug
