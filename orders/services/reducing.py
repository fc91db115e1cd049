"""Taking pieces off an order that is still to be paid by hand, so that she pays only the rest."""

from collections import Counter
from collections.abc import Mapping
from copy import copy
from typing import Any, NamedTuple

from cart import coupons
from cart.tax.calculation import Charge, Goods, calculate
from cart.tax.rules import Rule
from catalog import changes
from catalog.services import stock
from orders.models import Order, OrderLine, OrderTax
from orders.models.payments import MANUAL
from orders.services import holding, status, taxes
from shop import money


class Remainder(NamedTuple):
    """What an order would be without some units. None of it is saved."""

    lines: list[OrderLine]
    charges: list[Charge]
    amounts: dict[str, Any]  # the order's fields


def is_possible(order: Order) -> bool:
    """A card payment may be under way for the old total, and gift cards have moved money."""
    by_hand = order.status == Order.Status.PENDING and order.payment_method in MANUAL
    if not by_hand or order.prepaid or order.gift_cards_sold:
        return False
    return not order.lines.filter(tax_percent=None).exists()  # from before rates were kept


def remainder(order: Order, units: Mapping[int, int]) -> Remainder:
    """The pieces that stay keep their prices, discounts and rates, and shipping its price."""
    lines = [_without(line, units.get(line.pk, 0)) for line in order.lines.all()]
    lines = [line for line in lines if line.quantity]
    taxes_shipping = order.taxes.filter(on_shipping=True, percent__gt=0).exists()
    goods = [_goods(line, taxes_shipping) for line in lines]
    shares, charges = calculate(goods, order.shipping, included=order.tax_included)
    for line, taxed, tax in zip(lines, goods, shares, strict=True):
        line.tax, line.tax_free = tax, taxed.tax_free
    amounts = {
        "subtotal": sum(line.amount for line in lines),
        **_discounts(order, lines),
        "tax": sum(charge.tax for charge in charges),
        "total": sum(charge.base + charge.tax for charge in charges),
    }
    return Remainder(lines, charges, amounts)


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
    return fields | ({"coupon": None, "coupon_code": ""} if by_code and not left[None] else {})


def take_off(order: Order, units: Mapping[int, int]) -> None:
    """Remove and restock units by line id. Call with the order locked, and leave it a piece."""
    rest, lines = remainder(order, units), list(order.lines.filter(pk__in=units))
    holding.move(order, ((row.variant_id, units[row.pk]) for row in lines), stock.Reason.CANCELLED)
    changes.touch((line.product_id or 0 for line in lines), prices=False)  # their sales change
    order.lines.exclude(pk__in=[line.pk for line in rest.lines]).delete()
    OrderLine.objects.bulk_update(rest.lines, ["quantity", "discount", "tax", "tax_free"])
    exported = order.taxes.filter(exported=True).exists()
    order.taxes.all().delete()
    OrderTax.objects.bulk_create(
        OrderTax(order=order, exported=exported, **charge._asdict()) for charge in rest.charges
    )
    used = set(order.discount_ids)
    status.write(order, **rest.amounts)
    coupons.give_back(used - set(order.discount_ids), order_number=order.number)
