"""From a staged set to the live shop: request, approval, commit and rollback."""

from collections.abc import Mapping

from django.db import connection
from django.utils import timezone

from agentia.merchandising.models import MAY_APPROVE, Change, ChangeSet, Commit
from agentia.merchandising.services import staging
from agentia.merchandising.services.review import Review
from agentia.merchandising.services.staging import Actor
from catalog import changes
from catalog.models import Product, Variant
from catalog.services import campaigns
from webmcp.errors import Refusal

CARRIED = ("title", "goal", "revision", "campaign_name", "starts", "ends", "reverts", "walkthrough")


def _check(review: Review) -> None:
    if not review.size:
        raise Refusal("INVALID_INPUT", "The change set is empty. Stage a change first.")
    for code, found in (("STALE_REVISION", review.conflicts), ("POLICY_BLOCKED", review.blocks)):
        if found:
            first = found[0]
            subject = f"{first.name[:80]}: " if first.slug else ""
            more = f" validate_changeset lists {len(found) - 1} more." if len(found) > 1 else ""
            named = {"productId": first.slug} if first.slug else {}
            raise Refusal(code, f"{subject}{first.message}{more}", blocked=len(found), **named)


def request(*, revision: int | None = None) -> Review:
    """Ask for a person's approval of the set as it stands."""
    with staging.turn() as rules:
        changeset = staging.require_open()
        staging.check_seen(changeset, revision=revision, changeset_id=None)
        _check(review := Review(changeset, rules))
        changeset.requested_revision = changeset.revision
        changeset.save()
    return review


def approve(*, actor: Actor, changeset_id: int, revision: int) -> None:
    """A person's click on the revision that they were shown. No tool calls this."""
    if not actor.user.has_perm(MAY_APPROVE):
        raise Refusal("UNAUTHORIZED_ACCESS", "Your account may stage changes but not approve them.")
    with staging.turn() as rules:
        changeset = staging.require_open()
        staging.check_seen(changeset, revision=revision, changeset_id=changeset_id)
        _check(Review(changeset, rules))
        changeset.approved_revision, changeset.approved_by = revision, actor.user
        changeset.approved_at = timezone.now()
        changeset.save()


def commit(*, actor: Actor, revision: int | None = None, changeset_id: int | None = None) -> Commit:
    """Apply the approved set in one transaction, which also closes it: so it applies once."""
    with staging.turn() as rules:
        changeset = _approved(revision, changeset_id)
        _hold_live_rows(changeset)
        _check(review := Review(changeset, rules))
        staged = [line.change for line in review.lines]
        launched = _apply(changeset, staged)
        changeset.status = ChangeSet.Status.COMMITTED
        changeset.save()
        return _record(changeset, staged, launched, actor)


def _approved(revision: int | None, changeset_id: int | None) -> ChangeSet:
    changeset = staging.current()
    if changeset is None:
        last = Commit.objects.values_list("pk", flat=True).first()
        done = f" The latest commit, {last}, is already applied." if last else ""
        raise Refusal("APPROVAL_REQUIRED", f"No change set is open, so nothing was done.{done}")
    staging.check_seen(changeset, revision=revision, changeset_id=changeset_id)
    if not changeset.approved:
        message = (
            f"Revision {changeset.revision} is not approved. Call request_commit, and ask a person "
            "to press Approve on the desk. Any edit voids an approval."
        )
        raise Refusal("APPROVAL_REQUIRED", message, revision=changeset.revision)
    return changeset


def _hold_live_rows(changeset: ChangeSet) -> None:
    """Nothing may change between the check and the write. In id order, as checkout locks them."""
    ids = changeset.changes.values("product_id")
    for rows in (Product.objects.filter(pk__in=ids), Variant.objects.filter(product__in=ids)):
        list(rows.select_for_update(no_key=True).order_by("pk").values_list("pk"))


def terms(staged: list[Change]) -> tuple[dict[int, int], dict[int, bool]]:
    """New prices by variant id, and placements by product id."""
    priced = (change for change in staged if change.kind == Change.Kind.PRICE)
    prices = {int(pk): price for change in priced for pk, price in change.after.items()}
    return prices, {c.product_id: c.after for c in staged if c.kind == Change.Kind.FEATURED}


def _apply(changeset: ChangeSet, staged: list[Change]) -> int | None:
    """Gives the id of the campaign, if it launches one."""
    prices, placements = terms(staged)
    featured = [pk for pk, wanted in placements.items() if wanted]
    if changeset.withdraws and (launched := changeset.withdraws.live_campaign()):
        campaigns.withdraw(launched)
    if plan := changeset.campaign:
        return campaigns.launch(
            name=plan.name, starts=plan.starts, ends=plan.ends, prices=prices, featured=featured
        ).pk
    _write_prices(prices)
    Product.objects.filter(pk__in=featured).update(featured=True)
    Product.objects.filter(pk__in=placements.keys() - featured).update(featured=False)
    changes.touch(change.product_id for change in staged)
    return None


def _write_prices(prices: Mapping[int, int]) -> None:
    # bulk_update builds an expression for every row, which holds the locks many times as long.
    with connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE catalog_variant SET price = %s WHERE id = %s",
            [(price, pk) for pk, price in prices.items()],
        )


def _record(
    changeset: ChangeSet, staged: list[Change], launched: int | None, actor: Actor
) -> Commit:
    assert changeset.approved_by and changeset.approved_at
    people = {change.staged_by for change in staged} | {changeset.campaign_by}
    return Commit.objects.create(
        **{name: getattr(changeset, name) for name in CARRIED},
        changeset=changeset,
        records=[{name: getattr(change, name) for name in Commit.RECORDED} for change in staged],
        size=len(staged) + bool(launched or changeset.withdraws),
        launched=launched,
        staged_by=", ".join(sorted(people - {""})) or changeset.begun_by,
        approved_by=changeset.approved_by.email,
        approved_at=changeset.approved_at,
        committed_by=str(actor),
    )


def find(commit_id: int) -> Commit:
    if found := Commit.objects.filter(pk=commit_id).first():
        return found
    message = "There is no such commit. Call get_commit_history for its commitId."
    raise Refusal("INVALID_INPUT", message, field="commit_id")


def begin_rollback(*, actor: Actor, commit_id: int) -> ChangeSet:
    """Open a set that undoes a commit. It expects what the commit left, so later edits conflict."""
    with staging.turn():
        undone = find(commit_id)
        changeset = staging.begin(
            actor=actor,
            title=f"Roll back: {undone.title}"[:120],
            goal=f"Undo commit {undone.pk}.",
            reverts=undone,
            walkthrough=undone.walkthrough,
        )
        if original := undone.withdraws:  # undoing a withdrawal launches the campaign again
            changeset.campaign_name, changeset.campaign_by = original.campaign_name, str(actor)
            changeset.starts, changeset.ends = original.starts, original.ends
            changeset.save()
            staging.put(changeset, original.changes(), actor)
        elif not undone.launched:
            staging.put(changeset, [_reversed(change) for change in undone.changes()], actor)
    return changeset


def _reversed(change: Change) -> Change:
    change.before, change.after = change.after, change.before
    change.reason, change.restores = "", True
    return change
