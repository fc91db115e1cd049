from uuid import uuid4

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from orders.models.lines import OrderLine
from orders.models.orders import Method, Order
from orders.models.withdrawals import Withdrawal
from shop.fields import MoneyField

MANUAL = (Method.BANK_TRANSFER, Method.ON_COLLECTION)


class PaymentMethod(models.Model):
    """A way to pay that needs no account with anyone. Staff mark its orders paid."""

    code = models.CharField(
        "method", max_length=20, unique=True, choices=[(m.value, m.label) for m in MANUAL]
    )
    instructions = models.TextField(
        max_length=1000,
        help_text="Your bank details, or where and when to collect. Shown once an order is placed.",
    )
    hold_days = models.PositiveSmallIntegerField(
        "days to pay",
        default=7,
        validators=[MinValueValidator(1), MaxValueValidator(90)],
        help_text="An unpaid order holds its stock this long.",
    )
    active = models.BooleanField("offered", default=True)

    class Meta:
        ordering = ["code"]

    def __str__(self) -> str:
        return str(Method(self.code).label)


class Payment(models.Model):
    order = models.ForeignKey(Order, models.PROTECT, related_name="payments")
    method = models.CharField(max_length=20, choices=Method)
    amount = MoneyField()
    reference = models.CharField(max_length=255, unique=True)
    accepted = models.BooleanField(default=True, help_text="If not, all of it is refunded.")
    received_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["order"], condition=models.Q(accepted=True), name="an_order_is_paid_once"
            )
        ]

    def __str__(self) -> str:
        return self.reference

    def unrefunded(self) -> int:
        """Return the part that no refund has claimed."""
        claimed = models.Sum(models.F("amount") - models.F("to_cards"), default=0)
        return self.amount - int(self.refunds.aggregate(sum=claimed)["sum"])


class Refund(models.Model):
    """Written first, in the order's transaction. The money moves afterwards."""

    class Status(models.TextChoices):
        DUE = "DUE", "To be paid back"
        PENDING = "PENDING", "Under way at Stripe"
        HELD = "HELD", "Held by a dispute"
        SENT = "SENT", "Paid back"
        FAILED = "FAILED", "Failed"

    order = models.ForeignKey(Order, models.PROTECT, related_name="refunds")
    payment = models.ForeignKey(Payment, models.PROTECT, related_name="refunds")
    amount = MoneyField()
    shipping = MoneyField("of which shipping", default=0)
    to_cards = MoneyField("of which back to gift cards", default=0)
    to_credit = MoneyField("of which as new store credit", default=0)
    withdrawal = models.ForeignKey(
        Withdrawal, models.PROTECT, null=True, blank=True, related_name="refunds"
    )
    shipping_kept = MoneyField(
        default=0, help_text="Paid above standard delivery, which a withdrawal does not refund."
    )
    gesture = models.BooleanField(default=False, help_text="A sum, for which nothing comes back.")
    reason = models.CharField(max_length=200, blank=True)
    status = models.CharField(max_length=7, choices=Status, default=Status.DUE, db_index=True)
    key = models.UUIDField(default=uuid4, unique=True, help_text="Names this attempt to Stripe.")
    reference = models.CharField(max_length=255, blank=True)
    problem = models.CharField(max_length=200, blank=True)
    unverified = models.BooleanField(
        default=False,
        help_text="Stripe refused the shop's key, so this attempt may have been made.",
    )
    made_at = models.DateTimeField(default=timezone.now)
    credit_note = models.ForeignKey(
        "Document", models.PROTECT, null=True, blank=True, related_name="refunds"
    )
    asked_at = models.DateTimeField(null=True, blank=True, help_text="When Stripe was last asked.")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Refund {self.pk}"

    @property
    def cash(self) -> int:
        """The part that goes back by the order's payment method."""
        return self.amount - self.to_cards - self.to_credit


class RefundLine(models.Model):
    """Units of a line that were refunded. A gesture's share of a line has no units."""

    refund = models.ForeignKey(Refund, models.CASCADE, related_name="lines")
    line = models.ForeignKey(OrderLine, models.PROTECT, related_name="refunds")
    quantity = models.PositiveIntegerField()
    amount = MoneyField()
    shipped = models.BooleanField(default=False, help_text="They had left the shop.")
    restocked = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.quantity} × {self.line.name}"


class SecondPayout(models.Model):
    """Money that Stripe or the bank gave back although a refund had settled it already.

    If that is undone, a row with the opposite amounts follows.
    """

    order = models.ForeignKey(Order, models.PROTECT, related_name="second_payouts")
    payment = models.ForeignKey(Payment, models.PROTECT, related_name="second_payouts")
    reference = models.CharField(max_length=255)
    amount = models.BigIntegerField()
    recovered = models.BigIntegerField("store credit taken back")
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.reference


class GatewayRefusal(models.Model):
    """A reason for which Stripe has refused to open or show a payment."""

    reason = models.CharField(max_length=500, unique=True)
    order = models.ForeignKey(Order, models.CASCADE, related_name="+", verbose_name="latest order")
    seen_at = models.DateTimeField("last seen", default=timezone.now)
    mailed_at = models.DateTimeField(default=timezone.now)
    resolved = models.BooleanField(default=False, help_text="A payment page has opened since.")

    class Meta:
        ordering = ["-seen_at"]
        verbose_name = "Stripe refusal"

    def __str__(self) -> str:
        return self.reason
