"""The tools that take a set live and back. None of them approves."""

from typing import Any

from django.http import HttpRequest

from agentia.staff.merchandising import approvals
from agentia.staff.merchandising.forms import CommitForm, RevisionForm
from agentia.staff.merchandising.models import Rules
from agentia.staff.merchandising.services import changesets, commits, demo
from agentia.staff.merchandising.services.review import Review
from agentia.staff.merchandising.tools import common, outputs
from agentia.staff.merchandising.tools.common import at_desk, editing_tool, given
from agentia.staff.merchandising.tools.staging import outcome
from agentia.staff.toolkit.approvals import notify
from shop.actors import actor_of
from webmcp.consent import Summary
from webmcp.errors import Result
from webmcp.page import address
from webmcp.remote import remote_of


@editing_tool(form=RevisionForm, output=outputs.REQUESTED)
def request_commit(request: HttpRequest, **seen: Any) -> Result:
    """Ask a person to approve the set as it stands. Returns at once; get_changeset then shows
    whether it is approved. Refused while anything is blocked."""
    review = commits.request(actor=actor_of(request), **seen)
    changeset, result = review.changeset, common.standing(review)
    first = "It is approved" if changeset.approved else "Ask a person to press Approve"
    if (caller := remote_of(request)) and not changeset.approved:
        waiting = approvals.waiting(changeset, caller.agent)
        notify(request.user, caller, waiting, once_for=f"{changeset.pk}.{changeset.revision}")
        result["approvalUrl"], first = address(waiting.path), f"{first} at approvalUrl"
    return result | {"message": f"{first}. Then call commit_approved_changes."}


@editing_tool(form=RevisionForm, output=outputs.COMMITTED)
def commit_approved_changes(request: HttpRequest, **seen: Any) -> Result:
    """Apply the revision that a person has approved to the live shop: all of it or none, once.
    Refused if it is not approved, a policy now blocks it, or a live value has changed."""
    commit = commits.commit(actor=actor_of(request), **seen)
    done = {"commitId": commit.pk, "revision": commit.revision, "total": commit.size}
    return given(done | {"campaign": common.campaign(commit)})


@editing_tool(form=CommitForm, output={"title": str, **outputs.OUTCOME})
def begin_rollback(request: HttpRequest, *, commit_id: int) -> Result:
    """Open a change set that undoes a commit. It needs its own approval, and shows conflicts with
    later changes. It becomes this account's set; the one before is kept."""
    changeset = commits.begin_rollback(actor=actor_of(request), commit_id=commit_id)
    return {"title": changeset.title, **outcome(Review(changeset, Rules.current()))}


def _resetting(request: HttpRequest) -> Summary:
    return Summary(
        "Reset the demo?",
        note="Prices and placements go back to the start. Campaigns and unfinished change sets go. "
        "The history stays.",
    )


@editing_tool(
    available=lambda request: demo.only_here() or at_desk(request),
    needs_page=True,
    consent=_resetting,
    state=lambda request: changesets.version(request.user),
)
def reset_demo(request: HttpRequest) -> Result:
    """Put the demo's prices and placements back, and drop its campaigns and unfinished change sets.
    The history stays. The person must confirm."""
    demo.reset()
    return {"message": "The demo is back at its start."}
