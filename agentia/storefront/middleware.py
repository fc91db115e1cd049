from collections.abc import Callable

from django.http import HttpRequest, HttpResponse


class PageMiddleware:
    """Every page shows the visitor's bag, so no cache may keep one, the Back button's included."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if response.get("Content-Type", "").startswith("text/html"):
            response.setdefault("Cache-Control", "private, no-store")
        return response
