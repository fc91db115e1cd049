from datetime import timedelta

import jwt
import pytest
from axes.models import AccessAttempt
from django.test import Client
from django.utils import timezone

from agentia.accounts import signin, upkeep
from agentia.accounts.models import SignIn, User
from tests.accounts.people import DIALOG, EMAIL, PASSWORD, ada, is_signed_in, sign_in, signed_in
from tests.helpers import race


@pytest.fixture
def user(db):
    return ada()


def register(client, **changes):
    data = {"name": "Ada Sample", "email": EMAIL, "password": PASSWORD} | changes
    return client.post("/account/register/", data)


def test_an_account_is_one_in_any_letter_case(db, client):
    assert register(client, email=" Ada@Example.COM ").url == "/account/"
    assert is_signed_in(client)
    assert "has an account already" in register(Client(), email="ADA@example.com").text
    assert is_signed_in(signed_in("aDa@example.com"))
    assert User.objects.get().email == EMAIL


@pytest.mark.parametrize(
    "bad",
    [
        {"password": "short"},
        {"password": "password123"},
        {"password": EMAIL},
        {"password": "x" * 5000},
        {"email": "ada"},
        {"email": "a\0@example.com"},
        {"name": "n" * 121},
    ],
    ids=lambda bad: str(bad)[:24],
)
def test_a_bad_registration_is_explained(db, client, bad):
    assert 'aria-invalid="true"' in register(client, **bad).text
    assert not User.objects.exists()


def test_registering_twice_at_once_makes_one_account(transactional_db):
    replies = race(*[lambda: register(Client()).status_code] * 4)
    assert sorted(replies) == [200, 200, 200, 302]
    assert User.objects.count() == 1


def test_the_cookie_is_a_week_long_jwt_that_scripts_cannot_read(user, client):
    cookie = sign_in(client).cookies[signin.COOKIE]
    assert (cookie["httponly"], cookie["samesite"], cookie["max-age"]) == (True, "Lax", 604800)
    assert jwt.get_unverified_header(cookie.value)["alg"] == "HS256"


@pytest.mark.parametrize(("key", "algorithm"), [("k" * 32, "HS256"), (None, "none")])
def test_a_token_that_we_did_not_sign_is_a_guest(user, key, algorithm):
    client = signed_in()
    claims = jwt.decode(client.cookies[signin.COOKIE].value, options={"verify_signature": False})
    client.cookies[signin.COOKIE] = jwt.encode(claims, key, algorithm)
    assert not is_signed_in(client)


def test_an_expired_sign_in_stops_working_and_is_swept(user, settings):
    current = signed_in()
    settings.SIGN_IN_LIFETIME = timedelta(seconds=-1)
    stale = Client()
    stale.cookies[signin.COOKIE] = signin.issue_token(user)
    assert not is_signed_in(stale)
    upkeep.run()
    assert SignIn.objects.count() == 1
    assert is_signed_in(current)


def test_deactivating_an_account_signs_it_out(user):
    client = signed_in()
    User.objects.update(is_active=False)
    assert not is_signed_in(client)
    assert "do not match" in sign_in(client).text


def test_knowing_who_it_is_costs_one_query_and_none_for_a_guest(
    user, rf, django_assert_num_queries
):
    request = rf.get("/")
    with django_assert_num_queries(0):
        assert signin.user_of(request).is_anonymous
    request.COOKIES[signin.COOKIE] = signin.issue_token(user)
    with django_assert_num_queries(1):
        assert signin.user_of(request) == user


def test_five_misses_in_any_case_lock_that_address_out_for_a_while(user, client):
    for email in ("ADA@example.com", "Ada@example.com", "aDa@example.com", "ada@EXAMPLE.com"):
        assert "do not match" in sign_in(client, email, "wrong").text
    assert "Too many attempts" in sign_in(client, EMAIL, "wrong").text
    assert "Too many attempts" in sign_in(client).text
    assert not is_signed_in(client)
    assert sign_in(Client(REMOTE_ADDR="192.0.2.7")).status_code == 302
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert sign_in(client).status_code == 302


def test_a_success_starts_the_count_again(user, client):
    for _ in range(2):
        for _ in range(4):
            sign_in(client, password="wrong")
        assert sign_in(client).status_code == 302


@pytest.mark.parametrize(
    "target", ["https://example.org/", "//example.org", "/\\example.org", "javascript:1", "/a\nb"]
)
def test_next_never_leaves_the_shop(user, client, target):
    assert sign_in(client, next=target).url == "/account/"


def test_next_survives_a_miss_and_the_way_to_registering(user, client):
    page = sign_in(client, password="wrong", next="/cart/?a=1").text
    assert 'name="next" value="/cart/?a=1"' in page
    assert "/account/register/?next=%2Fcart%2F%3Fa%3D1" in page
    assert sign_in(client, next="/cart/?a=1").url == "/cart/?a=1"


def test_the_dialog_gets_a_fragment_then_an_event(user, client):
    fragment = sign_in(client, password="wrong", headers=DIALOG).text
    assert '<h2 id="webmcp-title">Sign in</h2>' in fragment
    assert "<main" not in fragment
    done = sign_in(client, headers=DIALOG)
    assert (done.status_code, done["HX-Trigger"]) == (204, "webmcp:done")


def test_signing_in_needs_the_csrf_token_and_replaces_a_guests_cookies(user):
    client = Client(enforce_csrf_checks=True)
    client.get("/account/login/")
    before = {name: cookie.value for name, cookie in client.cookies.items()}
    assert sign_in(client).status_code == 403
    after = sign_in(client, csrfmiddlewaretoken=before["csrftoken"]).cookies
    assert all(after[name].value != before.get(name) for name in ("csrftoken", "visitor"))


def test_signing_out_kills_that_cookie_alone(user):
    here, elsewhere = signed_in(), signed_in()
    old = here.cookies[signin.COOKIE].value
    assert here.get("/account/logout/").status_code == 405
    assert here.post("/account/logout/").cookies[signin.COOKIE].value == ""
    here.cookies[signin.COOKIE] = old
    assert not is_signed_in(here)
    assert is_signed_in(elsewhere)


def test_one_click_sign_in_exists_only_in_the_demo(demo, client, settings):
    assert client.post("/account/login/demo/staff/").url == "/admin/"
    assert client.post("/account/login/demo/shopper/").url == "/account/"
    assert SignIn.objects.get().user.email == "demo@example.com"
    settings.DEMO = False
    assert Client().post("/account/login/demo/staff/").status_code == 404
    assert "Demo staff" not in Client().get("/account/login/").text
