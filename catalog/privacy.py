"""The reviews that a person wrote."""

from typing import Any

from django.db.models import F

from catalog.models import Review


def export(user: Any) -> dict[str, Any]:
    fields = ("signature", "rating", "title", "body", "published", "written_at")
    reviews = Review.objects.filter(author=user).values(*fields, piece=F("product__slug"))
    return {"reviews": list(reviews)}


def erase(user: Any) -> None:
    Review.objects.filter(author=user).delete()
