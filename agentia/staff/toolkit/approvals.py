"""What remote agents have asked her to approve: the list of it, and the mail that tells her."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import urljoin

from django.db.models import QuerySet
from django.template.loader import render_to_string

from agentia.accounts.models import User
from agentia.agents.api.calling import APPROVAL_ROUTE
from shop import mail
from webmcp import handover, limits
from webmcp.models import Consent
from webmcp.remote import Remote

MAX_LISTED = 50
DAY = 24 * 3600
MAILS_AN_HOUR = 20  # past that, an agent in a loop only lengthens the list


class Waiting(NamedTuple):
    title: str
    path: str
    asked_by: str
    asked_at: datetime | None = None


#: Each gives what waits for an account on another page, such as the desk.
other_sources: list[Callable[[Any], Iterable[Waiting]]] = []


def is_for_staff(handed: Consent) -> bool:
    return handover.caller_of(handed).approval_route == APPROVAL_ROUTE


def asked_of(user: Any) -> QuerySet[Consent]:
    """Return the calls that wait for this account's answer, the newest first."""
    return handover.open_for(user).filter(handover__caller__approval_route=APPROVAL_ROUTE)


def waiting_for(user: Any) -> list[Waiting]:
    calls = map(_waiting, asked_of(user)[:MAX_LISTED])
    return [*calls, *(each for source in other_sources for each in source(user))]


def _waiting(handed: Consent) -> Waiting:
    title, agent = handover.summary_of(handed).title, handover.caller_of(handed).agent
    return Waiting(title, handover.path_of(handed), agent, handed.asked_at)


def on_asked(consent: Consent, **kwargs: Any) -> None:
    # When the terms have changed under her click, she is on the page already.
    if is_for_staff(consent) and not consent.handover["again"]:
        notify(User.objects.get(pk=consent.account), handover.caller_of(consent), _waiting(consent))


def notify(user: Any, caller: Remote, waiting: Waiting, *, once_for: str = "") -> None:
    """Mail her the link. It opens nothing for anyone who is not signed in as her."""
    if once_for and limits.exceeded(f"approval-mail:{user.pk}:{once_for}", limit=1, seconds=DAY):
        return
    if not limits.exceeded(f"approval-mail:{user.pk}", limit=MAILS_AN_HOUR, seconds=3600):
        context = {"waiting": waiting, "link": urljoin(caller.origin, waiting.path)}
        body = render_to_string("toolkit/asked.txt", context)
        mail.send(to=user.email, subject=f"To approve: {waiting.title}", body=body)
