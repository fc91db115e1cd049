from decimal import Decimal
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from catalog.models import Campaign, Product
from webmcp.models import AppendOnly

MAY_STAGE = "merchandising.change_changeset"
MAY_APPROVE = "merchandising.approve_changeset"
HIGHEST_SENSITIVITY = 10


def _between(least: int, most: int) -> list[Any]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class Rules(models.Model):
    """The one row of the desk's thresholds."""

    least_margin = models.DecimalField(
        max_digits=3,
        decimal_places=1,
        default=Decimal(25),
        validators=_between(0, 95),
        help_text="Percent of the price. A price with a thinner margin is blocked.",
    )
    deep_cut = models.PositiveSmallIntegerField(
        "large change",
        default=50,
        validators=_between(1, 100),
        help_text="Percent. A larger cut or rise gets a warning.",
    )
    protect_strong = models.BooleanField("block discounts on strong sellers", default=True)
    weeks = models.PositiveSmallIntegerField(
        default=8, validators=_between(1, 104), help_text="How many weeks of orders set the bands."
    )
    slow_up_to = models.PositiveIntegerField(
        default=3, help_text="A piece that sold this many units or fewer in those weeks is slow."
    )
    strong_from = models.PositiveIntegerField(
        default=16, help_text="A piece that sold this many units or more in those weeks is strong."
    )
    sensitivity = models.DecimalField(
        "price sensitivity",
        max_digits=3,
        decimal_places=1,
        default=Decimal(2),
        validators=_between(0, HIGHEST_SENSITIVITY),
        help_text="An assumption for new change sets: each 1% off sells this many percent more.",
    )
    needs_passkey = models.BooleanField(
        "approval needs a passkey",
        default=False,
        help_text="Only staff whose account requires its passkey may approve, or change this.",
    )

    class Meta:
        verbose_name = verbose_name_plural = "desk policies"

    def __str__(self) -> str:
        return "Desk policies"

    def clean(self) -> None:
        if None not in (self.slow_up_to, self.strong_from) and self.strong_from <= self.slow_up_to:
            raise ValidationError({"strong_from": "Must be above the limit for slow pieces."})

    @classmethod
    def current(cls) -> "Rules":
        return cls.objects.first() or cls()


class Plan(models.Model):
    """What a change set and its commit have in common."""

    title = models.CharField(max_length=120)
    goal = models.CharField(max_length=500)
    revision = models.PositiveIntegerField(default=1)
    campaign_name = models.CharField(max_length=120, blank=True)
    starts = models.DateTimeField(null=True, blank=True)
    ends = models.DateTimeField(null=True, blank=True)
    reverts = models.ForeignKey("Commit", models.PROTECT, null=True, blank=True, related_name="+")
    walkthrough = models.BooleanField(default=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.title

    @property
    def campaign(self) -> Campaign | None:
        """The plan's campaign, unsaved."""
        if self.starts is None or self.ends is None:
            return None
        return Campaign(name=self.campaign_name, starts=self.starts, ends=self.ends)

    @property
    def withdraws(self) -> "Commit | None":
        """The commit whose campaign this plan takes away."""
        return self.reverts if self.reverts and self.reverts.launched else None


class ChangeSet(Plan):
    """Staged changes. A set is open while some account works on it, and set aside otherwise."""

    class Status(models.TextChoices):
        OPEN = "open"
        ASIDE = "aside", "Set aside"
        COMMITTED = "committed"
        DISCARDED = "discarded"

    UNFINISHED = (Status.OPEN, Status.ASIDE)

    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN, db_index=True)
    sensitivity = models.DecimalField(max_digits=3, decimal_places=1)
    begun_by = models.CharField(max_length=300)
    begun_at = models.DateTimeField(default=timezone.now)
    editors = models.ManyToManyField(
        settings.AUTH_USER_MODEL,
        blank=True,
        related_name="+",
        help_text="The accounts that last began or resumed this set.",
    )
    campaign_by = models.CharField(max_length=300, blank=True)
    requested_revision = models.PositiveIntegerField(null=True, blank=True)
    approved_revision = models.PositiveIntegerField(null=True, blank=True)
    approved_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    approved_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-id"]
        default_permissions = ("view", "change")
        permissions = [("approve_changeset", "Can approve change set")]

    @property
    def requested(self) -> bool:
        return self.requested_revision == self.revision

    @property
    def approved(self) -> bool:
        """Whether this very revision has the approval of someone who may still give it."""
        if self.approved_revision != self.revision or self.approved_by is None:
            return False
        return self.approved_by.is_staff and self.approved_by.has_perm(MAY_APPROVE)


