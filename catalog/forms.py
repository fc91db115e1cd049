"""What can be asked of the catalogue."""

from collections.abc import Callable
from copy import copy, deepcopy
from dataclasses import fields as dataclass_fields
from functools import partial
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from catalog import normalize
from catalog.recommending.service import KINDS
from catalog.search import sizes
from catalog.search.filters import values
from catalog.search.finding import find
from catalog.search.query import LIST_FILTERS, SORTS, Query
from catalog.services import showcases, sizing
from catalog.services.advice import MAX_COMPARED
from catalog.vocabulary import colors
from shop import numbers
from shop.money import AmountField
from webmcp.forms import Form, ListField, LiveChoiceField, OneOrMoreField, PagedForm, suggest

SOURCE_OF_IDS = "From results"
MAX_VALUES = 20  # of one filter
FACET_LABELS = {
    "gender": _("Department"),
    "category": _("Category"),
    "color": _("Colour"),
    "size": _("Size"),
    "material": _("Material"),
    "brand": pgettext_lazy("a fashion brand", "Label"),
}


def choices(*names: str) -> list[tuple[str, str]]:
    return [(name, name) for name in names]


def product_field(*, required: bool = True) -> forms.CharField:
    help_text = "Id or name" if required else SOURCE_OF_IDS
    return forms.CharField(required=required, max_length=255, help_text=help_text)


def products_field(*, required: bool = True) -> ListField:
    return ListField(
        forms.CharField(max_length=255),
        min_items=2,
        max_items=MAX_COMPARED,
        required=required,
        help_text=SOURCE_OF_IDS,
    )


def size_field() -> forms.CharField:
    return forms.CharField(required=False, max_length=255, help_text="E.g. M, 30")


def color_field() -> forms.CharField:
    return forms.CharField(required=False, max_length=255, help_text="If several")


def view_field() -> forms.ChoiceField:
    options = choices("auto", "parallel", "serial")
    return forms.ChoiceField(choices=options, required=False, help_text="Layout")


def _category_spelling(text: str) -> str:
    """ "t-shirt" and "top" mean T-Shirts and Tops."""
    by_key = {normalize.category_key(name): name for name in values("category")}
    if name := by_key.get(normalize.category_key(text)):
        return name
    # "Women's dresses" is Dresses only where dropping the gender lets nothing else in.
    name = by_key.get(normalize.category_key(normalize.category_name(text)), text)
    meant = find(Query(category=name, gender=normalize.gender(text) or ""), limit=1)
    return name if meant.total == find(Query(category=name), limit=1).total else text


def facet_field(facet: str, help_text: str = "") -> LiveChoiceField:
    respell: dict[str, Callable[[str], str]]
    respell = {
        "category": _category_spelling,
        "size": sizes.spelled,
        "color": colors.family,
    }
    return LiveChoiceField(
        sizes.askable if facet == "size" else partial(values, facet),
        respell=respell.get(facet, str),
        required=False,
        label=FACET_LABELS[facet],
        help_text=help_text,
    )


class ShowcaseField(forms.CharField):
    """Cleans a slug or a name to its `Showcase`. A list would outgrow the tools' budget."""

    def __init__(self) -> None:
        super().__init__(required=False, max_length=255, help_text="Or designer")

    def clean(self, value: Any) -> Any:
        if not (text := super().clean(value)):
            return ""
        if found := showcases.called(text):
            return found
        known = [*showcases.collections(), *(each.slug for each in showcases.designers_on_sale())]
        message = " ".join([str(_("No such value.")), suggest(text, known)])
        raise ValidationError(message, code="invalid_choice")


def _price_bound(label: Any, help_text: str) -> AmountField:
    return AmountField(exact=False, required=False, label=label, help_text=help_text)


def _several(field: forms.Field) -> OneOrMoreField:
    """Return a filter that takes a list of the values that `field` takes one of."""
    item = copy(field)
    item.label, item.help_text = "", ""
    about: dict[str, Any] = {"label": field.label, "help_text": field.help_text}
    return OneOrMoreField(item, max_items=MAX_VALUES, required=False, **about)


