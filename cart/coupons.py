"""When a coupon applies, what it takes off, and the count of its uses.

A coupon holds amounts of the shop's currency. Subtotals and discounts are in the market's.
"""

import hashlib
from collections.abc import Iterator

from django.db.models import Count, F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from cart.address_data import plain_characters
from cart.models import Coupon, CouponUse
from shop import formats, mail, markets, money
from webmcp.errors import Refusal


def lookup(code: str) -> Coupon | None:
    """Return the coupon with a code, active or not, however the code was typed or pasted."""
    return Coupon.objects.filter(code__iexact=plain_characters(code)).first()


def find(code: str) -> Coupon:
    """Return the active coupon with a code, or refuse the code."""
    if (coupon := lookup(code)) and coupon.active:
        return coupon
    raise _refusal("INVALID_COUPON", _("That is not a coupon code of ours."))


def _refusal(code: str, message: str) -> Refusal:
    return Refusal(code, message, field="code")


def _uses_by(coupon: Coupon, email: str) -> int:
    """Count a mailbox's uses. An erased order's use may be known only by its exact address."""
    digests = [mail.mailbox_digest(email), hashlib.sha256(email.lower().encode()).hexdigest()]
    return coupon.redemptions.filter(shopper__in=digests).count()


def _in_market(amount: int) -> int:
    return markets.current().convert(amount)


def _used_up(coupon: Coupon) -> Refusal:
    return _refusal("COUPON_EXPIRED", _("%(code)s has been used up.") % {"code": coupon.code})


def check(coupon: Coupon, *, subtotal: int | None = None, email: str = "") -> None:
    """Refuse a coupon that does not apply now, to that subtotal or to that shopper."""
    now, named = timezone.now(), {"code": coupon.code}
    if coupon.starts and now < coupon.starts:
        raise _refusal("INVALID_COUPON", _("%(code)s is not valid yet.") % named)
    if coupon.ends and now >= coupon.ends:
        raise _refusal("COUPON_EXPIRED", _("%(code)s has expired.") % named)
    if coupon.max_uses is not None and coupon.uses >= coupon.max_uses:
        raise _used_up(coupon)
    if subtotal is not None and subtotal < (least := _in_market(coupon.minimum)):
        message = _("%(code)s needs a subtotal of %(minimum)s: %(short)s more.")
        amounts = {"minimum": money.display(least), "short": money.display(least - subtotal)}
        raise _refusal("INVALID_COUPON", message % (named | amounts))
    _check_shopper(coupon, email)


def _check_shopper(coupon: Coupon, email: str) -> None:
    most = coupon.max_uses_each
    if email and most is not None and _uses_by(coupon, email) >= most:
        message = _("You have used %(code)s as often as it allows.") % {"code": coupon.code}
        raise _refusal("COUPON_EXPIRED", message)


def discount(coupon: Coupon, subtotal: int) -> int:
    """Return what a coupon takes off the goods, rounded once for the whole order."""
    if coupon.kind == Coupon.Kind.SHIPPING:
        return 0
    if coupon.kind == Coupon.Kind.PERCENT:
        off = money.percent_of(subtotal, coupon.percent or money.NOTHING)
    else:
        off = _in_market(coupon.amount or 0)
    return min(off, subtotal, subtotal if coupon.cap is None else _in_market(coupon.cap))


def describe(coupon: Coupon) -> str:
    """Return a coupon's offer and conditions in a few words."""

    def shown(amount: int | None) -> dict[str, str]:
        return {"amount": money.display(_in_market(amount or 0))}

    if coupon.kind == Coupon.Kind.SHIPPING:
        parts = [_("Free shipping")]
    elif coupon.kind == Coupon.Kind.PERCENT:
        parts = [_("%(amount)s off") % {"amount": formats.percent(coupon.percent or money.NOTHING)}]
    else:
        parts = [_("%(amount)s off") % shown(coupon.amount)]
    if coupon.cap:
        parts.append(_("at most %(amount)s") % shown(coupon.cap))
    if coupon.minimum:
        parts.append(_("from %(amount)s") % shown(coupon.minimum))
    if coupon.ends:
        ends = f"{timezone.localtime(coupon.ends):%Y-%m-%d %H:%M}"
        parts.append(_("until %(time)s") % {"time": ends})
    return ", ".join(parts)


def public() -> Iterator[Coupon]:
    """Yield the coupons that anyone may be told of, and that apply now."""
    for coupon in Coupon.objects.filter(active=True, public=True):
        try:
            check(coupon)
        except Refusal:
            continue
        yield coupon


def take(coupon: Coupon, *, order_number: str, email: str) -> None:
    """Record one use, in the order's transaction. The update locks the coupon for the count."""
    left = Coupon.objects.filter(Q(max_uses=None) | Q(uses__lt=F("max_uses")), pk=coupon.pk)
    if not left.update(uses=F("uses") + 1):
        raise _used_up(coupon)
    _check_shopper(coupon, email)
    shopper = mail.mailbox_digest(email)
    CouponUse.objects.create(coupon=coupon, order_number=order_number, shopper=shopper)


def give_back(coupon_id: int, *, order_number: str) -> None:
    """Undo an order's use of a coupon. Safe to repeat."""
    if CouponUse.objects.filter(order_number=order_number).delete()[0]:
        Coupon.objects.filter(pk=coupon_id).update(uses=F("uses") - 1)


def discrepancies() -> Iterator[str]:
    """Yield a sentence for each coupon whose count differs from its recorded uses."""
    for coupon in Coupon.objects.annotate(recorded=Count("redemptions")).exclude(
        uses=F("recorded")
    ):
        yield f"Coupon {coupon}: counted {coupon.uses} uses, but {coupon.recorded} are recorded."
