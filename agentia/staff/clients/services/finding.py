"""Finding clients by their accounts, orders, fittings and notes."""

from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, Max, Q

from agentia.accounts.models import User
from agentia.fittings.models import Fitting
from agentia.staff.clients.models import Note
from agentia.staff.clients.services import identity
from agentia.staff.clients.services.identity import Client, Trace
from orders.models import Order
from shop.admin import search

MAX_FOUND = 50


class Found(NamedTuple):
    client: Client
    orders: int
    last_order: datetime | None


def find(text: str) -> list[Found]:
    """Return the clients whom the words match, latest buyers first, or without words the latest."""
    traces = _by_orders(text)
    if text:
        accounts = _matching(User, ["name", "email"], text)
        traces += [(str(pk), pk, "", "") for pk in accounts.values_list("pk", flat=True)]
        fittings = _matching(Fitting, ["name", "email", "phone"], text)
        traces += fittings.values_list("code", "user", "email", "name")
        notes = _matching(Note, ["email", "text"], text).values_list("pk", "user", "email")
        traces += [(f"{identity.NOTE}{pk}", user, email, "") for pk, user, email in notes]
    return _with_orders(identity.behind(traces)[:MAX_FOUND])


def _matching(model: Any, fields: list[str], text: str) -> Any:
    return model.objects.filter(search.matching(model, fields, text)).order_by("-pk")[:MAX_FOUND]


def _by_orders(text: str) -> list[Trace]:
    """Return the latest matching order of each buyer."""
    orders = identity.known_orders().order_by("-pk")
    if text:
        words = search.matching(Order, ["full_name", "email", "phone"], text)
        buyers = orders.filter(words | Q(number=text.upper().lstrip("#"))).values("user", "email")
        latest = buyers.annotate(last=Max("pk")).order_by("-last")[:MAX_FOUND]
        orders = orders.filter(pk__in=[buyer["last"] for buyer in latest])
    return list(orders.values_list("number", "user", "email", "full_name")[: 4 * MAX_FOUND])


def _with_orders(clients: list[Client]) -> list[Found]:
    by_email = {address: client for client in clients for address in client.addresses}
    by_account = {client.user.pk: client for client in clients if client.user}
    theirs = identity.known_orders().filter(
        Q(user__in=by_account) | Q(user=None, email__in=by_email)
    )
    counted = theirs.order_by().values_list("user", "email").annotate(Count("pk"), Max("placed_at"))
    found = {client: Found(client, 0, None) for client in clients}
    for user, email, count, last in counted:
        client, before, at = found[by_account[user] if user else by_email[email]]
        found[client] = Found(client, before + count, max(at or last, last))
    return list(found.values())
