"""The withdrawal terms of today, and the terms that an order was placed under."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from catalog.services import policy_text
from orders.models import Order
from orders.services import terms
from orders.views.history import with_own_order
from shop import languages


@require_safe
def withdrawal(request: HttpRequest) -> HttpResponse:
    # Its first heading is the page's title.
    text = policy_text.to_html(terms.withdrawal_terms().partition("\n")[2])
    context = {"title": _("Right of withdrawal"), "texts": [text], "language": languages.active()}
    return render(request, "orders/terms/page.html", context)


@require_safe
@with_own_order
def of_order(request: HttpRequest, order: Order) -> HttpResponse:
    if not order.terms:
        raise Http404
    context = {
        "title": _("Your terms"),
        "order": order,
        "texts": terms.as_html(order.terms),
        "language": order.terms.language,
    }
    return render(request, "orders/terms/page.html", context)
