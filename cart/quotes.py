"""The one function that prices a bag. docs/architecture.md works an example."""

from dataclasses import dataclass, field
from typing import Any

from django_countries import countries

from cart import coupons, places, rates
from cart.models import Bag, Coupon, ShippingRate
from cart.places import Place
from catalog import money, shelf
from catalog.services.choosing import shortage_text
from catalog.shelf import Item, Piece
from webmcp.errors import Refusal

AMOUNTS = ("subtotal", "discount", "shipping", "tax", "total")


@dataclass
class Line:
    id: int  # the variant's
    slug: str
    name: str
    label: str
    quantity: int
    piece: Piece | None
    item: Item | None  # None once it is no longer on sale
    discount: int = 0
    tax: int = 0

    @property
    def unit_price(self) -> int:
        return self.item.price if self.item else 0

    @property
    def amount(self) -> int:
        return self.unit_price * self.quantity

    @property
    def problem(self) -> str:
        """Why this line cannot be ordered as it is."""
        if not (self.piece and self.item):
            others = ", ".join(self.piece.sizes_in_stock[:12]) if self.piece else ""
            what = f"{self.name} in {self.label}" if self.label else self.name
            return f"{what} is no longer on sale." + (f" In stock: {others}." if others else "")
        if self.item.stock is not None and self.item.stock < self.quantity:
            return shortage_text(self.piece, self.item)
        return ""


@dataclass
class Quote:
    lines: list[Line]
    place: Place
    subtotal: int = 0
    discount: int = 0
    shipping: int = 0
    tax: int = 0
    tax_included: bool = False
    rate: ShippingRate | None = None
    coupon_code: str = ""  # as on the bag, even while it does not apply
    coupon: Coupon | None = None  # only when it applies
    coupon_refusal: Refusal | None = None
    #: What the shopper should know, beside the problems of single lines.
    notes: list[str] = field(default_factory=list)

    @property
    def total(self) -> int:
        return (
            self.subtotal - self.discount + self.shipping + (0 if self.tax_included else self.tax)
        )

    @property
    def count(self) -> int:
        return sum(line.quantity for line in self.lines)

    @property
    def problems(self) -> list[str]:
        return [problem for line in self.lines if (problem := line.problem)]

    @property
    def totals(self) -> list[tuple[str, str]]:
        return totals(self)


def totals(priced: Any, currency: str = "") -> list[tuple[str, str]]:
    """The rows under a quote's or an order's lines, as people read them."""

    def show(amount: int) -> str:
        return money.display(amount, currency)

    off = [(f"Discount, {priced.coupon_code}", f"−{show(priced.discount)}")]
    return [
        ("Subtotal", show(priced.subtotal)),
        *(off if priced.discount else []),
        ("Shipping", show(priced.shipping) if priced.shipping else "Free"),
        ("Tax, included" if priced.tax_included else "Tax", show(priced.tax)),
        ("Total", show(priced.total)),
    ]


def quote(
    bag: Bag,
    *,
    place: Place | None = None,
    coupon_code: str = "",
    email: str = "",
    grams: int | None = None,
) -> Quote:
    """`coupon_code` stands in for the bag's own, and `grams` for its weight."""
    lines = _lines(bag)
    result = Quote(lines, place or places.home(), subtotal=sum(line.amount for line in lines))
    result.tax_included = shelf.shop().prices_include_tax
    _apply_coupon(result, coupon_code or bag.coupon_code, email)
    goods = result.subtotal - result.discount
    if grams is None:
        grams = sum(line.item.grams * line.quantity for line in lines if line.item)
    result.rate = rates.shipping_rate(result.place, goods=goods, grams=grams)
    if lines and not result.rate:
        result.notes.append(no_shipping(result.place))
    if lines and result.rate and not (result.coupon and result.coupon.kind == Coupon.Kind.SHIPPING):
        result.shipping = rates.shipping_price(result.rate, goods)
    percent = rates.tax_percent(result.place)
    result.tax = money.rounded(goods * percent / (100 + percent if result.tax_included else 100))

    shares = money.spread(result.discount, [line.amount for line in lines])
    nets = [line.amount - share for line, share in zip(lines, shares, strict=True)]
    for line, share, tax in zip(lines, shares, money.spread(result.tax, nets), strict=True):
        line.discount, line.tax = share, tax
    return result


def no_shipping(place: Place) -> str:
    return f"We have no shipping rate for this parcel to {countries.name(place.country)}."


def _lines(bag: Bag) -> list[Line]:
    pieces = {p.id: p for p in shelf.current().pieces([row["product"] for row in bag.lines])}
    lines = []
    for row in bag.lines:
        piece = pieces.get(row["product"])
        item = piece.item(row["variant"]) if piece else None
        slug, name = (piece.slug, piece.name) if piece else (row["slug"], row["name"])
        label = item.label if item else row["label"]
        lines.append(Line(row["variant"], slug, name, label, row["quantity"], piece, item))
    return lines


def _apply_coupon(result: Quote, code: str, email: str) -> None:
    result.coupon_code = code
    if not code:
        return
    try:
        coupon = coupons.find(code)
        coupons.check(coupon, subtotal=result.subtotal, email=email)
    except Refusal as refusal:
        result.coupon_refusal = refusal
        result.notes.append(f"No discount applies. {refusal.messages[0]}")
    else:
        result.coupon, result.coupon_code = coupon, coupon.code
        result.discount = coupons.discount(coupon, result.subtotal)
