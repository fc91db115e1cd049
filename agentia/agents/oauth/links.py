"""Making and ending the link between an account and a client."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from oauth2_provider.models import AccessToken, Grant, RefreshToken

from agentia.accounts.models import User
from agentia.agents.oauth.models import Client, Link
from webmcp import handover

#: A client keeps its id after a link has ended, and will use it to link again.
CLIENT_KEPT = timedelta(days=365)


@transaction.atomic
def allow(
    user: User, client: Client, *, host: str, offered: Collection[str], granted: Collection[str]
) -> Link:
    """Record her answer. A scope that she was offered and left out is taken from older tokens."""
    link, _ = Link.objects.select_for_update().get_or_create(user=user, client=client)
    if not link.is_current():
        _revoke(link)
        link.scopes, link.password_mark = [], user.get_session_auth_hash()
    link.name, link.host = client.name or host[:60], host
    link.profile = ""  # a platform whose profile has moved links again
    link.scopes = sorted({*link.scopes} - {*offered} | {*granted})
    link.save()
    Client.objects.filter(pk=client.pk).update(kept_until=timezone.now() + CLIENT_KEPT)
    return link


def lock(user: User, client: Client) -> Link | None:
    """Return their link if it holds, and keep its tokens from changing until the commit."""
    link = Link.objects.select_for_update().filter(user=user, client=client).first()
    return link if link and link.is_current() else None


@transaction.atomic
def end(links: QuerySet[Link]) -> None:
    for link in links.select_for_update(of=["self"]).order_by("pk"):
        _revoke(link)
        link.delete()


def _revoke(link: Link) -> None:
    """Delete a link's tokens, and close what its agent has asked her to confirm."""
    handover.withdraw(grant=link.grant)
    for model in (Grant, RefreshToken, AccessToken):
        model.objects.filter(user=link.user_id, application=link.client_id).delete()


def in_use() -> Any:
    """Return the condition that a link's client holds a token, or a code to get one by."""
    theirs = {"user": OuterRef("user"), "application": OuterRef("client")}
    tokens = RefreshToken.objects.filter(**theirs, revoked=None)
    return Exists(tokens) | Exists(Grant.objects.filter(**theirs, expires__gt=timezone.now()))


def of(user: User) -> QuerySet[Link]:
    """Return the links by which an agent can act for her now, the newest first."""
    links = user.agent_links.filter(in_use(), password_mark=user.get_session_auth_hash())
    return links.order_by("-pk")


def account_saved(instance: User, created: bool, update_fields: Any, **kwargs: Any) -> None:
    """Delete the links that a new password or a deactivation has ended, so that none revives."""
    if created or (update_fields and not {"password", "is_active"} & update_fields):
        return
    links = instance.agent_links.all()
    mark = instance.get_session_auth_hash()
    end(links.exclude(password_mark=mark) if instance.is_active else links)


def second_factor_needed(user: User, **kwargs: Any) -> None:
    """End her links, since her password alone was enough to make them."""
    end(user.agent_links.all())
