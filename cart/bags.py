"""Finding a visitor's bag, and changing it under a lock."""

import json
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import Field, JSONField, UUIDField
from django.utils import timezone

from cart import wishlists
from cart.models import Bag
from catalog import shelf
from shop.actors import Actor
from webmcp import visitor

ABANDONED_AFTER = timedelta(seconds=visitor.LIFETIME)
#: The columns that pages need, in the order of the model's fields.
READ = {field.attname: field for field in Bag._meta.concrete_fields if field.name != "changed_at"}
WRITTEN = [field for field in Bag._meta.concrete_fields if not field.primary_key]
INSERT = (
    f"INSERT INTO cart_bag ({', '.join(field.attname for field in WRITTEN)}) "
    f"VALUES ({', '.join(['%s'] * len(WRITTEN))}) ON CONFLICT DO NOTHING RETURNING id"
)


def owner_of(actor: Actor) -> dict[str, Any]:
    """Return the field that says whose a bag or a saved piece is, with this shopper's value."""
    if actor.user.is_authenticated:
        return {"user_id": actor.user.pk}
    return {"visitor": actor.visitor}


def is_stranger(actor: Actor) -> bool:
    """Tell whether this is a guest's first request, so that nothing can be hers yet."""
    return not actor.user.is_authenticated and actor.is_new


def _first(owner: dict[str, Any], *, lock: bool = False) -> Bag | None:
    # Every page asks, and building this query through the ORM takes a quarter of a page's time.
    [(column, value)] = owner.items()
    sql = f"SELECT {', '.join(READ)} FROM cart_bag WHERE {column} = %s"
    if lock and connection.features.has_select_for_update:
        sql += " FOR UPDATE"
    with connection.cursor() as cursor:
        cursor.execute(sql, [value])
        if not (row := cursor.fetchone()):
            return None
    return Bag.from_db(connection.alias, READ, list(map(_decoded, READ.values(), row)))


def _decoded(field: Field, value: Any) -> Any:
    if isinstance(field, JSONField):
        return value and json.loads(value)
    return field.to_python(value) if isinstance(field, UUIDField) else value


def bag_of(actor: Actor) -> Bag:
    """Return her bag, read once a request. Until its first change, a bag is not stored."""
    owner = owner_of(actor)
    known = actor.cache.get("bag")
    if known is None or known[0] != owner:
        bag = None if is_stranger(actor) else _first(owner)
        known = actor.cache["bag"] = owner, bag or Bag(**owner)
    return known[1]


def forget(actor: Actor) -> None:
    """Make `bag_of` read again."""
    actor.cache.pop("bag", None)


@contextmanager
def editing(actor: Actor) -> Iterator[Bag]:
    """Yield her bag, locked. If the block changes it, save it with a new state."""
    owner = owner_of(actor)
    is_new = is_stranger(actor) and not bag_of(actor).pk  # nobody else has its cookie yet
    forget(actor)
    with nullcontext() if is_new else transaction.atomic():
        bag = Bag(**owner) if is_new else _locked(owner)
        before = [dict(line) for line in bag.lines], bag.coupon_code, bag.gift_cards
        yield bag
        if before != (bag.lines, bag.coupon_code, bag.gift_cards):
            if bag.count > sum(line["quantity"] for line in before[0]):
                _credit(actor, bag)
            save(bag)
    actor.cache["bag"] = owner, bag


def fill(actor: Actor, add_lines: Callable[[Bag], None]) -> None:
    """Add to her bag. A first addition needs no lock, and is one statement."""
    if not bag_of(actor).pk:
        owner = owner_of(actor)
        add_lines(bag := Bag(**owner))
        _credit(actor, bag)
        if bag.lines and _insert(bag):
            actor.cache["bag"] = owner, bag
            return
    with editing(actor) as bag:
        add_lines(bag)


def _credit(actor: Actor, bag: Bag) -> None:
    if actor.is_remote:
        bag.channel, bag.agent = actor.channel, actor.agent or bag.agent


def _insert(bag: Bag) -> bool:
    """Store a new bag, unless a parallel request got there first. The ORM would not say which."""
    database = connections[DEFAULT_DB_ALIAS]
    values = [field.get_db_prep_save(getattr(bag, field.attname), database) for field in WRITTEN]
    with database.cursor() as cursor:
        cursor.execute(INSERT, values)
        if rows := cursor.fetchall():
            bag.pk, bag._state.adding, bag._state.db = rows[0][0], False, database.alias
    return bool(rows)


def _locked(owner: dict[str, Any]) -> Bag:
    if bag := _first(owner, lock=True):
        return bag
    bag = Bag(**owner)
    return bag if _insert(bag) else _locked(owner)


def save(bag: Bag) -> None:
    """Store a locked bag with a new state. An empty one is no longer any agent's work."""
    if not bag.lines:
        bag.channel = bag.agent = bag.source = ""
    bag.state, bag.changed_at = uuid.uuid4(), timezone.now()
    bag.save()


def merge_lines(bag: Bag, lines: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Add lines to a bag, and return those that it had already, each at the larger quantity."""
    held = {line["variant"]: line for line in bag.lines}
    shared = []
    for line in lines:
        if own := held.get(line["variant"]):
            own["quantity"] = max(own["quantity"], line["quantity"])
            shared.append(own)
        else:
            bag.lines.append(line)
    return shared


def _cap_by_stock(lines: list[dict[str, Any]]) -> None:
    """Lower each line to what is in stock. A sold-out line stays, and the bag flags it."""
    pieces = shelf.current().pieces(line["product"] for line in lines)
    stock = {item.id: item.stock for piece in pieces for item in piece.items}
    for line in lines:
        line["quantity"] = min(line["quantity"], stock.get(line["variant"]) or line["quantity"])


def merge_into_account(actor: Actor, user: Any) -> None:
    """Move a guest's bag and wishlist to the account that she signs in to.

    A variant in both bags takes the larger quantity, capped by stock.
    """
    forget(actor)
    with transaction.atomic():
        wishlists.merge_into_account(actor.visitor, user)
        guest = _first({"visitor": actor.visitor}, lock=True)
        if guest is None:
            return
        own = _locked({"user_id": user.pk})
        _cap_by_stock(merge_lines(own, guest.lines))
        own.coupon_code = guest.coupon_code or own.coupon_code
        own.gift_cards = list(dict.fromkeys(own.gift_cards + guest.gift_cards))
        if guest.channel:
            own.channel, own.agent, own.source = guest.channel, guest.agent, guest.source
        save(own)
        guest.delete()


@transaction.atomic
def put_back(
    owner: dict[str, Any],
    lines: list[dict[str, Any]],
    *,
    coupon_code: str,
    gift_cards: list[str],
    came_by: tuple[str, str, str] | None = None,
) -> None:
    """Return an unpaid order's lines, coupon and cards to a bag, keeping what was chosen since.

    A variant in both takes the larger quantity, so doing this twice changes nothing.
    `came_by` is the channel, agent and source of an order that a remote agent had a part in.
    """
    bag = _locked(owner)
    merge_lines(bag, lines)
    if came_by:
        bag.channel, bag.agent, bag.source = came_by
    bag.coupon_code = bag.coupon_code or coupon_code
    bag.gift_cards = list(dict.fromkeys(bag.gift_cards + gift_cards))
    save(bag)


def prune() -> int:
    """Delete the bags of guests whose cookies have expired, and return how many."""
    expired = timezone.now() - ABANDONED_AFTER
    return Bag.objects.filter(user=None, changed_at__lt=expired).delete()[0]
