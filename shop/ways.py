"""The ways in for agents, each of which the owner can switch off."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Literal

from django.http import HttpRequest, HttpResponse, HttpResponseBase

from shop.current import setting
from shop.models import WaysIn

Way = Literal["browser", "stylist", "mcp", "ucp", "feeds", "staff"]
View = Callable[..., HttpResponseBase]


@setting
def switches() -> WaysIn:
    return WaysIn.objects.first() or WaysIn()


def is_on(way: Way) -> bool:
    return getattr(switches(), way)


def needs(way: Way) -> Callable[[View], View]:
    """Make a view answer 404 while its way in is switched off."""

    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if is_on(way):
                return view(request, *args, **kwargs)
            return HttpResponse("The shop has switched this off.\n", "text/plain", status=404)

        return guarded

    return guard


def is_closed_to_browsers() -> bool:
    return not is_on("browser")
