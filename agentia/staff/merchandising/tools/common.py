"""What every desk tool shares, and how results show the desk's things."""

from collections.abc import Collection
from datetime import datetime
from functools import partial

from django.utils import timezone

from agentia.accounts.staff_scopes import PROPOSE, READ
from agentia.staff.merchandising.models import MAY_STAGE, Change, ChangeSet, Plan
from agentia.staff.merchandising.services.lines import Line, Move, Violation
from agentia.staff.merchandising.services.review import Forecast, Review
from agentia.staff.toolkit.declaring import gate
from shop.money import plain
from webmcp.errors import Result
from webmcp.registry import tool

GROUP = "desk"
at_desk = gate(MAY_STAGE, PROPOSE)
desk_tool = partial(tool, group=GROUP, private=True, untrusted=True)
reading_tool = partial(desk_tool, available=gate(MAY_STAGE, READ), scope=READ, read_only=True)
editing_tool = partial(desk_tool, available=at_desk, scope=PROPOSE, refreshes=GROUP)


def given(entry: Result) -> Result:
    return {key: value for key, value in entry.items() if value not in (None, "")}


def moment(when: datetime) -> str:
    return timezone.localtime(when).isoformat(timespec="minutes")


def amounts(name: str, values: Collection[int]) -> Result:
    """Return the lowest value as `name`, and the highest as `nameTo` if it differs."""
    low, high = min(values), max(values)
    return {name: plain(low)} | ({f"{name}To": plain(high)} if high > low else {})


def campaign(plan: Plan) -> Result | None:
    if planned := plan.campaign:
        return {
            "name": planned.name,
            "starts": moment(planned.starts),
            "ends": moment(planned.ends),
        }
    return None


def change(staged: Change) -> Result:
    entry: Result = {"kind": staged.kind, "productId": staged.slug}
    if staged.kind == Change.Kind.FEATURED:
        return entry | {"before": staged.before, "after": staged.after}
    return (
        entry | amounts("before", staged.before.values()) | amounts("after", staged.after.values())
    )


def line(staged: Line) -> Result:
    entry = change(staged.change)
    if staged.moves:
        thinnest = min(staged.moves, key=lambda move: (move.margin is None, move.margin or 0))
        entry |= {"margin": thinnest.margin, "breakEven": thinnest.break_even}
    return given(entry | {"blocked": staged.blocked or None, "reason": staged.change.reason})


def _numbers(move: Move) -> Result:
    entry = {"price": plain(move.after), "margin": move.margin}
    if move.cost is not None:
        entry |= {"cost": plain(move.cost), "floor": plain(move.floor)}
    if move.partial:
        return entry | {"variants": move.label, "variantIds": [sku.id for sku in move.skus]}
    return entry


def violation(found: Violation) -> Result:
    entry: Result = {"rule": found.rule, "severity": found.severity, "productId": found.slug}
    entry |= _numbers(found.move) if found.move else {}
    nearest = found.nearest and plain(found.nearest)
    return given(entry | {"nearestAllowed": nearest, "message": found.message})


def forecast(expected: Forecast | None) -> Result | None:
    if expected is None:
        return None
    return {
        "assumption": expected.assumption,
        "sensitivity": float(expected.sensitivity),
        "days": expected.days,
        "revenueBefore": plain(expected.before.revenue),
        "expectedRevenue": plain(expected.after.revenue),
        "marginBefore": expected.before.margin,
        "marginAfter": expected.after.margin,
    }


def status(changeset: ChangeSet) -> str:
    return "approved" if changeset.approved else "requested" if changeset.requested else "draft"


def standing(review: Review) -> Result:
    return {
        "changesetId": review.changeset.pk,
        "revision": review.changeset.revision,
        "status": status(review.changeset),
        "valid": not review.blocks,
        "blocked": len(review.blocks),
        "warned": len(review.warnings),
    }
