"""A priced bag and its lines, as `cart.quotes.quote` returns them."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any, TypedDict

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from cart import arrival, coupons, rates
from cart.discounts import combining
from cart.models import Coupon, ShippingRate
from cart.places import Place
from cart.tax.calculation import Charge
from catalog.services.choosing import shortage_text
from catalog.shelf import Item, Piece
from shop import money
from shop.markets import ActiveMarket
from webmcp.errors import Refusal

AMOUNTS = ("subtotal", "discount", "shipping", "tax", "total")


class Applied(TypedDict):
    """An automatic discount as a quote shows it and an order keeps it."""

    id: int
    name: str  # in the shopper's language
    amount: int  # off the goods, so 0 for free shipping


@dataclass
class Line:
    id: int  # the variant's
    slug: str
    name: str
    label: str
    quantity: int
    piece: Piece | None
    item: Item | None  # None once it is no longer on sale
    unit_price: int
    listed_price: int | None = None  # only when the shop's tax was taken off it for export
    discount: int = 0
    discounted_by: Coupon | None = None
    tax: int = 0
    tax_percent: Decimal | None = money.NOTHING
    tax_free: int = 0  # the part that an allowance for each item covers

    @property
    def amount(self) -> int:
        return self.unit_price * self.quantity

    @property
    def discount_name(self) -> str:
        """Return the name of its discount, unless that is a code for the whole bag."""
        by = self.discounted_by
        return coupons.label(by) if by and (by.is_automatic or by.is_selective) else ""

    @property
    def is_gift_card(self) -> bool:
        return bool(self.piece and self.piece.gift_card)

    @property
    def is_awaited(self) -> bool:
        return bool(self.item and not self.problem and arrival.is_awaited(self.item, self.quantity))

    @property
    def problem(self) -> str:
        """Return why this line cannot be ordered as it is, or nothing if it can."""
        if not (self.piece and self.item):
            others = ", ".join(self.piece.sizes_in_stock[:12]) if self.piece else ""
            gone = (
                _("%(name)s in %(options)s is no longer on sale.")
                if self.label
                else _("%(name)s is no longer on sale.")
            ) % {"name": self.name, "options": self.label}
            return f"{gone} " + _("In stock: %(sizes)s.") % {"sizes": others} if others else gone
        if self.item.stock is not None and self.item.stock < self.quantity:
            return shortage_text(self.piece, self.item)
        return ""


@dataclass
class Quote:
    lines: list[Line]
    place: Place
    #: The market of the place, in whose currency every amount is.
    market: ActiveMarket
    subtotal: int = 0
    discount: int = 0
    shipping: int = 0
    tax: int = 0
    tax_included: bool = False
    tax_free_export: bool = False
    collected: bool = False
    at_counter: bool = False  # it is handed over at once, so it has no row for delivery
    gift_cards_sold: int = 0  # of the subtotal
    digital: bool = False  # it has only gift cards, so nothing is shipped
    charges: list[Charge] = field(default_factory=list)  # base and tax by rate
    rate: ShippingRate | None = None
    #: The ways to send it, cheapest first, at what each would cost. There are none if collected.
    options: list[rates.Option] = field(default_factory=list)
    exported: bool = False
    coupon_code: str = ""  # as on the bag, even while it does not apply
    coupon: Coupon | None = None  # only when it applies
    coupon_refusal: Refusal | None = None
    claims: list[combining.Claim] = field(default_factory=list)  # earned, though maybe outdone
    shipping_paid_by: Coupon | None = None
    automatic_discounts: list[Applied] = field(default_factory=list)  # those used
    #: What the shopper should know, beside the problems of single lines.
    notes: list[str] = field(default_factory=list)

    @property
    def currency(self) -> str:
        return self.market.currency

    @property
    def total(self) -> int:
        return (
            self.subtotal - self.discount + self.shipping + (0 if self.tax_included else self.tax)
        )

    @property
    def duty_paid(self) -> bool:
        """Whether it is an export whose import duty the shop pays."""
        return bool(self.exported and self.rate and self.rate.zone.duty_paid)

    @property
    def start(self) -> date | None:
        """The day from which delivery is counted, if every pre-order has a date."""
        return arrival.start(line.item for line in self.lines if line.item and line.is_awaited)

    @property
    def count(self) -> int:
        return sum(line.quantity for line in self.lines)

    @property
    def problems(self) -> list[str]:
        return [problem for line in self.lines if (problem := line.problem)]

    @property
    def discount_parts(self) -> tuple[object, ...]:
        """Return what tells two quotes' discounts apart, for a cached block's key."""
        return self.coupon_code, *(tuple(each.values()) for each in self.automatic_discounts)

    @property
    def totals(self) -> list[tuple[str, str]]:
        return totals(self, self.currency, shippable=self.rate is not None)


def discounts_of(discount: int, code: str, automatic: list[Applied]) -> list[tuple[str, int]]:
    """Return the name and amount of each part of a quote's or an order's discount."""
    parts = [(each["name"], each["amount"]) for each in automatic]
    parts.append((code, discount - sum(amount for _name, amount in parts)))
    return [(name, amount) for name, amount in parts if amount]


def totals(priced: Any, currency: str, *, shippable: bool = True) -> list[tuple[str, str]]:
    """Return the rows under a quote's or an order's lines, as people read them."""

    def show(amount: int) -> str:
        return money.display(amount, currency)

    rows = [(_("Subtotal"), show(priced.subtotal))]
    for name, amount in discounts_of(
        priced.discount, priced.coupon_code, priced.automatic_discounts
    ):
        rows.append((_("Discount, %(code)s") % {"code": name}, f"−{show(amount)}"))
    way = pgettext("from the boutique", "Collection") if priced.collected else _("Shipping")
    if offer := next((each for each in priced.automatic_discounts if not each["amount"]), None):
        way = _("Shipping, %(offer)s") % {"offer": offer["name"]}
    shipping = show(priced.shipping) if priced.shipping else _("Free")
    if not (priced.digital or priced.at_counter):
        rows.append((way, shipping if shippable else _("Not available")))
    return [
        *rows,
        (_("Tax, included") if priced.tax_included else _("Tax"), show(priced.tax)),
        (_("Total"), show(priced.total)),
    ]