class QueryForm(Form):
    """Every filter. The listing and each tool take the ones that they need with `only`."""

    q = forms.CharField(required=False, max_length=200, label=_("Search"), help_text="Words")
    query = forms.CharField(required=False, max_length=200, help_text="Shopper's words")
    gender = forms.ChoiceField(
        choices=[("", _("Any")), *choices("Women", "Men", "All")],
        required=False,
        label=FACET_LABELS["gender"],
        help_text="Department",
    )
    category = facet_field("category", "Category")
    color = facet_field("color", "Colour family")
    size = facet_field("size", "In stock")
    material = facet_field("material", "Material")
    brand = facet_field("brand", "Label")
    collection = ShowcaseField()
    exclude = forms.CharField(
        required=False, max_length=60, label=_("Leave out"), help_text="Leave out"
    )
    min_price = _price_bound(_("Lowest price"), "From")
    max_price = _price_bound(_("Highest price"), "Up to")
    min_rating = numbers.FloatField(
        required=False, min_value=0, max_value=5, label=_("Rating"), help_text="Least stars"
    )
    in_stock_only = forms.BooleanField(
        required=False, label=_("In stock"), help_text="Hide sold out"
    )
    reduced = forms.BooleanField(required=False, label=_("Reduced"), help_text="Only reduced")
    sort_by = forms.ChoiceField(
        choices=[("", _("Featured")), *SORTS.items()],
        required=False,
        label=_("Sort"),
        help_text="Order",
    )

    @classmethod
    def only(
        cls, *names: str, required: str = "", paged: bool = True, lists: bool = False
    ) -> type["QueryForm"]:
        """Return a form of these filters. With `lists`, those that can take several values do."""
        bases = (cls, PagedForm) if paged else (cls,)
        metaclass: Any = type(cls)
        form = metaclass("QueryForm", bases, {"__module__": __name__})
        kept = (*names, *(PagedForm.base_fields if paged else ()))
        form.base_fields = deepcopy({name: form.base_fields[name] for name in kept})
        if required:
            form.base_fields[required].required = True
        for name in set(names).intersection(LIST_FILTERS) if lists else ():
            form.base_fields[name] = _several(form.base_fields[name])
        return form

    def clean(self) -> None:
        low, high = self.cleaned_data.get("min_price"), self.cleaned_data.get("max_price")
        if low is not None and high is not None and low > high:
            raise ValidationError({"min_price": _("The lowest price is above the highest.")})


def query_from(cleaned: dict[str, Any]) -> Query:
    known = {field.name for field in dataclass_fields(Query)}
    filters = {name: value for name, value in cleaned.items() if name in known}
    if filters.get("gender") == "All":
        del filters["gender"]
    if isinstance(within := filters.get("collection"), showcases.Showcase):
        filters |= {"collection": ""} | {within.kind: within.slug}
    return Query(text=cleaned.get("q") or cleaned.get("query") or "", **filters)


_SHARED = ("gender", *LIST_FILTERS, "min_price", "max_price", "in_stock_only", "sort_by")
ListingForm = QueryForm.only("q", *_SHARED, "min_rating", "reduced", paged=False, lists=True)
SearchForm = QueryForm.only("query", *_SHARED, "collection", lists=True)


class ProductForm(Form):
    product_id = product_field()


class VariantForm(ProductForm):
    size = size_field()
    color = color_field()


class ComparisonForm(Form):
    product_ids = products_field()


class ComparisonPageForm(ComparisonForm):
    view = view_field()


class RecommendationForm(PagedForm):
    product_id = product_field(required=False)
    kind = forms.ChoiceField(choices=choices(*KINDS), required=False, help_text="Else both")
    category = facet_field("category", "Category")
    size = facet_field("size", "In stock")
    max_price = _price_bound(_("Highest price"), "Up to")


def _measurement(name: str, help_text: Any) -> forms.DecimalField:
    label = sizing.COLUMN_LABELS[name]
    return forms.DecimalField(
        required=False, min_value=1, max_value=400, label=label, help_text=help_text
    )


class MeasurementsForm(Form):
    bust = _measurement("bust", _("Women's bust"))
    chest = _measurement("chest", _("Men's chest"))
    waist = _measurement("waist", _("Waist"))
    hips = _measurement("hips", _("Hips"))
    unit = forms.ChoiceField(
        choices=sizing.UNITS, required=False, label=_("Unit"), help_text=_("cm if in centimetres")
    )


class SizeGuideForm(MeasurementsForm):
    category = LiveChoiceField(lambda: [*sizing.charts(), "All"], required=False, help_text="Chart")
    product_id = product_field(required=False)
    field_order = ["category", "product_id"]


class PolicyQueryForm(Form):
    query = forms.CharField(max_length=200, help_text="Question")
