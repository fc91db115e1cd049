from django import forms
from django.utils.translation import gettext_lazy as _

from cart.services import MAX_QUANTITY
from catalog.forms import ProductForm, VariantForm, size_field
from webmcp.forms import Form, FormsetField


def line_field(*, required: bool = False) -> forms.CharField:
    return forms.CharField(required=required, max_length=20, help_text="From results")


def quantity_field() -> forms.IntegerField:
    return forms.IntegerField(min_value=0, max_value=MAX_QUANTITY, help_text="0 removes")


class AddForm(VariantForm):
    variant_id = forms.CharField(required=False, max_length=20, help_text="From results")
    quantity = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_QUANTITY,
        label=_("Quantity"),
        help_text="Default 1",
    )


AddFormSet = forms.formset_factory(AddForm, min_num=1, max_num=10, extra=0)


class AddManyForm(Form):
    items = FormsetField(AddFormSet, help_text="Pieces")


class RemoveForm(ProductForm):
    size = size_field()
    line_id = line_field()


class QuantityForm(RemoveForm):
    quantity = quantity_field()
    field_order = ["product_id", "quantity"]


class LineQuantityForm(Form):
    line_id = line_field(required=True)
    quantity = forms.IntegerField(min_value=0, label=_("Quantity"))  # the bag has its own maximum


class CouponForm(Form):
    code = forms.CharField(max_length=40, label=_("Code"), help_text="Coupon code")
