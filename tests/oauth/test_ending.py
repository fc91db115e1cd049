"""The account's list of assistants, and all that ends their access."""

import pytest
from django.contrib.auth import get_user_model
from django.contrib.auth.tokens import default_token_generator
from django.utils.http import urlsafe_base64_encode
from oauth2_provider.models import AccessToken, RefreshToken

from agentia.agents.oauth.models import Link
from tests.oauth.linking import PASSWORD, Assistant, access, person

pytestmark = pytest.mark.django_db
NEW = "another long phrase"


def test_she_ends_one_assistants_access_and_nobody_else_can():
    first, second, ada, eve = Assistant(), Assistant(client_name="Second"), person(), person("eve")
    tokens, kept, eves = first.link(ada, ["bag"]), second.link(ada, ["bag"]), first.link(eve)
    waiting = first.code(ada, ["bag"])
    page = ada.client.get("/account/assistants/").text
    assert page.count("End access") == page.count("See and change your bag") == 2
    assert "See your orders" not in page
    path = f"/account/assistants/{Link.objects.order_by('pk')[0].pk}/"
    assert eve.client.get(path).status_code == 404
    assert eve.client.post(f"{path}end/").status_code == 404
    assert ada.client.get(f"{path}end/").status_code == 405
    assert access(tokens)
    for _ in range(2):
        assert "no longer has access" in ada.client.post(f"{path}end/", follow=True).text
    first.link(ada)
    assert (access(tokens), first.refresh(tokens)["error"]) == (None, "invalid_grant")
    assert first.exchange(waiting)["error"] == "invalid_grant"
    assert access(kept) and access(eves)


def change_password(ada):
    ada.client.post("/account/password/", {"password": PASSWORD, "newPassword": NEW})


def reset_password(ada):

    key = urlsafe_base64_encode(str(ada.user.pk).encode())
    link = f"/account/reset/{key}/{default_token_generator.make_token(ada.user)}/"
    ada.client.post(ada.client.get(link)["Location"], {"newPassword": NEW})


def erase(ada):
    ada.client.post("/account/delete/", {"password": PASSWORD})


def deactivate_for_a_while(ada):
    for ada.user.is_active in (False, True):
        ada.user.save()


def remove_in_the_admin(ada):
    owner = person("owner", is_staff=True, is_superuser=True).client
    assert "Sample Assistant" in owner.get("/admin/oauth/client/").text
    for link in Link.objects.all():
        owner.post(f"/admin/oauth/link/{link.pk}/delete/", {"post": "yes"})


@pytest.mark.parametrize(
    "event", [change_password, reset_password, erase, deactivate_for_a_while, remove_in_the_admin]
)
def test_what_ends_every_link(event):
    assistant, ada = Assistant(), person()
    all_tokens, code = [assistant.link(ada), Assistant().link(ada)], assistant.code(ada)
    event(ada)
    assert list(map(access, all_tokens)) == [None, None]
    assert assistant.refresh(all_tokens[0])["error"] == assistant.exchange(code)["error"]
    assert [model.objects.count() for model in (Link, AccessToken, RefreshToken)] == [0, 0, 0]


@pytest.mark.parametrize("change", [{"password": "!"}, {"is_active": False}])
def test_a_change_made_past_the_model_ends_access_too(change):
    assistant = Assistant()
    tokens = assistant.link(person())
    get_user_model().objects.update(**change)
    assert (access(tokens), assistant.refresh(tokens)["error"]) == (None, "invalid_grant")


def test_saving_her_details_keeps_the_link_and_her_download_names_it():
    ada = person()
    tokens = Assistant().link(ada, ["bag"])
    ada.user.save()
    (link,) = ada.client.get("/account/data/").json()["linked_agents"]
    assert (link["host"], link["scopes"], bool(access(tokens))) == (
        "assistant.example",
        ["bag"],
        True,
    )
