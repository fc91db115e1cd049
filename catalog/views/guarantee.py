"""The legal guarantee's page, and its official notice as it was uploaded."""

from django.conf import settings
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from catalog.services import guarantee


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "catalog/guarantee.html", {"notice": guarantee.notice()})


@require_safe
def notice_file(request: HttpRequest, name: str) -> FileResponse:
    found = guarantee.notices().get(name[:2])
    if not found or found.file.name != f"guarantee/{name}":
        raise Http404
    try:
        response = FileResponse(found.file.storage.open(found.file.name), filename=name)
    except OSError:
        raise Http404 from None
    response["Cache-Control"] = settings.MEDIA_CACHE_CONTROL
    return response
