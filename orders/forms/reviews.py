from typing import Any

from django import forms
from django.utils.choices import CallableChoiceIterator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from catalog.forms import product_field
from webmcp.forms import Form


def _star_choices() -> list[tuple[int, str]]:
    return [(n, _("%(rating)s of 5 stars") % {"rating": n}) for n in range(1, 6)]


class StarsInput(forms.RadioSelect):
    """Five radio buttons that are drawn as stars."""

    template_name = "orders/stars_input.html"

    def __init__(self) -> None:
        super().__init__(choices=CallableChoiceIterator(_star_choices))


class ReviewForm(Form):
    rating = forms.IntegerField(  # type: ignore[call-arg]
        min_value=1,
        max_value=5,
        label=gettext_lazy("Rating"),
        help_text=gettext_lazy("Stars, 1 to 5"),
        widget=StarsInput,
        template_name="orders/stars_field.html",
        error_messages={"required": gettext_lazy("Choose from 1 to 5 stars.")},
    )
    title = forms.CharField(required=False, max_length=80, label=gettext_lazy("Title"))
    body = forms.CharField(
        max_length=1000, label=pgettext_lazy("noun", "Review"), widget=forms.Textarea({"rows": 4})
    )
    product_id = product_field(required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["product_id"].widget = forms.HiddenInput()
