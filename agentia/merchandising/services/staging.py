"""Every edit of the open change set. None of them touches the live catalogue."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import Max, Q

from agentia.merchandising.models import Change, ChangeSet, Rules
from agentia.merchandising.services import figures, selection
from agentia.merchandising.services.figures import Figures
from catalog import changes, money
from catalog.models import Product
from webmcp.consent import digest
from webmcp.errors import Refusal

MOST_CHANGES = 5_000
CAMPAIGN = "campaign"
Kind, Status = Change.Kind, ChangeSet.Status


class Actor(NamedTuple):
    user: Any
    via: str = "by hand"

    def __str__(self) -> str:
        return f"{self.user.email} ({self.via})"


def current() -> ChangeSet | None:
    return ChangeSet.objects.filter(status=Status.OPEN).first()


def version() -> str:
    """Changes whenever anyone does anything at the desk."""
    states = ("pk", "status", "revision", "requested_revision", "approved_revision")
    shown = ChangeSet.objects.filter(status__in=[Status.OPEN, Status.ASIDE]).values_list(*states)
    latest = ChangeSet.objects.aggregate(Max("pk"), Max("commit"))
    return digest(list(shown), latest)[:16]


def require_open() -> ChangeSet:
    if changeset := current():
        return changeset
    raise Refusal("INVALID_INPUT", "No change set is open. Start one with begin_changeset.")


def check_seen(changeset: ChangeSet, *, revision: int | None, changeset_id: int | None) -> None:
    if revision not in (None, changeset.revision) or changeset_id not in (None, changeset.pk):
        message = (
            f"The change set has changed, and is at revision {changeset.revision}. "
            "Look at it again, on the desk or with get_changeset."
        )
        raise Refusal("STALE_REVISION", message, revision=changeset.revision)


@contextmanager
def turn() -> Iterator[Rules]:
    """One transaction at the desk at a time. The row of rules is its lock."""
    with changes.changing():
        yield Rules.objects.select_for_update().get_or_create(pk=1)[0]


@contextmanager
def _editing() -> Iterator[tuple[ChangeSet, Rules]]:
    """Raises the revision, which is what voids an approval."""
    with turn() as rules:
        changeset = require_open()
        if changeset.withdraws:
            message = "This rollback only withdraws a campaign. Commit or discard it first."
            raise Refusal("INVALID_INPUT", message)
        yield changeset, rules
        changeset.revision += 1
        changeset.save()


def _set_aside() -> None:
    if changeset := current():
        holds_work = changeset.campaign or changeset.withdraws or changeset.changes.exists()
        changeset.status = Status.ASIDE if holds_work else Status.DISCARDED
        changeset.revision += 1
        changeset.save()


def begin(*, actor: Actor, title: str, goal: str, **plan: Any) -> ChangeSet:
    """Open a new set. One that was open is set aside, so that nobody's work is lost."""
    with turn() as rules:
        _set_aside()
        return ChangeSet.objects.create(
            title=title, goal=goal, begun_by=str(actor), sensitivity=rules.sensitivity, **plan
        )


def resume(*, changeset_id: int) -> None:
    with turn():
        _set_aside()
        if not ChangeSet.objects.filter(pk=changeset_id, status=Status.ASIDE).update(
            status=Status.OPEN
        ):
            raise Refusal("INVALID_INPUT", "That change set is no longer set aside.")


def discard(*, revision: int | None = None, changeset_id: int | None = None) -> ChangeSet:
    with turn():
        changeset = require_open()
        check_seen(changeset, revision=revision, changeset_id=changeset_id)
        changeset.status = Status.DISCARDED
        changeset.save()
    return changeset


def put(changeset: ChangeSet, staged: Sequence[Change], actor: Actor) -> None:
    """Store changes, each in place of its product's earlier one of that kind."""
    for change in staged:
        change.changeset, change.staged_by = changeset, str(actor)
    Change.objects.bulk_create(
        staged,
        update_conflicts=True,
        unique_fields=["changeset", "product", "kind"],
        update_fields=["slug", "name", "before", "after", "reason", "staged_by", "restores"],
    )
    _check_room(changeset.changes.count())


def _check_room(count: int) -> None:
    if count > MOST_CHANGES:
        message = f"A change set holds at most {MOST_CHANGES:,} changes. Choose fewer pieces."
        raise Refusal("INVALID_INPUT", message)


