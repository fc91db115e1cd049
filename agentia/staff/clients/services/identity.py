"""Who a client is: an account, or the e-mail address of a guest. Neither has a row of its own.

A client's id is her account's, or the code of any of her orders, fittings or notes. So no id
gives her address away, and a guest's ids lead to her account once she has one.
"""

import re
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.functions import Lower
from django.urls import reverse

from agentia.accounts.models import User
from agentia.fittings.models import Fitting
from agentia.staff.clients.models import Note
from orders.models import Order
from orders.services import guests
from shop import mail
from webmcp.errors import Refusal

NOTE = "N"  # before a note's id


@dataclass(frozen=True)
class Client:
    id: str
    email: str
    name: str = ""
    user: User | None = None

    @classmethod
    def of(cls, user: User) -> "Client":
        return cls(str(user.pk), user.email, user.name, user)

    def get_absolute_url(self) -> str:
        return reverse("client", args=[self.id])

    @property
    def addresses(self) -> set[str]:
        """The spellings under which what she did as a guest is stored."""
        if self.user and not guests.holds_address(self.user):
            return set()
        return mail.spellings(self.email)

    def _own(self, email: str) -> Q:
        as_guest = Q(user=None, **{f"{email}__in": self.addresses})
        return as_guest | Q(user=self.user) if self.user else as_guest

    @property
    def orders(self) -> QuerySet[Order]:
        return known_orders().filter(self._own("email"))

    @property
    def fittings(self) -> QuerySet[Fitting]:
        own = Fitting.objects.alias(address=Lower("email")).filter(self._own("address"))
        return own.order_by("-starts", "-pk")

    @property
    def notes(self) -> QuerySet[Note]:
        return Note.objects.filter(self._own("email"))


def known_orders() -> QuerySet[Order]:
    """Return the orders that name a buyer who has not asked to be forgotten."""
    return Order.objects.exclude(visitor=guests.TO_ERASE).exclude(user=None, email="")


#: A record's id, account, e-mail address and name.
Trace = tuple[str, int | None, str, str]


def behind(traces: list[Trace]) -> list[Client]:
    """Return the clients who left these records, each once, in the order given."""
    emails = {User.objects.normalize_email(email) for _, user, email, _ in traces if not user}
    accounts = User.objects.filter(Q(pk__in=[trace[1] for trace in traces]) | Q(email__in=emails))
    by_id = {user.pk: user for user in accounts}
    by_email = {user.email: user for user in by_id.values() if guests.holds_address(user)}
    found: dict[Any, Client] = {}
    for code, user_id, written, name in traces:
        email = User.objects.normalize_email(written)
        if user := by_id.get(user_id or 0) or by_email.get(email):
            found.setdefault(user.pk, Client(str(user.pk), user.email, user.name or name, user))
        elif email:
            found.setdefault(email, Client(code, email, name))
    return list(found.values())


def _traces(code: str) -> list[Any]:
    if re.fullmatch(r"[0-9]{1,18}", code):
        return list(User.objects.filter(pk=code).values_list("pk", "pk", "email", "name"))
    if re.fullmatch(NOTE + r"[0-9]{1,18}", code):
        notes = Note.objects.filter(pk=code.removeprefix(NOTE)).values_list("user", "email")
        return [(code, user, email, "") for user, email in notes]
    orders = known_orders().filter(number=code).values_list("number", "user", "email", "full_name")
    fittings = Fitting.objects.filter(code=code).values_list("code", "user", "email", "name")
    return list(orders) or list(fittings)


def get(client_id: str) -> Client:
    code = client_id.strip().lstrip("#").upper()
    for client in behind(_traces(code)) if code.isprintable() else ():
        return client
    advice = "Call find_clients for her clientId."
    raise Refusal("CLIENT_NOT_FOUND", "There is no such client.", field="client_id", advice=advice)