class Change(models.Model):
    """One staged change. `before` and `after` are prices by variant id, or whether featured."""

    class Kind(models.TextChoices):
        PRICE = "price"
        FEATURED = "featured"

    changeset = models.ForeignKey(ChangeSet, models.CASCADE, related_name="changes")
    # Deleting a product must show as a conflict, and not quietly alter an approved revision.
    product = models.ForeignKey(Product, models.DO_NOTHING, db_constraint=False, related_name="+")
    slug = models.CharField(max_length=255)
    name = models.CharField(max_length=255)
    kind = models.CharField(max_length=10, choices=Kind)
    before = models.JSONField()
    after = models.JSONField()
    reason = models.CharField(max_length=200, blank=True)
    staged_by = models.CharField(max_length=300)
    restores = models.BooleanField(default=False, help_text="It puts back what a commit replaced.")

    class Meta:
        ordering = ["id"]
        default_permissions = ("view",)
        constraints = [
            models.UniqueConstraint(
                fields=["changeset", "product", "kind"], name="one_change_of_a_kind"
            )
        ]

    def __str__(self) -> str:
        return f"{self.name}: {self.kind}"


class Commit(Plan, AppendOnly):
    """A change set as it went live. People are named in text, so that it outlasts accounts."""

    RECORDED = ("product_id", "slug", "name", "kind", "before", "after", "reason", "staged_by")

    changeset = models.OneToOneField(ChangeSet, models.PROTECT)
    records = models.JSONField(help_text="Each change, with its before and after.")
    fixed_prices = models.JSONField(default=dict, help_text="By variant: before and after.")
    size = models.PositiveIntegerField("changes")
    launched = models.BigIntegerField(null=True, blank=True, help_text="Its campaign's id.")
    staged_by = models.TextField()
    approved_by = models.CharField(max_length=300)
    approved_at = models.DateTimeField()
    committed_by = models.CharField(max_length=300)
    committed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        default_permissions = ("view",)

    def live_campaign(self) -> Campaign | None:
        """Return the campaign that it launched, unless that has been withdrawn."""
        return Campaign.objects.filter(pk=self.launched).first() if self.launched else None

    def changes(self) -> list[Change]:
        """Return unsaved copies of what was committed."""
        return [Change(**record) for record in self.records]


class Amounts(models.Model):
    """Recent sales and tracked stock. `services.summary` explains how they are kept."""

    sold = models.BigIntegerField(default=0)
    revenue = models.BigIntegerField(default=0)
    stock = models.BigIntegerField(default=0)
    stock_cost = models.BigIntegerField(default=0)
    low_variants = models.BigIntegerField(default=0)

    class Meta:
        abstract = True
        default_permissions = ()


class ProductSummary(Amounts):
    """One product's amounts. Those of all deleted products are under the id 0."""

    product_id = models.BigIntegerField(primary_key=True)

    class Meta(Amounts.Meta):
        indexes = [models.Index(fields=["sold", "product_id"], name="products_by_sales")]

    def __str__(self) -> str:
        return f"Summary of product {self.pk}"


class ShopSummary(Amounts):
    """The one row that adds up every `ProductSummary`, and says what they were counted from."""

    version = models.UUIDField(help_text="New at each write.")
    revision = models.BigIntegerField(help_text="Of the change log, or -1 during a write.")
    sales_from = models.DateTimeField()
    low_stock = models.IntegerField()

    def __str__(self) -> str:
        return "Summary of the shop"
