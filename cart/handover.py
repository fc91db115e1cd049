"""Handing a remote agent's bag to the shopper's browser.

Her browser gets a copy, so the agent never sees what else is in her bag. Each copied line names
the bag that it came from, which lets a later copy replace it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.signing import BadSignature, Signer
from django.db import transaction
from django.db.models import Q
from django.urls import reverse

from cart import bags, services
from cart.models import Bag
from shop import market_choice
from shop.actors import Actor

ACCOUNT = "u"  # starts the name of an account's bag in a link; a guest's is in hex digits


def _signer() -> Signer:
    return Signer(salt=__name__, sep=".")


def path_of(actor: Actor) -> str:
    """Return the link that opens a remote actor's bag. Its handle cannot be worked out from it."""
    name = f"{ACCOUNT}{actor.user.pk}" if actor.user.pk else actor.visitor
    return market_choice.in_market(reverse("cart_open", args=[_signer().sign(name)]))


def find(key: str) -> Bag | None:
    """Return the bag that a link names, which is unsaved if empty, or None for a forged link."""
    try:
        name = _signer().unsign(key)
    except BadSignature:
        return None
    owner: dict[str, Any] = {"user_id": int(name[1:])} if name[0] == ACCOUNT else {"visitor": name}
    return Bag.objects.filter(**owner).first() or Bag(**owner)


def own_lines(bag: Bag, handed: Bag) -> list[dict[str, Any]]:
    """Return the lines of her bag that are not from an earlier copy of the handed one."""
    return [line for line in bag.lines if line.get("source", "") != handed.visitor]


def take(actor: Actor, handed: Bag, *, replace: bool = False) -> None:
    """Copy a bag into hers, beside what she has or in its place. Doing so twice changes nothing."""
    source = {"source": handed.visitor} if handed.visitor else {}
    with bags.editing(actor) as bag:
        if replace:
            bag.coupon_code = ""
        bag.lines = [] if replace else own_lines(bag, handed)
        bags.merge_lines(bag, [line | source for line in handed.lines])
        services.check_room(len(bag.lines))
        bag.coupon_code = handed.coupon_code or bag.coupon_code
        bag.channel, bag.agent, bag.source = handed.channel, handed.agent, handed.visitor or ""


def _origin(actor: Actor, bag: Bag) -> str:
    """Return the visitor whose bag this is a copy of, or whose bag may have been copied."""
    return bag.source or (actor.is_remote and bag.visitor) or ""


def _locked_family(origin: str) -> list[Bag]:
    """Lock and return an agent's bag and its copies. The original has no source, so it is first."""
    family = Bag.objects.filter(Q(visitor=origin) | Q(source=origin))
    return list(family.select_for_update().order_by("source", "pk"))


@contextmanager
def ordering(actor: Actor) -> Iterator[Bag]:
    """Yield her bag as `bags.editing` does, once its original and its copies are locked too.

    So of two checkouts at one instant, the later sees what the earlier's `settle` has left.
    """
    with transaction.atomic():
        if origin := _origin(actor, bags.bag_of(actor)):
            _locked_family(origin)
        with bags.editing(actor) as bag:
            yield bag


def settle(actor: Actor, ordered: Bag) -> None:
    """Take an ordered bag's pieces out of its original and its copies, while `ordering` it.

    Otherwise they would wait there to be ordered a second time.
    """
    if not (origin := _origin(actor, ordered)):
        return
    variants = {line["variant"] for line in ordered.lines}
    for bag in _locked_family(origin):
        handed = [line for line in bag.lines if origin in (bag.visitor, line.get("source"))]
        gone = [line for line in handed if line["variant"] in variants]
        if gone and bag.pk != ordered.pk:
            bag.lines = [line for line in bag.lines if line not in gone]
            if not bag.lines:
                services.empty(bag)
            bags.save(bag)
