"""Error pages in the house style."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _

from agentia.accounts.resuming import carried_fields
from catalog.search.finding import find
from catalog.search.query import Query
from webmcp.errors import failure


def _bare(status: int, title: str, advice: str) -> HttpResponse:
    context = {"status": status, "title": title, "advice": advice}
    return HttpResponse(render_to_string("storefront/bare_error.html", context), status=status)


def _framed(
    request: HttpRequest, status: int, title: str, advice: str, **more: object
) -> HttpResponse:
    if not hasattr(request, "user"):  # raised by middleware, before the visitor was known
        return _bare(status, title, advice)
    context = {"status": status, "title": title, "advice": advice, **more}
    return render(request, "storefront/error.html", context, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _bare(400, _("We could not read that"), _("The request was malformed or too large."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _framed(request, 403, _("This page is private"), _("Your account may not open it."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    folder, _slash, slug = request.path_info.strip("/").partition("/")
    near = find(Query(text=slug[:120]), limit=4).pieces if folder == "products" and slug else []
    advice = _("The address may be mistyped, or the piece may have left the collection.")
    return _framed(request, 404, _("This page is not here"), advice, pieces=near)


def server_error(request: HttpRequest) -> HttpResponse:
    advice = _("The fault is ours. Please try again in a moment.")
    return _bare(500, _("Something went wrong"), advice)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if request.path.startswith(reverse("webmcp:state").removesuffix("state")):
        message = "The CSRF token is missing or stale. Reload the page, then call again."
        return JsonResponse({"result": failure("UNAUTHORIZED_ACCESS", message)}, status=403)
    # Another site's form must not be one click from being accepted.
    if request.headers.get("Origin") == f"{request.scheme}://{request.get_host()}":
        context = {"carried": carried_fields(request)}
        return render(request, "accounts/auth/resend.html", context, status=403)
    advice = _("Nothing was changed. Go back, reload the page and try again, with cookies allowed.")
    return _framed(request, 403, _("That form has expired"), advice)
