from typing import Any

from django.http import HttpRequest

from cart.alerts import services
from cart.alerts.forms import AlertForm
from shop.actors import actor_of
from webmcp.errors import Result
from webmcp.registry import tool


@tool(
    form=AlertForm,
    group="product",
    untrusted=True,
    output={"confirmed": bool},
    destructive=False,
    idempotent=True,
    open_world=True,
)
def notify_when_in_stock(request: HttpRequest, **wanted: Any) -> Result:
    """E-mail the shopper once, when a sold-out size is back."""
    if services.ask(actor_of(request), wanted):
        return {"confirmed": False, "message": "The shopper must confirm by the e-mailed link."}
    return {"confirmed": True}
