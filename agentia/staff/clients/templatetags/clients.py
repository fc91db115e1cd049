from django import template

from orders.models import Order
from orders.services.guests import TO_ERASE

register = template.Library()


@register.filter
def names_client(order: Order) -> bool:
    """Tell, without a query, whether an order is one of `identity.known_orders`."""
    return bool(order.user_id or order.email) and order.visitor != TO_ERASE
