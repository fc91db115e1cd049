"""A staff password alone opens nothing, once there is a second factor or the owner asks for one."""

import hmac
import re
from base64 import b32decode
from datetime import timedelta
from json import loads

import pytest
from django.db.models import F
from django.utils import timezone

from agentia.accounts.models import AuthenticatorApp, CodeGuess, Passkey, RecoveryCode, User
from agentia.accounts.security import codes
from tests.accounts.people import DIALOG
from tests.helpers import race
from tests.passkeys.device import Person
from tests.untidy import PASSWORD
from webmcp.errors import Refusal

OWNER, CLERK = "owner@example.com", "clerk@example.com"
APP, STEP, SET_UP = "/account/authenticator/", "/account/login/code/", "/account/login/set-up/"
RULE, LOGIN = "/account/staff-rule/", "/account/login/"
STEP_ON = timedelta(seconds=30)


class App:
    """RFC 6238, written apart from the library that the shop uses."""

    def __init__(self, person, **fields):
        setup = (page := person.get(APP)).context["setup"]
        assert 'href="otpauth://totp/' in page.text
        self.secret = b32decode(setup.typed.replace(" ", ""))
        self.shown = person.post(APP, {"sealed": setup.sealed, "code": self.code, **fields})
        self.recovery = re.findall(r"<code>([\w-]+)</code>", self.shown.text)

    @property
    def code(self):
        step = int(timezone.now().timestamp()) // 30
        mac = hmac.digest(self.secret, step.to_bytes(8), "sha1")
        start = mac[-1] & 15
        return f"{(int.from_bytes(mac[start : start + 4]) & 0x7FFFFFFF) % 10**6:06}"


@pytest.fixture
def owner(db):
    return Person().by_password(User.objects.create_superuser(OWNER, PASSWORD).email)


@pytest.fixture
def app(owner, clock):
    made = App(owner)
    clock(STEP_ON)
    return made


def has_powers(person):
    pages = ("/admin/", "/admin/merchandising/desk/", "/admin/lab/studio/", "/account/passkeys/")
    pages += ("/account/password/", "/admin/accounts/user/")
    opened = {person.get(path).status_code == 200 for path in pages}
    opened.add(person.call("get_store_summary")["success"])
    assert len(opened) == 1
    return opened.pop()


def test_the_code_follows_the_password_and_works_once(owner, app):
    browser = Person().by_password(OWNER, next="/admin/orders/order/")
    assert browser.landed.request["PATH_INFO"] == STEP and not has_powers(browser)
    spaced = f" {app.code[:3]} {app.code[3:]}"
    form = {"code": spaced, "next": browser.landed.context["next"]}
    assert browser.post(STEP, form).url == browser.post(STEP, form).url == "/admin/orders/order/"
    assert has_powers(browser) and has_powers(owner)

    watcher = Person().by_password(OWNER)
    assert "works once" in watcher.post(STEP, {"code": app.code}).text and not watcher.is_in


def test_a_code_alone_or_long_after_the_password_opens_nothing(app, clock):
    assert Person().post(STEP, {"code": app.code}).url == LOGIN
    browser = Person().by_password(OWNER)
    clock(timedelta(minutes=16))
    assert browser.post(STEP, {"code": app.code}).url == LOGIN and not browser.is_in


def test_the_app_is_kept_only_once_its_code_is_right(owner):
    page = owner.get(APP)
    setup = page.context["setup"]
    assert "<svg" in page.text and f"secret={setup.typed.replace(' ', '')}" in setup.uri
    again = owner.post(APP, {"sealed": setup.sealed, "code": "12345"})
    assert "not the code" in again.text and setup.typed in again.text
    assert owner.post(APP, {"sealed": "é", "code": "123456"}).status_code == 200
    assert not owner.account.has_second_factor


def test_recovery_codes_are_shown_once_and_work_once(owner, app, mailoutbox):
    first, second, *_ = app.recovery
    assert len(set(app.recovery)) == 10 and "no-store" in app.shown["Cache-Control"]
    kept = [*RecoveryCode.objects.values(), *AuthenticatorApp.objects.values()]
    kept += [owner.get(path).text for path in ("/account/passkeys/", "/account/data/")]
    assert first not in str(kept) and first.replace("-", "") not in str(kept)

    browser = Person().by_password(OWNER)
    browser.post(STEP, {"code": first.upper().replace("-", " ")})
    assert browser.is_in and "recovery code was used" in mailoutbox[-1].body
    late = Person().by_password(OWNER)
    late.post(STEP, {"code": first})
    owner.post("/account/recovery-codes/")
    late.post(STEP, {"code": second})
    assert not late.is_in and RecoveryCode.objects.count() == 10


def test_the_admin_shows_no_secret(owner, app):
    owner.add_passkey()
    secrets = {Passkey: "public_key", AuthenticatorApp: "sealed_secret", RecoveryCode: "digest"}
    for model, name in secrets.items():
        row = model.objects.first()
        page = owner.get(f"/admin/accounts/{model._meta.model_name}/{row.pk}/change/")
        assert page.status_code == 200 and getattr(row, name) not in page.text


def test_guesses_are_limited_for_the_account_and_a_passkey_still_works(owner, app):
    owner.add_passkey()

    def guess_five():
        browser = Person(owner.device).by_password(OWNER)
        assert all("is wrong" in browser.post(STEP, {"code": "x"}).text for _ in range(5))
        assert "Too many" in browser.post(STEP, {"code": app.code}).text
        CodeGuess.objects.update(at=F("at") - timedelta(minutes=16))
        return browser

    *_, browser = (guess_five() for _ in range(4))
    assert "Too many" in browser.post(STEP, {"code": app.code}).text
    browser.signed("/account/login/passkey/")
    assert has_powers(browser)


