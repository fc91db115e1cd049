from django.db import models
from django.utils import timezone
from django.utils.translation import pgettext

from orders.models.lines import OrderLine
from orders.models.titles import WithOwnTitle
from orders.models.withdrawals import Withdrawal


class ReturnRequest(WithOwnTitle):
    class Status(models.TextChoices):
        REQUESTED = "REQUESTED"
        RECEIVED = "RECEIVED"
        REFUNDED = "REFUNDED"
        REPLACED = "REPLACED"
        DECLINED = "DECLINED"

    OPEN = (Status.REQUESTED, Status.RECEIVED)

    line = models.ForeignKey(OrderLine, models.PROTECT, related_name="returns")
    withdrawal = models.ForeignKey(
        Withdrawal, models.PROTECT, null=True, blank=True, related_name="returns"
    )
    title = models.CharField("piece", max_length=1100, help_text="As it was sent.")
    size = models.CharField(max_length=255, blank=True, help_text="As it was sent.")
    quantity = models.PositiveIntegerField()
    reason = models.CharField(max_length=200)
    exchange_size = models.CharField(max_length=255, blank=True)
    status = models.CharField(max_length=9, choices=Status, default=Status.REQUESTED, db_index=True)
    restocked = models.BooleanField(default=False)
    requested_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        verbose_name = "return"

    def __str__(self) -> str:
        return f"{self.quantity} × {self.title}"

    @property
    def progress(self) -> str:
        """Its status as the shopper reads it."""
        if self.withdrawal_id and self.status == self.Status.REQUESTED:
            return pgettext("a return", "expected")
        return {
            "REQUESTED": pgettext("a return", "requested"),
            "RECEIVED": pgettext("a return", "received"),
            "REFUNDED": pgettext("a return", "refunded"),
            "REPLACED": pgettext("a return", "replaced"),
            "DECLINED": pgettext("a return", "declined"),
        }[self.status]
