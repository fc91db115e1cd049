from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _

from orders.models.lines import OrderLine
from orders.models.orders import Order
from shop.fields import MoneyField
from webmcp.models import AppendOnly


class GiftCard(models.Model):
    """A balance to spend: by whoever has its code, or as store credit by one account."""

    digest = models.CharField(max_length=64, null=True, unique=True, editable=False)  # noqa: DJ001
    last_characters = models.CharField(max_length=4, blank=True, editable=False)
    imported_length = models.PositiveSmallIntegerField(
        null=True, editable=False, db_index=True, help_text="Of a code that another shop made."
    )
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="credits"
    )
    email = models.EmailField("e-mail", blank=True, db_index=True)
    language = models.CharField(max_length=2, choices=settings.LANGUAGES, default="en")
    currency = models.CharField(max_length=3)
    balance = MoneyField(default=0, editable=False)
    expires_on = models.DateField("last day", null=True, blank=True, help_text="Empty for never.")
    disabled = models.BooleanField(default=False)
    line = models.ForeignKey(
        OrderLine, models.PROTECT, null=True, editable=False, related_name="cards_sold"
    )
    refunded = models.BooleanField(default=False, editable=False, help_text="Its sale was.")
    frozen = models.BooleanField(
        default=False, editable=False, help_text="The payment for it is disputed, or went back."
    )
    #: Names the form or the file's row that made it, so that a repeat makes no second card.
    reference = models.CharField(max_length=80, null=True, unique=True, editable=False)  # noqa: DJ001
    issued_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["-id"]
        verbose_name, verbose_name_plural = "gift card or credit", "gift cards and credit"

    def __str__(self) -> str:
        if not self.digest:
            return _("Store credit")
        return _("Gift card ending %(characters)s") % {"characters": self.last_characters}

    @property
    def is_expired(self) -> bool:
        return bool(self.expires_on and self.expires_on < timezone.localdate())


class GiftCardMove(AppendOnly):
    """One line of the ledger. A card's balance is the sum of its moves."""

    class Reason(models.TextChoices):
        SOLD = "sold"
        ISSUED = "issued"
        IMPORTED = "imported"
        CREDITED = "credited", "Given as a refund"
        ADJUSTED = "adjusted"
        SPENT = "spent"
        RELEASED = "released", "Back from an unpaid order"
        REFUNDED = "refunded", "Back from a refund"
        VOIDED = "voided", "Voided: its sale was refunded"
        REVOKED = "revoked", "Followed its payment"

    #: The moves by which a card pays for an order, and gets the money back.
    PAYING = (Reason.SPENT, Reason.RELEASED, Reason.REFUNDED)

    card = models.ForeignKey(GiftCard, models.PROTECT, related_name="moves")
    change = models.BigIntegerField()
    reason = models.CharField(max_length=8, choices=Reason)
    order = models.ForeignKey(Order, models.PROTECT, null=True, related_name="card_moves")
    note = models.CharField(max_length=200, blank=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.get_reason_display()
