"""Codes and tokens: getting, refreshing and revoking them."""

from datetime import timedelta

import pytest
from django.apps import apps
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st
from oauth2_provider.models import AccessToken, Grant, RefreshToken

from agentia.agents.oauth import resources
from agentia.agents.oauth.views.endpoints import PARAMETERS
from tests.helpers import race
from tests.oauth.linking import CALLBACK, ORIGIN, Assistant, access, person, register

pytestmark = pytest.mark.django_db


def ago(**span):
    return timezone.now() - timedelta(**span)


def test_a_code_is_spent_once_by_its_own_client_with_its_verifier():
    assistant, ada = Assistant(), person()
    code = assistant.code(ada)
    refusals = [
        assistant.exchange(code, code_verifier="w" * 43),
        assistant.exchange(code, code_verifier=None),
        Assistant().exchange(code),
        assistant.exchange(Grant.objects.get().code),
        assistant.exchange(code, redirect_uri=f"{CALLBACK}2"),
        assistant.exchange(code, resource=f"{ORIGIN}/admin/mcp"),
        assistant.exchange(code, resource="https://other.example/mcp"),
    ]
    errors = [*["invalid_grant"] * 4, "invalid_request", *["invalid_target"] * 2]
    assert [refusal["error"] for refusal in refusals] == errors
    assert access(assistant.exchange(code, resource=f"{ORIGIN.upper()}/mcp/"))
    assert assistant.exchange(code)["error"] == "invalid_grant"
    late = assistant.code(ada)
    Grant.objects.update(expires=ago(seconds=1))
    assert assistant.exchange(late)["error"] == "invalid_grant"


def test_no_other_grant_is_served():
    assistant = Assistant()
    for kind in ("password", "client_credentials", "openid", None):
        assert assistant.post(grant_type=kind).json()["error"] == "unsupported_grant_type"


def test_nothing_that_opens_the_account_is_stored():
    assistant, ada = Assistant(token_endpoint_auth_method="client_secret_post"), person()
    secret = assistant.told["client_secret"]
    tokens = assistant.exchange(assistant.code(ada), client_secret=secret)
    secrets = [secret, assistant.code(ada), tokens["access_token"], tokens["refresh_token"]]
    models = [*apps.get_app_config("oauth").get_models(), AccessToken, RefreshToken, Grant]
    stored = repr([list(model.objects.values()) for model in models])
    assert [secret for secret in secrets if secret in stored] == []


def test_a_token_is_bound_to_its_resource_its_shop_and_its_hour(
    settings, django_assert_num_queries
):
    assistant = Assistant()
    tokens, other = assistant.link(person()), assistant.link(person("eve"))
    with django_assert_num_queries(1):
        assert access(tokens).user.email == "ada@example.com"
    assert access(other).user.email == "eve@example.com"
    assert access(tokens, resources.UCP) is None
    assert access({"access_token": tokens["refresh_token"]}) is access({"access_token": ""}) is None
    settings.SITE_URL = "https://other.example"
    assert access(tokens) is None
    settings.SITE_URL = ""
    AccessToken.objects.filter(user__email="ada@example.com").update(expires=ago(seconds=1))
    assert access(tokens) is None
    assert access(assistant.refresh(tokens))
    AccessToken.objects.update(expires=ago(days=61))
    assert assistant.refresh(other)["error"] == "invalid_grant"


def test_a_refresh_rotates_and_a_copy_used_later_ends_the_family():
    assistant = Assistant()
    first = assistant.link(person(), ["bag"])
    assert Assistant().refresh(first)["error"] == "invalid_grant"
    assert assistant.refresh(first, scope="checkout")["error"] == "invalid_scope"
    assert assistant.refresh(first, resource=f"{ORIGIN}/admin/mcp")["error"] == "invalid_target"
    second = assistant.refresh(first, scope="bag checkout offline_access")
    assert (second["scope"], access(first), bool(access(second))) == ("bag", None, True)
    assert assistant.refresh(first)["error"] == "invalid_grant"
    assert access(second)  # that was a retry
    RefreshToken.objects.exclude(revoked=None).update(revoked=ago(minutes=1))
    assert assistant.refresh(first)["error"] == "invalid_grant"
    assert (access(second), assistant.refresh(second)["error"]) == (None, "invalid_grant")


@pytest.mark.parametrize("kind", ["access_token", "refresh_token"])
def test_revoking_either_token_ends_both(kind):
    assistant, ada = Assistant(), person()
    tokens = assistant.link(ada)
    assert Assistant().post("/oauth/revoke", token=tokens[kind]).status_code == 200
    assert access(tokens)
    assert assistant.post("/oauth/revoke", token=tokens[kind]).status_code == 200
    assert (access(tokens), assistant.refresh(tokens)["error"]) == (None, "invalid_grant")
    assert "No assistant is linked" in ada.client.get("/account/assistants/").text


def test_twin_requests_get_one_token_that_works(transactional_db):
    assistant = Assistant()
    code = assistant.code(person())
    spend = lambda: assistant.exchange(code)  # noqa: E731
    for _ in range(2):
        replies = race(spend, spend, spend)
        assert sorted(reply.get("error", "") for reply in replies) == ["", *["invalid_grant"] * 2]
        (tokens,) = (reply for reply in replies if "error" not in reply)
        assert access(tokens) and AccessToken.objects.count() == 1
        spend = lambda tokens=tokens: assistant.refresh(tokens)  # noqa: E731


def test_generated_input_is_never_a_server_error(one_window):
    assistant, ada = Assistant(), person()
    odd = st.text(max_size=8) | st.sampled_from(["\0", "%", "[", "https://[", "a.b.c", "x" * 600])
    values = st.recursive(odd | st.none() | st.floats(), lambda v: st.lists(v, max_size=2))
    names = "client_name redirect_uris grant_types token_endpoint_auth_method jwks jwks_uri"
    asked = "response_type client_id redirect_uri state code_challenge scope resource ui_locales"

    def some(keys, kind):
        return st.dictionaries(st.sampled_from(keys.split()), kind, min_size=1, max_size=2)

    @settings(max_examples=40, derandomize=True, deadline=None, database=None)
    @given(some(PARAMETERS, odd), some(names, values), some(asked, odd), odd)
    def send(form, metadata, query, basic):
        usual = {"grant_type": "authorization_code", "code": "c", "token": "t"}
        headers = {"Authorization": f"Basic {basic}"} if "code" in form else None
        for path in ("/oauth/token", "/oauth/revoke"):
            assert assistant.post(path, headers, **usual | form).status_code in (200, 400, 401)
        assert register(**metadata).status_code in (201, 400)
        answer = ada.client.post(assistant.url(**query), {"account": ada.user.pk, "scopes": "bag"})
        assert answer.status_code in (200, 302, 400)

    send()
