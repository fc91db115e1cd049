"""A form's declarative WebMCP attributes, from the same text as its JSON Schema."""

from collections.abc import Iterator

from django import forms
from django.core.exceptions import ImproperlyConfigured
from django.forms.utils import flatatt
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from webmcp.forms import LiveChoiceField, listable, wire_name
from webmcp.registry import Tool, tools
from webmcp.schema import choices_of, description_of, json_type

#: A system check's number, and what is wrong.
Fault = tuple[int, str]


def password_faults(name: str, field: forms.Field) -> Iterator[Fault]:
    if isinstance(field.widget, forms.PasswordInput) or "password" in name.lower():
        yield 6, f"{name} is a password field, and an agent must never handle one."


def faults(form: forms.BaseForm, item: Tool, *, navigates: bool) -> Iterator[Fault]:
    """Yield the reasons why this form cannot stand for this tool in a page."""
    if navigates and (item.consent or not item.read_only):
        yield 10, "A form that navigates skips dispatch and consent, so its tool must be read-only."
    for bound in form:
        wire, widget = wire_name(bound.name), bound.field.widget
        yield from password_faults(wire, bound.field)
        if bound.html_name != wire:
            yield 9, f"The field {bound.html_name} must be named {wire}: use webmcp.forms.Form."
        if not (bound.is_hidden or widget.use_fieldset or bound.id_for_label):
            yield 4, f"The label of {wire} has no `for`: leave the form's auto_id on."


def annotate(form: forms.BaseForm, name: str, *, autosubmit: bool, navigates: bool) -> SafeString:
    """Describe the form's fields in place, and return the attributes of its `<form>` element."""
    # The checks see the tool's own form class; a view may pass another, or give it a prefix.
    for _number, message in faults(form, tools[name], navigates=navigates):
        raise ImproperlyConfigured(f"{name}: {message}")
    for field in form.fields.values():
        if isinstance(field, LiveChoiceField) and listable(values := choices_of(field)):
            choices = [
                ("", pgettext("choice in a filter", "Any") if not field.required else ""),
                *zip(values, values, strict=True),
            ]
            field.widget = forms.Select(field.widget.attrs, choices)
        if json_type(field) in ("integer", "number"):
            field.widget.attrs["data-number"] = True  # even from a select, the shim sends a number
        field.widget.attrs["toolparamdescription"] = description_of(field)
    return flatatt(
        {
            "toolname": name,
            "tooldescription": tools[name].description,
            "toolautosubmit": autosubmit,
            "data-webmcp-navigates": navigates,
            "data-webmcp-filled": _("Filled in by your assistant"),  # for a stylesheet to show
            "novalidate": True,  # the browser's own validation would hide our errors from an agent
        }
    )
