import json
from copy import copy
from typing import Any, ClassVar
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.timesince import timesince

from agentia.webhooks import endpoints, queue
from agentia.webhooks.models import Delivery, Endpoint, Topic
from shop import outbound
from shop.admin.base import ReadOnlyAdmin, ShopAdmin, save_edits

RECENT = 10


def address_problem(url: str) -> str:
    """Return why the shop would never call this address. A server that is down is no reason."""
    try:
        outbound.check(url, allowed=settings.PRIVATE_HOSTS)
    except outbound.Forbidden as error:
        return f"{error} Whoever runs the shop’s server can allow a host on your own network."
    except outbound.OutboundError:
        pass
    return ""


class EndpointForm(forms.ModelForm):
    #: Found before the form's transaction began, since finding it asks a name server.
    url_problem = ""

    topics = forms.MultipleChoiceField(
        label="Send", choices=Topic.choices, widget=forms.CheckboxSelectMultiple
    )

    def clean_url(self) -> str:
        url = self.cleaned_data["url"]
        if self.url_problem and "url" in self.changed_data:
            raise forms.ValidationError(self.url_problem)
        try:
            has_login = "@" in urlsplit(url).netloc
        except ValueError:
            raise forms.ValidationError("That is not an address.") from None
        if has_login:
            raise forms.ValidationError("Leave out the name and password: messages are signed.")
        return url


@admin.register(Endpoint)
class EndpointAdmin(ShopAdmin):
    form = EndpointForm
    fields: ClassVar[Any] = ["name", "url", "topics", "client_details", "active"]
    list_display: Any = ["name", "url", "sends", "state", "waiting"]
    url_problem = ""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Endpoint]:
        waiting = Count("deliveries", filter=Q(deliveries__status=Delivery.Status.PENDING))
        return super().get_queryset(request).annotate(waiting=waiting).order_by("name", "pk")

    def sends(self, endpoint: Endpoint) -> str:
        return ", ".join(str(topic.label) for topic in Topic if topic in endpoint.topics)

    def state(self, endpoint: Endpoint) -> str:
        if not endpoint.active:
            return "Off"
        return (
            f"Failing for {timesince(endpoint.failing_since)}" if endpoint.failing_since else "On"
        )

    def waiting(self, endpoint: Any) -> int:
        return endpoint.waiting

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, *args, **kwargs)
        form.url_problem = self.url_problem
        return form

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        page = copy(self)
        may_save = self.has_add_permission(request) or self.has_change_permission(request)
        if may_save and (url := request.POST.get("url", "").strip()):
            page.url_problem = address_problem(url)
        return super(EndpointAdmin, page).changeform_view(request, *args, **kwargs)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if (endpoint := context["original"]) and request.user.has_perm("webhooks.view_delivery"):
            context["recent"] = endpoint.deliveries.defer("body")[:RECENT]
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        save_edits(obj, form)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Leave out its deliveries, which go with it and may be thousands."""
        return [str(endpoint) for endpoint in objs], {"endpoints": len(objs)}, set(), []

    def response_add(self, request: HttpRequest, obj: Any, *args: Any) -> HttpResponse:
        if "_save" not in request.POST:
            return super().response_add(request, obj, *args)
        messages.success(request, f"{obj} is added. Give it the signing secret below.")
        return redirect("admin:webhooks_endpoint_change", obj.pk)

    def response_change(self, request: HttpRequest, obj: Any) -> HttpResponse:
        if "_test" in request.POST and not obj.active:
            messages.warning(request, "Turn the endpoint on to send it a test.")
        elif "_test" in request.POST:
            endpoints.send_test(obj)
            messages.success(request, "A test is on its way. Reload this page to see the answer.")
        elif "_rotate" in request.POST:
            endpoints.rotate_secret(obj)
            self.log_change(request, obj, "Replaced the secret.")
            messages.success(request, "The secret is new. The old one signs too for 24 hours.")
        else:
            return super().response_change(request, obj)
        return redirect(request.path)


@admin.register(Delivery)
class DeliveryAdmin(ReadOnlyAdmin):
    list_display: Any = ["event", "subject", "to", "status", "attempts", "answer", "created_at"]
    list_filter = ["status", "endpoint"]
    list_select_related = ["endpoint"]
    search_fields = ["=subject", "=event_id", "^event"]
    search_help_text = "An order’s number, a message’s id, or an event such as order.paid."
    show_full_result_count = False
    actions = ["resend"]
    fields: ClassVar[Any] = [
        *("event", "subject", "to", "event_id", "status", "attempts", "answer"),
        *("created_at", "tried_at", "due_at", "message"),
    ]

    def to(self, delivery: Delivery) -> str:
        return delivery.recipient

    def message(self, delivery: Delivery) -> str:
        text = json.dumps(json.loads(delivery.body), indent=2, ensure_ascii=False)
        return render_to_string("admin/webhooks/delivery/body.html", {"text": text})

    def has_resend_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("webhooks.change_delivery")

    @admin.action(description="Send again", permissions=["resend"])
    def resend(self, request: HttpRequest, deliveries: QuerySet[Delivery]) -> None:
        self.message_user(request, f"Queued again: {queue.resend(deliveries)}.")