def test_one_code_sent_by_two_at_once_admits_one(transactional_db, owner, app):
    def send(code):
        try:
            codes.verify(user=owner.user, code=code)
        except Refusal:
            return False
        return True

    for code in (app.code, app.recovery[0]):
        assert sorted(race(*[lambda code=code: send(code)] * 2)) == [False, True]


def test_earlier_sign_ins_lose_their_powers(owner):
    earlier = Person().by_password(OWNER)
    assert has_powers(earlier)
    assert "cannot show them again" in owner.add_passkey().text
    assert has_powers(owner) and not has_powers(earlier)
    # Nor can such a browser set up a factor of its own.
    assert earlier.get(APP).url.startswith(LOGIN) and earlier.get(SET_UP).url == LOGIN
    assert earlier.post("/account/passkeys/add/").url.startswith(LOGIN)

    owner.post("/account/password/", {"password": PASSWORD, "newPassword": "another fine thread"})
    assert has_powers(owner)


def test_the_dialog_and_the_links_in_mail_lead_to_the_second_step(app, mailoutbox):
    browser = Person()
    data = {"email": OWNER, "password": PASSWORD}
    step = browser.post(LOGIN, data, headers=DIALOG, follow=True)
    assert 'id="webmcp-title">One more step' in step.text and not browser.is_in
    assert browser.get("/account/confirm/any/").url.startswith(LOGIN)
    assert browser.get("/oauth/authorize", follow=True).wsgi_request.user.is_anonymous
    assert browser.post(STEP, {"code": app.code}, headers=DIALOG)["HX-Trigger"] == "webmcp:done"

    reader = Person()
    reader.post("/account/reset/", {"email": OWNER})
    choose = reader.get(re.search(r"/account/reset/\S+", mailoutbox[-1].body)[0]).url
    assert reader.post(choose, {"newPassword": "another fine thread"}).url == STEP
    assert not has_powers(reader)


def test_the_demos_one_click_is_no_way_round(owner, settings):
    User.objects.update(email="staff@example.com")
    owner.add_passkey()
    browser = Person()
    assert browser.post("/account/login/demo/staff/").url == STEP and not browser.is_in


@pytest.mark.parametrize("factor", ["code", "passkey"])
def test_a_form_sent_after_the_sign_in_ended_waits_for_both_steps(owner, app, factor):
    owner.add_passkey()
    browser, form = Person(), {"name": "Kept", "unit": "cm"}
    asked = browser.post("/account/", form | {"resume-email": OWNER, "resume-password": PASSWORD})
    assert 'name="resume-code"' in asked.text and 'value="Kept"' in asked.text
    assert 'value="Kept"' in browser.post("/account/", form | {"resume-code": "1"}).text
    assert owner.account.name == ""
    answer = app.code if factor == "code" else owner.device.sign(loads(asked.context["offer"]))
    browser.post("/account/", form | {f"resume-{factor}": answer})
    assert owner.account.name == "Kept"


def test_the_owner_requires_it_and_staff_without_one_are_led_to_set_it_up(owner, clock):
    def step():
        steps = owner.get("/admin/").context["steps"]
        return next(each for each in steps if "second factor" in each.title)

    User.objects.create_user(CLERK, PASSWORD, is_staff=True)
    shopper = Person().by_password(User.objects.create_user("s@example.com", PASSWORD).email)
    clerk = Person().by_password(CLERK)
    assert clerk.post(RULE, {"required": "yes"}).status_code == 403
    assert "yourself first" in owner.post(RULE, {"required": "yes"}, follow=True).text
    owner.add_passkey()
    assert not step().done and CLERK in owner.get("/account/passkeys/").text
    owner.post(RULE, {"required": "yes"})
    assert step().done and shopper.is_in and not clerk.is_in

    clerk.by_password(CLERK, next="/admin/")
    assert clerk.landed.request["PATH_INFO"] == SET_UP and not clerk.is_in
    assert 'href="/admin/"' in App(clerk, next="/admin/").shown.text
    assert clerk.get("/admin/").status_code == 200
    for person, path in (
        (clerk, f"{APP}remove/"),
        (owner, f"/account/passkeys/{Passkey.objects.get().pk}/remove/"),
    ):
        assert "Add another one first" in person.post(path, follow=True).text
    assert Passkey.objects.exists() and AuthenticatorApp.objects.exists()

    reset = {"action": "reset_passkeys", "_selected_action": clerk.user.pk}
    owner.post("/admin/accounts/user/", reset)
    assert not clerk.is_in and not clerk.user.recovery_codes.exists()
    assert "cannot show them again" in clerk.by_password(CLERK).add_passkey().text and clerk.is_in


def test_removing_the_last_factor_leaves_the_password(owner, app):
    owner.post(f"{APP}remove/")
    assert not RecoveryCode.objects.exists() and has_powers(Person().by_password(OWNER))


def test_a_shopper_with_a_passkey_keeps_her_password_and_has_no_codes(db):
    her = Person().by_password(User.objects.create_user("s@example.com", PASSWORD).email)
    her.add_passkey()
    assert Person().by_password("s@example.com").is_in and her.get(APP).status_code == 403
    assert not RecoveryCode.objects.exists()
