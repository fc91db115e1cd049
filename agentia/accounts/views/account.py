"""A member's own pages."""

from functools import partial
from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from agentia.accounts import sessions, signin
from agentia.accounts.forms import ChangePasswordForm, CurrentPasswordForm, ProfileForm
from agentia.accounts.models import User
from agentia.accounts.services import confirming, passwords, personal_data, profile
from agentia.accounts.views.submitting import form_page, posted, submitted
from shop import formats, languages
from webmcp import proof
from webmcp.consent import Summary
from webmcp.errors import Refusal


def _member(request: HttpRequest) -> User:
    return cast(User, request.user)


@login_required
@form_page
def overview(request: HttpRequest) -> HttpResponse:
    user = _member(request)
    saved = {key: formats.number(v) if isinstance(v, float) else v for key, v in user.sizes.items()}
    saved["language"] = user.language or languages.main()
    form = ProfileForm(posted(request), initial={"name": user.name, **saved})
    if submitted(form, partial(profile.save_profile, user=user)):
        messages.success(request, _("Your details are saved."))
        return redirect("account")
    return render(request, "accounts/overview.html", {"form": form})


@login_required
@require_safe
def confirm_email(request: HttpRequest, token: str) -> HttpResponse:
    """A mail scanner that opens the link is not signed in, and so confirms nothing."""
    try:
        confirming.confirm_by_link(_member(request), token)
    except Refusal as refusal:
        messages.error(request, refusal.message)
    else:
        messages.success(request, _("Your e-mail address is confirmed."))
    return redirect("account")


@login_required
@require_POST
def resend_confirmation(request: HttpRequest) -> HttpResponse:
    user = _member(request)
    if user.email_confirmed:
        messages.success(request, _("Your e-mail address is confirmed already."))
    elif confirming.send_link(user):
        messages.success(
            request, _("A new link is on its way to %(email)s.") % {"email": user.email}
        )
    else:
        messages.error(request, _("We have sent several links. Use the last one, or try tomorrow."))
    return redirect("account")


@login_required
@form_page
def password_change(request: HttpRequest) -> HttpResponse:
    def change(*, password: str, new_password: str) -> None:
        proof.require(request, Summary(_("Change your password?")))
        user = sessions.confirm_identity(request, password=password)
        passwords.set_password(user=user, password=new_password)
        signin.renew(request, user)

    form = ChangePasswordForm(posted(request), user=_member(request))
    if submitted(form, change):
        messages.success(request, _("Your password is changed. Other devices are signed out."))
        return redirect("account")
    return render(request, "accounts/password.html", {"form": form})


@login_required
@require_safe
def download(request: HttpRequest) -> HttpResponse:
    return JsonResponse(
        personal_data.export(user=_member(request)),
        json_dumps_params={"indent": 2, "ensure_ascii": False},
        headers={"Content-Disposition": 'attachment; filename="my-data.json"'},
    )


@login_required
@form_page
def delete(request: HttpRequest) -> HttpResponse:
    def erase(*, password: str) -> None:
        proof.require(request, Summary(_("Delete your account?")))
        personal_data.erase(user=sessions.confirm_identity(request, password=password))
        sessions.sign_out(request)

    form = CurrentPasswordForm(posted(request))
    if submitted(form, erase):
        messages.success(request, _("Your account is deleted."))
        return redirect("home")
    context = {"form": form, "warnings": personal_data.warnings(user=_member(request))}
    return render(request, "accounts/delete.html", context)
