from zoneinfo import available_timezones

from babel.numbers import is_currency
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django_countries.fields import CountryField

from shop import tax_numbers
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
    phone = models.CharField(
        max_length=30, blank=True, help_text="EU law has you give shoppers one."
    )
    address = models.TextField(blank=True, help_text="The boutique's address.")
    opening_hours = models.TextField(
        blank=True, default="", help_text="Such as: Monday to Saturday, 10:00–19:00."
    )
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
    legal_name = models.CharField(
        max_length=160, blank=True, default="", help_text="As registered, with its legal form."
    )
    registered_address = models.TextField(
        max_length=400, blank=True, default="", help_text="If it is not the boutique’s address."
    )
    vat_number = models.CharField("VAT or tax number", max_length=30, blank=True, default="")
    other_tax_numbers = models.CharField(
        max_length=160,
        blank=True,
        default="",
        help_text="Registrations abroad, as invoices should print them, such as your UK VAT "
        "number.",
    )
    company_register = models.CharField(
        max_length=240,
        blank=True,
        default="",
        help_text="The register, your number in it and, where the law asks, your share capital.",
    )
    eori = models.CharField(
        "EORI number", max_length=30, blank=True, default="", help_text="For customs invoices."
    )
    exemption_reason = models.CharField(
        max_length=240,
        blank=True,
        default="",
        help_text="Printed for sales without tax that are no exports, as under a scheme for small "
        "businesses.",
    )
    return_days = models.PositiveSmallIntegerField(
        default=30, help_text="Days to ask for a return."
    )
    pays_return_postage = models.BooleanField(
        "we pay for sending back",
        default=False,
        help_text="After a withdrawal. The terms say who does.",
    )
    packaging_registered = models.BooleanField(
        default=False, help_text="In each country that you ship to and that asks for it."
    )
    low_stock = models.PositiveSmallIntegerField(default=3, help_text="This many or fewer is low.")
    staff_second_factor = models.BooleanField(
        default=False, editable=False, help_text="An owner sets it on her account's pages."
    )

    class Meta:
        verbose_name = verbose_name_plural = "shop settings"

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        errors = {}
        try:
            self.vat_number = tax_numbers.clean_vat_number(self.vat_number, str(self.country))
        except ValidationError as error:
            errors["vat_number"] = error
        try:
            self.eori = tax_numbers.clean_eori(self.eori)
        except ValidationError as error:
            errors["eori"] = error
        if errors:
            raise ValidationError(errors)

    @property
    def seller_name(self) -> str:
        """The name under which the shop makes contracts."""
        return self.legal_name or self.name

    @property
    def seller_address(self) -> str:
        return self.registered_address or self.address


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


class WaysIn(models.Model):
    """The one row that says which ways in are open to agents. Without it, all are."""

    browser = models.BooleanField(
        "agents in the shopper’s browser",
        default=True,
        help_text="Your pages offer them tools, through WebMCP.",
    )
    stylist = models.BooleanField(
        "the stylist", default=True, help_text="The conversation that opens from every page."
    )
    mcp = models.BooleanField(
        "assistants such as Claude and ChatGPT", default=True, help_text="They connect to /mcp."
    )
    ucp = models.BooleanField(
        "shopping platforms", default=True, help_text="They find you at /.well-known/ucp."
    )
    feeds = models.BooleanField(
        "product feeds", default=True, help_text="/feeds/google.xml and /feeds/openai.jsonl.gz."
    )
    staff = models.BooleanField(
        "your staff’s remote agents and programs",
        default=True,
        help_text="They connect to /admin/mcp and /api/, with a token.",
    )

    class Meta:
        verbose_name = verbose_name_plural = "ways in"

    def __str__(self) -> str:
        return "Ways in"


class Change(models.Model):
    """One committed change to what the shop shows. Every process follows this log."""

    revision = models.BigIntegerField(primary_key=True)
    products = models.TextField(blank=True, help_text="Ids with spaces between them.")
    settings = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.revision)
