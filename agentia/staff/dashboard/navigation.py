"""The links at the top of every admin page."""

from typing import Any, NamedTuple

from django.urls import reverse


class Place(NamedTuple):
    label: str
    page: str
    permission: str = ""


class Link(NamedTuple):
    label: str
    url: str
    is_current: bool


HOME = Place("Today", "admin:index")
DAILY = [
    HOME,
    Place("Orders", "admin:orders_order_changelist", "orders.view_order"),
    Place("Counter", "counter", "orders.add_order"),
    Place("Stock", "inventory", "catalog.add_stockmove"),
    Place("Products", "admin:catalog_product_changelist", "catalog.view_product"),
    Place("Clients", "clients", "clients.view_client"),
    Place("Reports", "reports", "reports.view_report"),
]
OTHERS = [
    Place("Desk", "desk", "merchandising.change_changeset"),
    Place("Lab", "studio", "lab.view_architecture"),
    Place("Agent", "staff_agent"),
]


def links(places: list[Place], user: Any, path: str) -> list[Link]:
    """Return the links that she may follow. A page belongs to the one that it is under."""
    found = []
    for place in places:
        if not place.permission or user.has_perm(place.permission):
            url = reverse(place.page)
            found.append(
                Link(place.label, url, path == url if place is HOME else path.startswith(url))
            )
    return found
