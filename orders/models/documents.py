from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from orders.models.orders import Order
from shop.fields import MoneyField
from webmcp.models import AppendOnly


class Kind(models.TextChoices):
    INVOICE = "invoice", _("Invoice")
    CREDIT_NOTE = "credit_note", _("Credit note")
    RECEIPT = "receipt", _("Receipt")
    REFUND_RECEIPT = "refund_receipt", _("Refund receipt")
    AMENDMENT = "amendment", _("Amendment")


#: The kind that takes back each kind, in whole or in part.
OPPOSITES = {Kind.INVOICE: Kind.CREDIT_NOTE, Kind.RECEIPT: Kind.REFUND_RECEIPT}
OPPOSITES |= {credit: sale for sale, credit in OPPOSITES.items()}
CREDITS = (Kind.CREDIT_NOTE, Kind.REFUND_RECEIPT)
DEFAULT_PREFIXES = {
    Kind.INVOICE: "INV-",
    Kind.CREDIT_NOTE: "CN-",
    Kind.RECEIPT: "R-",
    Kind.REFUND_RECEIPT: "RR-",
    Kind.AMENDMENT: "AM-",
}


class DocumentSeries(models.Model):
    """An unbroken run of numbers. The newest series of a kind is the one in use."""

    kind = models.CharField(max_length=14, choices=Kind, default=Kind.INVOICE)
    prefix = models.CharField(
        max_length=20,
        unique=True,
        blank=True,
        # With a digit at its end, two series could write the same number.
        validators=[
            RegexValidator(
                r"\A[A-Za-z0-9#/._-]*(?<![0-9])\Z",
                "Use letters, digits and # / . _ -, and do not end with a digit.",
            )
        ],
        help_text="Such as INV- or 2027/.",
    )
    first_number = models.PositiveIntegerField(
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(10**9)],
        help_text="To continue another system’s series, the number after its last.",
    )
    issued = models.PositiveIntegerField(default=0, editable=False)

    class Meta:
        ordering = ["kind", "-id"]
        verbose_name = verbose_name_plural = "number series"

    def __str__(self) -> str:
        return f"{self.get_kind_display()}s from {self.number(self.first_number)}"

    def clean(self) -> None:
        if any(self.prefix == own and self.kind != kind for kind, own in DEFAULT_PREFIXES.items()):
            raise ValidationError({"prefix": "That prefix is kept for another kind of document."})

    def number(self, sequence: int) -> str:
        return f"{self.prefix}{sequence:04}"

    @property
    def next_sequence(self) -> int:
        return self.first_number + self.issued


class Document(models.Model):
    """An invoice, a credit note, a receipt, or an amendment to the parties that they name.

    Its row is written in the transaction that moves the money. A task then gives it its number and
    content, after which neither changes.
    """

    order = models.ForeignKey(Order, models.PROTECT, related_name="documents")
    kind = models.CharField(max_length=14, choices=Kind)
    corrects = models.ForeignKey("self", models.PROTECT, null=True, related_name="corrections")
    total = MoneyField()
    tax = MoneyField()
    paid_at = models.DateTimeField(help_text="When its payment or refund was made.")
    recorded_at = models.DateTimeField(default=timezone.now)
    series = models.ForeignKey(DocumentSeries, models.PROTECT, null=True, related_name="documents")
    sequence = models.PositiveIntegerField(null=True)
    number = models.CharField(max_length=32, blank=True, db_index=True)
    issued_at = models.DateTimeField(null=True, db_index=True)
    content = models.JSONField(default=dict)
    sent = models.BooleanField(default=False, help_text="Whether its PDF is drawn and mailed.")
    incomplete = models.BooleanField(
        "lacks the seller’s details", default=False, help_text="Until an amendment gives them."
    )

    class Meta:
        ordering = ["id"]
        verbose_name, verbose_name_plural = "invoice or receipt", "invoices and receipts"
        indexes = [
            models.Index(fields=["id"], condition=models.Q(sent=False), name="unsent"),
            models.Index(fields=["id"], condition=models.Q(incomplete=True), name="incomplete"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["series", "sequence"], name="a_number_is_used_once"),
            models.UniqueConstraint(
                fields=["order"], condition=models.Q(corrects=None), name="an_order_is_billed_once"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.number}".strip()

    def get_absolute_url(self) -> str:
        return reverse("order_document", args=[self.order.number, self.pk])

    @property
    def is_credit(self) -> bool:
        return self.kind in CREDITS

    @property
    def filename(self) -> str:
        return f"{self.number.replace('/', '-').replace('#', '')}.pdf"


class DocumentFile(AppendOnly):
    """A document's PDF. It is in the database, since uploaded files are public."""

    document = models.OneToOneField(Document, models.PROTECT, primary_key=True, related_name="file")
    pdf = models.BinaryField()

    class Meta:
        default_permissions = ()  # it is read through its document

    def __str__(self) -> str:
        return str(self.document)
