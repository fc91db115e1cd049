from django.contrib.auth.middleware import AuthenticationMiddleware
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers
from django.utils.functional import SimpleLazyObject

from agentia.accounts import signin


class SignInMiddleware(AuthenticationMiddleware):
    """Reads `request.user` from the sign-in cookie instead of the session."""

    def process_request(self, request: HttpRequest) -> None:
        request.user = SimpleLazyObject(lambda: signin.user_of(request))  # type: ignore[assignment]

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        signin.write_cookie(request, response)
        # After a sign-out, Back must not bring a member's page out of the browser's cache.
        if signin.COOKIE in request.COOKIES and not response.has_header("Cache-Control"):
            add_never_cache_headers(response)
        return response
