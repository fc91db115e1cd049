"""Strict validation of a call's arguments by its form."""

import json
import re
from decimal import Decimal
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from webmcp.conf import option
from webmcp.errors import Refusal
from webmcp.forms import FormsetField, ListField, OneOrMoreField, suggest, wire_name
from webmcp.schema import choices_of, is_money, json_type

EXPECTED = {
    "string": "a string",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "an array",
}
TEXT = forms.CharField()
AMOUNT = re.compile(r"-?[0-9]{1,20}(\.[0-9]{1,20})?")


def check_shape(arguments: Any) -> None:
    """Refuse what no form should have to look at."""
    if not isinstance(arguments, dict):
        raise Refusal("INVALID_INPUT", "Send the arguments as one JSON object.")
    if _too_deep(arguments, option("MAX_DEPTH")):
        raise Refusal("INVALID_INPUT", f"Nest the arguments at most {option('MAX_DEPTH')} deep.")
    try:
        size = len(json.dumps(arguments, ensure_ascii=False, allow_nan=False).encode())
    except ValueError:
        raise Refusal("INVALID_INPUT", "Send finite numbers and valid Unicode.") from None
    check_size(size)


def check_size(size: int) -> None:
    if size > option("MAX_BYTES"):
        raise Refusal("INVALID_INPUT", f"Keep the arguments under {option('MAX_BYTES')} bytes.")


def _too_deep(value: Any, room: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return room == 0 or any(_too_deep(child, room - 1) for child in children)


def clean(form_class: type[forms.BaseForm], arguments: dict[str, Any]) -> dict[str, Any]:
    """Return the form's cleaned data, refusing wrong types and unknown names as pages do not."""
    data: dict[str, Any] = {}
    form = form_class(data=data)
    data |= {form.add_prefix(name): value for name, value in _typed(form, arguments).items()}
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    return form.cleaned_data


def _typed(form: forms.BaseForm, arguments: dict[str, Any]) -> dict[str, Any]:
    names = {wire_name(name): name for name in form.fields}
    values, errors = {}, {}
    for key, value in arguments.items():
        try:
            if key not in names:
                raise ValidationError(f"Unknown parameter. Known: {', '.join(names) or 'none'}.")
            values[names[key]] = _value(form.fields[names[key]], value)
        except ValidationError as error:
            errors[key] = error
    if errors:
        raise ValidationError(errors)
    return values


def _value(field: forms.Field, value: Any) -> Any:
    kind = json_type(field)
    if is_money(field) and not _is(kind, value):
        return _amount(value)
    if isinstance(field, OneOrMoreField) and not _is(kind, value):
        if isinstance(value, str):
            return value
        raise ValidationError("Must be a string, or an array of strings.")
    if not _is(kind, value):
        raise ValidationError(f"Must be {EXPECTED[kind]}.")
    if isinstance(field, FormsetField):
        return [_row(field, number, row) for number, row in enumerate(value, start=1)]
    if kind == "array":
        return [_value(field.item if isinstance(field, ListField) else TEXT, v) for v in value]
    if isinstance(field, forms.ChoiceField) and value:
        choices = choices_of(field)
        if found := next((c for c in choices if c.casefold() == value.strip().casefold()), None):
            return found
        raise ValidationError(f"No such value. {suggest(value[:255], choices)}")
    return int(value) if kind == "integer" else value


def _amount(value: Any) -> Decimal:
    """Read an amount as results write it. People's other spellings are for pages alone."""
    if not (isinstance(value, str) and AMOUNT.fullmatch(value)):
        raise ValidationError('Must be a number, or a string such as "93.34".')
    return Decimal(value)


def _row(field: FormsetField, number: int, row: Any) -> dict[str, Any]:
    if not isinstance(row, dict):
        raise ValidationError(f"Item {number} must be an object.")
    try:
        return _typed(field.formset.form(), row)
    except ValidationError as error:
        name, messages = next(iter(error.message_dict.items()))
        raise ValidationError(f"Item {number}, {name[:30]}: {messages[0]}") from None


def _is(kind: str, value: Any) -> bool:
    if isinstance(value, bool):
        return kind == "boolean"
    if isinstance(value, int | float):
        return kind == "number" or (kind == "integer" and value == int(value))
    return (kind, type(value)) in (("string", str), ("array", list))
