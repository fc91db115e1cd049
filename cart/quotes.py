"""The one function that prices a bag. docs/architecture.md and docs/tax.md work examples."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _
from django_countries import countries

from cart import coupons, places, rates
from cart.models import Bag, Coupon, ShippingRate
from cart.places import Place
from cart.tax.calculation import Charge, Goods, calculate
from cart.tax.rules import Destination, Rule, home_percent
from catalog import shelf
from catalog.services.choosing import shortage_text
from catalog.shelf import Item, Piece
from shop import money
from shop.current import get_shop
from shop.models import Shop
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
    unit_price: int
    listed_price: int | None = None  # only when the shop's tax was taken off it for export
    discount: int = 0
    tax: int = 0
    tax_percent: Decimal = money.NOTHING
    tax_free: int = 0  # the part that an allowance for each item covers

    @property
    def amount(self) -> int:
        return self.unit_price * self.quantity

    @property
    def problem(self) -> str:
        """Return why this line cannot be ordered as it is, or nothing if it can."""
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
    tax_free_export: bool = False
    collected: bool = False
    charges: list[Charge] = field(default_factory=list)  # base and tax by rate
    rate: ShippingRate | None = None
    #: The ways to send it, cheapest first, at what each would cost. There are none if collected.
    options: list[rates.Option] = field(default_factory=list)
    exported: bool = False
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
    def duty_paid(self) -> bool:
        """Whether it is an export whose import duty the shop pays."""
        return bool(self.exported and self.rate and self.rate.zone.duty_paid)

    @property
    def count(self) -> int:
        return sum(line.quantity for line in self.lines)

    @property
    def problems(self) -> list[str]:
        return [problem for line in self.lines if (problem := line.problem)]

    @property
    def totals(self) -> list[tuple[str, str]]:
        return totals(self, shippable=self.rate is not None)


def totals(priced: Any, currency: str = "", *, shippable: bool = True) -> list[tuple[str, str]]:
    """Return the rows under a quote's or an order's lines, as people read them."""

    def show(amount: int) -> str:
        return money.display(amount, currency)

    off = [(f"Discount, {priced.coupon_code}", f"−{show(priced.discount)}")]
    way = "Collection" if priced.collected else "Shipping"
    shipping = show(priced.shipping) if priced.shipping else "Free"
    return [
        ("Subtotal", show(priced.subtotal)),
        *(off if priced.discount else []),
        (way, shipping if shippable else "Not available"),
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
    collected: bool = False,
    shipping_method: str = "",
) -> Quote:
    """Price a bag for a place, or for collection, which is taxed at the boutique and not shipped.

    `coupon_code` stands in for the bag's own, and `grams` for its weight. It goes by the rate
    that `shipping_method` names, if that one takes it, or else by the cheapest.
    """
    lines = _lines(bag)
    place = place if place and not collected else places.home()
    result = Quote(lines, place, subtotal=sum(line.amount for line in lines), collected=collected)
    result.tax_included = get_shop().prices_include_tax
    _apply_coupon(result, coupon_code or bag.coupon_code, email)
    _apply_discount(result)
    if collected:
        days = rates.pickup().days
        result.rate = ShippingRate(name="Collection", min_days=days, max_days=days)
    else:
        _apply_shipping(result, grams, shipping_method)
    if lines:
        _apply_tax(result)
    return result


def _apply_discount(result: Quote) -> None:
    result.discount = coupons.discount(result.coupon, result.subtotal) if result.coupon else 0
    shares = money.spread(result.discount, [line.amount for line in result.lines])
    for line, share in zip(result.lines, shares, strict=True):
        line.discount = share


def _apply_shipping(result: Quote, grams: int | None, method: str) -> None:
    goods = result.subtotal - result.discount
    if grams is None:
        grams = sum(line.item.grams * line.quantity for line in result.lines if line.item)
    options = rates.options(result.place, goods=goods, grams=grams)
    if not options:
        result.notes += [no_shipping(result.place)] if result.lines else []
        return
    if result.coupon and result.coupon.kind == Coupon.Kind.SHIPPING:  # it pays for the cheapest
        options = [each._replace(price=each.price - options[0].price) for each in options]
    chosen = rates.named(options, method) or options[0]
    result.options, result.rate = options, chosen.rate
    result.shipping = chosen.price if result.lines else 0


def _apply_tax(result: Quote) -> None:
    destination = Destination(result.place)
    _charge(result, destination)
    result.exported = destination.is_export
    if not result.exported:
        return
    value = sum(charge.base for charge in result.charges if not charge.on_shipping)
    limit = destination.parcel_limit
    if not destination.charges_tax or (limit is not None and value > limit):
        _export_free_of_tax(result)
    is_net = any(line.listed_price for line in result.lines)
    notes = [_("Our own tax has been taken off these prices.")] if is_net else []
    if result.rate:
        notes.append(who_pays_duty(paid=result.duty_paid, taxed=not result.tax_free_export))
    if notes:
        result.notes.append(" ".join(notes))


def who_pays_duty(*, paid: bool, taxed: bool) -> str:
    """Return what an export's buyer is told. `taxed` is whether checkout charged her own tax."""
    if paid:
        return _("We pay any import duty and tax, so nothing is due when the parcel arrives.")
    if taxed:
        return _("Any import duty is yours to pay when the parcel arrives.")
    return _("Any import duty and tax are yours to pay when the parcel arrives.")


