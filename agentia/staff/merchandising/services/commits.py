"""From a staged set to the live shop: request, approval, commit and rollback."""

from typing import NamedTuple

from django.utils import timezone

from agentia.staff.merchandising.models import MAY_APPROVE, Change, ChangeSet, Commit, Rules
from agentia.staff.merchandising.services import changesets, fixed_prices, staging
from agentia.staff.merchandising.services.review import Review
from catalog import bulk
from catalog.models import Campaign, Product, Variant
from catalog.services import campaigns
from shop.actors import Actor
from webmcp.errors import Refusal

MAX_CHANGES_AT_ONCE = 200
CARRIED = ("title", "goal", "revision", "campaign_name", "starts", "ends", "reverts", "walkthrough")


class Rollback(NamedTuple):
    commit_id: int
    partial: bool  # some of its changes were unstaged before it was committed


def _check(review: Review) -> None:
    if not review.size:
        raise Refusal("INVALID_INPUT", "The change set is empty. Stage a change first.")
    for code, found in (("STALE_REVISION", review.conflicts), ("POLICY_BLOCKED", review.blocks)):
        if found:
            first = found[0]
            subject = f"{first.name[:80]}: " if first.slug else ""
            more = len(found) - 1
            raise Refusal(
                code,
                f"{subject}{first.message}",
                advice=f"validate_changeset lists {more} more." if more else "",
                blocked=len(found),
                **({"productId": first.slug} if first.slug else {}),
            )


def _as_seen(actor: Actor, changeset_id: int | None, revision: int | None) -> ChangeSet:
    changeset = changesets.require(actor.user, changeset_id)
    changesets.check_seen(changeset, revision)
    return changeset


def _passed_review(actor: Actor, changeset_id: int | None, revision: int | None) -> Review:
    """Check the set without the desk's lock, as a large one takes long. Its commit checks again."""
    _check(review := Review(_as_seen(actor, changeset_id, revision), Rules.current()))
    return review


def request(*, actor: Actor, changeset_id: int | None, revision: int | None = None) -> Review:
    """Ask for a person's approval of the set as it stands."""
    review = _passed_review(actor, changeset_id, revision)
    with changesets.turn():
        changeset = review.changeset = _as_seen(
            actor, review.changeset.pk, review.changeset.revision
        )
        changeset.requested_revision = changeset.revision
        changeset.save()
    return review


def approve(*, actor: Actor, changeset_id: int, revision: int) -> None:
    """A person's click on the revision that they were shown. No tool calls this."""
    if not actor.user.has_perm(MAY_APPROVE):
        raise Refusal("UNAUTHORIZED_ACCESS", "Your account may stage changes but not approve them.")
    if Rules.current().needs_passkey and not actor.user.passkey_required:
        message = "Approval needs a passkey here. Add one under Account, and require it."
        raise Refusal("POLICY_BLOCKED", message)
    _passed_review(actor, changeset_id, revision)
    with changesets.turn():
        changeset = _as_seen(actor, changeset_id, revision)
        changeset.approved_revision, changeset.approved_by = revision, actor.user
        changeset.approved_at = timezone.now()
        changeset.save()


def commit(*, actor: Actor, changeset_id: int | None, revision: int | None = None) -> Commit:
    """Apply the approved set. The transaction that shows it also closes it, so it applies once.

    A small set is checked and written under one lock. A large one is checked first and staged, and
    an edit that staff make in the meantime counts as made after it.
    """
    changeset = _approved(actor, changeset_id, revision)
    if changeset.changes.count() > MAX_CHANGES_AT_ONCE:
        with bulk.turn(wait=False):
            return _commit(actor, changeset)
    with changesets.turn():
        changeset = _approved(actor, changeset.pk, changeset.revision)
        _hold_live_rows(changeset)
        return _commit(actor, changeset)


def _commit(actor: Actor, changeset: ChangeSet) -> Commit:
    _check(review := Review(changeset, Rules.current()))
    staged = [line.change for line in review.lines]
    with bulk.Job(f"Committing “{changeset}”", by=actor.user) as job:
        fixed = fixed_prices.moves(changeset, terms(staged)[0])
        campaign = _stage(job, changeset, staged, fixed)
        with changesets.turn():
            changeset = _approved(actor, changeset.pk, changeset.revision)
            job.go_live()
            if changeset.withdraws and (launched := changeset.withdraws.live_campaign()):
                campaigns.withdraw(launched)
            if campaign:
                featured = [pk for pk, wanted in terms(staged)[1].items() if wanted]
                campaigns.launch(campaign, featured=featured)
            changeset.status = ChangeSet.Status.COMMITTED
            changeset.save()
            return _record(changeset, staged, campaign.pk if campaign else None, fixed, actor)


