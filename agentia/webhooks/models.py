import secrets
from base64 import b64encode
from datetime import timedelta
from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone
from django.utils.crypto import salted_hmac

#: How long messages are also signed with a secret that was replaced.
OVERLAP = timedelta(hours=24)


def new_seed() -> str:
    return secrets.token_hex(16)


class Topic(models.TextChoices):
    ORDERS = "order", "Orders"
    SHIPMENTS = "shipment", "Shipments"
    REFUNDS = "refund", "Refunds"
    RETURNS = "return", "Returns"
    STOCK = "stock", "Stock"


class Endpoint(models.Model):
    """An address of the owner's at which another system hears of changes."""

    name = models.CharField(max_length=80, help_text="Such as “Warehouse”.")
    url = models.CharField("address", max_length=500)
    topics = models.JSONField("send", default=list)
    client_details = models.BooleanField(
        "include clients’ details",
        default=False,
        help_text="Name, address, phone, e-mail and gift message, as a warehouse needs them.",
    )
    active = models.BooleanField(
        "on", default=True, help_text="While it is off, it hears of nothing that happens."
    )
    # The secrets are made from these and the shop's own key, so the database holds neither.
    seed = models.CharField(max_length=32, default=new_seed, editable=False)
    former_seed = models.CharField(max_length=32, blank=True, editable=False)
    rotated_at = models.DateTimeField(null=True, editable=False)
    failing_since = models.DateTimeField(null=True, editable=False)
    reported = models.BooleanField(
        default=False, editable=False, help_text="The owner was told of this outage."
    )

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def secrets(self) -> list[str]:
        """The signing secret, and the one before it while that is still in use."""
        overlaps = self.rotated_at and timezone.now() - self.rotated_at < OVERLAP
        seeds = [self.seed, self.former_seed] if overlaps else [self.seed]
        keys = (salted_hmac("webhook", seed, algorithm="sha256").digest() for seed in seeds)
        return [f"whsec_{b64encode(key).decode()}" for key in keys]


class Delivery(models.Model):
    """One message on its way to one address."""

    class Status(models.TextChoices):
        PENDING = "pending", "Waiting"
        SENT = "sent", "Delivered"
        FAILED = "failed", "Failed"

    # Without a constraint, so that deleting an endpoint cannot fail an order being placed.
    endpoint = models.ForeignKey(
        Endpoint, models.CASCADE, null=True, db_constraint=False, related_name="deliveries"
    )
    url = models.TextField("address", blank=True, help_text="Where there is no endpoint.")
    signer = models.CharField(max_length=200, blank=True, help_text="A dotted path, likewise.")
    lane = models.CharField(max_length=300, help_text="A lane sends one message at a time.")
    event_id = models.CharField("message id", max_length=64, db_index=True)
    event = models.CharField(max_length=40)
    subject = models.CharField("about", max_length=80, blank=True)
    body = models.TextField()
    mailbox = models.CharField(
        max_length=64, blank=True, db_index=True, help_text="Whose details the body holds."
    )
    status = models.CharField(max_length=7, choices=Status, default=Status.PENDING)
    attempts = models.PositiveSmallIntegerField(default=0)
    answer = models.CharField("last answer", max_length=300, blank=True)
    created_at = models.DateTimeField("written", default=timezone.now, db_index=True)
    tried_at = models.DateTimeField("last try", null=True)
    due_at = models.DateTimeField("next try", null=True, default=timezone.now)

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "deliveries"
        default_permissions = ("view", "change")
        indexes = [
            models.Index(
                fields=["due_at"], condition=models.Q(status="pending"), name="deliveries_due"
            )
        ]

    def __str__(self) -> str:
        return f"{self.event} {self.subject}".strip()

    @property
    def recipient(self) -> str:
        return str(self.endpoint or urlsplit(self.url).hostname or "")
