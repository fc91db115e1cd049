from functools import cached_property

from django.db import models
from pyroaring import BitMap

from catalog.models.products import Variant
from shop.exchange import RATE_DIGITS
from shop.fields import MoneyField
from shop.models import Market


class PricePeriod(models.Model):
    """A time in which a published variant had one set of prices, or one campaign's price."""

    # Written under the change log's lock, where checking a constraint could wait for another.
    variant = models.ForeignKey(
        Variant, models.CASCADE, related_name="price_periods", db_constraint=False
    )
    campaign_id = models.BigIntegerField(null=True, help_text="Empty for the variant's own prices.")
    price = MoneyField()
    compare_at = MoneyField(null=True)
    market_prices = models.JSONField(null=True)
    starts = models.DateTimeField()
    ends = models.DateTimeField(null=True)
    declared = models.BooleanField(
        default=False, help_text="From before the shop's own records, on the word of staff."
    )

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(
                fields=["campaign_id"],
                condition=models.Q(campaign_id__isnull=False),
                name="periods_of_a_campaign",
            )
        ]

    def __str__(self) -> str:
        return f"{self.price} from {self.starts:%Y-%m-%d}"


class DiscountPeriod(models.Model):
    """A time in which an automatic discount had one set of terms. It outlives the discount."""

    discount_id = models.BigIntegerField()
    percent = models.DecimalField(max_digits=5, decimal_places=2, null=True)
    amount = MoneyField(null=True)
    cap = MoneyField(null=True)
    minimum = MoneyField()
    excludes_reduced = models.BooleanField()
    products = models.BinaryField(null=True, help_text="A bitmap of ids. Empty for the whole shop.")
    starts = models.DateTimeField()
    ends = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Discount {self.discount_id} from {self.starts:%Y-%m-%d}"

    @cached_property
    def covered(self) -> BitMap | None:
        return None if self.products is None else BitMap.deserialize(bytes(self.products))


class PastRate(models.Model):
    """How a market's prices were converted, from a moment until its next such row."""

    market = models.ForeignKey(Market, models.CASCADE, related_name="+")
    source = models.CharField(max_length=3)
    currency = models.CharField(max_length=3)
    rate = models.DecimalField(**RATE_DIGITS)
    rounding = models.CharField(max_length=8)
    starts = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.rate} {self.currency} from {self.starts:%Y-%m-%d}"
