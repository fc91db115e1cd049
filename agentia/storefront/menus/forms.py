"""One row of the menu editor."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from agentia.storefront.menus.models import Entry
from agentia.storefront.menus.targets import ADDRESS, HEADING
from agentia.storefront.pages import links

MAX_ADDRESS = 500
GONE = "Hidden: what this pointed to is gone"


def clean_address(typed: str) -> str:
    """Return an address that can only be a page, a mailbox or a telephone number."""
    if not (address := links.completed(typed)) or len(address) > MAX_ADDRESS:
        raise ValidationError(f"Give an address: {links.HELP}")
    return address


class EntryForm(forms.Form):
    target = forms.RegexField(
        r"^[a-z]+(:[^:]+)?$",
        max_length=80,
        error_messages=dict.fromkeys(["required", "invalid"], "Choose what this leads to."),
    )
    nested = forms.BooleanField(required=False)
    label = forms.CharField(required=False, max_length=60)
    address = forms.CharField(required=False, max_length=480)

    def __init__(self, data: Any, *, names: Mapping[str, str], is_first: bool = False) -> None:
        super().__init__(data)
        self.is_first = is_first
        self.target_name = names.get(data["target"], GONE if data["target"] else "Choose…")

    def clean(self) -> None:
        given = self.cleaned_data
        target = given.get("target", "")
        if target in (ADDRESS, HEADING) and given.get("label") == "":
            self.add_error("label", "Give this item a label.")
        if given["nested"] and self.is_first:
            self.add_error("nested", "The first item has nothing to be under.")
        elif given["nested"] and target.startswith(HEADING):
            self.add_error("nested", "A heading cannot be under another item.")
        if "address" in given:
            given["address"] = clean_address(given["address"]) if target == ADDRESS else ""

    @property
    def entry(self) -> Entry:
        return Entry(**self.cleaned_data)
