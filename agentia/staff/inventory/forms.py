import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from agentia.staff.inventory.grids import Typed
from catalog.admin.imports import EncodingField
from catalog.models import Gender
from catalog.services import bookings, counting, stock
from catalog.suppliers import importing
from catalog.suppliers.columns import MEANINGS, Column
from shop import money, numbers
from webmcp.forms import Form, FormsetField, ListField, PagedForm

CELL = re.compile(r"units-([0-9]{1,18})-([0-9]{1,18})")
ANSWER = re.compile(r"move-([0-9]{1,18})")
ANSWERS = [("yes", "In my count"), ("no", "Not in my count")]
MAX_TOOL_LINES = 500
MAX_PUBLISHED = 50


def _text(help_text: str, *, max_length: int = 255) -> forms.CharField:
    return forms.CharField(required=False, max_length=max_length, help_text=help_text)


def _units(**options: Any) -> numbers.IntegerField:
    return numbers.IntegerField(min_value=0, max_value=stock.MAX_UNITS, **options)


def _rows(form: type[Form], help_text: str) -> FormsetField:
    formset = forms.formset_factory(form, min_num=1, max_num=MAX_TOOL_LINES, extra=0)
    return FormsetField(formset, help_text=help_text)


def _moves(help_text: str) -> ListField:
    one = forms.IntegerField(min_value=1, max_value=2**53)
    return ListField(one, max_items=MAX_TOOL_LINES, required=False, help_text=help_text)


def _again() -> forms.BooleanField:
    return forms.BooleanField(
        required=False, label="These goods have really come twice", help_text="Book a repeat"
    )


class BookingForm(Form):
    reason = forms.ChoiceField(
        choices=[(reason.value, reason.value) for reason in bookings.REASONS],
        help_text="received adds, damaged takes off, counted sets",
    )
    note = _text("The delivery note's number", max_length=200)
    again = _again()


class StockLineForm(Form):
    sku = _text("Or")
    barcode = _text("Or")
    variant_id = _text("From find_stock", max_length=20)
    quantity = _units(help_text="Units")


class AdjustForm(BookingForm):
    lines = _rows(StockLineForm, "Each names one variant")
    mark = forms.IntegerField(
        required=False,
        min_value=0,
        max_value=2**53,
        help_text="find_stock's when counting began",
    )
    in_count = _moves("After STOCK_MOVED")
    not_in_count = _moves("Likewise")
    field_order = ["reason", "lines"]

    def clean(self) -> None:
        given = self.cleaned_data
        if set(given.get("in_count", [])) & set(given.get("not_in_count", [])):
            self.add_error("not_in_count", "A move is either in the count or not.")


