from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from webmcp.forms import Form


class PasskeyNameForm(Form):
    name = forms.CharField(label=_("Name"), max_length=60, required=False)

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].split())


class CodeForm(Form):
    code = forms.CharField(
        label=_("Code"),
        max_length=40,
        widget=forms.TextInput(
            {"autocomplete": "one-time-code", "autocapitalize": "none", "spellcheck": "false"}
        ),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # As a dialog it may open over a page that has a code field of its own.
        super().__init__(*args, auto_id="auth-%s", **kwargs)

    def focus(self) -> None:
        self.fields["code"].widget.attrs["autofocus"] = True


class AppForm(CodeForm):
    sealed = forms.CharField(max_length=200, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["code"].widget.attrs["inputmode"] = "numeric"
