import uuid

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Upper
from django.utils import timezone
from django_countries.fields import CountryField

from catalog.models import Product
from catalog.models.fields import MoneyField

PERCENT = [MinValueValidator(0), MaxValueValidator(100)]


class Bag(models.Model):
    """A guest's or a member's bag: one row, so that it is read and locked in one step."""

    visitor = models.CharField(max_length=32, null=True, unique=True, blank=True)
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True)
    #: Each has variant, product and quantity, and the names to show should the variant vanish.
    lines = models.JSONField(default=list)
    removed = models.JSONField(null=True, blank=True, help_text="The line that Undo puts back.")
    coupon_code = models.CharField(max_length=40, blank=True)
    state = models.UUIDField(default=uuid.uuid4, help_text="New at every change.")
    changed_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Bag of {self.count}"

    @property
    def count(self) -> int:
        return sum(line["quantity"] for line in self.lines)


class WishlistItem(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="wishlist")
    product = models.ForeignKey(Product, models.CASCADE, related_name="+")
    added_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["user", "product"], name="wished_once")]

    def __str__(self) -> str:
        return str(self.product)


class Coupon(models.Model):
    class Kind(models.TextChoices):
        PERCENT = "percent", "Percentage off"
        AMOUNT = "amount", "Fixed amount off"
        SHIPPING = "shipping", "Free shipping"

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

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                Upper("code"), name="one_coupon_a_code", violation_error_message="That code exists."
            ),
            models.CheckConstraint(
                condition=models.Q(max_uses=None) | models.Q(uses__lte=models.F("max_uses")),
                name="coupon_is_not_overused",
            ),
        ]

    def __str__(self) -> str:
        return self.code

    def clean(self) -> None:
        if self.kind != self.Kind.SHIPPING and not getattr(self, self.kind, True):
            raise ValidationError({self.kind: "This kind of coupon needs this value."})
        if self.starts and self.ends and self.ends <= self.starts:
            raise ValidationError({"ends": "A coupon must end after it starts."})
        if self.max_uses is not None and self.max_uses < self.uses:
            raise ValidationError({"max_uses": f"It has been used {self.uses} times already."})


class CouponUse(models.Model):
    coupon = models.ForeignKey(Coupon, models.PROTECT, related_name="redemptions")
    order_number = models.CharField(max_length=20, unique=True)
    shopper = models.CharField(max_length=64, db_index=True, help_text="A digest of the e-mail.")

    def __str__(self) -> str:
        return f"{self.coupon} on {self.order_number}"


class ShippingZone(models.Model):
    name = models.CharField(max_length=60)
    countries = CountryField(
        multiple=True, blank=True, help_text="None means every country that no other zone names."
    )

    def __str__(self) -> str:
        return self.name


class ShippingRate(models.Model):
    """An order is charged the cheapest rate of its zone that takes its weight."""

    zone = models.ForeignKey(ShippingZone, models.CASCADE, related_name="rates")
    name = models.CharField(max_length=60, default="Standard")
    price = MoneyField()
    free_above = MoneyField(
        null=True, blank=True, help_text="Free when goods after the discount cost more than this."
    )
    max_grams = models.PositiveIntegerField("up to (grams)", null=True, blank=True)
    min_days = models.PositiveSmallIntegerField(
        "working days, from", default=3, validators=[MaxValueValidator(365)]
    )
    max_days = models.PositiveSmallIntegerField(
        "working days, to", default=5, validators=[MaxValueValidator(365)]
    )

    def __str__(self) -> str:
        return self.name


class TaxRate(models.Model):
    """The most particular rate that matches the destination is the whole tax."""

    country = CountryField(blank=True, help_text="None means every country without a rate.")
    region = models.CharField(max_length=60, blank=True, help_text="A state or province, or none.")
    percent = models.DecimalField(max_digits=6, decimal_places=3, validators=PERCENT)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["country", "region"], name="one_tax_a_place")
        ]

    def __str__(self) -> str:
        return (
            f"{self.region} {self.country or 'Everywhere'}: {self.percent.normalize():f}%".strip()
        )

    def clean(self) -> None:
        from cart.places import region_code

        if self.region and not self.country:
            raise ValidationError({"country": "A region needs its country."})
        self.region = region_code(str(self.country), self.region, field="region")
