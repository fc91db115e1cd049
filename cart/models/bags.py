import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone

from catalog.models import Product


class Bag(models.Model):
    """A guest's or a member's bag: one row, so that it is read and locked in one step."""

    visitor = models.CharField(max_length=32, null=True, unique=True, blank=True)
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True)
    #: Each has variant, product and quantity, and the names to show should the variant vanish.
    lines = models.JSONField(default=list)
    removed = models.JSONField(null=True, blank=True, help_text="The line that Undo puts back.")
    coupon_code = models.CharField(max_length=40, blank=True)
    gift_cards = models.JSONField(default=list, editable=False, help_text="Their codes’ digests.")
    channel = models.CharField(
        max_length=20, blank=True, help_text="The remote way in that filled it."
    )
    agent = models.CharField(max_length=80, blank=True)
    source = models.CharField(
        max_length=32,
        blank=True,
        db_index=True,
        help_text="The visitor whose bag an agent handed over into this one.",
    )
    state = models.UUIDField(default=uuid.uuid4, help_text="New at every change.")
    changed_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Bag of {self.count}"

    @property
    def count(self) -> int:
        return sum(line["quantity"] for line in self.lines)


class WishlistItem(models.Model):
    """A piece that a guest or a member has saved."""

    visitor = models.CharField(max_length=32, null=True, blank=True)  # noqa: DJ001
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="wishlist"
    )
    product = models.ForeignKey(Product, models.CASCADE, related_name="+")
    added_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(fields=["user", "product"], name="wished_once"),
            models.UniqueConstraint(fields=["visitor", "product"], name="wished_once_by_a_guest"),
        ]

    def __str__(self) -> str:
        return str(self.product)
