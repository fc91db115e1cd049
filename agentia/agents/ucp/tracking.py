"""Reading an order."""

from agentia.agents.ucp import ids
from agentia.agents.ucp.callers import Caller
from agentia.agents.ucp.models import Session
from agentia.agents.ucp.protocol import Failure, Json, error
from agentia.agents.ucp.replies import orders
from orders.services import access
from webmcp.errors import Refusal


def get_order(caller: Caller, order_id: str) -> Json:
    """Return an order to the platform that it came by, or to its own account's token.

    A profile's address proves nothing, so a platform that does not sign needs the order's whole id.
    """
    proven = ids.read(ids.ORDER, order_id)
    number, missing = proven or order_id, Failure(error("not_found", "There is no such order."))
    if not (number.isascii() and number.isprintable()):
        raise missing
    session = Session.objects.filter(order__number=number).select_related("order").first()
    if session and session.order and caller.began(session) and (proven or session.signed):
        return orders.describe(session.order, session, caller.origin)
    if ids.SEPARATOR in order_id and not caller.is_linked:
        raise missing
    caller.require_account()
    try:
        return orders.describe(access.get_order(caller.actor, number), None, caller.origin)
    except Refusal:
        raise missing from None
