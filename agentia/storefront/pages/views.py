from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_safe

from agentia.storefront.pages import editing, published
from agentia.storefront.pages.models import Page
from agentia.storefront.pages.published import Version
from agentia.storefront.pages.showing import Showing


def _render(request: HttpRequest, version: Version, *, is_draft: bool = False) -> HttpResponse:
    context = {"version": version, "showing": Showing(version), "is_draft": is_draft}
    return render(request, "pages/page.html", context)


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return _render(request, published.home())


@require_safe
def page(request: HttpRequest, slug: str) -> HttpResponse:
    if not (version := published.pages().get(slug)):
        raise Http404
    return _render(request, version)


@require_safe
@never_cache
@xframe_options_sameorigin
def preview(request: HttpRequest, page_id: int) -> HttpResponse:
    """Show staff a page's latest version. The admin may put it in a frame."""
    user = request.user
    if not (user.is_staff and any(user.has_perm(f"pages.{v}_page") for v in ("view", "change"))):
        raise PermissionDenied
    row = get_object_or_404(Page, pk=page_id)
    response = _render(request, Version(row.pk, editing.latest(row)), is_draft=True)
    directives = settings.CONTENT_SECURITY_POLICY | {"frame-ancestors": ["'self'"]}
    policy = "; ".join(" ".join([name, *sources]) for name, sources in directives.items())
    response["Content-Security-Policy"], response["X-Robots-Tag"] = policy, "noindex"
    return response
