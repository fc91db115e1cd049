from django.db import models
from django.utils import timezone

from orders import carriers
from orders.models.lines import OrderLine
from orders.models.orders import Order
from orders.models.returns import ReturnRequest
from orders.models.titles import WithOwnTitle

TRACKING_FIELDS = ("carrier", "tracking_number", "tracking_url")


class Shipment(models.Model):
    """One parcel: all or part of an order and of what was added to it, or a replacement."""

    order = models.ForeignKey(Order, models.CASCADE, related_name="shipments")
    replaces = models.OneToOneField(
        ReturnRequest, models.CASCADE, null=True, blank=True, related_name="replacement"
    )
    carrier = models.CharField(max_length=60, blank=True)
    tracking_number = models.CharField(max_length=80, blank=True)
    tracking_url = models.URLField("tracking link", max_length=500, blank=True)
    shipped_at = models.DateTimeField(default=timezone.now)
    delivered_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.tracking or f"Parcel {self.pk}"

    @property
    def tracking(self) -> str:
        return " ".join(filter(None, [self.carrier, self.tracking_number]))

    @property
    def tracking_link(self) -> str:
        """The link that staff typed, or else a known carrier's page for the number."""
        return self.tracking_url or carriers.tracking_link(self.carrier, self.tracking_number)


class ShipmentLine(WithOwnTitle):
    shipment = models.ForeignKey(Shipment, models.CASCADE, related_name="lines")
    line = models.ForeignKey(OrderLine, models.CASCADE, related_name="shipment_lines")
    title = models.CharField("piece", max_length=1100, help_text="As it was sent.")
    sku = models.CharField(max_length=255, blank=True)
    quantity = models.PositiveIntegerField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.quantity} × {self.title}"
