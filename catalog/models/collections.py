"""Collections: pieces picked by hand, those that rules find, or both."""

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse

from catalog.handles import HandleField
from catalog.models.products import Brand, Category, Product
from catalog.pictures import PictureField

#: Shopify's own lists, whose addresses redirect.
RESERVED_SLUGS = ("vendors", "types")


def validate_collection_slug(slug: str) -> None:
    if slug.lower() in RESERVED_SLUGS:
        raise ValidationError("Links from a Shopify shop use this address. Choose another slug.")


class Collection(models.Model):
    class Match(models.TextChoices):
        ALL = "all", "all of the rules"
        ANY = "any", "any of the rules"

    class Order(models.TextChoices):
        PICKED = "", "Picked pieces first, in their order"
        NEWEST = "newest", "Newest first"
        POPULARITY = "popularity", "Best sellers first"
        PRICE_ASC = "price_asc", "Price, low to high"
        PRICE_DESC = "price_desc", "Price, high to low"
        DISCOUNT = "discount", "Most reduced first"

    name = models.CharField(max_length=120)
    slug = HandleField(
        max_length=255,
        unique=True,
        allow_unicode=True,
        validators=[validate_collection_slug],
        help_text="The end of its address. If you change it, the old address redirects.",
    )
    published = models.BooleanField(
        default=True, help_text="A collection that is not has no page. Discounts can still use it."
    )
    description = models.TextField(max_length=2000, blank=True)
    picture = PictureField(null=True, blank=True)
    match = models.CharField("a piece must meet", max_length=3, choices=Match, default=Match.ALL)
    sort_by = models.CharField("order", max_length=12, choices=Order, blank=True)

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("collection", args=[self.slug])


class CollectionRule(models.Model):
    class Subject(models.TextChoices):
        BRAND = "brand"
        CATEGORY = "category"
        KIND = "kind", "Kind of piece"
        TAG = "tag"
        GENDER = "gender", "Department"
        COLOR = "color", "Colour family"
        MATERIAL = "material"
        MIN_PRICE = "min_price", "Price from"
        MAX_PRICE = "max_price", "Price up to"
        NEWEST = "newest", "Among the newest"
        REDUCED = "reduced"
        IN_STOCK = "in_stock", "In stock"
        FEATURED = "featured"

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="rules")
    subject = models.CharField("rule", max_length=12, choices=Subject)
    negated = models.BooleanField("is not", default=False)
    #: A price is in minor units of the shop's currency.
    value = models.CharField(max_length=255, blank=True)
    # These follow renames and merges. A rule whose brand or category is deleted finds nothing.
    brand = models.ForeignKey(Brand, models.SET_NULL, null=True, editable=False)
    category = models.ForeignKey(Category, models.SET_NULL, null=True, editable=False)

    class Meta:
        ordering = ["id"]
        verbose_name = "rule"

    def __str__(self) -> str:
        return self.get_subject_display()


class CollectionPick(models.Model):
    """A product that staff have put in a collection. `services.collection_picks` writes these."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="picks")
    product = models.ForeignKey(Product, models.CASCADE, related_name="picks")
    position = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]
        default_permissions = ()
        verbose_name = "place in a collection"
        constraints = [
            models.UniqueConstraint(fields=["collection", "product"], name="picked_once")
        ]

    def __str__(self) -> str:
        return f"Product {self.product_id} in collection {self.collection_id}"
