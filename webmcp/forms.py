"""Form classes and the few fields that JSON has and HTML lacks."""

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

MAX_PER_PAGE = 50  # more could never fit a result
MAX_ENUM_VALUES = 20
MAX_ENUM_CHARACTERS = 160


@lru_cache(maxsize=1024)
def wire_name(name: str) -> str:
    return re.sub(r"(?<=[a-z])_([a-z])", lambda match: match[1].upper(), name)


def listable(values: Sequence[str]) -> bool:
    """Tell whether a set of live choices is small enough to spell out."""
    return 0 < len(values) <= MAX_ENUM_VALUES and sum(map(len, values)) <= MAX_ENUM_CHARACTERS


def suggest(value: str, choices: Sequence[str]) -> str:
    """Return a sentence that names every choice, or the nearest of many."""
    if not choices:
        return _("There is nothing to choose from.")
    if listable(choices):
        return _("Choose from: %(values)s.") % {"values": ", ".join(choices)}
    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(value.casefold(), by_folded, n=5, cutoff=0)
    return _("Nearest: %(values)s.") % {"values": ", ".join(by_folded[name] for name in nearest)}


class Form(forms.Form):
    """A form whose HTML names are its camelCase wire names."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"label_suffix": "", **kwargs})

    def add_prefix(self, field_name: str) -> str:
        return super().add_prefix(wire_name(field_name))


class PagedForm(Form):
    limit = forms.IntegerField(required=False, min_value=1, help_text="Rows")
    offset = forms.IntegerField(required=False, min_value=0, help_text="nextOffset")

    def clean_limit(self) -> int | None:
        limit = self.cleaned_data["limit"]
        return limit and min(limit, MAX_PER_PAGE)

    def clean_offset(self) -> int:
        return min(self.cleaned_data["offset"] or 0, 10**9)


class LiveChoiceField(forms.CharField):
    """One of the values that `values()` gives at the time of the call, in any letter case.

    `respell` may turn another spelling into one of them.
    """

    def __init__(
        self,
        values: Callable[[], Iterable[str]],
        *,
        respell: Callable[[str], str] = str,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.values = values
        self.respell = respell

    def to_python(self, value: Any) -> str:
        text = super().to_python(value) or ""
        if not text:
            return ""
        text, choices = text[:255], list(self.values())
        if text in choices:
            return text
        by_folded = {choice.casefold(): choice for choice in choices}
        found = by_folded.get(text.casefold()) or by_folded.get(self.respell(text).casefold())
        if found is None:
            message = " ".join([_("No such value."), suggest(text, choices)])
            raise ValidationError(message, code="invalid_choice")
        return found


class ListField(forms.Field):
    """An array of plain values, each cleaned by `item`."""

    widget = forms.MultipleHiddenInput

    def __init__(
        self, item: forms.Field, *, min_items: int = 1, max_items: int, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.item, self.min_items, self.max_items = item, min_items, max_items

    def to_python(self, value: Any) -> list[Any]:
        if value:
            check_count(len(value), self.min_items, self.max_items)
        return [self.item.clean(item) for item in value or ()]


class OneOrMoreField(ListField):
    """One text or an array of them. In a form's single box, bars stand between them: "S|M"."""

    def __init__(self, item: forms.Field, *, max_items: int, **kwargs: Any) -> None:
        super().__init__(item, max_items=max_items, **{"widget": forms.TextInput, **kwargs})

    def split(self, value: str | list[str] | None) -> list[str]:
        """Return the texts that were given. A valid choice may itself hold a bar."""
        texts = [value] if isinstance(value, str) else value or []
        whole = list(self.item.values()) if isinstance(self.item, LiveChoiceField) else []
        parts = (part for text in texts for part in ([text] if text in whole else text.split("|")))
        return list(dict.fromkeys(filter(str.strip, parts)))

    def to_python(self, value: Any) -> list[Any]:
        return super().to_python(self.split(value)) if value else []

    def prepare_value(self, value: Any) -> str:
        return value if isinstance(value, str) else "|".join(value or ())


class FormsetField(forms.Field):
    """An array of objects, described and validated by a formset. Cleans to a list of dicts."""

    widget = forms.MultipleHiddenInput

    def __init__(self, formset: type[forms.BaseFormSet], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.formset: Any = formset

    def to_python(self, value: Any) -> list[dict[str, Any]]:
        if not value:
            return []
        check_count(len(value), self.formset.min_num, self.formset.max_num)
        blank = self.formset.form()
        data = {"form-TOTAL_FORMS": len(value), "form-INITIAL_FORMS": len(value)}
        for index, row in enumerate(value):
            blank.prefix = f"form-{index}"
            data |= {blank.add_prefix(name): item for name, item in row.items()}
        formset = self.formset(data, prefix="form")
        if not formset.is_valid():
            problems = [
                f"Item {number}, {wire_name(name)}: {messages[0]}"
                for number, errors in enumerate(formset.errors, start=1)
                for name, messages in errors.items()
            ]
            raise ValidationError([*problems, *formset.non_form_errors()])
        return list(formset.cleaned_data)


def check_count(count: int, least: int, most: int) -> None:
    if not least <= count <= most:
        message = _("Give %(least)s to %(most)s items.") % {"least": max(least, 1), "most": most}
        raise ValidationError(message, code="count")
