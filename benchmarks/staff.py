"""The admin's pages and the staff's tools, each as a function that gives one request's time."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from benchmarks.shoppers import Shoppers, Timed

DESK, STUDIO = "/admin/merchandising/desk/", "/admin/lab/studio/"
OUTAGE = "flash_sale_cache_outage"
PATCH = {
    "title": "Add read replicas",
    "rationale": "With the cache down, every read reaches the database.",
    "changes": [{"op": "update_component", "componentId": "product_db", "replicas": 4}],
}
#: What staff type into the searches of the lists that grow.
SEARCHES = {
    "/admin/catalog/product/": ["garnet silk", "poppy linen", "onyx"],
    "/admin/catalog/variant/": ["garnet silk", "poppy linen", "onyx"],
    "/admin/catalog/stockmove/": ["garnet silk", "poppy linen", "onyx"],
    "/admin/catalog/photo/": ["garnet silk", "poppy linen", "onyx"],
    "/admin/orders/order/": ["demo@example.com", "Sample", "nobody"],
    DESK: ["garnet silk", "poppy linen", "onyx"],
}
FILTERS = [
    "/admin/catalog/product/?published__exact=1&gender__exact=Women",
    "/admin/catalog/variant/?level=low",
    "/admin/orders/order/?status__exact=PROCESSING",
    "/admin/orders/order/?status__exact=DELIVERED",
]
READERS = """get_store_summary list_products get_store_policies list_campaigns get_commit_history
get_architecture_summary list_simulation_scenarios get_component_catalog
get_selected_arch_context"""


class Staff:
    def __init__(self, people: Shoppers) -> None:
        self.people, self.dice, self.visitor = people, people.dice, people.staff
        self.visitor.post(STUDIO, do="flow", flow="Checkout flow")

    def page(self, path: str, **query: str) -> float:
        return self.people.page(path, self.visitor, **query)

    def tool(self, name: str, /, **arguments: Any) -> float:
        return self.people.tool(name, self.visitor, **arguments)

    def search(self, path: str) -> float:
        return self.page(
            path, **{"query" if path == DESK else "q": self.dice.choice(SEARCHES[path])}
        )

    def admin(self) -> dict[str, Timed]:
        get = self.visitor.get
        lists = sorted(set(re.findall(r'href="(/admin/\w+/\w+/)"', get("/admin/").text)))
        lists = [get(path).location or path for path in lists]  # some lead to their one row
        found = {path: partial(self.page, path) for path in ["/admin/", *lists, *FILTERS]}
        found |= {f"{path}, searched": partial(self.search, path) for path in SEARCHES}
        for path in lists:
            if row := re.search(rf"{path}\d+/change/", get(path).text):
                found[f"{path}, one row"] = partial(self.page, row[0])
        return found

    def _open(self) -> float:
        self.visitor.call("discard_changeset")
        return self.tool("begin_changeset", title="A trial", goal="To be timed")

    def _feature(self) -> float:
        return self.tool("stage_featured_product", productId=self.people.slug(), featured=True)

    def _price(self) -> float:
        self.piece = self.people.slug()
        shown = self.visitor.call("get_product_details", productId=self.piece)["product"]["price"]
        return self.tool("stage_price_change", productId=self.piece, newPrice=float(shown) + 1)

    def _commit(self) -> float:
        desk = self.visitor.get(DESK).text
        seen = dict(re.findall(r'name="(changesetId|revision)" value="(\d+)"', desk))
        self.visitor.post(DESK, do="approve", **seen)
        return self.tool("commit_approved_changes")

    def _roll_back(self) -> float:
        self._commit()
        return self.tool("begin_rollback", commitId=self.people.result["commitId"])

    def _staged(self, then: Callable[[], float]) -> float:
        self._open()
        self._price()
        return then()

    def _propose(self) -> float:
        revision = self.visitor.call("get_architecture_summary")["revision"]
        return self.tool("propose_architecture_patch", baseRevision=revision, **PATCH)

    def tools(self) -> dict[str, Timed]:
        """Those whose work does not grow with the shop. `benchmarks.desk` times a markdown."""
        today = datetime.now(UTC).date()
        dates = {"starts": str(today), "ends": str(today + timedelta(days=2))}
        plain = ("get_changeset", "validate_changeset", "request_commit", "discard_changeset")
        on_a_set: dict[str, Timed] = {
            "stage_price_change": self._price,
            "stage_featured_product": self._feature,
            "stage_campaign": partial(self.tool, "stage_campaign", name="A trial", **dates),
            "unstage_change": lambda: self.tool("unstage_change", productId=self.piece),
            "commit_approved_changes": self._commit,
            "begin_rollback": self._roll_back,
            **{name: partial(self.tool, name) for name in plain},
        }
        return {
            **{name: partial(self.tool, name) for name in READERS.split()},
            "begin_changeset": self._open,
            **{name: partial(self._staged, then) for name, then in on_a_set.items()},
            "simulate_selected_flow": partial(
                self.tool, "simulate_selected_flow", scenarioId=OUTAGE
            ),
            "propose_architecture_patch": self._propose,
        }
