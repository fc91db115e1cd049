from typing import ClassVar

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.functions import Upper

from catalog.models import Brand, Category, Collection
from shop.fields import PERCENT, MoneyField


class Coupon(models.Model):
    """A discount. One that has a name in place of a code applies by itself."""

    class Kind(models.TextChoices):
        PERCENT = "percent", "Percentage off"
        AMOUNT = "amount", "Fixed amount off"
        SHIPPING = "shipping", "Free shipping"

    class AppliesTo(models.TextChoices):
        EVERYTHING = "everything", "The whole shop"
        CHOSEN = "chosen", "Pieces in any of the brands, categories or collections below"

    name = models.CharField(max_length=60, default="", help_text="Shoppers read this.")
    code = models.SlugField(max_length=40, help_text="Shoppers may type it in any letter case.")
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.PERCENT)
    percent = models.DecimalField(
        max_digits=5, decimal_places=2, null=True, blank=True, validators=PERCENT
    )
    amount = MoneyField(null=True, blank=True)
    cap = MoneyField("at most", null=True, blank=True)
    minimum = MoneyField("from a subtotal of", default=0)
    starts = models.DateTimeField(null=True, blank=True)
    ends = models.DateTimeField(null=True, blank=True)
    max_uses = models.PositiveIntegerField("most uses", null=True, blank=True)
    max_uses_each = models.PositiveIntegerField("most uses by one shopper", null=True, blank=True)
    uses = models.PositiveIntegerField(default=0, editable=False)
    active = models.BooleanField(default=True)
    public = models.BooleanField(default=False, help_text="Tell shoppers and agents about it.")
    # Stored apart from the limits, so that a discount which loses its last one covers nothing.
    applies_to = models.CharField(max_length=10, choices=AppliesTo, default=AppliesTo.EVERYTHING)
    brands = models.ManyToManyField(Brand, blank=True, related_name="coupons")
    categories = models.ManyToManyField(
        Category, blank=True, related_name="coupons", help_text="With what nests under them."
    )
    collections = models.ManyToManyField(Collection, blank=True, related_name="coupons")
    excludes_reduced = models.BooleanField(
        "leave out reduced pieces",
        default=False,
        help_text="Those in a campaign, and those with a higher compare-at price.",
    )

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                Upper("code"),
                condition=~models.Q(code=""),
                name="one_coupon_a_code",
                violation_error_message="That code exists.",
            ),
            models.CheckConstraint(
                condition=models.Q(max_uses=None) | models.Q(uses__lte=models.F("max_uses")),
                name="coupon_is_not_overused",
            ),
        ]
        indexes = [
            models.Index(fields=["id"], condition=models.Q(code=""), name="automatic_discounts")
        ]

    def __str__(self) -> str:
        return self.code or self.name

    @property
    def is_automatic(self) -> bool:
        return not self.code

    @property
    def is_limited(self) -> bool:
        return self.applies_to == self.AppliesTo.CHOSEN

    @property
    def is_selective(self) -> bool:
        """Whether it may leave some of a bag's goods out."""
        return self.is_limited or self.excludes_reduced

    def clean(self) -> None:
        if self.kind != self.Kind.SHIPPING and not getattr(self, self.kind, True):
            raise ValidationError({self.kind: "This kind of coupon needs this value."})
        if self.starts and self.ends and self.ends <= self.starts:
            raise ValidationError({"ends": "A coupon must end after it starts."})
        if self.max_uses is not None and self.max_uses < self.uses:
            raise ValidationError({"max_uses": f"It has been used {self.uses} times already."})


class AutomaticManager(models.Manager["AutomaticDiscount"]):
    def get_queryset(self) -> models.QuerySet["AutomaticDiscount"]:
        return super().get_queryset().filter(code="")


class AutomaticDiscount(Coupon):
    objects: ClassVar[AutomaticManager] = AutomaticManager()

    class Meta:
        proxy = True


class CouponUse(models.Model):
    coupon = models.ForeignKey(Coupon, models.PROTECT, related_name="redemptions")
    order_number = models.CharField(max_length=20)
    shopper = models.CharField(max_length=64, db_index=True, help_text="A digest of the e-mail.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["order_number", "coupon"], name="one_use_an_order")
        ]

    def __str__(self) -> str:
        return f"{self.coupon} on {self.order_number}"
