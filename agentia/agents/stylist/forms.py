from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agentia.agents.stylist.safety import typed
from shop import formats
from webmcp.redact import screened

MAX_LENGTH = 1_000


class MessageForm(forms.Form):
    message = forms.CharField(
        max_length=MAX_LENGTH,
        error_messages={
            "required": gettext_lazy("Write a message first."),
        },
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        too_long = _("Please keep a message to %(most)s characters.")
        self.fields["message"].error_messages["max_length"] = too_long % {
            "most": formats.number(MAX_LENGTH)
        }

    def clean_message(self) -> str:
        if not (words := screened(typed(self.cleaned_data["message"]))):
            raise forms.ValidationError(self.fields["message"].error_messages["required"])
        return words[:MAX_LENGTH]  # normalising can lengthen it
