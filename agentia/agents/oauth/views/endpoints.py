"""What a client calls by itself. No cookie counts here, so any site's script may call it too."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.core.exceptions import ObjectDoesNotExist
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods
from oauth2_provider.oauth2_backends import get_oauthlib_core
from oauthlib.oauth2.rfc6749 import errors

from agentia.accounts import staff_scopes
from agentia.agents.oauth import assertions, clients, resources
from agentia.agents.oauth.forms import AUTH_METHODS
from agentia.agents.oauth.models import digest
from shop import languages
from shop.current import get_shop
from webmcp import limits

View = Callable[..., HttpResponse]
GRANT_TYPES = ("authorization_code", "refresh_token")
PARAMETERS = """
    grant_type code code_verifier redirect_uri refresh_token scope resource token token_type_hint
    client_id client_secret client_assertion client_assertion_type
"""
HEADERS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, MCP-Protocol-Version",
    "Cache-Control": "no-store",
}


def endpoint(*methods: str) -> Callable[[View], View]:
    """Answer preflights, and an OAuth error as JSON."""

    def decorate(view: View) -> View:
        @csrf_exempt
        @sensitive_post_parameters()
        @require_http_methods([*methods, "OPTIONS"])
        @wraps(view)
        def answer(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            try:
                preflight = request.method == "OPTIONS"
                response = HttpResponse(status=204) if preflight else view(request, **kwargs)
            except errors.OAuth2Error as error:
                response = JsonResponse(dict(error.twotuples), status=error.status_code)
            for name, value in HEADERS.items():
                response[name] = value
            return response

        return answer

    return decorate


def _url(request: HttpRequest, name: str) -> str:
    return resources.issuer(request) + languages.split(reverse(name))[1]


@endpoint("GET", "HEAD")
def server_metadata(request: HttpRequest) -> HttpResponse:
    """RFC 8414."""
    return JsonResponse(
        {
            "issuer": resources.issuer(request),
            "authorization_endpoint": _url(request, "oauth_authorize"),
            "token_endpoint": _url(request, "oauth_token"),
            "registration_endpoint": _url(request, "oauth_register"),
            "revocation_endpoint": _url(request, "oauth_revoke"),
            "scopes_supported": [*resources.SHOP.scopes, *staff_scopes.SCOPES],
            "response_types_supported": ["code"],
            "response_modes_supported": ["query"],
            "grant_types_supported": GRANT_TYPES,
            "code_challenge_methods_supported": ["S256"],
            "token_endpoint_auth_methods_supported": AUTH_METHODS,
            "token_endpoint_auth_signing_alg_values_supported": assertions.ALGORITHMS,
            "revocation_endpoint_auth_methods_supported": AUTH_METHODS,
            "revocation_endpoint_auth_signing_alg_values_supported": assertions.ALGORITHMS,
            "ui_locales_supported": languages.offered(),
            "authorization_response_iss_parameter_supported": True,
            "client_id_metadata_document_supported": True,
        }
    )


@endpoint("GET", "HEAD")
def resource_metadata(request: HttpRequest, path: str = "") -> HttpResponse:
    """RFC 9728."""
    path = path and f"/{path}"
    if not (resource := resources.at_path(path)):
        raise Http404
    return JsonResponse(
        {
            "resource": resources.issuer(request) + path,
            "resource_name": get_shop().name,
            "authorization_servers": [resources.issuer(request)],
            "scopes_supported": resource.scopes,
            "bearer_methods_supported": ["header"],
        }
    )


@endpoint("POST")
def register(request: HttpRequest) -> HttpResponse:
    body = request.read(clients.MAX_DOCUMENT_BYTES + 1)
    return JsonResponse(clients.register(body, network=limits.network(request)), status=201)


@endpoint("POST")
def token(request: HttpRequest) -> HttpResponse:
    sent = _parameters(request)
    if sent.get("grant_type") not in GRANT_TYPES:
        raise errors.UnsupportedGrantTypeError(f"Post a form with {' or '.join(GRANT_TYPES)}.")
    if "code" in sent:
        sent["code"] = digest(sent["code"])  # as it is stored
        sent.setdefault("code_verifier", "")  # UCP asks that a missing one be an invalid_grant
    if "resource" in sent:
        if not (resource := resources.at_url(request, sent["resource"])):
            raise errors.CustomOAuth2Error("invalid_target", description="No such resource here.")
        sent["resource"] = resource.url(request)
    try:
        return _answer(request, get_oauthlib_core().server.create_token_response, sent)
    except ObjectDoesNotExist:  # a twin request has spent the code meanwhile
        raise errors.InvalidGrantError from None


@endpoint("POST")
def revoke(request: HttpRequest) -> HttpResponse:
    """RFC 7009. Either token of a pair ends both."""
    revocation = get_oauthlib_core().server.create_revocation_response
    return _answer(request, revocation, _parameters(request))


def _parameters(request: HttpRequest) -> dict[str, str]:
    sent = {name: request.POST[name] for name in PARAMETERS.split() if request.POST.get(name)}
    if not all(value.isascii() and value.isprintable() for value in sent.values()):
        raise errors.InvalidRequestError("A parameter holds a character that none may.")
    if any(len(request.POST.getlist(name)) > 1 for name in sent):
        raise errors.InvalidRequestError("A parameter is repeated.")
    return sent


def _answer(request: HttpRequest, respond: Callable, sent: dict[str, str]) -> HttpResponse:
    own = [resources.issuer(request), _url(request, "oauth_token"), _url(request, "oauth_revoke")]
    given = {
        "Content-Type": "application/x-www-form-urlencoded",
        assertions.AUDIENCES: " ".join(own),
    }
    if (credentials := request.headers.get("Authorization", "")).isascii():
        given["HTTP_AUTHORIZATION"] = credentials
    headers, body, status = respond(request.path, "POST", urlencode(sent), given)
    return HttpResponse(body or "", status=status, headers=headers)
