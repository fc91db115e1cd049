"""The ways in and out. Each way in is a page, and a fragment for the dialog."""

from functools import partial
from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import PasswordResetConfirmView
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from agentia.accounts import sessions, signin
from agentia.accounts.forms import EmailForm, NewPasswordForm, RegisterForm, SignInForm
from agentia.accounts.models import AuthenticatorApp, User
from agentia.accounts.security import guard, passkeys
from agentia.accounts.security.forms import CodeForm
from agentia.accounts.services import confirming, passwords, registration
from agentia.accounts.views.submitting import form_page, posted, submitted
from shop.actors import actor_of
from webmcp import proof
from webmcp.consent import Summary
from webmcp.errors import Refusal

#: Each form's heading, by the name that its URL and its template share.
TITLES = {
    "login": gettext_lazy("Sign in"),
    "register": gettext_lazy("Create an account"),
    "password_reset": gettext_lazy("Reset your password"),
    "second_step": gettext_lazy("One more step"),
}
MAX_NEXT = 4000  # an agent's request for access is a long address
#: A cookie that keeps where she was going, while she fetches the link from her mail.
AFTER_RESET = "after_reset"


def _in_dialog(request: HttpRequest) -> bool:
    return request.headers.get("X-Dialog") == "1"


def next_of(request: HttpRequest) -> str:
    url = request.POST.get("next") or request.GET.get("next", "")
    plain = url.startswith("/") and url.isprintable() and len(url) < MAX_NEXT
    path = url.partition("?")[0]  # Django's check refuses all that is over 2,048 characters
    return url if plain and url_has_allowed_host_and_scheme(path, allowed_hosts=None) else ""


def _query(after: str) -> str:
    return f"?{urlencode({'next': after})}" if after else ""


def onward(request: HttpRequest, name: str) -> str:
    """Return the address of another step of signing in, which keeps where she is going."""
    return reverse(name) + _query(next_of(request))


def fragment(request: HttpRequest, name: str, *, dialog: bool, **context: Any) -> str:
    """Render one of the forms in `TITLES`, for the dialog or for its page."""
    after = next_of(request)
    context |= {
        "title": TITLES[name],
        "action": reverse(name),
        "dialog": dialog,
        "next": after,
        "onward": _query(after),
        "demo": sessions.DEMO_ACCOUNTS if settings.DEMO else (),
    }
    context["form"].focus()
    return render_to_string(f"accounts/auth/{name}.html", context, request)


def _show(request: HttpRequest, name: str, **context: Any) -> HttpResponse:
    html = fragment(request, name, dialog=_in_dialog(request), **context)
    if _in_dialog(request):
        return HttpResponse(html)
    return render(request, "accounts/auth/page.html", {"title": TITLES[name], "fragment": html})


def _welcome(request: HttpRequest, home: str = "account") -> HttpResponse:
    if not request.user.is_authenticated:  # htmx follows this with the dialog's own headers
        return redirect(onward(request, "second_step"))
    if _in_dialog(request):
        return HttpResponse(status=204, headers={"HX-Trigger": "webmcp:done"})
    return HttpResponseRedirect(next_of(request) or reverse(home))


@form_page
def login(request: HttpRequest) -> HttpResponse:
    # Shown to members too: sending one on to a page that refuses them would loop.
    form = SignInForm(posted(request))
    if submitted(form, partial(sessions.sign_in_with_password, request)):
        return _welcome(request)
    return _show(request, "login", form=form)


@require_POST
def passkey_login(request: HttpRequest) -> HttpResponse:
    if guard.is_asking(request):
        return guard.offering(sessions.passkey_offer(request))
    try:
        sessions.sign_in_with_passkey(request, request.POST.get(guard.FIELD, ""))
    except Refusal as refusal:
        return _show(request, "login", form=SignInForm(), problem=refusal.message)
    return _welcome(request)


