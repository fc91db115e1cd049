"""A form that is sent after its sign-in has ended."""

import pytest
from django.test import Client
from playwright.sync_api import expect

from agentia.accounts.models import SignIn, User
from catalog.models import Brand
from tests.accounts.people import EMAIL, PASSWORD, ada, is_signed_in
from tests.helpers import assert_accessible


def sign_in(page, email, password, button="Sign in"):
    page.get_by_label("E-mail").fill(email)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name=button, exact=True).click()


def test_a_shopper_signs_in_again_and_her_text_is_saved(page):
    ada()
    page.goto("/account/")
    sign_in(page, EMAIL, PASSWORD)
    page.get_by_label("Name").fill('Ada "<b>" O’Sample')
    SignIn.objects.all().delete()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name="Sign in to continue")).to_be_visible()
    assert_accessible(page)
    sign_in(page, EMAIL, "not the password", "Sign in and send")
    expect(page.get_by_text("do not match")).to_be_visible()
    sign_in(page, EMAIL, PASSWORD, "Sign in and send")
    expect(page.get_by_text("Your details are saved.")).to_be_visible()
    assert User.objects.get(email=EMAIL).name == 'Ada "<b>" O’Sample'


def test_staff_keep_an_admin_form_when_they_have_signed_in_again_in_another_tab(page):
    page.goto("/admin/catalog/brand/add/")
    sign_in(page, "staff@example.com", "password123")
    page.wait_for_url("**/admin/catalog/brand/add/")  # and for its scripts
    page.locator("#id_name").fill("Maison Sample")
    other = page.context.new_page()
    other.goto("/account/login/")
    sign_in(other, "staff@example.com", "password123")
    other.wait_for_url("**/account/")
    SignIn.objects.all().delete()
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("button", name="Send it again").click()
    sign_in(page, "staff@example.com", "password123", "Sign in and send")
    expect(page.get_by_text("was added successfully")).to_be_visible()
    assert Brand.objects.filter(name="Maison Sample").count() == 1


@pytest.mark.parametrize(
    "path",
    [
        "/account/addresses/",
        "/account/addresses/1/delete/",
        "/account/orders/ABCDE-FGHJK/cancel/",
        "/account/orders/ABCDE-FGHJK/return/",
        "/products/any/review/",
        "/account/password/",
    ],
)
def test_every_members_form_is_kept_but_for_passwords(db, client, path):
    text = client.post(path, {"body": "Drapes well", "newPassword": "secret ribbon"}).text
    assert f'action="{path}"' in text
    assert 'name="body" value="Drapes well"' in text
    assert "secret ribbon" not in text


@pytest.mark.parametrize("path", ["/account/", "/payments/stripe/"])
def test_another_site_can_neither_sign_a_visitor_in_nor_have_its_form_kept(db, path):
    ada()
    client = Client(enforce_csrf_checks=True)
    fields = {"resume-email": EMAIL, "resume-password": PASSWORD, "name": "Planted"}
    assert "Planted" not in client.post(path, fields, headers={"Origin": "https://a.example"}).text
    assert not is_signed_in(client)
