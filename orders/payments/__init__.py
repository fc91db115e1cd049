"""The ways to pay that this shop offers."""

from datetime import timedelta

from django.conf import settings

from orders.models import Method, Order, PaymentMethod
from shop.current import setting

STRIPE_HOLD = timedelta(hours=1)
#: Stripe's least charge in minor units, where it is more than 50.
STRIPE_LEAST = {"AED": 200, "CZK": 1500, "DKK": 250, "HKD": 400, "HUF": 17500, "MXN": 1000}
STRIPE_LEAST |= {"MYR": 200, "NOK": 300, "PLN": 200, "RON": 200, "SEK": 300, "THB": 1000}


@setting
def _manual() -> dict[str, PaymentMethod]:
    return {method.code: method for method in PaymentMethod.objects.all()}


def stripe_connected() -> bool:
    """Tell whether Stripe is set up. The demo never takes real money."""
    return bool(settings.STRIPE_SECRET_KEY and settings.STRIPE_WEBHOOK_SECRET) and not settings.DEMO


def offered() -> list[Method]:
    """Return the methods that checkout offers. The first is the default."""
    found = [Method.DEMO_CARD] if settings.DEMO else []
    found += [Method.STRIPE] if stripe_connected() else []
    return found + [Method(code) for code, method in _manual().items() if method.active]


def methods() -> dict[str, str]:
    """Return each offered method's code and its name for people."""
    return {method.value: str(method.label) for method in offered()}


def least(code: str, currency: str) -> int:
    """Return the smallest amount that a method can take."""
    return STRIPE_LEAST.get(currency, 50) if code == Method.STRIPE else 0


def hold(code: str) -> timedelta:
    """Return how long an unpaid order keeps its stock."""
    return timedelta(days=_manual()[code].hold_days) if code in _manual() else STRIPE_HOLD


def instructions(order: Order) -> str:
    method = _manual().get(order.payment_method)
    return method.instructions if method else ""
