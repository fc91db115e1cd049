"""The form for an alert, and the page that its confirming link opens."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from cart.alerts import services
from cart.alerts.forms import AlertForm
from cart.models import StockAlert
from cart.views import back_of, cleaned
from catalog import shelf
from shop.actors import actor_of


@require_POST
def ask(request: HttpRequest) -> HttpResponse:
    try:
        needs_link = services.ask(actor_of(request), cleaned(AlertForm(request.POST)))
    except ValidationError as refusal:
        piece = shelf.current().piece(request.POST.get("productId", ""))
        if piece and (items := services.sold_out(piece)):
            context = {"piece": piece, "items": items, "back": back_of(request)}
            context |= {"typed": request.POST, "problem": refusal.messages[0]}
            return render(request, "cart/alerts/again.html", context)
        messages.error(request, refusal.messages[0])
    else:
        by_link = _("We have sent you a link. Confirm there, and we will write when it is back.")
        messages.success(request, by_link if needs_link else _("We will write when it is back."))
    return redirect(back_of(request))


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, key: UUID) -> HttpResponse:
    """Only a button confirms or cancels, because mail scanners open every link."""
    alert = StockAlert.objects.select_related("variant").filter(key=key).first()
    if alert and request.method == "POST":
        if "cancel" in request.POST:
            alert.delete()
        else:
            services.confirm(alert)
        return redirect(request.path)
    piece, item = (alert and services.subject_of(alert)) or (None, None)
    context = {"alert": alert, "piece": piece, "item": item}
    return render(request, "cart/alerts/alert.html", context, status=200 if alert else 404)
