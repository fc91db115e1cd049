"""What only the demo's desk has: a guided walkthrough, and a way back to the start."""

from django.conf import settings

from agentia.demo.loading import restore_catalogue
from agentia.merchandising.models import ChangeSet, Commit
from agentia.merchandising.services import commits, staging
from agentia.merchandising.services.review import Review
from agentia.merchandising.services.staging import Actor, Status
from webmcp.errors import Refusal

PIECE, TOO_LOW, CORRECTED = "cobalt-silk-cowl-blouse", 80_00, 109_00


def only_here() -> Refusal | None:
    return None if settings.DEMO else Refusal("TOOL_NOT_FOUND", "Only the demo shop has this.")


def _require_demo() -> None:
    if refusal := only_here():
        raise refusal


def reset() -> None:
    """The history stays."""
    _require_demo()
    with staging.turn():
        unfinished = ChangeSet.objects.filter(status__in=[Status.OPEN, Status.ASIDE])
        unfinished.update(status=Status.DISCARDED)
        restore_catalogue()


def step(review: Review | None) -> str:
    """Where the walkthrough stands, read from the desk itself. Empty during other work."""
    if review is None:
        last = Commit.objects.defer("records").first()
        if last is None or not last.walkthrough:
            return "start"
        return "done" if last.reverts_id else "rollback"
    changeset = review.changeset
    if not changeset.walkthrough:
        return ""
    if changeset.reverts_id:
        return "undo"
    return "correct" if review.blocks else "commit" if changeset.approved else "approve"


def walk(*, actor: Actor, step: str) -> None:
    """Take a step that needs no approval. Approving and committing stay with the real buttons."""
    _require_demo()
    guide = Actor(actor.user, "walkthrough")
    with staging.turn():
        if step == "start":
            goal = "Mark one slow blouse down, and keep its margin."
            staging.begin(actor=guide, title="Walkthrough", goal=goal, walkthrough=True)
            staging.stage_price(actor=guide, product_id=PIECE, new_price=TOO_LOW)
        elif step == "correct" and staging.require_open().walkthrough:
            staging.stage_price(actor=guide, product_id=PIECE, new_price=CORRECTED)
        elif step == "rollback" and (last := Commit.objects.filter(walkthrough=True).first()):
            commits.begin_rollback(actor=guide, commit_id=last.pk)
        else:
            raise Refusal("INVALID_INPUT", "The walkthrough is not at that step.")
