import re
from decimal import Decimal

from django.core.exceptions import ValidationError
from django.db import models

from catalog.models.products import Brand, Category, Gender

MEASUREMENTS = ("bust", "chest", "waist", "hips")
SPAN = re.compile(r"\s*(\d+(?:[.,]\d+)?)\s*(?:(?:[-–—]|to)\s*(\d+(?:[.,]\d+)?))?\s*")


def parse_span(text: str) -> tuple[Decimal, Decimal]:
    """The two ends of "34–35", or of "34"."""
    match = SPAN.fullmatch(text)
    if not match:
        raise ValidationError("Give a number, or a range such as 34–35.")
    low, high = sorted(Decimal(end.replace(",", ".")) for end in (match[1], match[2] or match[1]))
    return low, high


def validate_span(text: str) -> None:
    parse_span(text)


class SizeChart(models.Model):
    """Applies to the pieces that match all of its brand, category and gender that are set."""

    class Unit(models.TextChoices):
        INCHES = "in"
        CENTIMETRES = "cm"

    name = models.CharField(max_length=80)
    code = models.SlugField(max_length=40, unique=True, help_text="Its name for agents.")
    brand = models.ForeignKey(Brand, models.CASCADE, null=True, blank=True)
    category = models.ForeignKey(Category, models.CASCADE, null=True, blank=True)
    gender = models.CharField(max_length=5, choices=Gender, blank=True)
    unit = models.CharField(max_length=2, choices=Unit, default=Unit.INCHES)
    note = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class SizeRow(models.Model):
    chart = models.ForeignKey(SizeChart, models.CASCADE, related_name="rows")
    position = models.PositiveSmallIntegerField(default=0, help_text="Smallest size first.")
    size = models.CharField(max_length=20)
    equivalents = models.CharField(max_length=120, blank=True, help_text="Such as: US 8, IT 44")
    bust = models.CharField(max_length=20, blank=True, validators=[validate_span])
    chest = models.CharField(max_length=20, blank=True, validators=[validate_span])
    waist = models.CharField(max_length=20, blank=True, validators=[validate_span])
    hips = models.CharField(max_length=20, blank=True, validators=[validate_span])
    inseam = models.CharField(max_length=20, blank=True, validators=[validate_span])

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return self.size
