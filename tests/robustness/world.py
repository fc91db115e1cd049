"""The URL map, and a demo shop in which every route and tool has something to act on."""

import re
from contextlib import contextmanager
from copy import deepcopy

from django.contrib import admin
from django.core.cache import cache
from django.db import transaction
from django.urls import get_resolver

from agentia.fittings.models import Fitting
from orders.models import Document
from tests.helpers import ADDRESS, BLOUSE, Agent
from tests.oauth.linking import Assistant

PARAMETER = re.compile(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>")


def routes(patterns=None, prefix=""):
    """Each route's whole pattern, with its entry in the map."""
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(entry.pattern).removeprefix("^").removesuffix("$")
        if hasattr(entry, "url_patterns"):
            yield from routes(entry.url_patterns, route)
        else:
            yield route, entry


def _first_row(route):
    for model in admin.site._registry:
        if route.startswith(f"admin/{model._meta.app_label}/{model._meta.model_name}/"):
            return model._default_manager.values_list("pk", flat=True).first()
    return None


class World:
    """The member has an order, an address, a fitting, a full bag and an open dialog."""

    def __init__(self):
        self.guest, self.member = Agent(), Agent().sign_in("demo@example.com")
        self.staff = Agent().sign_in("staff@example.com")
        member, piece = self.member, {"productId": BLOUSE, "size": "M"}
        member.call("add_to_cart", **piece)
        order = member.confirm("create_order", confirmDemoOrder=True)["order"]["orderId"]
        self.guest.call("add_to_cart", **piece)
        line = member.call("add_to_cart", **piece)["cart"]["lines"][0]["lineId"]
        member.call("add_to_wishlist", productId=BLOUSE)
        *_, slot, free = member.call("get_fitting_slots", offset=10)["slots"]
        who = {"name": "Sample Shopper", "email": "demo@example.com"}
        booked = member.call("book_fitting", **who, date=slot["date"], time=slot["time"])
        self.staff.call("begin_changeset", title="Sample", goal="Try a price")
        self.staff.call("stage_price_change", productId=BLOUSE, newPrice=180)
        address = member.call("get_saved_addresses")["addresses"][0]["addressId"]
        #: By parameter, a value that is right.
        self.arguments = {
            **ADDRESS,
            **who,
            **piece,
            "productIds": [
                BLOUSE,
                member.call("filter_apparel", gender="Men")["products"][0]["productId"],
            ],
            "items": [piece],
            "orderId": order,
            "lineId": line,
            "addressId": address,
            "fittingId": booked["fitting"]["fittingId"],
            "date": free["date"],
            "time": free["time"],
            "starts": slot["date"],
            "ends": free["date"],
            "code": "WELCOME10",
            "couponCode": "SAVE20",
            "confirmDemoOrder": True,
            "country": "US",
            "query": "silk",
            "quantity": 1,
            "newPrice": 179,
            "password": "password123",
        }
        Assistant().link(member)
        self.path_parts = {
            "slug": BLOUSE,
            "number": order,
            "address_id": address,
            "link_id": member.user.agent_links.earliest("pk").pk,
            "passkey_id": member.user.passkeys.create(credential_id="sample").pk,
            "document_id": Document.objects.get(order__number=order).pk,
            "token": Fitting.objects.latest("pk").link.split("/")[2],
            "consent_id": member.reply("clear_cart")["confirm"]["url"].split("/")[3],
            "name": "get_cart",
            "group": "desk",
            "app_label": "catalog",
        }

    def arguments_of(self, item):
        """On an order's page, a line is one of that order's."""
        if item.group != "order":
            return self.arguments
        order = self.member.call("get_order_details", orderId=self.arguments["orderId"])["order"]
        return self.arguments | {"lineId": order["lines"][0]["lineId"], "size": "L"}

    def path(self, route, **parts):
        parts = self.path_parts | parts

        def part(found):
            return str(parts.get(found[1] or found[2]) or _first_row(route) or 1)

        return "/" + PARAMETER.sub(part, route)


@contextmanager
def undone(agent):
    """Afterwards the shop, its limits and this browser's cookies are as they were."""
    cookies = deepcopy(agent.client.cookies)
    try:
        with transaction.atomic():
            yield
            transaction.set_rollback(True)
    finally:
        agent.client.cookies = cookies
        cache.clear()
