"""Proof that orders agree with their lines, coupons and payments."""

from collections.abc import Iterator

from django.db.models import Case, Exists, F, OuterRef, Q, Sum, When

from cart.models import CouponUse
from orders.models import Order

Status = Order.Status


def discrepancies() -> Iterator[str]:
    yield from _totals()
    yield from _coupon_uses()
    yield from _payments()


def _totals() -> Iterator[str]:
    added_tax = Case(When(tax_included=False, then=F("tax")), default=F("tax") * 0)
    orders = Order.objects.annotate(
        goods=Sum(F("lines__unit_price") * F("lines__quantity"), default=-1),
        off=Sum("lines__discount", default=0),
        taxed=Sum("lines__tax", default=0),
    )
    total = F("subtotal") - F("discount") + F("shipping") + added_tax
    right = Q(subtotal=F("goods"), discount=F("off"), tax=F("taxed"), total=total)
    for number in orders.exclude(right).values_list("number", flat=True):
        yield f"Order {number}: its lines do not add up to its totals."


def _coupon_uses() -> Iterator[str]:
    live = Order.objects.exclude(status=Status.CANCELLED).exclude(coupon=None)
    use = CouponUse.objects.filter(order_number=OuterRef("number"), coupon=OuterRef("coupon"))
    for number in live.filter(~Exists(use)).values_list("number", flat=True):
        yield f"Order {number}: its coupon's use is not recorded."
    for stray in CouponUse.objects.filter(~Exists(live.filter(number=OuterRef("order_number")))):
        yield f"Coupon use {stray}: no such order stands."


def _payments() -> Iterator[str]:
    orders = Order.objects.exclude(status__in=[Status.PENDING, Status.CANCELLED])
    wrong = orders.annotate(paid=Sum("payments__amount", default=0)).exclude(paid=F("total"))
    for number, paid, total in wrong.values_list("number", "paid", "total"):
        yield f"Order {number}: {paid} was paid of {total}, in minor units."
