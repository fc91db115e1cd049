from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django_countries.fields import CountryField

from catalog.handles import HandleField, NameHandleField
from catalog.models.customs import Declarable
from catalog.models.jobs import Stageable
from catalog.models.tax import TaxClass
from catalog.pictures import PictureField
from shop.fields import MoneyField
from webmcp.models import AppendOnly

#: An order of variants that has an index. Among equals, the best sellers lead.
SCARCEST_FIRST = ["stock", "-sold", "id"]
#: A gift card never sells out, and is taxed when it is spent.
GIFT_CARD_VARIANT = {"tracked": False, "taxable": False}


class Gender(models.TextChoices):
    WOMEN = "Women"
    MEN = "Men"


class SizeSystem(models.TextChoices):
    EU = "EU", "European"
    IT = "IT", "Italian"
    FR = "FR", "French"
    DE = "DE", "German"
    UK = "UK", "British"
    US = "US", "American"
    JP = "JP", "Japanese"
    AU = "AU", "Australian"


class Grouping(Stageable):
    name = models.CharField(max_length=255, unique=True)

    class Meta:
        abstract = True
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Brand(Grouping):
    slug = NameHandleField(
        max_length=255,
        unique=True,
        blank=True,
        allow_unicode=True,
        help_text="The end of its page’s address. If you change it, the old address redirects.",
    )
    description = models.TextField(max_length=2000, blank=True, db_default="")
    picture = PictureField(null=True, blank=True)
    maker_name = models.CharField("name", max_length=120, blank=True, help_text="The company's.")
    maker_address = models.TextField("postal address", max_length=200, blank=True)
    maker_country = CountryField("country", blank=True)
    maker_contact = models.CharField("e-mail or web address", max_length=120, blank=True)
    representative_name = models.CharField("name", max_length=120, blank=True)
    representative_address = models.TextField(
        "postal address", max_length=200, blank=True, help_text="With its country."
    )
    representative_contact = models.CharField("e-mail or web address", max_length=120, blank=True)
    warnings = models.TextField(
        max_length=500, blank=True, help_text="Such as “Keep away from fire”."
    )

    def get_absolute_url(self) -> str:
        return reverse("designer", args=[self.slug])


class Category(Grouping, Declarable):
    class Meta(Grouping.Meta):
        verbose_name_plural = "categories"


def validate_not_reserved(slug: str) -> None:
    if slug == "compare":
        raise ValidationError("/products/compare/ is the comparison page. Choose another slug.")


