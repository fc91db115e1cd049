from zoneinfo import available_timezones

from babel.numbers import is_currency
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django_countries.fields import CountryField

from shop.exchange import RATE_DIGITS, Rounding


def validate_currency(code: str) -> None:
    if not is_currency(code):
        raise ValidationError("Use a three-letter currency code in capitals, such as USD or EUR.")


def validate_time_zone(name: str) -> None:
    if name not in available_timezones():
        raise ValidationError("Use a time zone name such as Europe/Paris or America/New_York.")


class Shop(models.Model):
    """The one row of the shop's own settings."""

    class Kind(models.TextChoices):
        NEW = "new", "Not set up"
        REAL = "real"
        DEMO = "demo"

    class ExportPrices(models.TextChoices):
        NET = "net", "The net price, with your tax taken off"
        SAME = "same", "The same price as at home"
        UNCONFIRMED = "unconfirmed", "Not chosen yet, so the same price"

    kind = models.CharField(max_length=4, choices=Kind, default=Kind.NEW, editable=False)
    name = models.CharField(max_length=60, default="Agentia")
    headline = models.CharField(max_length=80, default="The new collection")
    introduction = models.CharField(max_length=240, blank=True, help_text="Under the headline.")
    email = models.EmailField(blank=True, help_text="Where shoppers and order alerts reach you.")
    address = models.TextField(blank=True, help_text="The boutique's address.")
    currency = models.CharField(max_length=3, default="USD", validators=[validate_currency])
    country = CountryField(default="US")
    region = models.CharField(
        max_length=60,
        blank=True,
        help_text="State or province, for tax before an address is known.",
    )
    postcode = models.CharField(
        max_length=20,
        blank=True,
        default="",
        help_text="It changes tax only in places such as Northern Ireland or the Canary Islands.",
    )
    time_zone = models.CharField(max_length=60, default="UTC", validators=[validate_time_zone])
    main_language = models.CharField(
        max_length=2,
        choices=settings.LANGUAGES,
        default="en",
        help_text="The one that your products and pages are written in.",
    )
    other_languages = models.JSONField(
        default=list, blank=True, help_text="Each has its own addresses, such as /it/products/."
    )
    prices_include_tax = models.BooleanField(default=False)
    export_prices = models.CharField(
        "buyers abroad pay",
        max_length=11,
        choices=ExportPrices,
        blank=True,
        default=ExportPrices.NET,
        help_text="Where prices include tax and an order is exported without it.",
    )
    return_days = models.PositiveSmallIntegerField(
        default=30, help_text="Days to ask for a return."
    )
    low_stock = models.PositiveSmallIntegerField(default=3, help_text="This many or fewer is low.")

    class Meta:
        verbose_name = verbose_name_plural = "shop settings"

    def __str__(self) -> str:
        return self.name


class Market(models.Model):
    """Countries whose shoppers see prices, and pay, in one currency."""

    name = models.CharField(
        max_length=60, unique=True, help_text="Product files name it, as in “Price / Switzerland”."
    )
    countries = CountryField(multiple=True)
    currency = models.CharField(max_length=3, validators=[validate_currency])
    rate = models.DecimalField(
        **RATE_DIGITS, help_text="What one unit of the shop’s currency is in this one."
    )
    rounding = models.CharField(
        max_length=8, choices=Rounding, default=Rounding.WHOLE, help_text="Of converted prices."
    )
    active = models.BooleanField(
        default=True, help_text="When it is off, its countries pay in the shop’s currency."
    )

    class Meta:
        ordering = ["name"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(rate__gt=0),
                name="market_rate_is_positive",
                violation_error_message="The rate must be above zero.",
            )
        ]

    def __str__(self) -> str:
        return self.name


class Change(models.Model):
    """One committed change to what the shop shows. Every process follows this log."""

    revision = models.BigIntegerField(primary_key=True)
    products = models.TextField(blank=True, help_text="Ids with spaces between them.")
    settings = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.revision)
