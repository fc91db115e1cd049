"""What a member of staff may read of a client. A part that she may not is None."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import QuerySet

from agentia.fittings.models import Fitting
from agentia.staff.clients.services.identity import Client
from agentia.staff.reports.services import journal, sums
from agentia.staff.reports.services.sums import Span, Sums
from catalog import normalize
from catalog.models import Product
from orders.giftcards import wallet
from orders.models import GiftCard, Order, ReturnRequest
from orders.services import summaries
from shop.actors import Actor


class Fit(NamedTuple):
    """The sizes that she kept and returned of one brand's pieces in one category, with units."""

    category: str
    brand: str
    kept: dict[str, int]
    returned: dict[str, int]


@dataclass(frozen=True)
class Profile:
    actor: Actor
    client: Client

    def _if(self, permission: str, rows: Any) -> Any:
        return rows if self.actor.user.has_perm(permission) else None

    @property
    def orders(self) -> QuerySet[Order] | None:
        return self._if("orders.view_order", self.client.orders)

    @property
    def returns(self) -> QuerySet[ReturnRequest] | None:
        asked = ReturnRequest.objects.filter(line__order__in=self.client.orders)
        return self._if("orders.view_returnrequest", asked.select_related("line__order"))

    @property
    def fittings(self) -> QuerySet[Fitting] | None:
        return self._if("fittings.view_fitting", self.client.fittings)

    @property
    def notes(self) -> QuerySet[Any]:
        return self.client.notes.select_related("author")

    @cached_property
    def credit(self) -> list[GiftCard]:
        may = self.client.user and self.actor.user.has_perm("orders.view_giftcard")
        return wallet.credit_of(self.client.user) if may else []

    @cached_property
    def _journal(self) -> journal.Journal:
        return journal.read(orders=self.client.orders)

    @cached_property
    def spent(self) -> Sums | None:
        """Her part of the reports, over all time."""
        return None if self.orders is None else sums.total(self._journal, Span())

    @cached_property
    def last_order(self) -> Order | None:
        return None if self.orders is None else self.orders.first()

    @property
    def name(self) -> str:
        """Her account's name, or else the latest that she gave."""
        own = self.client.user and self.client.user.name
        return own or (self.last_order.full_name if self.last_order else self.client.name)

    @cached_property
    def phone(self) -> str:
        for rows in (self.orders, self.fittings):
            if rows is not None and (found := rows.exclude(phone="").first()):
                return found.phone
        return ""

    @property
    def saved_sizes(self) -> dict[str, Any]:
        return self.client.user.sizes if self.client.user else {}

    @cached_property
    def sizes(self) -> list[Fit] | None:
        """Her sizes, with what she has bought most of first."""
        if self.orders is None:
            return None
        counts = sums.by_product_and_size(self._journal)
        products = Product.objects.filter(pk__in={product for product, _ in counts})
        filed = products.values_list("pk", "category__name", "brand__name")
        kinds = {pk: (category or "", brand or "") for pk, category, brand in filed}
        sizes: dict[tuple[str, str], tuple[Counter[str], ...]]
        sizes = defaultdict(lambda: (Counter(), Counter()))
        for (product, size), (units, returned) in counts.items():
            if size and (units or returned):
                kept, back = sizes[kinds.get(product, ("", ""))]
                kept[size] += units
                back[size] += returned
        fits = [
            Fit(*kind, _in_order(kept), _in_order(back)) for kind, (kept, back) in sizes.items()
        ]
        return sorted(fits, key=lambda fit: (-sum(fit.kept.values()), fit.category, fit.brand))


def _in_order(units: Counter[str]) -> dict[str, int]:
    return {size: units[size] for size in sorted(+units, key=normalize.size_order)}


def with_details(orders: QuerySet[Order]) -> list[Order]:
    """Return some orders, with what their lines and their statuses need."""
    found = list(orders.prefetch_related("lines"))
    summaries.load(found)
    return found
