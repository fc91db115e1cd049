"""Change sets that wait for approval, as the admin's list and a remote agent's mail show them."""

from typing import Any

from django.db.models import F
from django.urls import reverse

from agentia.staff.merchandising.models import MAY_APPROVE, MAY_STAGE, ChangeSet
from agentia.staff.merchandising.services import changesets
from agentia.staff.toolkit.approvals import MAX_LISTED, Waiting


def waiting(changeset: ChangeSet, asked_by: str = "The desk") -> Waiting:
    path = f"{reverse('desk')}?changesetId={changeset.pk}"
    return Waiting(f"The change set “{changeset}”", path, asked_by)


def waiting_for(user: Any) -> list[Waiting]:
    if not user.has_perms([MAY_STAGE, MAY_APPROVE]):
        return []
    requested = changesets.unfinished().filter(requested_revision=F("revision"))
    unapproved = requested.exclude(approved_revision=F("revision"))
    return [waiting(changeset) for changeset in unapproved[:MAX_LISTED]]
