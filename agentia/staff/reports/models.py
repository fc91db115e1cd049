"""The journal that reports add up. It is derived from the orders, and can be made again."""

from django.db import models

from catalog.models import Product
from orders.models import Order

MAY_VIEW = "reports.view_report"
MEASURES = ("net", "tax", "refunds", "units", "tracked_units", "returned", "cost", "uncosted")


class Measured(models.Model):
    """Amounts are in the shop's currency, at the order's rate. What goes back is negative."""

    order = models.ForeignKey(Order, models.CASCADE, related_name="+")
    #: Unix time. As a number, either database can group it by the days of any time zone.
    second = models.BigIntegerField()
    net = models.BigIntegerField(default=0)
    tax = models.BigIntegerField(default=0)
    refunds = models.BigIntegerField(default=0, help_text="With their tax, and positive.")
    units = models.IntegerField(default=0)
    tracked_units = models.IntegerField(default=0, help_text="Those whose stock is counted.")
    returned = models.IntegerField(default=0, help_text="Units refunded or exchanged once sent.")
    cost = models.BigIntegerField(default=0)
    uncosted = models.BigIntegerField(default=0, help_text="The net of goods of unknown cost.")

    class Meta:
        abstract = True
        default_permissions = ()


class Entry(Measured):
    """One payment, refund or exchange."""

    payment_id = models.BigIntegerField(db_index=True)
    country = models.CharField(max_length=2)
    channel = models.CharField(max_length=20)
    agent = models.TextField()
    orders = models.SmallIntegerField(
        default=0, help_text="1 for a payment, unless it adds to an order."
    )
    delivery_net = models.BigIntegerField(default=0)
    delivery_tax = models.BigIntegerField(default=0)
    delivery_refunds = models.BigIntegerField(default=0)
    gift_cards = models.BigIntegerField(default=0, help_text="Sold, and so in no other amount.")

    class Meta(Measured.Meta):
        verbose_name = "report"
        indexes = [models.Index(fields=["second"], name="entries_by_time")]
        permissions = [("view_report", "Can view reports")]

    def __str__(self) -> str:
        return f"Entry {self.pk}"


class EntryLine(Measured):
    """One piece's share of an entry."""

    product = models.ForeignKey(
        Product, models.SET_NULL, null=True, related_name="+", db_index=False, db_constraint=False
    )
    variant_id = models.BigIntegerField(null=True)
    size = models.CharField(max_length=255)
    name = models.CharField(max_length=255, help_text="For when the product is deleted.")
    brand = models.CharField(max_length=255, help_text="For when the product is deleted.")

    class Meta(Measured.Meta):
        # Sums by product or by size are read from these alone, with no sorting. Given an
        # index on time, SQLite would prefer it and take three times as long for a year.
        indexes = [
            models.Index(fields=[key, "second", "order", *MEASURES], name=f"sums_by_{key}")
            for key in ("product", "size")
        ]

    def __str__(self) -> str:
        return self.name


class PendingOrder(models.Model):
    """Says that an order has changed since its entries were written. It may have several."""

    order_id = models.BigIntegerField(db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Pending order {self.order_id}"
