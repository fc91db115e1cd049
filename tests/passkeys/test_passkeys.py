"""Adding, naming and removing passkeys, and signing in with them."""

import json
import re
from datetime import timedelta

import pytest
from django.test import Client

from agentia.accounts import upkeep
from agentia.accounts.models import Passkey, SpentChallenge, User
from agentia.accounts.security import passkeys
from tests.accounts.people import ada
from tests.passkeys.device import ASK, PRESENT, Device, Person
from tests.untidy import PASSWORD

PAGE, ADD, LOGIN = "/account/passkeys/", "/account/passkeys/add/", "/account/login/passkey/"


@pytest.fixture
def her(db):
    return Person().by_password(User.objects.create_user("her@example.com", PASSWORD).email)


def test_she_adds_names_uses_and_removes_a_passkey(her, mailoutbox):
    her.add_passkey(name="  My <b>phone ")
    assert "My &lt;b&gt;phone" in her.get(PAGE).text
    path = f"{PAGE}{Passkey.objects.get().pk}"
    her.post(f"{path}/name/", {"name": "Tablet"})
    assert her.get("/account/data/").json()["security"]["passkeys"][0]["name"] == "Tablet"

    elsewhere = Person(her.device)
    assert elsewhere.signed(LOGIN, {"next": "/cart/"}).url == "/cart/"
    assert elsewhere.is_in and Passkey.objects.get().last_used_at

    her.post(f"{path}/remove/")
    later = Person(her.device)
    assert "did not sign you in" in later.signed(LOGIN).text and not later.is_in
    assert ["added" in sent.body for sent in mailoutbox] == [True, False]


def test_nobody_else_renames_or_removes_it(her):
    her.add_passkey(name="Mine")
    other = Person().sign_in(ada().email)
    for action in ("name", "remove"):
        path = f"{PAGE}{Passkey.objects.get().pk}/{action}/"
        assert other.post(path, {"name": "Theirs"}).status_code == 404
    other.add_passkey(her.device)
    assert (Passkey.objects.get().name, Passkey.objects.get().user) == ("Mine", her.user)


def test_only_a_verified_answer_for_this_browser_signs_in_once(her, clock):
    her.add_passkey()
    browser, device = Person(), her.device
    offer = browser.offer(LOGIN)
    assert offer["get"]["userVerification"] == "required"
    forger = Device()
    forger.id = device.id
    for answer in (
        device.sign(offer, flags=PRESENT),
        device.sign(offer, origin="https://shop.example"),
        device.sign(Person().offer(LOGIN)),
        forger.sign(offer),
    ):
        browser.post(LOGIN, {"passkey": answer})
        assert not browser.is_in

    visitor, answer = browser.client.cookies["visitor"].value, device.sign(offer)
    browser.post(LOGIN, {"passkey": answer})
    assert browser.is_in
    thief = Person()
    thief.client.cookies["visitor"] = visitor
    thief.post(LOGIN, {"passkey": answer})
    late = device.sign(thief.offer(LOGIN))
    clock(timedelta(minutes=11))
    thief.post(LOGIN, {"passkey": late})
    assert not thief.is_in

    clock(timedelta(minutes=30))
    upkeep.run()
    assert not SpentChallenge.objects.exists()


def test_a_deactivated_account_does_not_sign_in(her):
    her.add_passkey()
    User.objects.update(is_active=False)
    assert "did not sign you in" in Person(her.device).signed(LOGIN).text


def test_a_new_passkey_must_verify_its_user_and_answer_her_own_challenge(her):
    others = Person().sign_in(ada().email).offer(ADD)
    for created in (her.device.create(her.offer(ADD), flags=PRESENT), her.device.create(others)):
        assert "No passkey was added" in her.post(ADD, {"created": created}, follow=True).text
    assert not Passkey.objects.exists()


def test_malformed_answers_are_refused(her):
    her.add_passkey()
    whole = [
        json.loads(her.device.sign(her.offer(LOGIN))),
        json.loads(Device().create(her.offer(ADD))),
    ]
    answers = ["", "null", "[]", "{", "[" * 5000, '{"id": 1}', "\0"]
    for odd in ("", "AAAA", "é", "oQ", "W10", 7, None):
        answers += [json.dumps(each | {"rawId": odd}) for each in whole]
        answers += [
            json.dumps(each | {"response": each["response"] | {part: odd}})
            for each in whole
            for part in each["response"]
        ]
    for answer in answers:
        assert "did not sign you in" in her.post(LOGIN, {"passkey": answer}).text
        assert her.post(ADD, {"created": answer}).status_code == 302
    assert Passkey.objects.count() == 1


def test_an_old_sign_in_gives_its_password_before_a_change(her, clock):
    her.add_passkey()
    offer = her.offer(ADD)
    clock(timedelta(minutes=16))
    assert "password first" in her.offer(ADD)["failed"]
    her.post(ADD, {"created": Device().create(offer)})
    her.post(f"{PAGE}{Passkey.objects.get().pk}/remove/")
    assert "not your current password" in her.post(PAGE, {"password": "wrong"}).text
    assert Passkey.objects.count() == 1
    her.post(PAGE, {"password": PASSWORD})
    her.add_passkey(Device())
    assert Passkey.objects.count() == 2


@pytest.mark.parametrize("confirmed", [True, False])
def test_whoever_registered_a_strangers_address_keeps_no_way_in(her, mailoutbox, confirmed):
    User.objects.update(email_confirmed=confirmed)
    her.add_passkey()
    reader = Person()
    reader.post("/account/reset/", {"email": her.user.email})
    choose = reader.get(re.search(r"/account/reset/\S+", mailoutbox[-1].body)[0]).url
    reader.post(choose, {"newPassword": "another fine thread"})
    her.signed(LOGIN)
    assert reader.is_in and her.is_in == confirmed


def test_an_account_has_only_so_many(her, monkeypatch):
    monkeypatch.setattr(passkeys, "MAX_PASSKEYS", 1)
    her.add_passkey()
    assert "Remove one first" in her.offer(ADD)["failed"]


def test_an_address_without_passkeys_says_what_to_do(her, settings):
    def offer(host, **options):
        return Client(HTTP_HOST=host).post(LOGIN, headers=ASK, **options).json()["passkey"]

    assert "Open the shop at http://localhost:8000." in offer("127.0.0.1:8000")["failed"]
    page = her.get(PAGE, headers={"Host": "127.0.0.1:8000"}).text
    assert f'href="http://localhost:8000{PAGE}"' in page
    settings.SITE_URL, settings.ALLOWED_HOSTS = "https://shop.example", [".shop.example"]
    assert "https address" in offer("shop.example")["failed"]
    assert offer("www.shop.example", secure=True)["get"]["rpId"] == "shop.example"
