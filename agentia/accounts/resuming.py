"""A form sent after its sign-in has ended keeps what was entered.

The visitor gets a sign-in form that carries the fields and posts to the same address. The
middleware signs them in, and the view then sees the form as it was first sent.
"""

import json
import re
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import parse_qs, urlsplit

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin

from agentia.accounts import sessions, signin
from agentia.accounts.forms import SignInForm
from agentia.accounts.security.forms import CodeForm
from agentia.accounts.views.submitting import submitted
from webmcp.errors import Refusal

PREFIX = "resume"
NOT_CARRIED = re.compile(f"^csrfmiddlewaretoken$|^{PREFIX}-|password", re.IGNORECASE)


def carried_fields(request: HttpRequest) -> list[tuple[str, str]]:
    """Return the posted fields that a page may hold for sending again, less any password."""
    return [
        (name, value)
        for name, values in request.POST.lists()
        if not NOT_CARRIED.search(name)
        for value in values
    ]


class ResumeMiddleware(MiddlewareMixin):
    """Stands after the CSRF check, so that no other site can sign a visitor in through it."""

    def process_view(self, request: HttpRequest, view: Callable, *_: Any) -> HttpResponse | None:
        checked = request.method == "POST" and not getattr(view, "csrf_exempt", False)
        if not (checked and any(name.startswith(f"{PREFIX}-") for name in request.POST)):
            return None
        if answer := request.POST.get(f"{PREFIX}-passkey"):
            try:
                sessions.sign_in_with_passkey(request, answer)
            except Refusal as refusal:
                return _ask(request, problem=refusal.messages[0])
        elif (form := _sent_form(request)) and form.errors:
            return _ask(request, form)
        return None if request.user.is_authenticated else _ask(request)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if request.method == "POST" and _wants_sign_in(request, response):
            return _ask(request)
        return response


def _sent_form(request: HttpRequest) -> SignInForm | CodeForm | None:
    """Act on the password or the code that came with the fields, and return its form."""
    if f"{PREFIX}-email" in request.POST:
        password = SignInForm(request.POST, prefix=PREFIX)
        submitted(password, partial(sessions.sign_in_with_password, request))
        return password
    if f"{PREFIX}-code" in request.POST and (user := signin.waiting_user(request)):
        code = CodeForm(request.POST, prefix=PREFIX)
        submitted(code, partial(sessions.sign_in_with_code, request, user))
        return code
    return None


def _wants_sign_in(request: HttpRequest, response: HttpResponse) -> bool:
    """Tell whether the response sends the visitor to sign in, and then back to the same address."""
    onward = urlsplit(response.get("Location", ""))
    if not onward.query or onward.path not in (reverse("login"), reverse("admin:login")):
        return False
    after = parse_qs(onward.query).get("next", [""])[0]
    return after in (request.path, request.get_full_path())


def _ask(
    request: HttpRequest, form: SignInForm | CodeForm | None = None, *, problem: str = ""
) -> HttpResponse:
    waiting = signin.waiting_user(request)
    form = form or (CodeForm if waiting else SignInForm)(prefix=PREFIX)
    form.focus()
    context = {
        "form": form,
        "carried": carried_fields(request),
        "problem": problem,
        "waiting": waiting,
        "offer": json.dumps(sessions.passkey_offer(request)),
    }
    return render(request, "accounts/auth/resume.html", context, status=403)
