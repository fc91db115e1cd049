"""Handing a remote agent's bag to the shopper's browser.

Her browser gets a copy, so the agent never sees what else is in her bag. Each copied line names
the bag that it came from, which lets a later copy replace it.
"""

from functools import partial
from typing import Any

from django.core.signing import BadSignature, Signer
from django.db import transaction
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


def settle(actor: Actor, bag: Bag) -> None:
    """Once an order of this bag is committed, take its pieces out of its copy or its original.

    Otherwise they would wait there to be ordered a second time.
    """
    ordered = {line["variant"] for line in bag.lines}
    if bag.source:
        transaction.on_commit(partial(_drop, ordered, visitor=bag.source), robust=True)
    elif actor.is_remote and bag.visitor:
        transaction.on_commit(partial(_drop, ordered, source=bag.visitor), robust=True)


@transaction.atomic
def _drop(variants: set[int], **which: str) -> None:
    for bag in Bag.objects.select_for_update().filter(**which).order_by("pk"):
        copied = [line for line in bag.lines if which.get("source") in (None, line.get("source"))]
        gone = [line for line in copied if line["variant"] in variants]
        bag.lines = [line for line in bag.lines if line not in gone]
        if not bag.lines:
            services.empty(bag)
        bags.save(bag)
