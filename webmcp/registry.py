"""The `@tool` decorator and the tools that it has registered."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from webmcp.conf import option
from webmcp.errors import Refusal, Result
from webmcp.forms import Form
from webmcp.remote import remote_of

Gate = Callable[[HttpRequest], Refusal | None]
Function = TypeVar("Function", bound=Callable[..., Any])

SITE = "site"  # the group of every page that names no other


def anyone(request: HttpRequest) -> Refusal | None:
    return None


# Lazy, since every page asks its gates and none reads their words.
NEEDS_ACCOUNT = _("This needs an account.")


def signed_in(request: HttpRequest) -> Refusal | None:
    if request.user.is_authenticated:
        return None
    advice = "Call login, then try again."
    if remote_of(request):
        advice = "The person must link their account to this assistant, then try again."
    return Refusal("AUTHENTICATION_REQUIRED", NEEDS_ACCOUNT, advice=advice)


def staff_with(permission: str) -> Gate:
    def gate(request: HttpRequest) -> Refusal | None:
        user = request.user
        if user.is_authenticated and not (user.is_staff and user.has_perm(permission)):
            return Refusal(
                "UNAUTHORIZED_ACCESS", "This account lacks the permission for this tool."
            )
        return signed_in(request)

    gate.is_for_staff = True  # type: ignore[attr-defined]
    return gate


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    run: Callable[..., Result]
    form: type[forms.BaseForm] = Form
    #: Gives the reason why this visitor cannot call the tool now, or None.
    available: Gate = anyone
    #: Narrows where an available tool is listed. It guards nothing.
    listed: Callable[[HttpRequest], bool] | None = None
    #: The pages that offer it: see `offers`.
    group: str = SITE
    #: Keeps the definition out of the public document.
    private: bool = False
    read_only: bool = False
    #: Runs it in one transaction with its row of the audit log. For a short write with no network.
    atomic: bool = False
    untrusted: bool = False
    #: Takes the tool's arguments and gives the `consent.Summary` that the person must confirm,
    #: or None for arguments that need no consent.
    consent: Callable[..., Any] | None = None
    #: Which callers need that consent; all of them by default.
    consent_from: Callable[[str], bool] = lambda caller: True
    #: A string that changes when a repeat of a confirmed call should count as a new call.
    state: Callable[[HttpRequest], str] | None = None
    #: Takes the request and a confirmed call's result, and gives the keys of it that may have
    #: changed since. A remote agent may repeat its call hours later.
    restate: Callable[[HttpRequest, Result], Result] | None = None
    #: The part of the page that a success makes stale.
    refreshes: str = ""
    #: Result keys to leave out, in this order, when a result is over budget.
    optional: tuple[str, ...] = ()
    #: The keys of a success, as a shape: see `webmcp.output`.
    output: dict[str, Any] = field(default_factory=dict, compare=False)
    #: Whether it only makes sense with a page open, so that remote callers do not get it.
    needs_page: bool = False
    #: What a token must hold to call it for its account. The way in checks that.
    scope: str = ""
    #: For a tool that writes: whether it may remove or replace something, and not only add.
    destructive: bool = True
    #: For a tool that writes: whether the same call again changes nothing more.
    idempotent: bool = False
    #: Whether it reaches beyond the site and the caller's account, as mail to any address does.
    open_world: bool = False

    @property
    def is_extra(self) -> bool:
        """Whether the tool comes on top of the site's own, and counts against another budget."""
        return self.run.__module__.partition(".")[0] in option("EXTRA_PACKAGES")

    @property
    def is_for_staff(self) -> bool:
        return self.private or getattr(self.available, "is_for_staff", False)

    def needs_consent(self, caller: str) -> bool:
        return self.consent is not None and self.consent_from(caller)


tools: dict[str, Tool] = {}
#: Names that were registered twice. The first registration stands.
duplicates: list[str] = []


def tool(**options: Any) -> Callable[[Function], Function]:
    """Register a function as a tool, described by its docstring. The options are `Tool`'s."""

    def register(function: Function) -> Function:
        name = function.__name__
        description = " ".join((inspect.getdoc(function) or "").split())
        if name in tools:
            duplicates.append(name)
        tools.setdefault(name, Tool(name, description, function, **options))
        return function

    return register


def offers(*groups: str) -> Callable[[Function], Function]:
    """Name the groups of tools that a view's page offers, in place of `SITE` alone."""

    def mark(view: Function) -> Function:
        view.webmcp_groups = groups  # type: ignore[attr-defined]
        return view

    return mark


def in_groups(groups: Iterable[str]) -> list[Tool]:
    return [item for item in tools.values() if item.group in groups]
