"""The tools that edit and inspect a change set."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from django.http import HttpRequest

from agentia.staff.merchandising import forms
from agentia.staff.merchandising.models import Change, Rules
from agentia.staff.merchandising.services import changesets, staging
from agentia.staff.merchandising.services.lines import Violation
from agentia.staff.merchandising.services.review import Review
from agentia.staff.merchandising.tools import common, outputs
from agentia.staff.merchandising.tools.common import editing_tool, given, reading_tool
from shop.actors import actor_of
from webmcp.budget import Paged
from webmcp.errors import Result

FIRST_FEW = 2


def _review(request: HttpRequest, changeset_id: int | None) -> Review:
    return Review(changesets.require(request.user, changeset_id), Rules.current())


def outcome(review: Review, about: Callable[[Violation], bool] = lambda found: True) -> Result:
    """Return where the set stands after an edit, and the first violations that concern it."""
    found = list(filter(about, review.blocks + review.warnings))[:FIRST_FEW]
    violations = [common.violation(violation) for violation in found]
    return common.standing(review) | {"total": review.size, "violations": violations}


def _staged(change: Change, review: Review) -> Result:
    key = change.product_id, change.kind
    lines = (line for line in review.lines if (line.change.product_id, line.change.kind) == key)
    shown = next(map(common.line, lines), None)
    return {"change": shown, **outcome(review, lambda found: found.slug == change.slug)}


@editing_tool(form=forms.BeginForm, output=outputs.BEGUN)
def begin_changeset(request: HttpRequest, *, title: str, goal: str) -> Result:
    """Open a new change set, which staff see and edit too. Nothing in it is live until a person
    approves it and it is committed. It becomes this account's set; the one before is kept."""
    earlier = changesets.own(request.user)
    changeset = changesets.begin(actor=actor_of(request), title=title, goal=goal)
    replaced = earlier.title if earlier and earlier != changeset else None
    return given(
        {"changesetId": changeset.pk, "revision": changeset.revision, "replaces": replaced}
    )


@editing_tool(form=forms.PriceForm, output=outputs.STAGED)
def stage_price_change(request: HttpRequest, **values: Any) -> Result:
    """Stage a new price for a piece, in place of its earlier one. A price that a policy blocks is
    still staged: the result gives the nearest allowed price, so that you can correct it."""
    change = staging.stage_price(actor=actor_of(request), **values)
    return _staged(change, _review(request, values["changeset_id"]))


@editing_tool(form=forms.MarkdownForm, output={"staged": int, **outputs.OUTCOME})
def stage_markdown(request: HttpRequest, **values: Any) -> Result:
    """Stage a percentage off the regular price of every piece in a seller band, category, brand or
    tag. Give at least one; all must match. It replaces those pieces' staged prices."""
    count = staging.stage_markdown(actor=actor_of(request), **values)
    return {"staged": count, **outcome(_review(request, values["changeset_id"]))}


@editing_tool(form=forms.FeaturedForm, output=outputs.STAGED)
def stage_featured_product(request: HttpRequest, **values: Any) -> Result:
    """Stage a piece to lead the home page, or to stop doing so."""
    change = staging.stage_featured(actor=actor_of(request), **values)
    return _staged(change, _review(request, values["changeset_id"]))


@editing_tool(form=forms.CampaignToolForm, output={"campaign": outputs.CAMPAIGN, **outputs.OUTCOME})
def stage_campaign(request: HttpRequest, **values: Any) -> Result:
    """Make the set a campaign, or replace its campaign: its prices, placements and a banner then
    hold only between these times. Without one, changes apply at commit and stay."""
    staging.stage_campaign(actor=actor_of(request), **values)
    review = _review(request, values["changeset_id"])
    return {"campaign": common.campaign(review.changeset), **outcome(review, lambda v: not v.move)}


@editing_tool(form=forms.UnstageForm, output=outputs.OUTCOME)
def unstage_change(request: HttpRequest, **values: Any) -> Result:
    """Take a piece's staged changes, or the campaign, out of the set."""
    staging.unstage(actor=actor_of(request), **values)
    return outcome(_review(request, values["changeset_id"]))


@editing_tool(form=forms.ChangeSetForm, output={"discarded": str})
def discard_changeset(request: HttpRequest, *, changeset_id: int | None) -> Result:
    """Close a change set without applying any of it."""
    return {
        "discarded": changesets.discard(actor=actor_of(request), changeset_id=changeset_id).title
    }


@reading_tool(form=forms.ChangeListForm, optional=("goal",), output=outputs.CHANGESET)
def get_changeset(
    request: HttpRequest, *, changeset_id: int | None, offset: int, limit: int | None
) -> Result:
    """Get a change set, with staff's edits: its revision, its status (draft, requested or
    approved), its changes and its expected revenue. breakEven is how much more a cut must sell to
    earn the same profit."""
    if not (changeset_id or changesets.own(request.user)):
        message = f"You have no open change set. {changesets.CHOOSE_A_SET}"
        others = {"message": message, "otherChangesets": changesets.listed()}
        return {"revision": None, "changes": [], "total": 0, **others}
    review = _review(request, changeset_id)
    changeset = review.changeset
    whole = []
    if planned := common.campaign(changeset):
        whole.append({"kind": staging.CAMPAIGN, **planned})
    elif undone := changeset.withdraws:
        whole.append({"kind": "withdraw_campaign", "name": undone.campaign_name})
    entries = [*whole, *map(common.line, review.lines)]
    result = common.standing(review) | {"title": changeset.title}
    if not offset:
        result |= given({"goal": changeset.goal, "forecast": common.forecast(review.forecast())})
    return result | {"changes": Paged.of(entries, offset=offset, limit=limit), "total": review.size}


@reading_tool(form=forms.ValidateForm, output=outputs.VALIDATED)
def validate_changeset(
    request: HttpRequest,
    *,
    changeset_id: int | None,
    sensitivity: Decimal | None,
    offset: int,
    limit: int | None,
) -> Result:
    """Check the set against the policies and the live shop. Blocks come first and make it invalid;
    warnings do not. Also gives expected revenue, under the set's assumed sensitivity or yours."""
    review = _review(request, changeset_id)
    found = Paged.of(review.blocks + review.warnings, offset=offset, limit=limit)
    found[:] = map(common.violation, found)
    expected = None if offset else common.forecast(review.forecast(sensitivity))
    listed = {"violations": found, "total": found.total}
    return common.standing(review) | given({"forecast": expected}) | listed
