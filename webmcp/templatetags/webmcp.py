from django import forms, template
from django.http import HttpRequest
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html, json_script
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from webmcp import csrf
from webmcp.declarative import annotate
from webmcp.definitions import for_browsers, page_state
from webmcp.page import Page
from webmcp.registry import tools
from webmcp.visitor import visitor_id

register = template.Library()


@register.simple_tag
def webmcp_script() -> SafeString:
    """Return the script element that loads the shim, with its words. It goes in `<head>`."""
    endpoint = reverse("webmcp:state").removesuffix("state")
    return format_html(
        '<script type="module" src="{}" data-webmcp="{}" '
        'data-unsure="{}" data-filled="{}"></script>',
        static("webmcp/shim.js"),
        endpoint,
        _(
            "Something went wrong on our side. "
            "Please check whether it was done before you try again."
        ),
        _("Your assistant has filled in a form. Check it, then submit it yourself."),
    )


@register.simple_tag
def webmcp_state(request: HttpRequest) -> SafeString:
    """Return the names of this page's tools, for the part of the page that navigation swaps."""
    visitor_id(request)  # calls need both cookies, and parallel first calls must share them
    if "CSRF_COOKIE" not in request.META:
        csrf.send_cookie(request)
    return json_script(page_state(Page(request, request.get_full_path())), "webmcp-state")


@register.simple_tag
def webmcp_form(
    form: forms.BaseForm, name: str, autosubmit: bool = False, navigates: bool = False
) -> SafeString:
    """`<form {% webmcp_form form "tool_name" %}>` makes the form that tool.

    It must come before the fields. With `navigates`, an agent's submit loads the form's action,
    whose JSON-LD is the answer.
    """
    if not for_browsers([tools[name]]):
        return SafeString()
    return annotate(form, name, autosubmit=autosubmit, navigates=navigates)
