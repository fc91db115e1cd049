"""Changing the lines of an unpaid order, so that she pays only for what it then holds."""

from collections import Counter
from collections.abc import Mapping
from copy import copy
from typing import Any, NamedTuple

from cart import coupons
from cart.tax.calculation import Charge, Goods, calculate
from cart.tax.rules import Rule
from catalog import changes
from catalog.services import stock
from orders import payments
from orders.giftcards import spending
from orders.models import Method, Order, OrderLine, OrderTax
from orders.services import cancelling, holding, paying, status, taxes
from shop import money


class Recalculated(NamedTuple):
    """What an order would be with other lines. None of it is saved."""

    lines: list[OrderLine]
    charges: list[Charge]
    amounts: dict[str, Any]  # the order's fields

    @property
    def due(self) -> int:
        return int(self.amounts["total"] - self.amounts["prepaid"])


def is_possible(order: Order) -> bool:
    """A bank debit that is clearing is for the old total, and cannot be called back."""
    if order.status != Order.Status.PENDING or order.payment_underway:
        return False
    goods = order.lines.filter(gift_card=False)
    return not goods.filter(tax_percent=None).exists()  # from before rates were kept


def remainder(order: Order, units: Mapping[int, int]) -> Recalculated:
    lines = [_without(line, units.get(line.pk, 0)) for line in order.lines.all()]
    return recalculate(order, [line for line in lines if line.quantity])


def recalculate(order: Order, lines: list[OrderLine]) -> Recalculated:
    """The lines keep their prices, discounts and rates, and shipping its price."""
    pieces = [line for line in lines if not line.gift_card]
    shipping = order.shipping if pieces else 0
    taxes_shipping = bool(shipping) and order.taxes.filter(on_shipping=True, percent__gt=0).exists()
    goods = [_goods(line, taxes_shipping) for line in pieces]
    step = money.step_of(order.currency)
    shares, charges = calculate(goods, shipping, included=order.tax_included, step=step)
    for line, taxed, tax in zip(pieces, goods, shares, strict=True):
        line.tax, line.tax_free = tax, taxed.tax_free
    if cards := sum(line.amount for line in lines if line.gift_card):
        charges.append(Charge(None, False, cards, 0))
    total = sum(charge.base + charge.tax for charge in charges)
    amounts = {
        "subtotal": sum(line.amount for line in lines),
        **_discounts(order, lines),
        "shipping": shipping,
        "tax": sum(charge.tax for charge in charges),
        "total": total,
        "gift_cards_sold": cards,
        "prepaid": _prepaid(order, total, cards),
    }
    if not pieces:
        amounts |= {"digital": True, "collected": False, "standard_shipping": 0}
    return Recalculated(lines, charges, amounts)


def _prepaid(order: Order, total: int, cards_sold: int) -> int:
    """Return what its gift cards still pay. They leave a rest that its method can take, or none."""
    prepaid = min(order.prepaid, total - cards_sold)
    least = payments.least(order.payment_method, order.currency)
    return max(total - least, 0) if 0 < total - prepaid < least else prepaid


def _without(line: OrderLine, units: int) -> OrderLine:
    rest = copy(line)
    rest.quantity -= units
    for name, share in taxes.split_shares(line, units).items():
        setattr(rest, name, getattr(line, name) - share)
    return rest


def _goods(line: OrderLine, taxes_shipping: bool) -> Goods:
    allowance = -(-line.tax_free // line.quantity)
    rule = Rule(line.tax_percent or money.NOTHING, allowance, taxes_shipping)
    return Goods(line.amount - line.discount, line.quantity, rule)


def _discounts(order: Order, lines: list[OrderLine]) -> dict[str, Any]:
    """Return the order's discounts as these lines have them. One that has lost its pieces goes."""
    left: Counter[int | None] = Counter()
    for line in lines:
        left[line.automatic_discount_id] += line.discount
    fields: dict[str, Any] = {
        "discount": left.total(),
        "automatic_discounts": [
            each | {"amount": left[each["id"]]}
            for each in order.automatic_discounts
            if left[each["id"]] or not each["amount"]  # free shipping has no amount
        ],
    }
    by_code = order.discount - sum(each["amount"] for each in order.automatic_discounts)
    if by_code and not left[None]:
        return fields | {"coupon": None, "coupon_code": ""}
    return fields | {"coupon": order.coupon, "coupon_code": order.coupon_code}


def take_off(order: Order, units: Mapping[int, int]) -> None:
    """Remove and restock units by line id. Call with the order locked, and leave it a piece."""
    rest, lines = remainder(order, units), list(order.lines.filter(pk__in=units))
    holding.move(order, ((row.variant_id, units[row.pk]) for row in lines), stock.Reason.CANCELLED)
    apply(order, rest)


def apply(order: Order, result: Recalculated) -> None:
    """Save an order's new lines and totals. Call with it locked, once its stock has moved."""
    products = [
        *order.lines.values_list("product", flat=True),
        *(n.product_id for n in result.lines),
    ]
    changes.touch((pk or 0 for pk in products), prices=False)  # their sales change
    kept = [line for line in result.lines if line.pk]
    order.lines.exclude(pk__in=[line.pk for line in kept]).delete()
    OrderLine.objects.bulk_update(kept, ["quantity", "discount", "tax", "tax_free"])
    for line in (line for line in result.lines if not line.pk):
        line.order = order
        line.save()
    exported = (order.adds_to or order).taxes.filter(exported=True).exists()
    order.taxes.all().delete()
    OrderTax.objects.bulk_create(taxes.rows_for(order, result.charges, exported=exported))
    used, due = set(order.discount_ids), order.due
    surplus = spending.last_shares(order, order.prepaid - result.amounts["prepaid"])
    status.write(order, **result.amounts)
    coupons.give_back(used - set(order.discount_ids), order_number=order.number)
    if order.reserved:
        coupons.take(set(order.discount_ids) - used, order_number=order.number, email=order.email)
    spending.release(order, surplus)
    if order.payment_session and order.due != due:  # that page asks for the old amount
        cancelling.close_payment_page.enqueue(order.payment_session)
        status.write(order, payment_session="", payment_url="")


def pay_if_covered(order: Order) -> None:
    """Mark a changed order paid if its gift cards now cover it. Call with it locked."""
    if not order.due:
        if order.prepaid:
            status.write(order, payment_method=Method.GIFT_CARD)
        paying.record(order, amount=0, reference=f"checkout-{order}")
        order.refresh_from_db()
