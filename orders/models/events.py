from django.conf import settings
from django.db import models
from django.utils import timezone

from orders.models.orders import Order

#: How the timeline names each way in. Any other is shown as it is stored.
CHANNEL_NAMES = {
    "page": "on the site",
    "admin": "in the admin",
    "browser": "through a browser’s agent",
    "form": "through a browser’s agent",
    "stylist": "through the stylist",
    "inspector": "through the inspector",
    "mcp": "through MCP",
    "ucp": "through UCP",
    "api": "through the API",
    "counter": "at the counter",
    "phone": "by telephone",
}


class OrderEvent(models.Model):
    """One entry of an order's timeline. Staff read it, so it is in English."""

    class Kind(models.TextChoices):
        PLACED = "placed"
        PAID = "paid"
        CHANGED = "changed"
        READY = "ready"
        SHIPPED = "shipped"
        TRACKING = "tracking"
        ARRIVED = "arrived"  # one parcel
        DELIVERED = "delivered"  # all of the order
        CANCELLED = "cancelled"
        REFUNDED = "refunded"
        PAYOUT = "payout"  # a refund's money has moved, or failed to
        RETURN = "return"
        WITHDRAWAL = "withdrawal"
        DISPUTE = "dispute"
        MAIL = "mail"
        NOTE = "note"

    class Role(models.TextChoices):
        SHOPPER = "shopper", "The shopper"
        STAFF = "staff", "A former colleague"
        STRIPE = "stripe", "Stripe"
        SHOP = "shop", "The shop"

    order = models.ForeignKey(Order, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=10, choices=Kind)
    at = models.DateTimeField(default=timezone.now)
    text = models.TextField()
    note = models.TextField(blank=True, help_text="What a person typed. An erasure empties it.")
    subject_id = models.BigIntegerField(
        null=True, editable=False, help_text="The parcel, refund or other row that it is about."
    )
    role = models.CharField(max_length=7, choices=Role, blank=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    channel = models.CharField(max_length=20, blank=True)
    agent = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ["id"]
        verbose_name, verbose_name_plural = "timeline entry", "timeline entries"

    def __str__(self) -> str:
        return self.text

    @property
    def who(self) -> str:
        return (self.by.name or self.by.email) if self.by else self.get_role_display()

    @property
    def way_in(self) -> str:
        way = CHANNEL_NAMES.get(self.channel, self.channel)
        return f"{way} ({self.agent})" if self.agent else way
