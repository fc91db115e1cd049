"""What a product's page says of automatic discounts, within the EU's 30-day rule."""

from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from cart import coupons
from cart.discounts import combining, scope
from cart.discounts.combining import Claim
from cart.models import Coupon
from catalog.shelf import Item, Piece, pricing, prior_prices
from shop import markets, money

MAX_ANNOUNCED = 3


class Announcement(NamedTuple):
    name: str
    terms: str
    outcome: str = ""


def covering(piece: Piece, item: Item) -> tuple[Coupon, ...]:
    return tuple(coupon for coupon in coupons.automatic() if scope.covers(coupon, piece, item))


def announcements(offered: tuple[Coupon, ...], item: Item, *, worth: int) -> list[Announcement]:
    """Tell what the item earns alone, then what a larger bag would. It counts for `worth`."""
    later = [coupon for coupon in offered if worth < markets.current().convert(coupon.minimum)]
    claims = [Claim(coupon, [0]) for coupon in offered if coupon not in later]
    [share] = combining.share_out(claims, [item.price])
    first = _of_price(share.coupon, item, item.price - share.amount) if share.coupon else None
    others = filter(None, [combining.free_shipping(claims), *later])
    told = [Announcement(coupons.label(each), _terms(each)) for each in others]
    return [*filter(None, [first]), *told][:MAX_ANNOUNCED]


def _terms(coupon: Coupon) -> str:
    return coupons.describe(coupon, with_limits=bool(coupon.minimum))


def _of_price(coupon: Coupon, item: Item, paid: int) -> Announcement | None:
    """Where the law asks, a reduction is stated only from the lowest prior price."""
    lowest = _lowest_before(coupon, item) if pricing.current().from_lowest else item.price
    if paid >= lowest:
        return None
    outcome = _("%(price)s in your bag, with no code.") % {"price": money.display(paid)}
    if lowest == item.price:
        return Announcement(coupons.label(coupon), _terms(coupon), outcome)
    prior = _("Lowest price in the 30 days before this offer: %(price)s.")
    return Announcement(
        coupons.label(coupon), "", f"{outcome} {prior % {'price': money.display(lowest)}}"
    )


def _lowest_before(coupon: Coupon, item: Item) -> int:
    discount = coupon.pk, coupon.starts or timezone.now()
    prior = prior_prices.read({item.id: item.basis}, discount=discount)
    return min(pricing.current().lowest(item.basis._replace(prior=prior[item.id])), item.price)
