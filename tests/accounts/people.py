from django.test import Client

from agentia.accounts.models import User

EMAIL, PASSWORD = "ada@example.com", "a long silk ribbon"
DIALOG = {"X-Dialog": "1"}


def ada():
    return User.objects.create_user(EMAIL, PASSWORD, name="Ada Sample")


def sign_in(client, email=EMAIL, password=PASSWORD, *, headers=None, **fields):
    data = {"email": email, "password": password, **fields}
    return client.post("/account/login/", data, headers=headers)


def signed_in(email=EMAIL, password=PASSWORD):
    client = Client()
    assert sign_in(client, email, password).status_code == 302
    return client


def is_signed_in(client):
    return client.get("/account/").status_code == 200
