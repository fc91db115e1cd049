"""How a rule's refusal becomes a failed result."""

from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.forms import BaseForm
from django.utils.functional import Promise

from webmcp.forms import wire_name

Result = dict[str, Any]

RETRYABLE = {"RATE_LIMITED", "EXECUTION_ERROR"}
MAX_FIELDS = 5
MAX_ECHO_LENGTH = 60


class Refusal(ValidationError):
    """A `ValidationError` with an error code, the field at fault and details for the result.

    `message` is for a person. `advice` tells an agent what to do next, and pages never show it.
    """

    def __init__(
        self,
        code: str,
        message: str | Promise,
        *,
        field: str = "",
        advice: str = "",
        **details: Any,
    ) -> None:
        super().__init__(message, code=code)  # type: ignore[arg-type]
        self.field = field
        self.advice = advice
        self.details = details


def failure(code: str, message: str, **details: Any) -> Result:
    retryable = code in RETRYABLE
    return {"success": False, "error": code, "message": message, "retryable": retryable, **details}


def echo(value: Any) -> Any:
    """Return the caller's own value, where it is short enough to repeat."""
    return value if len(str(value)) <= MAX_ECHO_LENGTH else "(too long to repeat)"


def by_field(error: ValidationError) -> list[tuple[str, ValidationError]]:
    groups = getattr(error, "error_dict", None) or {NON_FIELD_ERRORS: error.error_list}
    return [(getattr(e, "field", "") or name, e) for name, group in groups.items() for e in group]


def failure_from(error: ValidationError, arguments: dict[str, Any]) -> Result:
    """Return a failed result, named by the first upper-case code or else INVALID_INPUT."""
    code, sentences, fields = "", [], []
    details: Result = {}
    for name, item in by_field(error)[:MAX_FIELDS]:
        message = f"{item.messages[0]} {getattr(item, 'advice', '')}".rstrip()
        details |= getattr(item, "details", {})
        coded = bool(item.code and item.code.isupper())
        code = code or (str(item.code) if coded else "")
        if name == NON_FIELD_ERRORS:
            sentences.append(message)
            continue
        name = echo(wire_name(name))
        sentences.append(message if coded else f"{name}: {message}")
        fields.append({"field": name, "value": echo(arguments.get(name)), "message": message})
    if fields:
        details["fields"] = fields
    return failure(code or "INVALID_INPUT", " ".join(sentences), **details)


def show_in(form: BaseForm, error: ValidationError) -> None:
    """Put a service's refusal beside the field at fault, or else at the top of the form."""
    for name, item in by_field(error):
        shown = name in form.fields and not form[name].is_hidden
        form.add_error(name if shown else None, item)
