"""The admin page that shows each e-mail to shoppers, and sends it as a test."""

from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path

from agentia.staff.dashboard import mail_samples
from catalog.look.models import Mail
from shop import languages, mail
from shop.admin.base import ReadOnlyAdmin
from shop.admin.previews import framed


@admin.register(Mail)
class MailAdmin(ReadOnlyAdmin):
    def get_urls(self) -> list[Any]:
        view = self.admin_site.admin_view(self.preview)
        return [path("", view, name="look_mail_changelist")]

    def preview(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        kind, language = request.GET.get("kind", ""), request.GET.get("language", "")
        kind = kind if kind in mail_samples.KINDS else "placed"
        language = language if language in languages.offered() else languages.main()
        email = mail_samples.write(kind, language)
        if email and request.method == "POST":
            _send_test(request, email)
            return redirect(request.get_full_path())
        if email and "html" in request.GET:
            return framed(HttpResponse(mail.html_of(email)))
        context = {
            **self.admin_site.each_context(request),
            "title": "Mail to shoppers",
            "kinds": {key: name for key, (name, _) in mail_samples.KINDS.items()},
            "languages": {code: languages.NAMES[code] for code in languages.offered()},
            "kind": kind,
            "language": language,
            "email": email,
            "address": f"{request.path}?kind={kind}&language={language}&html",
        }
        return TemplateResponse(request, "admin/look/mail.html", context)


def _send_test(request: HttpRequest, email: dict[str, Any]) -> None:
    to = request.user.get_username()
    mail.deliver.enqueue(email | {"to": to})
    if settings.EMAIL_BACKEND == settings.MAIL_TO_FILES:
        messages.warning(request, "No mail server is connected, so the test stays on this machine.")
    else:
        messages.success(request, f"The test is on its way to {to}.")
