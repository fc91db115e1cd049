"""A form's declarative WebMCP attributes, from the same text as its JSON Schema."""

from django import forms
from django.forms.utils import flatatt
from django.utils.safestring import SafeString

from webmcp.forms import LiveChoiceField, listable
from webmcp.registry import tools
from webmcp.schema import choices_of, description_of


def annotate(form: forms.BaseForm, name: str, *, autosubmit: bool, navigates: bool) -> SafeString:
    """Describe the form's fields in place, and return the attributes of its `<form>` element."""
    for field in form.fields.values():
        if isinstance(field, LiveChoiceField) and listable(values := choices_of(field)):
            choices = [("", "Any" if not field.required else ""), *zip(values, values, strict=True)]
            field.widget = forms.Select(field.widget.attrs, choices)
        field.widget.attrs["toolparamdescription"] = description_of(field)
    return flatatt(
        {
            "toolname": name,
            "tooldescription": tools[name].description,
            "toolautosubmit": autosubmit,
            "data-webmcp-navigates": navigates,
            "novalidate": True,  # the browser's own validation would hide our errors from an agent
        }
    )
