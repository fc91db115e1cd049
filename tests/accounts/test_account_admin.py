import pytest
from django.contrib.auth.models import Permission

from agentia.accounts.models import User
from tests.accounts.people import EMAIL, PASSWORD, ada, is_signed_in, sign_in, signed_in

ACCOUNTS = "/admin/accounts/user/"


@pytest.fixture
def owner(db):
    User.objects.create_superuser("owner@example.com", PASSWORD)
    return signed_in("owner@example.com")


def test_the_admin_shares_the_shops_door(owner, client):
    assert client.get("/admin/", follow=True).redirect_chain[-1][0].startswith("/account/login/?")
    assert sign_in(client, "owner@example.com", next="/admin/").url == "/admin/"
    assert client.get("/admin/accounts/signin/").status_code == 200
    assert client.get("/admin/password_change/").url == "/account/password/"
    client.post("/admin/logout/")
    assert not is_signed_in(client)


def test_a_shopper_who_asks_for_the_admin_is_told_why_not(db):
    ada()
    assert "may need another account" in signed_in().get("/admin/", follow=True).text


def test_an_owner_adds_an_account_once(owner):
    new = {"email": "Ada@Example.com", "password1": PASSWORD, "password2": PASSWORD}
    assert owner.post(f"{ACCOUNTS}add/", new, follow=True).status_code == 200
    assert "already exists" in owner.post(f"{ACCOUNTS}add/", new).text
    assert is_signed_in(signed_in())


def test_staff_sign_a_shopper_out_and_erase_them(owner):
    user, shopper = ada(), signed_in()
    owner.post(ACCOUNTS, {"action": "sign_out_everywhere", "_selected_action": user.pk})
    assert not is_signed_in(shopper)
    owner.post(f"{ACCOUNTS}{user.pk}/delete/", {"post": "yes"})
    last = User.objects.get()
    assert (
        "A staff account"
        in owner.post(f"{ACCOUNTS}{last.pk}/delete/", {"post": "yes"}, follow=True).text
    )


def test_only_an_owner_hands_out_powers(owner):
    boss, user = User.objects.get(), ada()
    clerk = User.objects.create_user("clerk@example.com", PASSWORD, is_staff=True)
    clerk.user_permissions.add(Permission.objects.get(codename="change_user"))
    client = signed_in(clerk.email)
    changes = {"email": EMAIL, "name": "Ada B", "is_active": "on", "is_superuser": "on"}
    client.post(f"{ACCOUNTS}{user.pk}/change/", changes)
    user.refresh_from_db()
    assert (user.name, user.is_superuser) == ("Ada B", False)
    assert client.get(f"{ACCOUNTS}{boss.pk}/password/").status_code == 403
    assert client.post(f"{ACCOUNTS}{boss.pk}/change/", changes).status_code == 403
