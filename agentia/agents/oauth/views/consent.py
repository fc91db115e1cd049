"""The screen on which a person links a client, or declines."""

from functools import partial
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation.trans_real import parse_accept_lang_header
from django_htmx.http import HttpResponseClientRedirect

from agentia.accounts.views.submitting import form_page, posted
from agentia.agents.oauth import authorization, resources
from agentia.agents.oauth.authorization import Authorization, BadAuthorization
from agentia.agents.oauth.forms import ConsentForm
from shop import languages
from shop.actors import actor_of
from webmcp import proof
from webmcp.consent import Summary


@form_page
def authorize(request: HttpRequest) -> HttpResponse:
    if request.headers.get("HX-Request"):  # the screen's own policy comes only with a full load
        return HttpResponseClientRedirect(request.get_full_path())
    request.form_leaves_site = True  # type: ignore[attr-defined]
    named = request.GET.getlist("resource") or [resources.issuer(request)]
    found = {resources.at_url(request, url) for url in named if url} or {resources.SHOP}
    resource = found.pop() if len(found) == 1 else None
    for_staff = bool(resource and resource.for_staff)
    with languages.for_staff() if for_staff else languages.using(_language(request)):
        response = _respond(request, resource)
        response["Content-Language"] = languages.active()
    return response


def _language(request: HttpRequest) -> str:
    """Return her account's language, or else the client's, the address's or her browser's."""
    accepted = parse_accept_lang_header(request.headers.get("Accept-Language", "").lower())
    wishes = [
        getattr(request.user, "language", ""),
        *request.GET.get("ui_locales", "").lower().split(),
        languages.active() if request.path != request.path_info else "",
        *(tag for tag, _quality in accepted),
    ]
    codes = (wish.partition("-")[0] for wish in wishes)
    return next((code for code in codes if code in languages.offered()), languages.main())


def _respond(request: HttpRequest, resource: resources.Resource | None) -> HttpResponse:
    here = f"{reverse('oauth_authorize')}?{request.GET.urlencode(safe='/:')}"
    sign_in = f"{reverse('login')}?{urlencode({'next': here})}"
    if request.method == "POST" and request.POST.get("account") != str(request.user.pk):
        return HttpResponseRedirect(here)  # she has signed out, or in as another, since she read it
    if not request.user.is_authenticated:  # first, so that no stranger has the shop fetch anything
        messages.info(request, _("Sign in or create an account, and then link your assistant."))
        return HttpResponseRedirect(sign_in)
    context = {"here": here, "sign_in": sign_in}
    try:
        asking = _check(request, resource)
    except BadAuthorization as problem:
        return render(request, "oauth/problem.html", {"problem": problem}, status=400)
    if "decline" in request.POST:
        return HttpResponseRedirect(asking.refusal("access_denied", "The person declined."))
    if asking.resource.for_staff and not request.user.is_staff:
        return render(request, "oauth/staff_only.html", context | {"asking": asking}, status=403)
    form = ConsentForm(posted(request), offered=asking.offered, initial={"scopes": asking.ticked})
    if form.is_valid():
        granted = form.cleaned_data["scopes"]
        proof.require(request, partial(_summary, asking, granted, here))
        return HttpResponseRedirect(authorization.grant(actor_of(request), asking, granted))
    template = "oauth/staff_consent.html" if asking.resource.for_staff else "oauth/consent.html"
    return render(request, template, context | {"asking": asking, "form": form})


def _check(request: HttpRequest, resource: resources.Resource | None) -> Authorization:
    query, issuer = request.GET.dict(), resources.issuer(request)
    asking = authorization.check(actor_of(request), query, resource or resources.SHOP, issuer)
    if resource is None:
        reason = f"Name one resource of this shop, such as {resources.MCP.url(request)}."
        raise BadAuthorization(reason, asking.refusal("invalid_target", reason))
    authorization.require_code_flow(asking)
    return asking


def _summary(asking: Authorization, granted: list[str], address: str) -> Summary:
    allowed = [(_("Allow it to"), str(asking.offered[scope])) for scope in granted]
    facts = [(_("Access goes to"), asking.return_host), *allowed]
    return Summary(_("Link an assistant"), facts=facts, terms=address)
