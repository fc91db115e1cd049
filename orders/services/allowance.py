"""How much unpaid orders may hold, for one shopper and for one network.

docs/checkout.md has the table. An order past a limit is still taken, but reserves nothing.
"""

from typing import NamedTuple
from zlib import crc32

from django.db import connection
from django.db.models import Count, Exists, OuterRef, Q, Sum
from django.utils.translation import gettext as _

from cart.models import Coupon, CouponUse
from orders.models import Method, Order
from webmcp.errors import Refusal


class Load(NamedTuple):
    """What some unpaid orders hold, or may hold. Only a coupon with a limit can run out."""

    orders: int
    units: int
    coupon_uses: int


SHOPPER = Load(orders=5, units=50, coupon_uses=2)
#: A network's allowance before an order to be paid later needs its e-mail address confirmed.
UNCONFIRMED = Load(orders=5, units=20, coupon_uses=3)
#: The same for a card payment, which is short and cannot wait for an e-mail.
UNCONFIRMED_CARD = Load(orders=40, units=100, coupon_uses=10)
NETWORK = Load(orders=500, units=500, coupon_uses=25)
MAX_WAITING_IN_NETWORK = 1000

LOCK_SPACE = 0x401D
UNPAID = Q(status=Order.Status.PENDING)
BY_CARD = Q(payment_method=Method.STRIPE)


def lock(order: Order) -> None:
    """Hold off this shopper's and network's other orders until the transaction ends.

    Take it after the bag's or the order's lock, and before any on stock.
    """
    if connection.vendor != "postgresql":  # SQLite has one writer at a time anyway
        return
    names = (order.visitor, order.mailbox, order.network)
    with connection.cursor() as cursor:
        for key in sorted({crc32(name.encode()) >> 1 for name in names}):
            cursor.execute("SELECT pg_advisory_xact_lock(%s, %s)", [LOCK_SPACE, key])


def check(order: Order) -> None:
    """Refuse a new unpaid order from someone who has too many already.

    A mailbox counts only within one network here, so that a stranger cannot shut its owner out.
    """
    by_card = order.payment_method == Method.STRIPE
    alike = Order.objects.filter(UNPAID, BY_CARD if by_card else ~BY_CARD)
    own = _same_person(order) | Q(mailbox=order.mailbox, network=order.network)
    if alike.filter(own).count() >= SHOPPER.orders:
        raise Refusal(
            "TOO_MANY_UNPAID_ORDERS",
            _("You have %(count)s orders waiting for payment. Pay or cancel one first.")
            % {"count": SHOPPER.orders},
            advice="The shopper does that on the order's page.",
        )
    if not by_card and alike.filter(network=order.network).count() >= MAX_WAITING_IN_NETWORK:
        message = _("Too many orders from your network are waiting for payment. Try again later.")
        raise Refusal("RATE_LIMITED", message)


def has_room(order: Order, units: int) -> bool:
    """Tell whether an unpaid order that holds nothing yet may reserve its units and its coupon."""
    scarce_coupon = Coupon.objects.filter(pk__in=order.discount_ids).exclude(max_uses=None).exists()
    wanted = Load(orders=1, units=units, coupon_uses=int(scarce_coupon))
    mailbox, network = Q(mailbox=order.mailbox), Q(network=order.network)
    if order.email_confirmed:  # what strangers order in her name is not held against her
        limits = [(_same_person(order) | mailbox & Q(email_confirmed=True), SHOPPER)]
    else:
        unconfirmed = UNCONFIRMED_CARD if order.payment_method == Method.STRIPE else UNCONFIRMED
        limits = [
            (_same_person(order) | mailbox, SHOPPER),
            (network & Q(email_confirmed=False), unconfirmed),
        ]
    return all(_fits(wanted, _held(whose), most) for whose, most in [*limits, (network, NETWORK)])


def _same_person(order: Order) -> Q:
    return Q(visitor=order.visitor) | (Q(user=order.user_id) if order.user_id else Q())


def _held(whose: Q) -> Load:
    scarce = CouponUse.objects.filter(
        order_number=OuterRef("number"), coupon__max_uses__isnull=False
    )
    sums = Order.objects.filter(UNPAID, whose, reserved=True).aggregate(
        orders=Count("pk", distinct=True),
        units=Sum("lines__quantity", default=0),
        coupon_uses=Count("pk", distinct=True, filter=Q(Exists(scarce))),
    )
    return Load(**sums)


def _fits(wanted: Load, held: Load, most: Load) -> bool:
    return all(
        not more or more + now <= limit for more, now, limit in zip(wanted, held, most, strict=True)
    )


def forget_settled() -> None:
    """Drop the digests of network and mailbox from orders that no longer wait for payment."""
    Order.objects.filter(~UNPAID, mailbox__gt="").update(network="", mailbox="")
