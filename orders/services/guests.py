"""Orders placed as a guest, which join the account that has confirmed their e-mail address."""

from typing import Any

from orders.models import Method, Order
from shop import mail

#: Takes the place of an order's visitor until its personal details can go.
TO_ERASE = "to erase"


def holds_address(user: Any) -> bool:
    """Tell whether an account's address is its holder's. A stranger may have registered it."""
    return user.email_confirmed or not user.has_usable_password()


def claim_orders(user: Any) -> None:
    """Give the account its guest orders. Their links in mail keep working."""
    if not user.email_confirmed:
        return
    orders = Order.objects.filter(user=None, email__in=mail.spellings(user.email))
    # An open card payment stays with the browser that may yet want its bag back.
    paying = {"status": Order.Status.PENDING, "payment_method": Method.STRIPE}
    orders = orders.exclude(visitor=TO_ERASE).exclude(**paying)
    if orders.exists():  # so that viewing a page seldom waits to write
        orders.update(user=user)
