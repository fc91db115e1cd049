"""How a browser chooses its market: `?country=CH` on any page, which a cookie then remembers."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from django.http import HttpRequest, HttpResponse
from django_countries import countries

from shop import markets
from shop.middleware import is_for_staff
from webmcp.registry import Tool

COOKIE = PARAMETER = "country"
COOKIE_SECONDS = 365 * 24 * 3600


def choose(request: HttpRequest, country: str) -> None:
    """Put a country's market in force for the rest of the request, and for the browser's next."""
    request.chosen_country = country  # type: ignore[attr-defined]
    markets.activate(markets.for_country(country))


def in_market(path: str) -> str:
    """Return a path with no query as a link that opens in the market in force."""
    country = markets.current().country
    return path if country == markets.home().country else f"{path}?{PARAMETER}={country}"


def asked_for(request: HttpRequest) -> str:
    """Return the country that a request's address names, or nothing."""
    return _code(request.GET.get(PARAMETER, ""))


def _market_of(request: HttpRequest) -> markets.ActiveMarket:
    """Return the market that a browser has chosen, or else the home market."""
    country = _code(request.COOKIES.get(COOKIE, ""))
    return markets.for_country(country)


def around_tool(tool: Tool) -> AbstractContextManager[None]:
    """Run a staff tool in the home market, whichever its caller has been browsing."""
    return markets.using(markets.home()) if tool.private else nullcontext()


def _code(text: str) -> str:
    """Return the two-letter code that the text is, or nothing."""
    code = text.strip().upper().replace("UK", "GB")
    return code if code and code in countries.countries else ""


class MarketMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if is_for_staff(request):
            with markets.using(markets.home()):  # so that no tool's choice outlasts the request
                return self.get_response(request)
        with markets.using(_market_of(request)):
            if asked := asked_for(request):
                choose(request, asked)
            response = self.get_response(request)
        chosen = getattr(request, "chosen_country", "")
        if chosen and chosen != request.COOKIES.get(COOKIE):
            response.set_cookie(
                COOKIE,
                chosen,
                max_age=COOKIE_SECONDS,
                secure=request.is_secure(),
                httponly=True,
                samesite="Lax",
            )
        return response
