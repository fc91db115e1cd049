from typing import Any

from django import template
from django.urls import reverse

from agentia.staff.toolkit.declaring import GROUP
from webmcp.page import Page
from webmcp.visitor import fingerprint

register = template.Library()


@register.inclusion_tag("toolkit/script.html", takes_context=True)
def staff_tools(context: template.Context) -> dict[str, Any]:
    """Offer the staff tools on an admin page, unless it is a pop-up or has tools of its own."""
    request = context.get("request")
    if not (request and context.get("has_permission")) or context.get("is_popup"):
        return {}
    page = Page(request, request.path)
    if GROUP not in page.groups:
        return {}
    # Unlike `page_state`, this builds no definitions: most browsers never ask for them.
    state = {
        "tools": [item.name for item in page.available()],
        "definitions": reverse("webmcp:definitions", args=[GROUP, "current"]),
        "person": fingerprint(request),
    }
    return {"request": request, "state": state}
