import secrets
from datetime import datetime
from decimal import Decimal
from functools import lru_cache

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_countries.fields import CountryField

from cart.models import Coupon
from cart.places import Place
from cart.priced import AMOUNTS, totals
from cart.tax.rules import Destination
from orders import address_layout
from orders.models.terms import Terms
from shop import money
from shop.current import get_shop
from shop.exchange import RATE_DIGITS, Exchange
from shop.fields import MoneyField

ADDRESS_FIELDS = ("full_name", "street", "city", "state", "zip_code", "country", "phone")


class Method(models.TextChoices):
    STRIPE = "STRIPE", _("Card or wallet, through Stripe")
    BANK_TRANSFER = "BANK_TRANSFER", _("Bank transfer")
    ON_COLLECTION = "ON_COLLECTION", _("Pay on collection")
    DEMO_CARD = "DEMO_CARD", _("Demo card")
    GIFT_CARD = "GIFT_CARD", _("Gift card or store credit")
    CASH = "CASH", _("Cash")
    CARD_TERMINAL = "CARD_TERMINAL", _("Card, in the boutique")
    CASH_AND_CARD = "CASH_AND_CARD", _("Cash and card")
    LINK = "LINK", _("Link to pay")


IN_PERSON = (Method.CASH, Method.CARD_TERMINAL, Method.CASH_AND_CARD)
#: The channels of the orders that staff enter.
COUNTER, PHONE = "counter", "phone"


class Addressed(models.Model):
    full_name = models.CharField(max_length=120)
    street = models.CharField(max_length=200)
    city = models.CharField(max_length=100, blank=True)
    state = models.CharField(max_length=60, blank=True)
    zip_code = models.CharField("postcode", max_length=20, blank=True)
    country = CountryField()
    phone = models.CharField(max_length=30, blank=True)

    class Meta:
        abstract = True

    @property
    def address_lines(self) -> list[str]:
        """The address as its country writes it. An order to be collected has only a name."""
        if self.full_name and not self.street:
            return [self.full_name]
        parts = {name: str(getattr(self, name)) for name in ADDRESS_FIELDS if name != "phone"}
        return address_layout.lines(**parts)


class Address(Addressed):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="addresses")
    label = models.CharField(max_length=40, default="Home")
    is_default = models.BooleanField(default=False)

    class Meta:
        ordering = ["-is_default", "id"]
        verbose_name_plural = "addresses"
        constraints = [
            models.UniqueConstraint(
                fields=["user"], condition=models.Q(is_default=True), name="one_default_address"
            )
        ]

    def __str__(self) -> str:
        return self.label


def in_shop_currency(amount: int, currency: str, exchange_rate: Decimal) -> int:
    """Return an amount in the shop's currency, given the currency and the rate of its order."""
    return _exchange(get_shop().currency, currency, Decimal(exchange_rate)).convert_back(amount)


_exchange = lru_cache(maxsize=256)(Exchange)


def prepaid_rows(total: int, prepaid: int, currency: str, *, due: bool) -> list[tuple[str, str]]:
    """Return the rows under a total of which gift cards or store credit pay some."""
    if not prepaid:
        return []
    rest = gettext("To pay") if due else gettext("Remainder")
    return [
        (str(Method.GIFT_CARD.label), f"−{money.display(prepaid, currency)}"),
        (rest, money.display(total - prepaid, currency)),
    ]


def new_number() -> str:
    """Fifty random bits, in characters that cannot be misread."""
    code = "".join(secrets.choice("23456789ABCDEFGHJKLMNPQRSTUVWXYZ") for _ in range(10))
    return f"{code[:5]}-{code[5:]}"


