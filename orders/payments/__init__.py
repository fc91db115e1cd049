"""The ways to pay that this shop offers."""

from django.conf import settings

from orders.models import Order, Payment

DEMO_CARD = "DEMO_CARD"


def methods() -> dict[str, str]:
    """Each method's code and its name for people. The first is the default."""
    return {DEMO_CARD: "Demo card"} if settings.DEMO else {}


def begin(order: Order) -> None:
    """In the order's transaction, so it makes no network call."""
    if order.payment_method == DEMO_CARD:
        reference = f"demo-{order.number}"
        Payment.objects.create(
            order=order, method=DEMO_CARD, amount=order.total, reference=reference
        )
        order.status = Order.Status.PROCESSING
        order.save(update_fields=["status"])
