"""Putting drafts on sale."""

from django.db.models import Exists, OuterRef, QuerySet

from catalog import bulk
from catalog.models import Product, Variant


def priced(products: QuerySet[Product]) -> QuerySet[Product]:
    """Return those that can be published: they have variants, and none is priced at zero."""
    own = Variant.objects.filter(product=OuterRef("pk"))
    return products.filter(Exists(own), ~Exists(own.filter(price=0)))


def publish(products: QuerySet[Product]) -> int:
    """Publish those that are `priced`, and return how many they are."""
    return bulk.update("Changing products", priced(products), published=True)