def _charge(result: Quote, destination: Destination | None) -> None:
    """Work out the tax on each line and by rate. Without a destination, all of it is at 0%."""
    goods = []
    for line in result.lines:
        amount, rule = line.amount - line.discount, Rule()
        if destination and line.piece and line.item and line.item.taxable:
            rule = destination.rule(line.piece.tax_class_id, Decimal(amount) / line.quantity)
        goods.append(Goods(amount, line.quantity, rule))
    taxes, result.charges = calculate(goods, result.shipping, included=result.tax_included)
    result.tax = sum(charge.tax for charge in result.charges)
    for line, taxed, tax in zip(result.lines, goods, taxes, strict=True):
        line.tax, line.tax_percent, line.tax_free = tax, taxed.rule.percent, taxed.tax_free


def _export_free_of_tax(result: Quote) -> None:
    """Charge no tax. Coupons and free shipping stay earned by the prices that were listed."""
    if result.tax_included and get_shop().export_prices == Shop.ExportPrices.NET:
        for line in result.lines:
            _take_off_home_tax(line)
        result.subtotal = sum(line.amount for line in result.lines)
        _apply_discount(result)
    result.tax_free_export, result.tax_included = True, False
    _charge(result, None)


def _take_off_home_tax(line: Line) -> None:
    """Round the price of one unit, so that quantity times price is the line's amount."""
    if not (line.piece and line.item and line.item.taxable):
        return
    if percent := home_percent(line.piece.tax_class_id, line.unit_price):
        line.listed_price = line.unit_price
        line.unit_price = money.rounded(line.unit_price * 100 / (100 + percent))


def no_shipping(place: Place) -> str:
    """Return the words for a parcel that no shipping rate takes."""
    message = _("We have no shipping rate for this parcel to %(country)s.")
    return message % {"country": countries.name(place.country)}


def _lines(bag: Bag) -> list[Line]:
    pieces = {p.id: p for p in shelf.current().pieces([row["product"] for row in bag.lines])}
    lines = []
    for row in bag.lines:
        piece = pieces.get(row["product"])
        item = piece.item(row["variant"]) if piece else None
        slug, name = (piece.slug, piece.name) if piece else (row["slug"], row["name"])
        label = item.label if item else row["label"]
        price = item.price if item else 0
        lines.append(Line(row["variant"], slug, name, label, row["quantity"], piece, item, price))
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
