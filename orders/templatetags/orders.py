from django import template
from django.http import HttpRequest

from orders.models import Order
from orders.services import delivery, summaries
from orders.views import leaving

register = template.Library()
register.filter("status_label", summaries.label)
register.filter("delivery_lines", delivery.describe)


@register.filter
def unwrap(text: str) -> str:
    """Join the lines of a paragraph that an e-mail's template spreads over several."""
    return " ".join(line.strip() for line in text.split("\n") if line.strip())


@register.simple_tag
def open_payment(request: HttpRequest) -> Order | None:
    """Return the order whose payment page this browser has left open."""
    order = leaving.remembered(request)
    return order if order and order.awaits_stripe and not order.payment_underway else None
