"""Base and tax by rate on an order, and how refunds and split lines follow them."""

from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from django.db.models import QuerySet, Sum

from cart.priced import Line, Quote
from cart.tax.calculation import Charge
from orders.models import Order, OrderLine, OrderTax, Refund, RefundLine, RefundTax
from orders.models.lines import cost_of
from shop import money

COLUMNS = ("base", "tax")
Cell = tuple[Decimal | None, bool, str]  # a rate, whether it is on shipping, and a column
GIFT_CARDS: Cell = (None, False, "base")


def line_fields(line: Line) -> dict[str, Any]:
    """Return the prices and tax that an order's line copies from a quote's, and its cost."""
    names = ("unit_price", "listed_price", "discount", "tax", "tax_percent", "tax_free")
    by = line.discounted_by
    automatic = {"automatic_discount_id": by.pk if by and by.is_automatic else None}
    return (
        {name: getattr(line, name) for name in names} | automatic | {"unit_cost": cost_of(line.id)}
    )


def record_order(order: Order, priced: Quote) -> None:
    """Keep a new order's base and tax by rate."""
    OrderTax.objects.bulk_create(rows_for(order, priced.charges, exported=priced.tax_free_export))


def rows_for(order: Order, charges: Iterable[Charge], *, exported: bool) -> list[OrderTax]:
    return [
        OrderTax(
            order=order,
            gift_cards=(cards := charge.percent is None),
            exported=exported and not cards,
            **charge._asdict(),
        )
        for charge in charges
    ]


def by_rate(order: Order) -> QuerySet[Any]:
    """Return an order's tax rows, with what has been refunded of each."""
    return with_refunds(order.taxes.all())


def with_refunds(rows: QuerySet[OrderTax]) -> QuerySet[Any]:
    """Return the rows, each with its `refunded_base` and `refunded_tax`."""
    return rows.annotate(
        refunded_base=Sum("refunds__base", default=0), refunded_tax=Sum("refunds__tax", default=0)
    ).order_by("pk")


def paid_for_line(order: Order, line: OrderLine) -> int:
    """Return what the shopper paid for a line, with its discount and its tax."""
    return line.amount - line.discount + (0 if order.tax_included else line.tax)


def paid_for_shipping(order: Order) -> int:
    """Return what the shopper paid for shipping, with its tax."""
    added = () if order.tax_included else order.taxes.filter(on_shipping=True)
    return order.shipping + sum(row.tax for row in added)


def split_shares(line: OrderLine, units: int) -> dict[str, int]:
    """Return the discount, tax-free part and tax that go with some of a line's units."""
    step = money.step_of(line.order.currency)
    discount = line.discount * units // line.quantity // step * step
    whole, part = line.amount - line.discount, line.unit_price * units - discount
    tax_free = _share(line.tax_free, part, whole)
    tax_step = 1 if line.order.tax_included else step
    tax = _share(line.tax, part - tax_free, whole - line.tax_free, tax_step)
    return {"discount": discount, "tax_free": tax_free, "tax": tax}


def record_refund(refund: Refund, parts: Iterable[RefundLine] = ()) -> None:
    """Divide a refund among its order's rates. Call with the order locked.

    Lines and shipping go back at the rates that they were charged at, and an amount that names
    neither is shared in proportion. No rate ever gives back more than it took.
    """
    if not refund.payment.accepted:  # that payment never paid for the order
        return
    rows = list(by_rate(refund.order))
    left = {
        (row.percent, row.on_shipping, column): getattr(row, column)
        - getattr(row, f"refunded_{column}")
        for row in rows
        for column in COLUMNS
    }
    postage = {cell: amount for cell, amount in left.items() if cell[1]}
    shares = money.spread(min(refund.shipping, sum(postage.values())), list(postage.values()))
    wanted = Counter(dict(zip(postage, shares, strict=True)))
    by_line: Counter[OrderLine] = Counter()
    for part in parts:
        by_line[part.line] += part.amount
    for line, amount in by_line.items():
        before = _reached(refund.order, line, line.refunded_amount - amount)
        wanted += _reached(refund.order, line, line.refunded_amount) - before
    if refund.order.gift_cards_sold and not (parts or refund.shipping):
        wanted = _goods_first(refund, left)
    amounts = iter(_fit(refund.amount, [wanted[cell] for cell in left], list(left.values())))
    RefundTax.objects.bulk_create(
        RefundTax(refund=refund, order_tax=row, base=base, tax=tax)
        for row, base, tax in zip(rows, amounts, amounts, strict=True)
        if base or tax
    )


def _goods_first(refund: Refund, left: dict[Cell, int]) -> Counter[Cell]:
    """Share a bare amount so that gift cards lose only what the payment no longer covers."""
    on_cards = min(max(left.get(GIFT_CARDS, 0) - refund.payment.unrefunded(), 0), refund.amount)
    goods = {cell: amount for cell, amount in left.items() if cell != GIFT_CARDS}
    shares = money.spread(refund.amount - on_cards, list(goods.values()))
    return Counter({**dict(zip(goods, shares, strict=True)), GIFT_CARDS: on_cards})


def _reached(order: Order, line: OrderLine, refunded: int) -> Counter[Cell]:
    """Return the base and tax within the first `refunded` of what a line was paid.

    A refund is the difference of two of these, so a line's refunds add up to exactly its tax.
    """
    paid = paid_for_line(order, line)
    tax_free = _share(line.tax_free, refunded, paid)
    tax = _share(line.tax, refunded - tax_free, paid - line.tax_free)
    cells: Counter[Cell] = Counter({(money.NOTHING, False, "base"): tax_free})
    cells[line.tax_percent, False, "base"] += refunded - tax_free - tax
    cells[line.tax_percent, False, "tax"] += tax
    return cells


def _share(amount: int, part: int, whole: int, step: int = 1) -> int:
    return money.rounded(Decimal(amount * part) / whole, step) if whole else 0


def _fit(total: int, wanted: list[int], limits: list[int]) -> list[int]:
    """Return amounts that add up to `total`, as near to those wanted as their limits allow."""
    taken = list(map(min, wanted, limits))
    if sum(taken) >= total:
        return money.spread(total, taken)
    room = [limit - amount for limit, amount in zip(limits, taken, strict=True)]
    more = money.spread(total - sum(taken), room)
    return [amount + extra for amount, extra in zip(taken, more, strict=True)]
