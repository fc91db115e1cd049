"""Adding or correcting an order's billing details."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from orders.forms.billing import BillingPageFields
from orders.models import Order
from orders.services import billing
from orders.views.history import with_own_order
from webmcp.errors import show_in


@require_http_methods(["GET", "HEAD", "POST"])
@with_own_order
def edit(request: HttpRequest, order: Order) -> HttpResponse:
    stored = billing.as_typed(order, billing.of_order(order))
    form = BillingPageFields(request.POST or None, initial=stored)
    if form.is_valid():
        try:
            billing.change(order, form.cleaned_data)
        except ValidationError as refusal:
            show_in(form, refusal)
        else:
            messages.success(request, _("Your billing details are saved."))
            return redirect(order)
    documents = order.documents.defer("content")
    context = {"order": order, "form": form, "documents": documents}
    context["may_rebill"] = billing.shopper_may_change(order, documents)
    return render(request, "orders/billing.html", context)
