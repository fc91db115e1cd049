"""Clients whose details can fill in a sale: those with an account, and those who have ordered."""

from typing import Any

from django.contrib.auth import get_user_model

from orders.models import ADDRESS_FIELDS, Order
from orders.services import addresses
from orders.services.guests import TO_ERASE
from shop.admin import search
from webmcp.forms import wire_name

MAX_CLIENTS = 5
MAX_ORDERS_READ = 25


def matching(staff: Any, text: str) -> list[dict[str, str]]:
    """Return a sale form's values for each client whom the words find, as far as she may see."""
    found: dict[str, dict[str, str]] = {}
    if staff.has_perm("accounts.view_user"):
        users: Any = get_user_model().objects.filter(is_active=True).prefetch_related("addresses")
        named = users.filter(search.matching(users.model, ["name", "email"], text))
        for user in named.order_by("-pk")[:MAX_CLIENTS]:
            saved = next(iter(user.addresses.all()), None)
            address = addresses.fields_of(saved) if saved else {}
            own = {"full_name": user.name, "language": user.language}
            found[user.email] = address | {name: value for name, value in own.items() if value}
    if staff.has_perm("orders.view_order"):
        orders = Order.objects.filter(search.matching(Order, ["full_name", "email"], text))
        rows = orders.exclude(email="").exclude(visitor=TO_ERASE)
        for row in rows.values("email", "language", *ADDRESS_FIELDS)[:MAX_ORDERS_READ]:
            known = found.setdefault(row["email"], row)
            if row["street"] and not known.get("street"):
                known |= row | {"full_name": known.get("full_name") or row["full_name"]}
    blank = dict.fromkeys(set(ADDRESS_FIELDS) - {"country"}, "")
    return [
        {wire_name(name): value for name, value in (blank | fields | {"email": email}).items()}
        for email, fields in list(found.items())[:MAX_CLIENTS]
    ]