@form_page
def second_step(request: HttpRequest) -> HttpResponse:
    user = signin.waiting_user(request)
    if user is None:  # too late, or the form was sent twice
        signed_in = request.user.is_authenticated
        return _welcome(request) if signed_in else redirect(onward(request, "login"))
    if not user.has_second_factor:
        leave = HttpResponseClientRedirect if _in_dialog(request) else HttpResponseRedirect
        return leave(onward(request, "second_factor_setup"))
    form = CodeForm(posted(request))
    if submitted(form, partial(sessions.sign_in_with_code, request, user)):
        return _welcome(request)
    has_app = AuthenticatorApp.objects.filter(user=user).exists()
    has = {"has_app": has_app, "has_passkey": user.passkeys.exists()}
    return _show(request, "second_step", form=form, **has)


@form_page
def register(request: HttpRequest) -> HttpResponse:
    def open_account(**details: str) -> None:
        sessions.sign_in(request, registration.register(actor_of(request), **details))

    form = RegisterForm(posted(request))
    if submitted(form, open_account):
        return _welcome(request)
    return _show(request, "register", form=form)


@require_POST
def demo_login(request: HttpRequest, role: str) -> HttpResponse:
    if not settings.DEMO or role not in sessions.DEMO_ACCOUNTS:
        raise Http404
    user = User.objects.filter(email=sessions.DEMO_ACCOUNTS[role], is_active=True).first()
    if user is None:
        return _show(request, "login", form=SignInForm(), demo_account_gone=True)
    sessions.sign_in(request, user)
    return _welcome(request, "admin:index" if user.is_staff else "account")


@proof.exempt
@require_POST
def logout(request: HttpRequest) -> HttpResponse:
    sessions.sign_out(request)
    return redirect("home")


@form_page
def password_reset(request: HttpRequest) -> HttpResponse:
    form = EmailForm(posted(request))
    sent = submitted(form, partial(passwords.request_reset, actor_of(request)))
    response = _show(request, "password_reset", form=form, sent=sent)
    # Not in the mail, where whoever asks for a stranger's reset would choose where she lands.
    if sent and (after := next_of(request)):
        response.set_cookie(
            AFTER_RESET,
            signing.dumps(after, salt=_reset_salt(form.cleaned_data["email"]), compress=True),
            settings.PASSWORD_RESET_TIMEOUT,
            secure=settings.SESSION_COOKIE_SECURE or request.is_secure(),
            httponly=True,
            samesite="Lax",
        )
    return response


def _reset_salt(email: str) -> str:
    return f"{AFTER_RESET} {email}"


def _after_reset(request: HttpRequest, user: User) -> str:
    """Return where she was going when she asked for the link, if she asked in this browser."""
    try:
        return signing.loads(request.COOKIES.get(AFTER_RESET, ""), salt=_reset_salt(user.email))
    except signing.BadSignature:
        return ""


class ChoosePassword(PasswordResetConfirmView):
    """Django's view moves the token out of the address, where an agent could read it."""

    form_class: Any = NewPasswordForm
    template_name = "accounts/auth/choose.html"

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if "lost" not in request.POST:
            return super().post(request, *args, **kwargs)
        passkeys.report_lost(user=cast(User, self.user))
        return redirect(request.path)

    def form_valid(self, form: Any) -> HttpResponse:
        if form.user.passkey_required:  # an agent may read her mail too
            guard.require(self.request, form.user, Summary(_("Change your password?")))
        else:
            passkeys.forget_unproven(user=form.user)
        passwords.set_password(user=form.user, password=form.cleaned_data["new_password"])
        confirming.confirm(form.user)  # the link came by mail
        after = _after_reset(self.request, form.user)
        sessions.sign_in(self.request, form.user)
        if self.request.user.is_authenticated:
            messages.success(self.request, _("Your password is set, and you are signed in."))
            response = HttpResponseRedirect(after or reverse("account"))
        else:
            messages.success(self.request, _("Your password is set."))
            response = HttpResponseRedirect(reverse("second_step") + _query(after))
        response.delete_cookie(AFTER_RESET, samesite="Lax")
        return response
