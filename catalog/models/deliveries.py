from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone

from catalog.models.products import StockMove, Variant


class StockBooking(models.Model):
    """A delivery, a count or a loss that was entered at once. Its moves are in the ledger."""

    key = models.UUIDField(unique=True, default=uuid4, help_text="Names the screen it came from.")
    digest = models.CharField(max_length=64, help_text="Of what was entered.")
    reason = models.CharField(max_length=10, choices=StockMove.Reason)
    note = models.CharField(max_length=200, blank=True)
    changes = models.JSONField(help_text="By variant id. A count that agreed is 0.")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.get_reason_display(), self.note]))

    @property
    def units(self) -> int:
        return sum(self.changes.values())


class Supplier(models.Model):
    name = models.CharField(max_length=120, unique=True)
    brand = models.CharField(
        max_length=255, blank=True, help_text="Of its new pieces, where a sheet names none."
    )
    columns = models.JSONField(
        default=dict, editable=False, help_text="What each heading of its sheets means."
    )

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class SupplierItem(models.Model):
    """What a supplier calls a variant, so that it is found whatever the shop renames."""

    supplier = models.ForeignKey(Supplier, models.CASCADE, related_name="items")
    article = models.CharField(max_length=255)
    color = models.CharField("colour", max_length=255, blank=True)
    size = models.CharField("size or code", max_length=255, blank=True)
    variant = models.ForeignKey(Variant, models.CASCADE, related_name="supplier_items")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["supplier", "article", "color", "size"], name="supplier_items_differ"
            )
        ]

    def __str__(self) -> str:
        return " / ".join(filter(None, [self.article, self.color, self.size]))


class SupplierSheet(models.Model):
    """A supplier's own file, with how it is read and what came of it."""

    name = models.CharField("file", max_length=255)
    supplier = models.ForeignKey(Supplier, models.CASCADE, related_name="sheets")
    # Not in the media storage, which is public: a sheet holds costs.
    content = models.BinaryField(help_text="Compressed, and kept only until it is imported.")
    encoding = models.CharField(max_length=20, blank=True)
    columns = models.JSONField(default=dict, help_text="The meanings that staff have chosen.")
    brand = models.CharField(max_length=255, blank=True)
    adds_stock = models.BooleanField(default=True)
    drafts = models.JSONField(default=list, help_text="The ids of the products that it made.")
    booking = models.ForeignKey(StockBooking, models.PROTECT, null=True, blank=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    uploaded_at = models.DateTimeField(default=timezone.now)
    imported_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name
