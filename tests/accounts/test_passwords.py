import re

import pytest
from django.test import Client

from agentia.accounts.models import User
from tests.accounts.people import EMAIL, PASSWORD, ada, is_signed_in, sign_in, signed_in

NEW = "another fine thread"


@pytest.fixture(autouse=True)
def user(db, settings):
    settings.TASKS = {"default": {"BACKEND": "django_tasks.backends.immediate.ImmediateBackend"}}
    return ada()


def ask(email=EMAIL):
    return Client().post("/account/reset/", {"email": email}).text


def link_in(message):
    return re.search(r"/account/reset/\S+", message.body)[0]


def choose(client, link, password=NEW):
    return client.post(client.get(link).url, {"newPassword": password})


def test_changing_a_password_ends_the_other_sign_ins():
    here, elsewhere = signed_in(), signed_in()
    here.post("/account/password/", {"password": PASSWORD, "newPassword": NEW})
    assert is_signed_in(here)
    assert not is_signed_in(elsewhere)
    assert "do not match" in sign_in(elsewhere).text
    assert is_signed_in(signed_in(password=NEW))


def test_a_password_set_anywhere_else_ends_sign_ins_too(user):
    client = signed_in()
    user.set_password(NEW)
    user.save()
    assert not is_signed_in(client)


def test_guessing_the_current_password_locks_out():
    client, guess = signed_in(), {"password": "wrong", "newPassword": NEW}
    pages = [client.post("/account/password/", guess).text for _ in range(5)]
    assert "not your current password" in pages[0]
    assert "Too many attempts" in pages[-1]
    assert User.objects.get().check_password(PASSWORD)


def test_a_reset_link_works_once_and_lifts_a_lockout(client, mailoutbox):
    elsewhere = signed_in()
    for _ in range(5):
        sign_in(client, password="wrong")
    ask("ADA@example.com")
    link = link_in(mailoutbox[0])
    assert "too short" in choose(client, link, "short").text
    assert choose(client, link).url == "/account/"
    assert is_signed_in(client)
    assert not is_signed_in(elsewhere)
    assert is_signed_in(signed_in(password=NEW))
    assert "This link has expired" in Client().get(link).text


def test_a_reset_goes_on_to_where_she_was_going(client, mailoutbox):
    going = "/oauth/authorize?client_id=sample&state=a%20b"
    User.objects.create_user("other@example.com")
    client.post("/account/reset/", {"email": "ADA@example.com", "next": going})
    assert choose(client, link_in(mailoutbox[-1])).url == going
    client.post("/account/reset/", {"email": EMAIL, "next": "https://elsewhere.example/"})
    assert choose(client, link_in(mailoutbox[-1])).url == "/account/"

    client.post("/account/reset/", {"email": EMAIL, "next": going})
    assert choose(Client(), link_in(mailoutbox[-1])).url == "/account/"
    ask("other@example.com")
    assert choose(client, link_in(mailoutbox[-1])).url == "/account/"


def test_a_customer_without_a_password_sets_one_by_reset(client, mailoutbox):
    User.objects.create_user("moved@example.com")
    ask("moved@example.com")
    choose(client, link_in(mailoutbox[0]))
    assert is_signed_in(signed_in("moved@example.com", NEW))


def test_a_reset_does_not_tell_who_has_an_account(mailoutbox):
    assert "a link is on its way" in ask("nobody@example.com")
    assert not mailoutbox


def test_resets_are_limited_by_mailbox_and_by_visitor(client, mailoutbox, one_window):
    pages = [ask() for _ in range(4)]
    assert "several times" in pages[-1]
    assert len(mailoutbox) == 3
    asked = [client.post("/account/reset/", {"email": f"{n}@example.com"}) for n in range(21)]
    assert ["Too many requests" in page.text for page in asked[-2:]] == [False, True]
    assert "a link is on its way" in ask("neighbour@example.com")


@pytest.mark.parametrize("link", ["MQ/a-b", "AA/a-b", "_w/x", "OTk5" * 20 + "/set-password"])
def test_a_mangled_link_is_an_expired_one(client, link):
    assert "This link has expired" in client.get(f"/account/reset/{link}/").text
