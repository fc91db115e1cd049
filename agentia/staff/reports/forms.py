from datetime import date
from typing import Any

from django import forms

from agentia.staff.reports.services.groupings import GROUPINGS
from agentia.staff.reports.services.report import MEASURES
from catalog.models import Brand
from webmcp.forms import LiveChoiceField, PagedForm

EARLIEST, LATEST = date(1, 1, 3), date(9999, 12, 29)  # any zone has a midnight on these
USUAL_WEEKS = 8


def _day(label: str, help_text: str) -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    return forms.DateField(
        label=label, help_text=help_text, widget=widget, input_formats=["%Y-%m-%d"]
    )


class SalesReportForm(PagedForm):
    to = _day("To", "Last day, included")
    group_by = forms.ChoiceField(
        required=False,
        label="By",
        help_text="day by default",
        choices=[(name, grouping.title) for name, grouping in GROUPINGS.items()],
    )
    measure = forms.ChoiceField(
        required=False,
        label="Chart",
        help_text="Ranks the rows, unless they are dates",
        choices=[(name, measure.title) for name, measure in MEASURES.items()],
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["from"] = _day("From", "First day, in the shop's time zone")  # a keyword
        self.order_fields(["from", "to", "group_by", "measure"])

    def clean(self) -> dict[str, Any]:
        """Return the arguments of `sales_report`, and the page."""
        given = self.cleaned_data
        if self.errors:
            return given
        if given["to"] < given["from"]:
            raise forms.ValidationError({"to": "The last day cannot come before the first."})
        first, last = (min(max(given.pop(end), EARLIEST), LATEST) for end in ("from", "to"))
        chosen = {"group_by": given["group_by"] or "day", "measure": given["measure"] or "net"}
        return given | chosen | {"first": first, "last": last}


def brand_names() -> list[str]:
    return list(Brand.objects.values_list("name", flat=True))


def _weeks(label: str, help_text: str) -> forms.IntegerField:
    return forms.IntegerField(
        required=False,
        min_value=1,
        max_value=104,
        label=label,
        help_text=f"{help_text}; {USUAL_WEEKS} by default",
        widget=forms.NumberInput({"placeholder": USUAL_WEEKS}),
    )


class ReorderForm(PagedForm):
    weeks = _weeks("Weeks of sales", "Weeks of sales that set the pace")
    cover_weeks = _weeks("Weeks to cover", "Weeks to stock for, the supplier's delay included")
    brand = LiveChoiceField(brand_names, required=False, label="Brand", help_text="Only this brand")

    def clean_weeks(self) -> int:
        return self.cleaned_data["weeks"] or USUAL_WEEKS

    def clean_cover_weeks(self) -> int:
        return self.cleaned_data["cover_weeks"] or USUAL_WEEKS
