"""The arithmetic of tax: one rounding for each rate, shared out over goods and shipping."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from cart.tax.rules import Rule
from shop import money


class Goods(NamedTuple):
    """One line of a bag, after its discount."""

    amount: int
    quantity: int
    rule: Rule

    @property
    def tax_free(self) -> int:
        """The part of the amount that the rule's allowance covers."""
        return min(self.amount, self.rule.allowance * self.quantity) if self.rule.percent else 0


class Charge(NamedTuple):
    """What goods, or shipping, come to at one rate. The base never includes the tax."""

    percent: Decimal | None  # None for gift cards, which are taxed when they are spent
    on_shipping: bool
    base: int
    tax: int


def calculate(
    goods: Sequence[Goods], shipping: int, *, included: bool, step: int = 1
) -> tuple[list[int], list[Charge]]:
    """Return each line's tax, and base and tax by rate. `included` says that amounts hold tax.

    Tax that is added to them is a multiple of `step`.
    """
    step = 1 if included else step
    postage = _shipping_by_rate(goods, shipping)
    tax_free = sum(line.tax_free for line in goods)
    taxes, charges = [0] * len(goods), []
    for percent in sorted({money.NOTHING, *(line.rule.percent for line in goods)}, reverse=True):
        own = {n: g.amount - g.tax_free for n, g in enumerate(goods) if g.rule.percent == percent}
        amount = sum(own.values()) + (0 if percent else tax_free)
        carried = postage.get(percent, 0)
        whole = 100 + percent if included else 100
        tax = money.rounded((amount + carried) * percent / whole, step)
        *shares, shipping_tax = money.spread(tax, [*own.values(), carried], step)
        for n, share in zip(own, shares, strict=True):
            taxes[n] = share
        parts = ((False, amount, tax - shipping_tax), (True, carried, shipping_tax))
        charges += [
            Charge(percent, on_shipping, gross - part_tax if included else gross, part_tax)
            for on_shipping, gross, part_tax in parts
            if gross
        ]
    return taxes, charges


def _shipping_by_rate(goods: Sequence[Goods], shipping: int) -> dict[Decimal, int]:
    """Share shipping among the rates by the goods' value, or by their number if they are free."""
    free = not any(line.amount for line in goods)
    weights: Counter[Decimal] = Counter()
    for line in goods:
        percent = line.rule.percent if line.rule.taxes_shipping else money.NOTHING
        weights[percent] += line.quantity if free else line.amount - line.tax_free
        weights[money.NOTHING] += line.tax_free
    return dict(zip(weights, money.spread(shipping, list(weights.values())), strict=True))
