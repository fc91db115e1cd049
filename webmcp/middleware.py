from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from webmcp import visitor
from webmcp.conf import option


class WebMCPMiddleware:
    """Sends the headers without which a browser refuses tools, and the visitor's cookie."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        response["Origin-Agent-Cluster"] = "?1"
        response["Permissions-Policy"] = "tools=(self)"
        if token := option("ORIGIN_TRIAL_TOKEN"):
            response["Origin-Trial"] = token
        visitor.remember(request, response)
        return response
