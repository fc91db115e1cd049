import uuid
from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.utils import timezone

from orders.models import Order
from orders.services import abandoned


class Session(models.Model):
    """A platform's cart or checkout. Its lines are in a bag, which a cart's checkout shares."""

    class Kind(models.TextChoices):
        CART = "cart"
        CHECKOUT = "checkout"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    kind = models.CharField(max_length=8, choices=Kind)
    visitor = models.CharField(max_length=32, db_index=True, help_text="Names its bag.")
    platform = models.CharField(max_length=500, blank=True, help_text="The address of its profile.")
    signed = models.BooleanField(default=False, help_text="Only signed requests can use it.")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+"
    )
    origin = models.CharField(max_length=300, help_text="The shop's address, as it was called.")
    webhook_url = models.CharField(max_length=500, blank=True)
    asked = models.JSONField(default=dict, help_text="The buyer, codes and delivery, as sent.")
    notices = models.JSONField(default=list, help_text="Messages on what could not be done.")
    continue_to = models.TextField(blank=True, help_text="The page that a permalink asked for.")
    mailbox = models.CharField(max_length=64, blank=True, db_index=True)
    canceled = models.BooleanField(default=False)
    order = models.OneToOneField(Order, models.CASCADE, null=True, blank=True, related_name="+")
    knows_buyer = models.BooleanField(
        default=False, help_text="The order has the details that the platform gave."
    )
    changed_at = models.DateTimeField(
        null=True, db_index=True, help_text="When its order changed, until a webhook is queued."
    )
    last_sent = models.CharField(max_length=64, blank=True, help_text="A digest of that webhook.")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        ordering = ["-created_at"]
        verbose_name = "UCP session"
        default_permissions = ("view",)
        constraints = [
            models.UniqueConstraint(
                fields=["visitor", "kind"],
                condition=models.Q(canceled=False),
                name="one_checkout_of_a_cart",
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.pk.hex[:8]}"

    @property
    def buyer(self) -> Any:
        """Its linked account, or Django's anonymous user."""
        return self.user or AnonymousUser()

    @property
    def is_paying(self) -> bool:
        """Whether its buyer is at the card gateway, from where she may still turn back."""
        return bool(self.order and self.order.awaits_stripe and not self.order.payment_underway)

    @property
    def has_order(self) -> bool:
        """Whether it has an order, other than one whose card payment she walked away from."""
        return bool(self.order and not abandoned.is_abandoned(self.order))

    @property
    def is_completed(self) -> bool:
        return self.has_order and not self.is_paying

    @property
    def is_open(self) -> bool:
        in_time = self.expires_at is not None and timezone.now() < self.expires_at
        return in_time and not (self.canceled or self.has_order)
