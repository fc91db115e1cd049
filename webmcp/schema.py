"""JSON Schema from Django forms."""

from decimal import Decimal
from typing import Any

from django import forms
from django.utils import translation
from django.utils.choices import flatten_choices

from webmcp.forms import (
    FormsetField,
    ListField,
    LiveChoiceField,
    OneOrMoreField,
    listable,
    wire_name,
)

Schema = dict[str, Any]

# Most specific first: Django's FloatField and DecimalField are IntegerFields.
TYPES = (
    (forms.BooleanField, "boolean"),
    ((forms.FloatField, forms.DecimalField), "number"),
    (forms.IntegerField, "integer"),
    ((ListField, FormsetField, forms.MultipleChoiceField, forms.ModelMultipleChoiceField), "array"),
)
FORMATS = (
    (forms.EmailField, "email"),
    (forms.URLField, "uri"),
    (forms.DateTimeField, "date-time"),
    (forms.DateField, "date"),
)
LIMITS = {
    "min_value": "minimum",
    "max_value": "maximum",
    "min_length": "minLength",
    "max_length": "maxLength",
}


class LiveValues(list[str]):
    """An enum that came from data, and that a definition can do without."""


def json_type(field: forms.Field) -> str:
    return next((name for kinds, name in TYPES if isinstance(field, kinds)), "string")


def is_money(field: forms.Field) -> bool:
    """Return whether a field also takes an amount as results give it, such as "93.34"."""
    return getattr(field, "is_money", False)


def description_of(field: forms.Field) -> str:
    """Return a field's words for an agent, which are in the source's language on every page."""
    with translation.override(None):
        return str(field.help_text or field.label or "")


def choices_of(field: forms.Field) -> list[str]:
    if isinstance(field, LiveChoiceField):
        return LiveValues(field.values())
    return [
        str(value) for value, _ in flatten_choices(getattr(field, "choices", ())) if value != ""
    ]


def form_schema(form: type[forms.BaseForm], *, enums: bool = True) -> Schema:
    fields = form().fields
    schema: Schema = {
        "type": "object",
        "properties": {wire_name(name): field_schema(f, enums) for name, f in fields.items()},
    }
    if required := [wire_name(name) for name, field in fields.items() if field.required]:
        schema["required"] = required
    return schema | {"additionalProperties": False}


def field_schema(field: forms.Field, enums: bool) -> Schema:
    schema: Schema = {"type": ["number", "string"] if is_money(field) else json_type(field)}
    if description := description_of(field):
        schema["description"] = description
    if isinstance(field, FormsetField):
        rows = field.formset
        items = form_schema(rows.form, enums=enums)
        return schema | {"items": items, "minItems": rows.min_num, "maxItems": rows.max_num}
    if isinstance(field, ListField):
        items = field_schema(field.item, enums)
        if isinstance(field, OneOrMoreField):
            either = {"type": ["string", "array"], "items": items}
            return schema | either | {"maxItems": field.max_items}
        return schema | {"items": items, "minItems": field.min_items, "maxItems": field.max_items}
    values = choices_of(field) if enums else []
    choice = {"enum": values} if listable(values) else {}
    if schema["type"] == "array":
        return schema | {"items": {"type": "string", **choice}}
    for attribute, keyword in LIMITS.items():
        if (limit := getattr(field, attribute, None)) is not None and not choice:
            schema[keyword] = float(limit) if isinstance(limit, Decimal) else limit
    if name := next((name for kind, name in FORMATS if isinstance(field, kind)), None):
        schema["format"] = name
    if isinstance(field, forms.RegexField):
        schema["pattern"] = field.regex.pattern
    return schema | choice
