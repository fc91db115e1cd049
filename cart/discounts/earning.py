"""Which discounts a quote earns, and what its shopper is told of them."""

from collections import Counter

from django.utils.translation import gettext as _

from cart import coupons
from cart.discounts import combining, scope
from cart.discounts.combining import Claim
from cart.models import Coupon
from cart.priced import Applied, Line, Quote
from shop import markets
from webmcp.errors import Refusal


def earn(priced: Quote, code: str, email: str) -> None:
    """Find the automatic discounts that the goods earn, and the code's or why it is refused."""
    claims = [_claim(coupon, priced.lines) for coupon in coupons.automatic()]
    claims = [
        claim
        for claim in claims
        if claim.lines
        and _worth(claim, priced.lines) >= markets.current().convert(claim.coupon.minimum)
    ]
    spent = coupons.spent_by(email, [claim.coupon for claim in claims])
    priced.claims = [claim for claim in claims if claim.coupon not in spent]
    priced.coupon_code = code
    if code:
        try:
            priced.claims.append(_claim_by_code(code, priced.lines, email))
        except Refusal as refusal:
            priced.coupon_refusal = refusal
        else:
            priced.coupon = priced.claims[-1].coupon
            priced.coupon_code = priced.coupon.code


def _claim(coupon: Coupon, lines: list[Line]) -> Claim:
    covered = [
        n
        for n, line in enumerate(lines)
        if line.piece and line.item and scope.covers(coupon, line.piece, line.item)
    ]
    return Claim(coupon, covered)


def _worth(claim: Claim, lines: list[Line]) -> int:
    return sum(lines[n].amount for n in claim.lines)


def _claim_by_code(code: str, lines: list[Line], email: str) -> Claim:
    coupon = coupons.find(code)
    coupons.check(coupon, email=email)
    claim = _claim(coupon, lines)
    if coupon.is_selective and not claim.lines:
        raise coupons.refusal("INVALID_COUPON", _why_none(coupon, lines))
    coupons.check_minimum(coupon, _worth(claim, lines))
    return claim


def _why_none(coupon: Coupon, lines: list[Line]) -> str:
    pieces = [line.piece for line in lines if line.piece and line.item]
    if coupon.is_limited and not any(scope.includes(coupon, piece) for piece in pieces):
        message = _("%(code)s is only for %(pieces)s, and your bag has none.")
        return message % {"code": coupon.code, "pieces": scope.named(coupon)}
    return _("%(code)s does not apply to pieces that are already reduced.") % {"code": coupon.code}


def take_off(priced: Quote) -> None:
    """Set the discount of each line and of the whole, at the lines' present prices."""
    shares = combining.share_out(priced.claims, [line.amount for line in priced.lines])
    for line, share in zip(priced.lines, shares, strict=True):
        line.discounted_by, line.discount = share if share.amount else (None, 0)
    priced.discount = sum(share.amount for share in shares)


def settle(priced: Quote) -> None:
    """Name the automatic discounts that were used, and say so if the code was not."""
    amounts: Counter[Coupon] = Counter()
    for line in priced.lines:
        if line.discounted_by:
            amounts[line.discounted_by] += line.discount
    used = [*amounts, *filter(None, [priced.shipping_paid_by])]
    priced.automatic_discounts = [
        Applied(id=coupon.pk, name=coupons.label(coupon), amount=amounts[coupon])
        for coupon in used
        if coupon.is_automatic
    ]
    if priced.coupon_refusal:
        lead = [] if used else [_("No discount applies.")]
        priced.notes.insert(0, " ".join([*lead, priced.coupon_refusal.messages[0]]))
    elif priced.coupon and (rivals := _rivals(priced)):
        words = {"code": priced.coupon.code, "offers": ", ".join(map(coupons.label, rivals))}
        if priced.coupon in used:
            message = _(
                "%(code)s applies to part of your bag. The rest saves as much or more with "
                "%(offers)s."
            )
        else:
            priced.coupon = None
            message = _(
                "%(code)s is not used, as you save as much or more with %(offers)s. "
                "This order does not spend your code."
            )
        priced.notes.insert(0, message % words)


def _rivals(priced: Quote) -> list[Coupon]:
    """Return the automatic discounts that took the place of the code, which is the last claim."""
    coupon, covered = priced.claims[-1]
    if coupon.kind == Coupon.Kind.SHIPPING:
        winners = [combining.free_shipping(priced.claims)]
    else:
        winners = [priced.lines[n].discounted_by for n in covered]
    return [winner for winner in dict.fromkeys(winners) if winner and winner != coupon]
