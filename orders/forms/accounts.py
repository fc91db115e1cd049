from datetime import date
from typing import Any
from zoneinfo import ZoneInfo

from django import forms

from orders.documents import parties
from orders.documents.ledger import Period
from shop.current import get_shop

PDFS = "pdfs"
YEARS = range(1970, 9000)


def _day(label: str) -> forms.DateField:
    return forms.DateField(
        required=False,
        label=label,
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        error_messages={"invalid": "Give a date such as 2027-01-31."},
    )


class PeriodForm(forms.Form):
    """Days in the shop's time zone. Either end may be left open."""

    first, last = _day("From"), _day("To")

    def clean(self) -> None:
        days: list[date] = [
            day for name in ("first", "last") if (day := self.cleaned_data.get(name))
        ]
        if any(day.year not in YEARS for day in days):
            raise forms.ValidationError("Give the year in four digits, from 1970.")
        if days != sorted(days):
            raise forms.ValidationError("The period ends before it begins.")

    def period(self) -> Period:
        first, last = self.cleaned_data["first"], self.cleaned_data["last"]
        return Period(first, last, ZoneInfo(get_shop().time_zone))


class AccountsForm(PeriodForm):
    report = forms.ChoiceField(
        label="Export",
        choices=[
            ("payments", "Payments and refunds, by country and rate"),
            ("takings", "Daily takings, by country and rate"),
            ("invoice-requests", "Invoices that buyers asked for, to send through the SDI"),
            ("gift-cards", "Gift cards and store credit, move by move"),
            (PDFS, "The PDFs issued, as a zip file"),
        ],
    )
    format = forms.ChoiceField(choices=[("xlsx", "Excel"), ("csv", "CSV")], required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not parties.issues_receipts():
            report: Any = self.fields["report"]
            report.choices = [pair for pair in report.choices if pair[0] != "invoice-requests"]