class Order(Addressed):
    """Keeps its own copy of names, prices, tax and address."""

    class Status(models.TextChoices):
        PENDING = "PENDING"
        PROCESSING = "PROCESSING"
        SHIPPED = "SHIPPED"
        DELIVERED = "DELIVERED"
        CANCELLED = "CANCELLED"

    AMOUNTS = AMOUNTS
    SENT = (Status.SHIPPED, Status.DELIVERED)

    number = models.CharField(max_length=20, unique=True, default=new_number)
    checkout = models.UUIDField(
        unique=True, null=True, help_text="The state of the bag it came from."
    )
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="orders"
    )
    visitor = models.CharField(max_length=32, blank=True)
    email = models.EmailField(db_index=True)
    address_label = models.CharField(max_length=40, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    channel = models.CharField(max_length=20, default="page", help_text="Page, or a tool's caller.")
    agent = models.CharField(max_length=80, blank=True, help_text="A remote agent's name.")
    source = models.CharField(
        max_length=32,
        blank=True,
        db_index=True,
        help_text="The remote visitor who ordered it, or whose bag was handed over for it.",
    )
    is_sample = models.BooleanField(default=False)
    placed_at = models.DateTimeField(default=timezone.now, db_index=True)
    language = models.CharField(max_length=2, choices=settings.LANGUAGES, default="en")
    currency = models.CharField(max_length=3)
    exchange_rate = models.DecimalField(
        **RATE_DIGITS, default=1, help_text="What one unit of the shop’s currency was in this one."
    )
    subtotal = MoneyField()
    discount = MoneyField(default=0)
    shipping = MoneyField(default=0)
    tax = MoneyField(default=0)
    tax_included = models.BooleanField(default=False)
    total = MoneyField()
    prepaid = MoneyField(default=0, help_text="Of the total, paid by gift card or store credit.")
    gift_cards_sold = MoneyField(default=0, help_text="Of the subtotal.")
    gift_email = models.EmailField("gift cards go to", blank=True)
    gift_message = models.TextField(max_length=300, blank=True)
    coupon = models.ForeignKey(Coupon, models.PROTECT, null=True, blank=True)
    coupon_code = models.CharField(max_length=40, blank=True)
    #: As `cart.priced.Applied`. What they leave of `discount` is the code's.
    automatic_discounts = models.JSONField(default=list, blank=True, editable=False)
    #: The ids of an addition's discounts whose use the order that it adds to has taken.
    shared_discounts = models.JSONField(default=list, blank=True, editable=False)
    shipping_name = models.CharField(max_length=60, blank=True)
    digital = models.BooleanField(default=False, help_text="Only gift cards: nothing is shipped.")
    collected = models.BooleanField(default=False, help_text="Fetched from the boutique.")
    standard_shipping = MoneyField(
        default=0, help_text="What `shipping` would have been by the cheapest rate."
    )
    min_days = models.PositiveSmallIntegerField("working days, from", null=True, blank=True)
    max_days = models.PositiveSmallIntegerField("working days, to", null=True, blank=True)
    preorder = models.BooleanField(default=False, help_text="It waits for a piece to come in.")
    ships_on = models.DateField(null=True, blank=True, help_text="A pre-order's promised day.")
    duty_paid = models.BooleanField(default=False, help_text="The shop pays the import duty.")
    terms = models.ForeignKey(Terms, models.PROTECT, null=True, blank=True, related_name="+")
    payment_method = models.CharField(max_length=20, choices=Method)
    cash_part = MoneyField(null=True, blank=True, help_text="If it was paid by cash and card.")
    pay_by = models.DateTimeField(null=True, blank=True)
    link_expires_at = models.DateTimeField(
        null=True, blank=True, help_text="Until when its link to pay holds it, if it was sent one."
    )
    payment_session = models.CharField(max_length=255, blank=True)
    payment_url = models.TextField(blank=True)
    reserved = models.BooleanField(
        default=True, help_text="Whether it has taken its stock and its coupon's use."
    )
    email_confirmed = models.BooleanField(default=False)
    # Digests for the limits on unpaid orders, kept only while the order is unpaid.
    mailbox = models.CharField(max_length=64, blank=True, db_index=True)
    network = models.CharField(max_length=32, blank=True)
    expired = models.BooleanField(default=False, help_text="Cancelled for want of payment.")
    cancel_reason = models.CharField(max_length=200, blank=True)
    adds_to = models.ForeignKey(
        "self",
        models.CASCADE,
        null=True,
        blank=True,
        related_name="additions",
        help_text="The paid order that its pieces were added to, and travel with.",
    )
    additions_made = models.PositiveSmallIntegerField(default=0, editable=False)
    ready_at = models.DateTimeField("ready to collect", null=True, blank=True)
    shipped_at = models.DateTimeField(null=True, blank=True, help_text="Its latest parcel.")
    delivered_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-placed_at", "-id"]
        indexes = [
            models.Index(fields=["user", "-placed_at"]),
            models.Index(fields=["status", "-placed_at"]),
        ]

    def __str__(self) -> str:
        return self.number

    def get_absolute_url(self) -> str:
        return reverse("order", args=[self.number])

    def in_shop_currency(self, amount: int) -> int:
        """Return an amount of this order's currency in the shop's, at the order's own rate."""
        return in_shop_currency(amount, self.currency, self.exchange_rate)

    @property
    def discount_ids(self) -> list[int]:
        """Return the coupon and the automatic discounts of which it takes a use."""
        automatic = (each["id"] for each in self.automatic_discounts)
        named = [*filter(None, [self.coupon_id]), *automatic]
        return [pk for pk in named if pk not in self.shared_discounts]

    @property
    def totals(self) -> list[tuple[str, str]]:
        due = self.status == self.Status.PENDING
        rest = prepaid_rows(self.total, self.prepaid, self.currency, due=due)
        return totals(self, self.currency) + rest

    @property
    def due(self) -> int:
        """What its payment method is asked for: the total, less gift cards and store credit."""
        return self.total - self.prepaid

    @property
    def partly_shipped(self) -> bool:
        return self.status == self.Status.PROCESSING and self.shipped_at is not None

    @property
    def exported(self) -> bool:
        """Whether it passes customs."""
        place = Place(str(self.country), self.state, self.zip_code)
        return not (self.collected or self.digital) and Destination(place).is_export

    @property
    def paid_at_checkout(self) -> bool:
        """Whether it is paid by being placed, so that it never waits for money."""
        return self.payment_method in (Method.DEMO_CARD, *IN_PERSON) or not self.due

    @property
    def card_part(self) -> int | None:
        return None if self.cash_part is None else self.due - self.cash_part

    @property
    def at_counter(self) -> bool:
        """Whether it was sold face to face, which is no distance sale."""
        return self.channel == COUNTER

    @property
    def awaits_link(self) -> bool:
        """Whether its client has yet to choose how to pay, on the page that her link opens."""
        return self.status == self.Status.PENDING and self.payment_method == Method.LINK

    @property
    def link_is_valid(self) -> bool:
        return bool(self.link_expires_at and timezone.now() < self.link_expires_at)

    @property
    def held_until(self) -> datetime | None:
        """When it lapses unpaid. A card's payment page can close before its link does."""
        return max(filter(None, [self.pay_by, self.link_expires_at]), default=None)

    @property
    def unconfirmed(self) -> bool:
        """Whether it needed its e-mail address confirmed, and never had that."""
        return not (self.reserved or self.email_confirmed or self.payment_method == Method.STRIPE)

    @property
    def awaits_confirmation(self) -> bool:
        return self.status == self.Status.PENDING and self.unconfirmed

    @property
    def payment_underway(self) -> bool:
        """The shopper has finished at Stripe with a method that takes days to clear."""
        return self.awaits_stripe and bool(self.payment_session) and not self.payment_url

    @property
    def awaits_stripe(self) -> bool:
        return self.status == self.Status.PENDING and self.payment_method == Method.STRIPE
