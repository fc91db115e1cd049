"""A limit that only nonsense would reach is a validator, which costs the page's budget nothing."""

from django import forms
from django.core.validators import MaxLengthValidator
from django.utils.translation import gettext_lazy, pgettext_lazy

from agentia.fittings.models import MAX_GUESTS, one_line, phone_number
from shop import numbers
from webmcp.forms import Form, PagedForm


def date_field(*, required: bool = True) -> forms.DateField:
    return forms.DateField(
        required=required,
        label=gettext_lazy("Date"),
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        error_messages={"invalid": gettext_lazy("Give a real date as YYYY-MM-DD.")},
    )


def time_field() -> forms.TimeField:
    return forms.TimeField(
        label=pgettext_lazy("of day", "Time"),
        help_text="HH:MM",
        input_formats=["%H:%M", "%H:%M:%S", "%I:%M %p", "%H.%M", "%Hh%M"],
        widget=forms.TimeInput({"type": "time"}, "%H:%M"),
        error_messages={"invalid": gettext_lazy("Give a time as HH:MM, such as 14:00.")},
    )


class DayForm(Form):
    date = date_field(required=False)


class SlotsForm(DayForm, PagedForm):
    field_order = ["date"]


class BookingForm(Form):
    name = forms.CharField(
        max_length=80,
        label=gettext_lazy("Name"),
        validators=[one_line],
        widget=forms.TextInput({"autocomplete": "name"}),
    )
    email = forms.EmailField(
        max_length=None,
        validators=[MaxLengthValidator(254)],
        label=gettext_lazy("E-mail"),
        widget=forms.EmailInput({"autocomplete": "email"}),
    )
    date = date_field()
    time = time_field()
    phone = forms.CharField(
        required=False,
        label=gettext_lazy("Phone"),
        validators=[phone_number, MaxLengthValidator(30)],
        widget=forms.TelInput({"autocomplete": "tel"}),
    )
    guests = numbers.IntegerField(
        required=False,
        min_value=0,
        max_value=MAX_GUESTS,
        label=gettext_lazy("Companions"),
        widget=numbers.NumberInput({"inputmode": "numeric"}),
    )
    notes = forms.CharField(
        required=False,
        max_length=500,
        label=gettext_lazy("Notes"),
        widget=forms.Textarea({"rows": 3}),
    )

    def clean_guests(self) -> int:
        return self.cleaned_data["guests"] or 0


class CancelForm(Form):
    fitting_id = forms.CharField(help_text="From results", validators=[MaxLengthValidator(30)])
