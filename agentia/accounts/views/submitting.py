from collections.abc import Callable
from typing import Any

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, QueryDict
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from webmcp.errors import Refusal


def form_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """A page with a personal form, kept out of caches and error reports."""
    limited = require_http_methods(["GET", "HEAD", "POST"])(view)
    return sensitive_post_parameters()(never_cache(limited))


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def submitted(form: BaseForm, service: Callable[..., Any]) -> bool:
    """Give a valid form's values to a service. A refusal becomes the form's error."""
    if not form.is_valid():
        return False
    try:
        service(**form.cleaned_data)
    except Refusal as refusal:
        form.add_error(refusal.field or None, refusal)
        return False
    return True