class ScreenForm(BookingForm):
    """The stock screen. It gains a field for each cell of a grid that was sent with a figure."""

    key = forms.UUIDField(widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        filled = (CELL.fullmatch(name) for name, value in self.data.items() if value.strip())
        #: By variant id, its field's name and the ledger's mark when it was drawn.
        self.cells = {int(cell[1]): (cell[0], int(cell[2])) for cell in filled if cell}
        self.fields |= {name: _units() for name, _ in self.cells.values()}

    def entries(self) -> list[bookings.Entry]:
        values = self.cleaned_data
        return [bookings.Entry(pk, values[name], mark) for pk, (name, mark) in self.cells.items()]

    def answers(self) -> dict[int, bool]:
        """Return by move id whether she says that its pieces are in her count."""
        sent = ((ANSWER.fullmatch(name), value) for name, value in self.data.items())
        return {int(move[1]): value == "yes" for move, value in sent if move}

    def answer_to(self, question: counting.Question) -> Typed:
        name = f"move-{question.move.pk}"
        return Typed(name, self.data.get(name, ""))

    def typed(self) -> dict[int, Typed]:
        return {
            pk: Typed(name, self.data[name], " ".join(map(str, self[name].errors)))
            for pk, (name, _) in self.cells.items()
        }


class FindForm(Form):
    q = _text("")
    scan = _text("")
    product = ListField(
        forms.IntegerField(min_value=1, max_value=2**62), max_items=200, required=False
    )


class FindStockForm(PagedForm):
    query = _text("Name, brand, SKU or barcode")
    drafts_only = forms.BooleanField(required=False, help_text="Only unpublished")
    field_order = ["query", "drafts_only"]


class UploadForm(Form):
    supplier = forms.CharField(
        max_length=120,
        widget=forms.TextInput({"list": "suppliers", "autocomplete": "off"}),
        help_text="The columns that you match are remembered under this name.",
    )
    file = forms.FileField(
        max_length=255,
        label="Their sheet",
        help_text="An order confirmation or a delivery note, as a workbook or CSV.",
    )

    def clean_file(self) -> Any:
        if self.cleaned_data["file"].size > importing.MAX_BYTES:
            raise ValidationError(f"It is over {importing.MAX_BYTES // 2**20} MB. Split it in two.")
        return self.cleaned_data["file"]


class ReviewForm(Form):
    """How a sheet is read. It has a field for each of the sheet's columns."""

    brand = forms.CharField(required=False, max_length=255, label="Brand of new pieces")
    encoding = EncodingField()
    adds_stock = forms.BooleanField(required=False, label="The goods are here: add them to stock")
    again = _again()
    shown = forms.CharField(required=False, max_length=64, widget=forms.HiddenInput)

    def __init__(self, columns: list[Column], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.columns = {f"column{column.place}": column for column in columns}
        for name, column in self.columns.items():
            self.fields[name] = forms.ChoiceField(
                choices=[("", "Leave out"), *MEANINGS.items()],
                required=False,
                label=column.heading,
                initial=column.meaning,
                help_text=" · ".join(column.samples)[:80],
            )

    def column_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.columns]

    def meanings(self) -> dict[str, str]:
        sent = {name: column for name, column in self.columns.items() if name in self.data}
        return {column.key: self.cleaned_data[name] for name, column in sent.items()}


class SheetToolForm(Form):
    supplier = _text("Its name; needed with csv", max_length=120)
    csv = _text("The sheet's text. Else the last one uploaded", max_length=30_000)
    columns = ListField(
        forms.CharField(max_length=300),
        max_items=100,
        required=False,
        help_text="Corrections, such as Listino=cost",
    )
    brand = _text("Of new pieces")
    apply = forms.BooleanField(required=False, help_text="Else only a preview")
    without_stock = forms.BooleanField(required=False, help_text="Not delivered yet")
    again = _again()

    def clean_columns(self) -> dict[str, str]:
        pairs = [text.rpartition("=") for text in self.cleaned_data["columns"]]
        chosen = {heading.strip(): meaning.strip().lower() for heading, _, meaning in pairs}
        if "" in chosen or not {*chosen.values()} <= {*MEANINGS, ""}:
            listed = ", ".join(MEANINGS)
            raise ValidationError(f"Write heading=meaning, which is empty or one of: {listed}.")
        return chosen

    def clean(self) -> None:
        if self.cleaned_data.get("csv") and not self.cleaned_data.get("supplier"):
            self.add_error("supplier", "Name the supplier whose sheet this is.")


class DraftVariantForm(Form):
    size = _text("Size")
    color = _text("Colour")
    quantity = _units(required=False, help_text="In stock")
    sku = _text("SKU")
    barcode = _text("Barcode")


class DraftForm(Form):
    name = forms.CharField(max_length=255, help_text="Name")
    price = money.AmountField(help_text="Selling price")
    variants = _rows(DraftVariantForm, "One for each size and colour")
    cost = money.AmountField(required=False, help_text="Unit cost")
    article = _text("Supplier's code, for SKUs", max_length=100)
    brand = _text("Brand")
    category = _text("Category")
    gender = forms.ChoiceField(choices=Gender.choices, required=False, help_text="Else for all")
    description = _text("Text", max_length=5000)


class PublishForm(Form):
    product_ids = ListField(
        forms.CharField(max_length=255), max_items=MAX_PUBLISHED, help_text="From find_stock"
    )
