from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.db import models
from django_countries.fields import CountryField

from shop.fields import MoneyField


class ShippingZone(models.Model):
    name = models.CharField(max_length=60)
    countries = CountryField(
        multiple=True, blank=True, help_text="None means every country that no other zone names."
    )
    duty_paid = models.BooleanField(
        "you pay import duty",
        default=False,
        help_text="On exports, your carrier bills you for duty and import tax (DDP). "
        "Otherwise checkout tells the buyer that she pays them on arrival (DAP).",
    )

    def __str__(self) -> str:
        return self.name


class ShippingRate(models.Model):
    """A way to send a parcel. The shopper chooses among those that take its weight."""

    zone = models.ForeignKey(ShippingZone, models.CASCADE, related_name="rates")
    name = models.CharField(
        max_length=60,
        default="Standard",
        help_text="Shoppers choose by name. Give weight bands of one service the same name.",
    )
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

    def clean(self) -> None:
        if self.max_days < self.min_days:
            message = f"Delivery cannot take from {self.min_days} to {self.max_days} days."
            raise ValidationError({"max_days": f"{message} Put the smaller number first."})


class Pickup(models.Model):
    """The one row that lets shoppers collect an order from the boutique, at no charge."""

    active = models.BooleanField("offered", default=True)
    days = models.PositiveSmallIntegerField(
        "ready in working days", default=1, validators=[MaxValueValidator(365)]
    )
    instructions = models.TextField(
        max_length=1000, blank=True, help_text="When to come, and what to bring."
    )

    class Meta:
        verbose_name = verbose_name_plural = "collection in the boutique"

    def __str__(self) -> str:
        return "Collection in the boutique"
