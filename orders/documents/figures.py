"""The lines and the sums by rate that a document keeps, in minor units and as plain JSON."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple, NotRequired, TypedDict

from orders.models import Order, OrderLine, Refund, RefundLine
from orders.services import taxes
from shop import money

GOODS, SHIPPING, ADJUSTMENT = "goods", "shipping", "adjustment"


class Charge(NamedTuple):
    """What goods, or shipping, come to at one rate, in a payment or a refund."""

    percent: Decimal | None
    on_shipping: bool
    exported: bool
    base: int
    tax: int
    gift_cards: bool


#: A `Charge`'s fields, from a row of `RefundTax`.
REFUND_COLUMNS = [
    name if name in taxes.COLUMNS else f"order_tax__{name}" for name in Charge._fields
]


class Line(TypedDict, total=False):
    kind: str
    name: str
    label: str
    sku: str
    quantity: int
    unit_price: int  # as the shopper saw it
    discount: int
    percent: str | None
    net: int
    tax: int


class Rate(TypedDict):
    percent: str | None
    exported: bool
    base: int
    tax: int
    gift_cards: NotRequired[bool]  # their sale, which has no rate and is no takings


class Figures(TypedDict):
    lines: list[Line]
    rates: list[Rate]


def of_order(order: Order) -> Figures:
    charges = [Charge(*row) for row in order.taxes.values_list(*Charge._fields)]
    goods = [
        _goods(line, line.quantity, taxes.paid_for_line(order, line), line.tax)
        | Line(unit_price=line.unit_price, discount=line.discount)
        for line in order.lines.all()
    ]
    return Figures(lines=goods + _shipping(charges), rates=by_rate(charges))


def of_refund(refund: Refund) -> Figures:
    """Return a refund's figures. An amount that is not what its pieces cost is listed by rate."""
    charges = [Charge(*row) for row in refund.taxes.values_list(*REFUND_COLUMNS)]
    on_goods = [charge for charge in charges if not charge.on_shipping]
    parts = list(refund.lines.exclude(quantity=0).select_related("line").order_by("line"))
    lines = refunded_goods(parts, on_goods) or [_charged(ADJUSTMENT, c) for c in on_goods]
    return Figures(lines=lines + _shipping(charges), rates=by_rate(charges))


def refunded_goods(parts: list[RefundLine], charges: list[Charge]) -> list[Line]:
    """Return the pieces with their shares of each rate's tax, or none if they do not add up."""
    shares = dict.fromkeys(parts, 0)
    for charge in charges:
        own = [part for part in parts if part.line.tax_percent == charge.percent]
        weights = [part.line.tax * part.quantity // part.line.quantity + 1 for part in own]
        shares.update(zip(own, money.spread(charge.tax, weights), strict=True))
    paid_back, tax = sum(c.base + c.tax for c in charges), sum(c.tax for c in charges)
    if (sum(part.amount for part in parts), sum(shares.values())) != (paid_back, tax):
        return []
    return [_goods(part.line, part.quantity, part.amount, shares[part]) for part in parts]


def _goods(line: OrderLine, quantity: int, paid: int, tax: int) -> Line:
    return Line(
        kind=GOODS,
        name=line.name,
        label=line.label,
        sku=line.sku,
        quantity=quantity,
        percent=_text(line.tax_percent),
        net=paid - tax,
        tax=tax,
    )


def _shipping(charges: list[Charge]) -> list[Line]:
    return [_charged(SHIPPING, charge) for charge in charges if charge.on_shipping]


def _charged(kind: str, charge: Charge) -> Line:
    percent = _text(charge.percent)
    return Line(kind=kind, quantity=1, percent=percent, net=charge.base, tax=charge.tax)


def by_rate(charges: Iterable[Charge]) -> list[Rate]:
    """Return base and tax for each rate, goods and shipping together, the highest rate first."""
    rates: dict[Decimal | None, Rate] = {}
    for charge in sorted(charges, key=lambda charge: -(charge.percent or 0)):
        empty = Rate(percent=_text(charge.percent), exported=charge.exported, base=0, tax=0)
        rate = rates.setdefault(charge.percent, empty)
        if charge.gift_cards:
            rate["gift_cards"] = True
        rate["base"] += charge.base
        rate["tax"] += charge.tax
    return list(rates.values())


def _text(percent: Decimal | None) -> str | None:
    return None if percent is None else f"{percent.normalize():f}"
