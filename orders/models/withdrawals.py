from datetime import date, timedelta

from django.db import models
from django.utils import timezone

from orders.models.lines import OrderLine
from orders.models.orders import Order
from orders.models.titles import WithOwnTitle
from shop.fields import MoneyField

#: To withdraw, to send the goods back, and to refund: the law gives as many days for each.
PERIOD = timedelta(days=14)


class Withdrawal(models.Model):
    """A shopper's statement that she withdraws from an order, or from some of it."""

    order = models.ForeignKey(Order, models.PROTECT, related_name="withdrawals")
    key = models.CharField(max_length=64, blank=True, help_text="Names the form that was sent.")
    name = models.CharField(max_length=120)
    made_at = models.DateTimeField("received", default=timezone.now)
    whole = models.BooleanField(default=False, help_text="It leaves nothing of the order.")
    late = models.BooleanField(default=False, help_text="It came just after the last day.")
    amount = MoneyField("refund", help_text="As acknowledged. Nothing, if the order was unpaid.")
    shipping = MoneyField("of which shipping", default=0)
    deferred = models.BooleanField(
        default=False,
        help_text="Nothing was shipped, but the refund waits for the payment or for its dispute.",
    )

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Withdrawal {self.pk}"

    @property
    def due(self) -> date:
        """The last day to send the goods back, and to refund."""
        return timezone.localdate(self.made_at) + PERIOD

    @property
    def awaits_goods(self) -> bool:
        return any(asked.status == asked.Status.REQUESTED for asked in self.returns.all())

    @property
    def awaits_refund(self) -> bool:
        return self.deferred or any(asked.status in asked.OPEN for asked in self.returns.all())


class WithdrawnLine(WithOwnTitle):
    withdrawal = models.ForeignKey(Withdrawal, models.CASCADE, related_name="lines")
    # Empty once the line has been taken off an unpaid order.
    line = models.ForeignKey(OrderLine, models.SET_NULL, null=True, related_name="withdrawn")
    title = models.CharField("piece", max_length=1100)
    quantity = models.PositiveIntegerField()
    shipped = models.PositiveIntegerField(default=0, help_text="Of those, the units to send back.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.quantity} × {self.title}"
