"""The policy pages."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from catalog.services import policy_text
from catalog.services.shop import passages, policies


@require_safe
def policy(request: HttpRequest, slug: str) -> HttpResponse:
    if not (found := policies().get(slug)):
        raise Http404
    context = {
        "policy": found,
        "passages": passages(found),
        "body": policy_text.to_html(found.body),
    }
    return render(request, "storefront/policy.html", context)