def _approved(actor: Actor, changeset_id: int | None, revision: int | None) -> ChangeSet:
    code = "APPROVAL_REQUIRED"
    changeset = changesets.find(actor.user, changeset_id, code=code)
    changesets.check_unfinished(changeset, aim=ChangeSet.Status.COMMITTED, code=code)
    changesets.check_seen(changeset, revision)
    if not changeset.approved:
        message = f"Revision {changeset.revision} is not approved. Any edit voids an approval."
        advice = "Call request_commit, and ask a person to press Approve on the desk."
        raise Refusal(code, message, advice=advice, revision=changeset.revision)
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


def _stage(
    job: bulk.Job, changeset: ChangeSet, staged: list[Change], fixed: fixed_prices.Moves
) -> Campaign | None:
    """Give the job the set's changes, and return the campaign if the set makes one."""
    if plan := changeset.campaign:
        prices = terms(staged)[0]
        return campaigns.stage(
            job, name=plan.name, starts=plan.starts, ends=plan.ends, prices=prices
        )
    for change in staged:
        if change.kind == Change.Kind.FEATURED:
            job.edit(Product(pk=change.product_id), {"featured": (change.before, change.after)})
            continue
        for pk, price in change.after.items():
            variant = Variant(pk=int(pk), product_id=change.product_id)
            abroad = {"market_prices": fixed[pk]} if pk in fixed else {}
            job.edit(variant, {"price": (change.before[pk], price), **abroad})
    return None


def _record(
    changeset: ChangeSet,
    staged: list[Change],
    launched: int | None,
    fixed: fixed_prices.Moves,
    actor: Actor,
) -> Commit:
    assert changeset.approved_by and changeset.approved_at
    people = {change.staged_by for change in staged} | {changeset.campaign_by}
    return Commit.objects.create(
        **{name: getattr(changeset, name) for name in CARRIED},
        changeset=changeset,
        records=[{name: getattr(change, name) for name in Commit.RECORDED} for change in staged],
        size=len(staged) + bool(launched or changeset.withdraws),
        launched=launched,
        fixed_prices=fixed,
        staged_by=", ".join(sorted(people - {""})) or changeset.begun_by,
        approved_by=changeset.approved_by.email,
        approved_at=changeset.approved_at,
        committed_by=changesets.signature(actor),
    )


def find(commit_id: int) -> Commit:
    if found := Commit.objects.filter(pk=commit_id).first():
        return found
    advice = "Call get_commit_history for its commitId."
    raise Refusal("INVALID_INPUT", "There is no such commit.", field="commit_id", advice=advice)


def rollbacks() -> dict[int, Rollback]:
    """Return, by commit id, the rollback that undid it and has not been undone in its turn."""
    found: dict[int, Rollback] = {}
    rows = Commit.objects.exclude(reverts=None).order_by("-pk")
    for pk, size, undone, whole, launched in rows.values_list(
        "pk", "size", "reverts", "reverts__size", "reverts__launched"
    ):
        if pk not in found or found[pk].partial:
            found.setdefault(undone, Rollback(pk, not launched and size < whole))
    return found


def begin_rollback(*, actor: Actor, commit_id: int) -> ChangeSet:
    """Open a set that undoes a commit. It expects what the commit left, so later edits conflict.

    If such a set is already waiting, the account joins that one.
    """
    with changesets.turn():
        undone = find(commit_id)
        if waiting := changesets.unfinished().filter(reverts=undone).first():
            return changesets.work_on(waiting, actor.user)
        changeset = changesets.begin(
            actor=actor,
            title=f"Roll back: {undone.title}"[:120],
            goal=f"Undo commit {undone.pk}.",
            reverts=undone,
            walkthrough=undone.walkthrough,
        )
        if original := undone.withdraws:  # undoing a withdrawal launches the campaign again
            changeset.campaign_name = original.campaign_name
            changeset.campaign_by = changesets.signature(actor)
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