class Product(Stageable, Declarable):
    slug = HandleField(
        max_length=255, unique=True, allow_unicode=True, validators=[validate_not_reserved]
    )
    name = models.CharField(max_length=255)
    published = models.BooleanField(default=True)
    featured = models.BooleanField(default=False, help_text="Featured pieces lead the home page.")
    gift_card = models.BooleanField(
        default=False,
        db_default=False,
        help_text="Each variant is a card worth its price, sent by e-mail once it is paid.",
    )
    brand = models.ForeignKey(Brand, models.PROTECT, null=True, blank=True, related_name="products")
    category = models.ForeignKey(
        Category, models.PROTECT, null=True, blank=True, related_name="products"
    )
    gender = models.CharField(max_length=5, choices=Gender, blank=True, help_text="Empty for all.")
    keep_filing = models.BooleanField(
        "keep on import",
        default=False,
        help_text="Imports leave the brand, category and gender alone. Correcting one ticks this.",
    )
    tax_class = models.ForeignKey(
        TaxClass,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="products",
        help_text="Empty for the standard rate.",
    )
    description = models.TextField(blank=True, help_text="Text or simple HTML.")
    tags = models.TextField(blank=True, help_text="With commas between them.")
    option1_name = models.CharField(max_length=255, blank=True, default="Size")
    option2_name = models.CharField(max_length=255, blank=True)
    option3_name = models.CharField(max_length=255, blank=True)
    fabric = models.CharField(max_length=255, blank=True)
    fit = models.CharField(max_length=255, blank=True)
    collar = models.CharField(max_length=255, blank=True)
    sleeve = models.CharField(max_length=255, blank=True)
    care = models.CharField(max_length=255, blank=True)
    origin = models.CharField(max_length=255, blank=True)
    size_system = models.CharField(
        max_length=2,
        choices=SizeSystem,
        blank=True,
        help_text="Whose numbers a size such as 42 is in. If empty, the brand’s is worked out.",
    )
    #: The names of the details that staff have set, with spaces between them.
    corrected_details = models.CharField(max_length=120, blank=True, editable=False)
    #: Whether the description has yet to be read for details, which an import does at once.
    details_unread = models.BooleanField(default=False, editable=False)
    colorway_group = models.CharField(
        "colour group",
        max_length=60,
        blank=True,
        help_text="Products with the same word here are shown as colours of one piece, and a word "
        "that no other has keeps this one apart. If empty, colours are found by name.",
    )
    review_count = models.PositiveIntegerField(default=0, editable=False)
    review_stars = models.PositiveIntegerField(default=0, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        indexes = [
            models.Index(
                fields=["id"], condition=models.Q(details_unread=True), name="details_unread"
            ),
            models.Index(fields=["id"], condition=models.Q(gift_card=True), name="gift_cards"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("product", args=[self.slug])


class Photo(Stageable):
    product = models.ForeignKey(Product, models.CASCADE, related_name="photos")
    file = models.FileField(upload_to="photos", max_length=255, blank=True)
    renditions = models.JSONField(
        default=dict, blank=True, editable=False, help_text="Smaller copies: width → file name."
    )
    source_url = models.URLField(max_length=2000, blank=True, help_text="Where it is fetched from.")
    waiting = models.BooleanField(default=False, editable=False, db_index=True)
    problem = models.CharField(max_length=200, blank=True, editable=False)
    alt = models.CharField("description", max_length=512, blank=True)
    position = models.PositiveSmallIntegerField(default=0)
    #: The colour that it shows, as the variants' option spells it. Empty for every colour.
    color = models.CharField("colour", max_length=255, blank=True, db_default="")

    class Meta:
        ordering = ["position", "id"]
        indexes = [models.Index(fields=["file"], name="photo_by_file")]

    def __str__(self) -> str:
        return self.alt or self.file.name or self.source_url


class Variant(Stageable):
    product = models.ForeignKey(Product, models.CASCADE, related_name="variants")
    position = models.PositiveIntegerField(default=0)
    sku = models.CharField("SKU", max_length=255, blank=True, db_index=True)
    barcode = models.CharField(max_length=255, blank=True, db_index=True)
    option1 = models.CharField(max_length=255, blank=True)
    option2 = models.CharField(max_length=255, blank=True)
    option3 = models.CharField(max_length=255, blank=True)
    # What the options mean, in the shop's own spelling. Filters and tools use these.
    size = models.CharField(max_length=255, blank=True)
    color = models.CharField("colour", max_length=255, blank=True)
    color_family = models.CharField("colour family", max_length=40, blank=True)
    style = models.CharField(max_length=800, blank=True, help_text="The other options.")
    price = MoneyField()
    compare_at = MoneyField("compare-at price", null=True, blank=True)
    #: Fixed prices: by a market's id as text, its price and its compare-at price or None.
    market_prices = models.JSONField(null=True, blank=True, editable=False)
    cost = MoneyField(null=True, blank=True)
    taxable = models.BooleanField("charge tax", default=True)
    grams = models.PositiveIntegerField(default=0)
    stock = models.IntegerField(default=0, editable=False)
    tracked = models.BooleanField("track stock", default=True)
    backorder = models.BooleanField("sell when out of stock", default=False)
    ships_on = models.DateField(
        "pre-orders ship on",
        null=True,
        blank=True,
        help_text="If it sells when out of stock, this is the day for what is not in stock. "
        "Otherwise the stock itself is what you expect on this day.",
    )
    sold = models.PositiveIntegerField(default=0, editable=False)

    class Meta:
        ordering = ["position", "id"]
        indexes = [
            models.Index(
                fields=SCARCEST_FIRST,
                condition=models.Q(tracked=True),
                name="scarcest_first",
            ),
            models.Index(
                fields=["ships_on"], condition=models.Q(ships_on__isnull=False), name="preorders"
            ),
        ]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(stock__gte=0) | models.Q(backorder=True),
                name="stock_is_not_oversold",
                violation_error_message="Stock is below zero: receive the backorders first.",
            ),
            models.UniqueConstraint(
                fields=["product", "option1", "option2", "option3"], name="variants_differ"
            ),
        ]

    def __str__(self) -> str:
        return " / ".join(filter(None, [self.option1, self.option2, self.option3])) or "One size"


class StockMove(AppendOnly):
    """One line of the stock ledger. A variant's stock is the sum of its moves."""

    class Reason(models.TextChoices):
        RECEIVED = "received"
        COUNTED = "counted"
        DAMAGED = "damaged", "Damaged or lost"
        IMPORTED = "imported"
        SOLD = "sold"
        CANCELLED = "cancelled"
        RETURNED = "returned"
        EXCHANGED = "exchanged"

    variant = models.ForeignKey(Variant, models.CASCADE, related_name="moves")
    change = models.IntegerField()
    reason = models.CharField(max_length=10, choices=Reason)
    note = models.CharField(max_length=200, blank=True, help_text="The order's number, or why.")
    booking = models.ForeignKey(
        "StockBooking", models.PROTECT, null=True, editable=False, related_name="moves"
    )
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["at"], condition=models.Q(reason="counted"), name="counts_by_time")
        ]

    def __str__(self) -> str:
        return f"{self.change:+} ({self.reason})"
