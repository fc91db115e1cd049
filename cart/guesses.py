"""The limit on wrong coupon codes, which keeps private ones from being guessed."""

from django.utils.translation import gettext as _

from cart import coupons
from shop.actors import Actor
from webmcp.errors import Refusal
from webmcp.limits import Limit
from webmcp.redact import HIDDEN, screened

WRONG_CODES = Limit("coupon-guesses", each=20, crowd=25, seconds=600)


def screen(actor: Actor, code: str) -> None:
    """Count a code that does not exist, and past the limit refuse all but public ones."""
    if HIDDEN in screened(code):
        message = _("That looks like a gift card. Enter it at checkout, under Payment.")
        advice = "The shopper types it on the checkout page. Never ask for the code."
        raise Refusal("INVALID_COUPON", message, field="code", advice=advice)
    coupon = coupons.lookup(code)
    if coupon and coupon.public and coupon.active:
        return
    if WRONG_CODES.reached(actor) or (coupon is None and WRONG_CODES.exceeded(actor)):
        raise Refusal("RATE_LIMITED", _("Too many wrong codes. Wait ten minutes, then try again."))
