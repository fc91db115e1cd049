"""The one rule by which discounts combine. The bag, the product page and the desk all use it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from cart.models import Coupon
from shop import markets, money

RULE = (
    "Each piece gets one discount: the code or the automatic discount that takes most off it. "
    "That comes off the price on its page, which a campaign or a compare-at price may have "
    "reduced already. Free shipping comes on top."
)


class Claim(NamedTuple):
    """A discount that a bag has earned, with the positions of the lines that it covers."""

    coupon: Coupon
    lines: Sequence[int]


class Share(NamedTuple):
    """What one line gets."""

    coupon: Coupon | None = None
    amount: int = 0


def preference(coupon: Coupon) -> tuple[bool, bool, int]:
    """Order equal discounts so that a code, or a use that can run out, is spent last."""
    is_counted = coupon.max_uses is not None or coupon.max_uses_each is not None
    return not coupon.is_automatic, is_counted, coupon.pk


def _rate(coupon: Coupon, covered: int) -> Fraction:
    """Return the part of their price that a discount takes off goods of that value."""
    convert = markets.current().convert
    if coupon.kind == Coupon.Kind.PERCENT:
        off = covered * Fraction(coupon.percent or 0) / 100
    else:
        off = Fraction(convert(coupon.amount or 0))
    most = covered if coupon.cap is None else min(covered, convert(coupon.cap))
    return min(off, Fraction(most)) / covered if covered else Fraction(0)


def share_out(claims: Iterable[Claim], amounts: Sequence[int]) -> list[Share]:
    """Give each line its best discount. Each discount is rounded half up once, over its lines."""
    best: dict[int, tuple[Coupon, Fraction]] = {}
    for coupon, lines in sorted(claims, key=lambda claim: preference(claim.coupon)):
        if coupon.kind != Coupon.Kind.SHIPPING:
            rate = _rate(coupon, sum(amounts[n] for n in lines))
            best |= {n: (coupon, rate) for n in lines if rate > (best[n][1] if n in best else 0)}
    won = defaultdict(list)
    for n in sorted(best):
        won[best[n]].append(n)
    shares = [Share()] * len(amounts)
    step = money.step_of() if won else 1
    for (coupon, rate), own in won.items():
        weights = [amounts[n] for n in own]
        off = int(rate * sum(weights) / step + Fraction(1, 2)) * step
        for n, amount in zip(own, money.spread(off, weights, step), strict=True):
            shares[n] = Share(coupon, amount)
    return shares


def free_shipping(claims: Iterable[Claim]) -> Coupon | None:
    """Return the one discount that pays for shipping, if any does."""
    offered = (coupon for coupon, _ in claims if coupon.kind == Coupon.Kind.SHIPPING)
    return min(offered, key=preference, default=None)


def worst_case(coupons: Iterable[Coupon], price: int) -> tuple[int, Coupon | None]:
    """Return the least that a piece can fetch under discounts that cover it, and under which.

    Discounts never add up on a piece, and each takes most in the smallest bag that earns it.
    """
    cases: list[tuple[int, Coupon | None]] = [(price, None)]
    for coupon in coupons:
        bag = max(price, markets.current().convert(coupon.minimum))
        [share] = share_out([Claim(coupon, [0])], [bag])
        cases.append(((bag - share.amount) * price // bag, coupon))
    return min(cases, key=lambda case: case[0])
