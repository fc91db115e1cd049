"""Proof that a person is there, for an account that wants more than a click.

The site says what counts as proof, in its `PROOF` function. Without one, a click is enough.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from django.http import HttpRequest

from webmcp import conf
from webmcp.registry import tools

if TYPE_CHECKING:
    from webmcp.consent import Summary

View = TypeVar("View", bound=Callable[..., Any])


class Demand(NamedTuple):
    request: HttpRequest
    #: Gives what the person agrees to, or None if the request would change nothing.
    describe: Callable[[], "Summary | None"]


def require(request: HttpRequest, summary: "Summary | Callable[[], Summary | None]") -> None:
    """Return if this request may do what the summary says. Otherwise the site's function raises.

    Call it just before the write, outside any transaction. Pass a function where the summary
    takes work to make, and only the accounts that need it pay for that.
    """
    conf.hook("PROOF", Demand(request, summary if callable(summary) else lambda: summary))


def summary_of(request: HttpRequest, name: str, /, **arguments: Any) -> "Summary | None":
    """Return what a tool's dialog would show for these cleaned arguments."""
    describe = tools[name].consent
    assert describe is not None
    return describe(request, **arguments)


def require_like(request: HttpRequest, name: str, /, **arguments: Any) -> None:
    """`require`, for a page's form that does what a tool does, with that tool's own summary."""
    require(request, lambda: summary_of(request, name, **arguments))


def only_if(test: Callable[[HttpRequest], bool]) -> Callable[[View], View]:
    """Say which posts to a view are consequential, where the site would take all of them to be."""

    def mark(view: View) -> View:
        view.needs_proof = test  # type: ignore[attr-defined]
        return view

    return mark


#: Marks a view whose posts are never consequential, such as a preview.
exempt = only_if(lambda request: False)
