"""When a coupon or an automatic discount can be used, its terms in words, and its uses.

A coupon holds amounts of the shop's currency. Subtotals and discounts are in the market's.
"""

import hashlib
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import Any

from django.db.models import Count, F, Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from cart.address_data import plain_characters
from cart.discounts import scope
from cart.models import Coupon, CouponUse
from catalog import changes
from catalog.translations import translated
from shop import formats, mail, markets, money
from shop.current import setting
from webmcp.errors import Refusal

HAS_USES_LEFT = Q(max_uses=None) | Q(uses__lt=F("max_uses"))
#: Stands for the address of a buyer who gives none, so that her earlier uses cannot be counted.
NOBODY = "nobody"


def lookup(code: str) -> Coupon | None:
    """Return the coupon with a code, active or not, however the code was typed or pasted."""
    return Coupon.objects.filter(code__iexact=plain_characters(code)).exclude(code="").first()


def find(code: str) -> Coupon:
    """Return the active coupon with a code, or refuse the code."""
    if (coupon := lookup(code)) and coupon.active:
        return coupon
    raise refusal("INVALID_COUPON", _("That is not a coupon code of ours."))


def refusal(code: str, message: str) -> Refusal:
    return Refusal(code, message, field="code")


def label(coupon: Coupon) -> str:
    """Return what shoppers know a discount by: its code, or its name in their language."""
    return coupon.code or translated(coupon.name)


@setting
def _automatic() -> list[Coupon]:
    """`take` and `give_back` renew this when a discount runs out or comes back."""
    found = Coupon.objects.filter(HAS_USES_LEFT, code="", active=True)
    return list(found.exclude(ends__lte=timezone.now()))


def automatic() -> list[Coupon]:
    """Return the automatic discounts that are running."""
    now = timezone.now()
    return [each for each in _automatic() if _has_begun(each, now) and not _has_ended(each, now)]


def limits_changed(action: str, **kwargs: Any) -> None:
    if action.startswith("post_"):
        changes.touch(settings=True)


def _has_begun(coupon: Coupon, now: datetime) -> bool:
    return coupon.starts is None or now >= coupon.starts


def _has_ended(coupon: Coupon, now: datetime) -> bool:
    return coupon.ends is not None and now >= coupon.ends


def spent_by(email: str, among: Iterable[Coupon]) -> list[Coupon]:
    """Return those that a mailbox has used as often as they allow."""
    most = {each: each.max_uses_each for each in among if each.max_uses_each is not None}
    if not (email and most):
        return []
    if email == NOBODY:
        return list(most)
    # An erased order's use may be known only by its exact address.
    digests = [mail.mailbox_digest(email), hashlib.sha256(email.lower().encode()).hexdigest()]
    uses = CouponUse.objects.filter(coupon__in=list(most), shopper__in=digests)
    counts = dict(uses.values_list("coupon").annotate(Count("pk")))
    return [each for each, limit in most.items() if counts.get(each.pk, 0) >= limit]


def _in_market(amount: int) -> int:
    return markets.current().convert(amount)


def _used_up(coupon: Coupon) -> Refusal:
    return refusal("COUPON_EXPIRED", _("%(code)s has been used up.") % {"code": label(coupon)})


def check(coupon: Coupon, *, email: str = "") -> None:
    """Refuse a coupon that cannot be used now, or by that shopper."""
    now, named = timezone.now(), {"code": coupon.code}
    if not _has_begun(coupon, now):
        raise refusal("INVALID_COUPON", _("%(code)s is not valid yet.") % named)
    if _has_ended(coupon, now):
        raise refusal("COUPON_EXPIRED", _("%(code)s has expired.") % named)
    if coupon.max_uses is not None and coupon.uses >= coupon.max_uses:
        raise _used_up(coupon)
    _check_shopper(coupon, email)


def check_minimum(coupon: Coupon, covered: int) -> None:
    """Refuse a coupon if the goods that it covers are worth too little."""
    if covered >= (least := _in_market(coupon.minimum)):
        return
    if coupon.is_selective:
        message = _("%(code)s needs %(minimum)s of the pieces that it covers: %(short)s more.")
    else:
        message = _("%(code)s needs a subtotal of %(minimum)s: %(short)s more.")
    amounts = {"minimum": money.display(least), "short": money.display(least - covered)}
    raise refusal("INVALID_COUPON", message % {"code": coupon.code, **amounts})


def _check_shopper(coupon: Coupon, email: str) -> None:
    if spent_by(email, [coupon]):
        if email == NOBODY:
            message = f"{label(coupon)} has a limit for each client. Give her e-mail address."
            raise refusal("INVALID_COUPON", message)
        message = _("You have used %(code)s as often as it allows.") % {"code": label(coupon)}
        raise refusal("COUPON_EXPIRED", message)


def describe(coupon: Coupon, *, with_limits: bool = True) -> str:
    """Return a discount's offer and conditions in a few words."""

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
    if with_limits and coupon.is_limited:
        parts.append(_("only for %(pieces)s") % {"pieces": scope.named(coupon)})
    if with_limits and coupon.excludes_reduced:
        parts.append(_("not for reduced pieces"))
    if coupon.is_automatic and (most := coupon.max_uses_each):
        each = ngettext(
            "%(count)s order for each shopper", "%(count)s orders for each shopper", most
        )
        parts.append(each % {"count": most})
    if coupon.ends:
        parts.append(_("until %(time)s") % {"time": formats.moment(coupon.ends)})
    return ", ".join(parts)


def public() -> Iterator[Coupon]:
    """Yield the coupons that anyone may be told of, and that apply now."""
    for coupon in Coupon.objects.filter(active=True, public=True).exclude(code=""):
        try:
            check(coupon)
        except Refusal:
            continue
        yield coupon


def take(ids: Collection[int], *, order_number: str, email: str) -> None:
    """Record one use of each, in the order's transaction. An update locks its row."""
    for coupon in Coupon.objects.filter(pk__in=ids).order_by("pk"):
        if not Coupon.objects.filter(HAS_USES_LEFT, pk=coupon.pk).update(uses=F("uses") + 1):
            raise _used_up(coupon)
        _check_shopper(coupon, email)
        shopper = mail.mailbox_digest(email)
        CouponUse.objects.create(coupon=coupon, order_number=order_number, shopper=shopper)
    _renew_automatic(ids, left=0)


def give_back(ids: Collection[int], *, order_number: str) -> None:
    """Undo an order's uses. Safe to repeat."""
    for pk in sorted(ids):
        if CouponUse.objects.filter(order_number=order_number, coupon=pk).delete()[0]:
            Coupon.objects.filter(pk=pk).update(uses=F("uses") - 1)
    _renew_automatic(ids, left=1)


def _renew_automatic(ids: Collection[int], *, left: int) -> None:
    """Tell every process if one of these is automatic, and now has just so many uses left."""
    if Coupon.objects.filter(pk__in=ids, code="", max_uses=F("uses") + left).exists():
        changes.touch(settings=True)


def discrepancies() -> Iterator[str]:
    """Yield a sentence for each coupon whose count differs from its recorded uses."""
    for coupon in Coupon.objects.annotate(recorded=Count("redemptions")).exclude(
        uses=F("recorded")
    ):
        yield f"Coupon {coupon}: counted {coupon.uses} uses, but {coupon.recorded} are recorded."