def _change(piece: Figures, kind: str, **values: Any) -> Change:
    return Change(product_id=piece.id, slug=piece.slug, name=piece.name, kind=kind, **values)


def _priced(piece: Figures, prices: dict[int, int], reason: str) -> Change:
    before = {str(pk): piece.skus[pk].price for pk in prices}
    after = {str(pk): price for pk, price in prices.items()}
    return _change(piece, Kind.PRICE, before=before, after=after, reason=reason)


def stage_price(
    *,
    actor: Actor,
    product_id: str,
    new_price: int,
    reason: str = "",
    variant_ids: Collection[int] = (),
) -> Change:
    """Price every variant, or some: the others then keep what was staged for them."""
    with _editing() as (changeset, rules):
        piece = figures.piece(product_id, rules)
        if set(variant_ids) - set(piece.skus):
            message = "Those are not this piece's variants. Leave variantIds out to price them all."
            raise Refusal("INVALID_INPUT", message, field="variant_ids")
        change = _priced(piece, dict.fromkeys(variant_ids or piece.skus, new_price), reason)
        earlier = changeset.changes.filter(product=piece.id, kind=Kind.PRICE).first()
        if earlier and variant_ids:
            change.before = earlier.before | change.before
            change.after = earlier.after | change.after
        put(changeset, [change], actor)
    return change


def stage_markdown(*, actor: Actor, percent: Decimal, reason: str = "", **filters: str) -> int:
    """Take a percentage off each variant's regular price. Gives the number of pieces."""
    with _editing() as (changeset, rules):
        ids = selection.select(rules, **filters)
        if not ids:
            raise Refusal(
                "INVALID_INPUT", "No piece on sale matches all of that. Widen the choice."
            )
        _check_room(len(ids))
        reason = (
            reason or f"{percent.normalize():f}% off {', '.join(filter(None, filters.values()))}"
        )
        staged = []
        for piece in figures.read(ids[:], rules).values():
            skus = piece.skus.values()
            prices = {sku.id: sku.price - money.percent_of(sku.price, percent) for sku in skus}
            staged.append(_priced(piece, prices, reason[:200]))
        put(changeset, staged, actor)
    return len(staged)


def stage_featured(*, actor: Actor, product_id: str, featured: bool) -> Change:
    with _editing() as (changeset, rules):
        piece = figures.piece(product_id, rules)
        change = _change(piece, Kind.FEATURED, before=piece.featured, after=featured)
        put(changeset, [change], actor)
    return change


def stage_campaign(*, actor: Actor, name: str, starts: datetime, ends: datetime) -> None:
    with _editing() as (changeset, _):
        changeset.campaign_name, changeset.starts, changeset.ends = name, starts, ends
        changeset.campaign_by = str(actor)


def overrule(*, actor: Actor, product_id: str, kind: str) -> None:
    """Settle a conflict in favour of the staged value, by staging it over what is live now."""
    with _editing() as (changeset, rules):
        piece = figures.piece(product_id, rules)
        old = changeset.changes.filter(product=piece.id, kind=kind).first()
        if old is None:
            raise Refusal("INVALID_INPUT", "That change is no longer staged.")
        if kind == Kind.PRICE:
            prices = {pk: old.after[str(pk)] for pk in piece.skus if str(pk) in old.after}
            if not prices:
                raise Refusal(
                    "INVALID_INPUT", "None of those variants is left. Unstage the change."
                )
            change = _priced(piece, prices, old.reason)
        else:
            change = _change(piece, kind, before=piece.featured, after=old.after)
        change.restores = old.restores
        put(changeset, [change], actor)


def unstage(*, product_id: str = "", kind: str = "") -> None:
    """Remove the campaign, or a piece's changes of one kind or of both."""
    with _editing() as (changeset, _):
        if kind == CAMPAIGN:
            found = changeset.campaign is not None
            changeset.campaign_name = changeset.campaign_by = ""
            changeset.starts = changeset.ends = None
        else:
            kinds = [kind] if kind else Kind.values
            slugs = {product_id, product_id.lower()}
            # By either slug: the piece may have been renamed or deleted since.
            named = Q(slug__in=slugs) | Q(product__in=Product.objects.filter(slug__in=slugs))
            found = changeset.changes.filter(named, kind__in=kinds).delete()[0] > 0
        if not found:
            raise Refusal("INVALID_INPUT", "No such change is staged. See get_changeset.")


def assume(*, sensitivity: Decimal) -> None:
    with _editing() as (changeset, _):
        changeset.sensitivity = sensitivity
